import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def course():
    """Run the command as a user would, and insist on its exit code."""

    def run(*arguments, cwd, code=0):
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "regression_course", *map(str, arguments)],
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
        )
        said = done.stdout + done.stderr
        assert done.returncode == code, said
        assert "Traceback" not in said
        return " ".join(said.split())

    return run
