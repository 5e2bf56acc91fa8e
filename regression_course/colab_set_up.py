"""Make the course, or a handout, work in Google Colab.

A notebook's first cell runs this file straight from the ZIP file's folder, before anything is
installed, so it imports only the standard library.
"""

import importlib
import os
import subprocess
import sys
import tomllib
from pathlib import Path


def set_up(project: Path) -> None:
    """`project` is the course's folder, or the course-package folder of a handout."""
    about = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))["project"]
    # Colab's own versions meet our lower bounds, so pip adds only what is missing.
    needs = [need for need in about["dependencies"] if not need.startswith("jupyterlab")]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *needs]
    installed = subprocess.run(pip, capture_output=True, text=True)
    if installed.returncode:
        raise RuntimeError(f"pip could not install the course's libraries.\n{installed.stderr}")
    sys.path.insert(0, str(project))
    importlib.invalidate_caches()
    # `check` and the notebook look for checks/ and data/ in the working folder.
    os.chdir(project / "notebooks" if (project / "notebooks").is_dir() else project.parent)
    print("Ready. Go on with the next cell.")


if __name__ == "__main__":
    set_up(Path(__file__).resolve().parents[1])
