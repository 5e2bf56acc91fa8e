"""run.py and the Colab cell. Real installations are tried by .ci/run, .ci/wheels and .ci/colab."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from helpers.locations import NOTEBOOKS
from regression_course import launcher, lessons
from regression_course.releasing.package import package
from regression_course.running.submitted import read_cells

LESSON = NOTEBOOKS / "00_start_here.ipynb"


@pytest.mark.parametrize(
    ("version", "platform", "is_own"),
    [
        ((3, 9, 6), "macosx-10.9-universal2", False),
        ((3, 11, 0), "win-amd64", True),
        ((3, 12, 0), "win-arm64", False),
        ((3, 13, 9), "win-arm64", True),
        ((3, 14, 0), "linux-x86_64", False),
    ],
)
def test_the_students_python_is_used_only_if_it_has_wheels(version, platform, is_own, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", version)
        patch.setattr(sysconfig, "get_platform", lambda: platform)
        chosen = launcher.python_to_use()
    assert chosen == (sys.executable if is_own else "3.13")


def test_pip_is_not_left_to_install_uv_for_the_user(tmp_path, monkeypatch):
    seen = {}
    monkeypatch.setenv("PIP_USER", "1")
    monkeypatch.setattr(subprocess, "run", lambda command, env: seen.update(env))
    with pytest.raises(SystemExit, match="could not install uv"):
        launcher.find_uv(tmp_path)
    assert seen["PIP_USER"] == "0"


def test_a_start_in_a_handout_adds_no_lessons(course, tmp_path):
    (tmp_path / "course-package").mkdir()
    course("start", ".", "--no-lab", cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["course-package"]


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_starts_with_the_colab_cell_which_grading_does_not_see(path):
    assert lessons.read_notebook(path).cells[0].source == lessons.COLAB_CELL
    assert read_cells(path.read_bytes())[0].source == ""


def test_outside_colab_the_cell_does_nothing():
    namespace = {}
    exec(lessons.COLAB_CELL, namespace)
    assert set(namespace) == {"__builtins__", "sys"}


def test_in_colab_the_cell_asks_once_for_a_handout_and_then_checks_work(tmp_path):
    checks = f"checks/{LESSON.stem}.json"
    with zipfile.ZipFile(tmp_path / "handout.zip", "w") as archive:
        for name, content in (package() | {checks: (NOTEBOOKS / checks).read_bytes()}).items():
            archive.writestr(f"week 1/{name}", content)
    stand_ins = {
        "google/colab/files.py": "def upload(): return {'handout.zip': b''}",
        "pip.py": "import json, sys; json.dump(sys.argv, open('pip.json', 'w'))",
    }
    for name, code in stand_ins.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(code)
    cells = ["import google.colab", lessons.COLAB_CELL, lessons.COLAB_CELL, "import helpers"]
    cells += ["helpers.check('to_kelvin', lambda c: c + 273.15)", "print(helpers.__file__)"]
    home = dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path))
    said = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", "\n".join(cells)],
        cwd=tmp_path,
        env=os.environ | home | {"PYTHONPATH": str(tmp_path / "site")},
        encoding="utf-8",
    )
    assert said.count("Choose the ZIP file") == 1
    assert "✓ to_kelvin" in said
    assert str(Path("week 1/course-package/helpers")) in said
    asked = " ".join(json.loads((tmp_path / "pip.json").read_bytes()))
    assert "msgspec" in asked
    assert "jupyterlab" not in asked
