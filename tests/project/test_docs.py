import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import matplotlib
import pytest

import helpers
from helpers.exercises import authoring, personal, problems

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run_and_print_what_they_say(page, tmp_path, monkeypatch, capsys):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    try:
        for block in blocks(page, "python"):
            exec(compile(block, page.name, "exec"), namespace)
            printed = capsys.readouterr().out
            assert [s for s in re.findall(r"# prints (.*)", block) if s not in printed] == []
    finally:
        authoring.DEFINED.clear()
        personal.DEFINED.clear()
        problems.DEFINED.clear()


def test_the_reference_has_every_public_name():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert [name for name in helpers.__all__ if not re.search(rf"\b{name}\b", reference)] == []


@pytest.mark.skipif(sys.platform != "linux", reason="grading is confined on Linux only")
@pytest.mark.parametrize("name", ["students", "lecturers", "slides", "grading"])
def test_the_manuals_commands_run(name, tmp_path):
    """Installing is tried by CI itself, and a cluster by the grading tests."""
    folder = tmp_path / "course"
    shutil.copytree(ROOT / "solutions", folder / "solutions")
    lesson = shutil.copy(ROOT / "solutions/02_least_squares.ipynb", folder)
    (folder / "roster.csv").write_text("name,student_id\nStudent A,s1\n")
    with zipfile.ZipFile(folder / "submissions.zip", "w") as archive:
        archive.write(lesson, "Student A/work.ipynb")

    scripts = [s for s in blocks(ROOT / f"docs/{name}.md", "sh") if s.startswith("course ")]
    assert scripts
    course = f'course() {{ {shlex.quote(sys.executable)} -m regression_course "$@"; }}\n'
    for script in scripts:
        if "--scheduler" not in script:
            subprocess.run(["bash", "-ec", course + script], cwd=folder, check=True)
