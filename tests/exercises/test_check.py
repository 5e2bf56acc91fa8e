import pytest

from helpers import check
from helpers.exercises import Exercise, authoring, personal
from helpers.exercises.keys import keys_as_text


@pytest.fixture
def checks(tmp_path, monkeypatch):
    Exercise("double", lambda x: 2 * x, points=1, inputs=lambda rng: {"x": rng.normal()})
    Exercise("my_slope", 3.0, points=1, personal=True)
    file = tmp_path / "checks" / "homework.json"
    file.parent.mkdir()
    file.write_text(keys_as_text(authoring.defined_keys()), encoding="utf-8")
    authoring.DEFINED.clear()
    monkeypatch.chdir(tmp_path)
    return file


def test_check_uses_the_stored_cases(checks, capsys):
    check("double", lambda x: x + x)
    assert capsys.readouterr().out == "✓ double: all 4 cases right.\n"


def test_a_misspelt_name_suggests_the_right_one(checks, capsys):
    check("duoble", abs)
    assert "Did you mean 'double'?" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "words"), [("{", "damaged"), ('{"format": 99}', "newer regression-course")]
)
def test_an_unreadable_file_is_named(checks, capsys, content, words):
    checks.write_text(content, encoding="utf-8")
    check("double", abs)
    said = capsys.readouterr().out
    assert "homework.json" in said
    assert words in said


def test_a_result_from_personal_data_is_not_called_wrong(checks, capsys):
    exec("check('my_slope', 4.2)", {"check": check, "student_id": "s123"})
    assert "The answer itself is marked later" in capsys.readouterr().out
    exec("check('my_slope', 4.2)", {"check": check, "student_id": "sample"})
    assert capsys.readouterr().out.startswith("✗")


def test_personal_files_are_found_by_id_but_never_by_a_path(tmp_path):
    personal.store(tmp_path, "Ab12", {"lab": "y\n1\n"})
    assert personal.files_for(tmp_path, "Ab12") == {"data/lab_Ab12.csv": b"y\n1\n"}
    assert personal.files_for(tmp_path, "../personal/Ab12") == {}
    assert personal.files_for(tmp_path, "nobody") == {}
