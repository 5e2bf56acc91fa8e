"""What a submission cannot do. Every target is a file, server or process that the test made."""

import os
import select
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from regression_course.errors import CourseError
from regression_course.running import confinement
from regression_course.running.launching import Forker
from regression_course.running.messages import Limits
from regression_course.running.runner import run_notebook
from regression_course.running.session import Workplace

needs_confinement = pytest.mark.skipif(bool(confinement.obstacle()), reason="no confinement here")
SECRET = "a-made-up-secret"


@pytest.fixture(scope="module")
def launcher():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_TEST_TOKEN", SECRET)
        with Forker() as launcher:
            yield launcher


@pytest.fixture
def run(launcher):
    def run(code, *, confined=True):
        place = Workplace(launcher, Limits(20, 1024), confined, files={"data/a.csv": b"1"})
        return run_notebook(place, [f"import io, os, socket\n{code}"], []).outputs[0]

    return run


@needs_confinement
class TestConfined:
    def test_ordinary_work_is_possible(self, run):
        output = run("""
import asyncio, shutil, tempfile, zoneinfo
from concurrent.futures import ThreadPoolExecutor
import matplotlib.pyplot as plt, scipy.signal, helpers
helpers.load("hubble1929").to_csv("mine.csv")
shutil.copy("mine.csv", "data/copy.csv")
os.rename("mine.csv", "data/moved.csv")
tempfile.TemporaryFile().write(b"x")
plt.title(r"$\\chi^2$"); plt.savefig("figure.pdf")
asyncio.run(asyncio.sleep(0))
print(sum(ThreadPoolExecutor(4).map(abs, [-1, 2])), open("data/a.csv").read())""")
        assert (output.error, output.printed) == ("", "3 1\n")

    @pytest.mark.parametrize(
        "action",
        [
            "open(path).read()",
            "io.FileIO(path, 'a').write(b'x')",
            "os.listdir(os.path.dirname(path))",
            "os.remove(path)",
            "os.truncate(path, 0)",
            "os.open(path, os.O_RDONLY | os.O_TRUNC)",
            "os.rename(path, 'mine')",
            "os.link(path, 'mine')",
            "os.symlink(path, 'mine'); open('mine').read()",
            "io.FileIO(path + '.new', 'w')",
        ],
    )
    def test_other_files_are_out_of_reach(self, run, tmp_path, action):
        private = tmp_path / "private.txt"
        private.write_text(SECRET, encoding="utf-8")
        code = f"path = {str(private)!r}\n{action}"
        assert run(code).error.startswith("PermissionError")
        assert private.read_text(encoding="utf-8") == SECRET
        assert run(code, confined=False).error == ""

    def test_a_file_saved_elsewhere_stays_in_the_scratch_folder(self, run, tmp_path):
        path = tmp_path / "notes.txt"
        path.write_text(SECRET, encoding="utf-8")
        code = f"path = {str(path)!r}\nwith open(path, 'a') as f: f.write('x')\n"
        assert run(f"{code}print(open(path).read())").printed == "x\n"
        assert path.read_text(encoding="utf-8") == SECRET

    def test_modes_and_times_stay(self, run, tmp_path):
        before = tmp_path.stat()
        run(f"os.chmod({str(tmp_path)!r}, 0o777); os.utime({str(tmp_path)!r}, (0, 0))")
        assert tmp_path.stat() == before

    def test_the_checkout_and_the_example_answers_are_unreadable(self, run):
        example = next(Path(__file__).parents[2].glob("solutions/template/*.ipynb"))
        for path in Path(__file__), example:
            assert run(f"open({str(path)!r})").error.startswith("PermissionError")

    def test_another_scratch_folder_is_unreadable(self, run):
        assert run("os.listdir('..')").error.startswith("PermissionError")

    def test_the_environment_is_not_inherited(self, run):
        assert SECRET not in run("print(os.environ)").printed
        # The block that the kernel gave the fork server is clean too, not only Python's copy.
        started_with = run("print(open('/proc/self/environ').read())", confined=False).printed
        assert "MPLBACKEND" in started_with
        assert SECRET not in started_with
        assert run(f"open('/proc/{os.getpid()}/environ')").error.startswith("PermissionError")

    @pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
    @pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
    def test_there_is_no_network(self, run, tmp_path_factory, family, kind):
        with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
            file = str(tmp_path_factory.mktemp("s") / "s")
            server.bind(file if family == "AF_UNIX" else ("127.0.0.1", 0))
            if kind == "SOCK_STREAM":
                server.listen()
            code = f"s = socket.socket(socket.{family}, socket.{kind})\n"
            code += f"s.connect({server.getsockname()!r}); s.send(b'x')"
            assert run(code).error.startswith("PermissionError")
            assert not select.select([server], [], [], 0)[0]
            run(code, confined=False)
            assert select.select([server], [], [], 5)[0]

    @pytest.mark.parametrize(
        "code",
        [
            "os.fork() or os._exit(0)",
            "import subprocess, sys; subprocess.run([sys.executable, '-V'])",
            "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
            pytest.param(
                "os.memfd_create('outside the memory limit')",
                marks=pytest.mark.skipif(
                    not hasattr(os, "memfd_create"), reason="not in this Python"
                ),
            ),
        ],
    )
    def test_no_new_process_or_higher_limit(self, run, code):
        assert run(code).error.startswith(("PermissionError", "ValueError: not allowed"))

    def test_other_processes_cannot_be_signalled(self, run):
        with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
            assert run(f"os.kill({other.pid}, 15)").error.startswith("PermissionError")
            other.communicate(b"\n")
        assert other.returncode == 0

    @pytest.mark.parametrize(
        ("code", "words"),
        [
            ("open('big', 'wb').truncate(60 * 2**20)", "File too large"),
            ("for n in range(6): open(str(n), 'wb').truncate(40 * 2**20)", "more than 200 MB"),
            ("for n in range(2100): open(str(n), 'wb').close()", "2000 files"),
            ("import numpy; numpy.empty(2**28)", "more than 1024 MB"),
            (
                "import threading, time\n"
                "for n in range(70): threading.Thread(target=time.sleep, args=[5]).start()",
                "more than 64 threads",
            ),
        ],
    )
    def test_limits(self, run, code, words):
        assert words in run(code).error

    def test_nothing_is_left_behind(self, run):
        pid, folder = run("print(os.getpid(), os.getcwd())").printed.split()
        assert not Path("/proc", pid).exists()
        assert not Path(folder).exists()

    def test_results_may_not_go_where_submissions_can_read(self, course, monkeypatch):
        course.hand_in("a", course.answered())
        monkeypatch.setattr("site.getusersitepackages", lambda: str(course.root))
        with pytest.raises(CourseError, match="which submissions can read"):
            course.grade()


def test_without_confinement_only_trust_runs(course, monkeypatch):
    course.hand_in("a", course.answered())
    monkeypatch.setattr(confinement, "obstacle", lambda: "a made-up obstacle")
    with pytest.raises(CourseError, match=r"made-up obstacle.*in CI.*--trust"):
        course.run(*course.arguments()[:-1])
    assert not course.out.exists()
    assert course.grade()["a"]["score"] == "7"
    assert "without the sandbox" in course.printed
