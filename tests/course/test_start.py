import shutil
from pathlib import Path

import pytest

from helpers import check
from helpers.locations import NOTEBOOKS
from regression_course.workspace import update_workspace


@pytest.fixture
def shipped(tmp_path):
    folder = tmp_path / "shipped"
    (folder / "checks").mkdir(parents=True)
    for stem in ("00_a", "01_b"):
        (folder / f"{stem}.ipynb").write_text("old lesson")
        (folder / "checks" / f"{stem}.json").write_text("old checks")
    return folder


def upgrade(shipped):
    for file in [*shipped.glob("*.ipynb"), *shipped.glob("checks/*")]:
        file.write_text(file.read_text().replace("old", "new"))


def test_starting_again_keeps_work_and_has_no_news(shipped, tmp_path):
    mine = tmp_path / "mine"
    assert update_workspace(shipped, mine) == []
    (mine / "00_a.ipynb").write_text("my work")
    (mine / "01_b.ipynb").unlink()
    assert update_workspace(shipped, mine) == []
    assert (mine / "00_a.ipynb").read_text() == "my work"
    assert (mine / "01_b.ipynb").read_text() == "old lesson"


def test_an_upgrade_keeps_work_with_its_checks_and_says_what_changed(shipped, tmp_path):
    mine = tmp_path / "mine"
    update_workspace(shipped, mine)
    (mine / "00_a.ipynb").write_text("my work")
    upgrade(shipped)
    kept, renewed = update_workspace(shipped, mine)
    assert "00_a has changed. Your copy is as you left it" in kept
    assert "01_b has changed" in renewed
    assert (mine / "00_a.ipynb").read_text() == "my work"
    assert (mine / "checks/00_a.json").read_text() == "old checks"
    assert (mine / "01_b.ipynb").read_text() == "new lesson"
    assert (mine / "checks/01_b.json").read_text() == "new checks"

    (aside,) = mine.glob("updated/*/00_a.ipynb")
    assert aside.read_text() == "new lesson"
    aside.write_text("more work")
    update_workspace(shipped, mine)
    assert aside.read_text() == "more work"


def test_work_is_kept_when_the_record_is_lost(shipped, tmp_path):
    mine = tmp_path / "mine"
    update_workspace(shipped, mine)
    (mine / "00_a.ipynb").write_text("my work")
    (mine / ".course.json").unlink()
    update_workspace(shipped, mine)
    assert (mine / "00_a.ipynb").read_text() == "my work"


def test_a_renamed_notebook_keeps_its_checks(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("helpers.exercises.stored.SAME_TASKS", {})  # as if the task had changed
    first_release, old = Path(__file__).parents[1] / "grading/version_1.0", tmp_path / "old"
    shutil.copytree(first_release, old)
    (old / "02_least_squares.ipynb.json").rename(old / "02_least_squares.ipynb")
    mine = tmp_path / "mine"
    update_workspace(old, mine)
    (mine / "02_least_squares.ipynb").rename(mine / "my work.ipynb")
    update_workspace(NOTEBOOKS, mine)

    # Only the first release has no falling line among its cases.
    code = "check('slope_through_origin', lambda x, y: abs(x @ y / (x @ x)))"
    for name, mark in ("my work", "✓"), ("02_least_squares", "✗"):
        exec(code, {"check": check, "__session__": str(mine / f"{name}.ipynb")})
        assert capsys.readouterr().out.startswith(mark)


def test_a_renamed_notebook_keeps_its_data(shipped, tmp_path):
    (shipped / "00_a.ipynb").write_text("old lesson on data/a.csv")
    (shipped / "data").mkdir()
    for name in "ab":
        (shipped / f"data/{name}.csv").write_text("old")
    mine = tmp_path / "mine"
    update_workspace(shipped, mine)
    (mine / "00_a.ipynb").rename(mine / "my work.ipynb")
    upgrade(shipped)
    for name in "ab":
        (shipped / f"data/{name}.csv").write_text("new")
    update_workspace(shipped, mine)
    assert [(mine / f"data/{name}.csv").read_text() for name in "ab"] == ["old", "new"]
    assert (mine / "checks/00_a.json").read_text() == "old checks"
    (aside,) = mine.glob("updated/*/00_a.ipynb")
    assert (aside.parent / "data/a.csv").read_text() == "new"


def test_a_write_that_fails_leaves_no_half_notebook(shipped, tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        with path.open("wb") as file:
            file.write(content[:5] if ".ipynb" in path.name else content)
        if ".ipynb" in path.name:
            raise OSError("No space left on device")

    mine = tmp_path / "mine"
    update_workspace(shipped, mine)
    upgrade(shipped)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", fill_the_disk)
        update_workspace(shipped, mine)
    assert (mine / "00_a.ipynb").read_text() == "old lesson"
    update_workspace(shipped, mine)
    assert (mine / "00_a.ipynb").read_text() == "new lesson"


def test_half_a_notebook_from_an_earlier_start_is_replaced(shipped, tmp_path):
    (tmp_path / "00_a.ipynb").write_text("old le")
    update_workspace(shipped, tmp_path)
    assert (tmp_path / "00_a.ipynb").read_text() == "old lesson"


def test_the_command_fills_my_course_by_default(course, tmp_path):
    course("start", "--no-lab", cwd=tmp_path)
    assert len(list(tmp_path.glob("my-course/[0-9]*.ipynb"))) == 16
    assert len(list(tmp_path.glob("my-course/checks/[0-9]*.json"))) == 16


def test_in_a_handout_or_in_ones_own_folder_start_opens_that_folder(course, tmp_path):
    course("start", "--no-lab", cwd=tmp_path)
    for name in "checks", "course-package":
        (tmp_path / "handout" / name).mkdir(parents=True)
    for folder in tmp_path / "my-course", tmp_path / "handout":
        assert course("start", "--no-lab", cwd=folder).strip().endswith(folder.name)
        assert not (folder / "my-course").exists()
