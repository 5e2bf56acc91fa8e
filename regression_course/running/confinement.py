"""Lock the calling process in. Landlock decides which files; seccomp decides which system calls.

Neither needs privileges or user namespaces, and both bind root.
"""

import contextlib
import errno
import os
import site
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import helpers
from helpers.locations import DATASETS
from regression_course.running.messages import MEGABYTE

MAX_FILE_SIZE = 50 * MEGABYTE
MAX_OPEN_FILES = 64

_SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache
    /etc/localtime /dev/urandom
"""

# Every call that is not named fails. So there are no sockets, processes or signals to others.
_HARMLESS_CALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    ftruncate fsync fdatasync sendfile
    brk mmap munmap mremap mprotect madvise futex rseq set_robust_list set_tid_address membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall pause
    setitimer getitimer alarm nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    time times poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname sched_yield sched_getaffinity getcpu getrandom getrusage getrlimit
    getpid gettid getppid getuid geteuid getgid getegid uname sysinfo exit exit_group
"""
# Landlock does not govern these. They pretend to work, because copying a file calls them.
_IGNORED_CALLS = "chmod fchmod fchmodat utimensat"
_CLONE_THREAD = 0x10000


def obstacle() -> str:
    """Why this machine cannot confine a process, or nothing if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import py_landlock

    try:
        py_landlock.get_abi_version()
        import pyseccomp
    except (py_landlock.LandlockError, OSError, RuntimeError) as error:
        return f"confinement needs Landlock (Linux 5.13 or later) and libseccomp: {error}"
    return "" if pyseccomp.get_api() >= 2 else "this kernel has no seccomp filters"


def readable_paths() -> list[Path]:
    """Python, its libraries and this package, but not the checkout that the package may be in."""
    paths: list[str | Path] = [
        *_SYSTEM_FILES.split(),
        *site.getsitepackages(),
        site.getusersitepackages(),
        sysconfig.get_path("stdlib"),
        Path(sys.base_prefix, "lib"),
        Path(helpers.__file__).parent,
        Path(__file__).parents[1],
        DATASETS,
    ]
    for library in filter(None, map(find_spec, ["numpy", "scipy", "pandas", "matplotlib"])):
        paths += library.submodule_search_locations or []
    return [path.resolve() for path in map(Path, paths) if os.access(path, os.R_OK)]


def limit_memory(megabytes: int) -> None:
    """Only Linux enforces this limit."""
    if sys.platform == "linux":
        import resource

        pages = int(Path("/proc/self/statm").read_text(encoding="utf-8").split()[0])
        _lower_limit(resource.RLIMIT_AS, pages * resource.getpagesize() + megabytes * MEGABYTE)
        _lower_limit(resource.RLIMIT_CORE, 0)


def confine(scratch: str) -> None:
    """There is no way back. Call it while the process has one thread."""
    import resource

    from py_landlock import AccessFs, Landlock, PathError

    _lower_limit(resource.RLIMIT_FSIZE, MAX_FILE_SIZE)
    _lower_limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
    rules = Landlock(strict=False)  # what older kernels leave open, the seccomp filter closes
    for path in readable_paths():
        access = AccessFs.READ_FILE | (AccessFs.READ_DIR if path.is_dir() else AccessFs(0))
        with contextlib.suppress(PathError):  # it has gone since
            rules.add_path_rule(path, access=access)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER).apply()
    _filter_system_calls()


def _lower_limit(kind: int, value: int) -> None:
    import resource

    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _filter_system_calls() -> None:
    import fcntl
    import socket
    import termios

    import pyseccomp as seccomp
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

    rules = seccomp.SyscallFilter(ERRNO(errno.EPERM))

    def rule(action: int, calls: str, *conditions: Arg) -> None:
        for call in calls.split():
            number = seccomp.resolve_syscall(seccomp.Arch.NATIVE, call)
            if number >= 0:  # not every architecture has every call
                rules.add_rule(action, number, *conditions)

    rule(ALLOW, _HARMLESS_CALLS)
    rule(ERRNO(0), _IGNORED_CALLS)
    rule(ERRNO(errno.ENOSYS), "clone3")  # a filter cannot see its flags; libc then tries clone
    rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rule(ALLOW, "kill tgkill", Arg(0, EQ, os.getpid()))
    rule(ALLOW, "prlimit64", Arg(2, EQ, 0))  # read a limit, but never raise one
    rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 15, socket.SOCK_STREAM))
    for call, flags in ("open", 1), ("openat", 2):
        # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only for reading.
        rule(ALLOW, call, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in os.O_WRONLY, os.O_RDWR:
            rule(ALLOW, call, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for command in "F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL".split():  # noqa: SIM905
        rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for request in termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO:
        rule(ALLOW, "ioctl", Arg(1, EQ, request))
    rules.load()
