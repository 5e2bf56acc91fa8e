"""What `run.py` does, in the course's folder and in a handout: install into .venv, and run.

It runs before anything is installed, on whatever Python the student has (3.8 or later), so it
imports only the standard library. Nothing has to be activated, which PowerShell would block.
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

SCRIPTS = "Scripts" if os.name == "nt" else "bin"
FALLBACK_PYTHON = "3.13"


def run_in_course(root: Path, arguments: list[str]) -> int:
    """Use the versions in uv.lock."""
    site = [str(root / "docs"), str(root / "site")]
    tasks = {
        "test": ["--group", "test", "--group", "docs", "pytest", "-n", "auto"],
        "site": ["--group", "docs", "sphinx-build", "-W", "-q", *site],
    }
    command = [*tasks.get(arguments[0], ["course", arguments[0]]), *arguments[1:]]
    python = [] if (root / ".venv").exists() else ["--python", python_to_use()]
    uv_run = [find_uv(root), "run", "--frozen", "--compile-bytecode", "--project", str(root)]
    return _run([*uv_run, *python, *command])


def run_in_handout(root: Path, arguments: list[str]) -> int:
    """Use the newest versions that need no compiler. After the first time, no network is needed."""
    environment, package = root / ".venv", root / "course-package"
    # An environment holds its own path, so a folder that has been moved is installed again.
    wanted = os.fsencode(root) + (package / "pyproject.toml").read_bytes()
    installed = environment / "installed-from"
    if not installed.exists() or installed.read_bytes() != wanted:
        uv = find_uv(root)
        make = [uv, "venv", "--quiet", "--allow-existing", "--python", python_to_use()]
        install = [uv, "pip", "install", "--only-binary", ":all:", "--compile-bytecode"]
        again = ["--reinstall-package", "regression-course"]
        for step in (
            [*make, str(environment)],
            [*install, *again, "--python", str(environment), "--editable", str(package)],
        ):
            if subprocess.run(step).returncode:
                sys.exit("The installation failed. It needs the network the first time.")
        installed.write_bytes(wanted)
    if arguments[0] == "start" and (not arguments[1:] or arguments[1].startswith("-")):
        arguments = ["start", str(root), *arguments[1:]]
    return _run([str(environment / SCRIPTS / "course"), *arguments])


def python_to_use() -> str:
    """This Python if every library has a wheel for it. If not, one that uv finds or fetches."""
    oldest = (3, 13) if sysconfig.get_platform() == "win-arm64" else (3, 11)
    return sys.executable if oldest <= sys.version_info < (3, 14) else FALLBACK_PYTHON


def find_uv(root: Path) -> str:
    """uv gets a folder of its own, and touches no other, whatever pip is set to do by default."""
    home = root / ".uv"
    if not (home / "bin").exists():
        plain = {**os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(home), "uv"]
        subprocess.run(pip, env=plain)
    return shutil.which("uv", path=home / "bin") or sys.exit("pip could not install uv. Online?")


def _run(command: list[str]) -> int:
    with subprocess.Popen(command) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for JupyterLab to answer
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    return process.returncode
