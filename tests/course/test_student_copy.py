import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from regression_course.errors import CourseError
from regression_course.lessons import handed_out, held_back, student_copy


def copy_of(*cells):
    return nbformat.writes(student_copy(new_notebook(cells=list(cells))))


@given(
    indent=st.sampled_from(["", "    ", "\t"]),
    hashes=st.sampled_from(["### ", "###", "# "]),
    case=st.sampled_from([str.upper, str.lower]),
    ending=st.sampled_from(["\n", " \n", "\r\n"]),
    new_cell=st.sampled_from([new_code_cell, new_markdown_cell]),
)
def test_no_answer_survives_however_its_markers_are_typed(indent, hashes, case, ending, new_cell):
    lines = [hashes + case("begin solution"), "SECRET", hashes + case("end solution"), "kept"]
    copy = copy_of(new_cell(ending.join(indent + line for line in lines * 2)))
    assert "SECRET" not in copy
    assert copy.count("kept") == 2


@pytest.mark.parametrize(
    "source",
    [
        "### BEGIN SOLUTION\nSECRET",
        "SECRET\n### END SOLUTION",
        "x = SECRET  ### BEGIN SOLUTION\n### END SOLUTION",
        "### BEGIN SOLUTION\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION",
    ],
)
def test_a_marker_with_no_partner_is_refused(source):
    with pytest.raises(CourseError, match="Cell 1"):
        copy_of(new_code_cell(source))


def test_outputs_metadata_attachments_and_unheaded_marking_cells_stay_behind():
    printed = new_code_cell("f()", outputs=[new_output("stream", text="SECRET")])
    printed.metadata.note = "SECRET"
    drawn = new_markdown_cell("### BEGIN SOLUTION\n![](attachment:a.png)\n### END SOLUTION")
    drawn.attachments = {"a.png": {"image/png": "SECRET"}}
    unheaded = new_code_cell('@exercise.mistake("Hint")\ndef _(x):\n    return SECRET')
    assert "SECRET" not in copy_of(printed, drawn, unheaded)


@pytest.mark.parametrize("heading", ["### Marking", "## marking:", "### MARKING (the inputs)"])
def test_a_mistyped_marking_heading_still_hides_its_cell(heading):
    assert "SECRET" not in copy_of(new_code_cell(f"{heading}\ndef wrong(x): return SECRET"))


def test_only_the_files_that_a_notebook_names_go_with_it():
    names = "lab.csv", "lab_answers.csv", "ab.csv", "run_1.csv", "run_2.csv", "exam.csv"
    code = new_code_cell('read("data/lab.csv"), read(f"data/run_{n}.csv")')
    named = handed_out(new_notebook(cells=[code]), {f"data/{name}": b"" for name in names})
    assert list(named) == ["data/lab.csv", "data/run_1.csv", "data/run_2.csv"]


@pytest.mark.parametrize("secret", ["data/run_truth.csv", "run_truth.csv", "data/run_t{kind}.csv"])
def test_a_file_that_only_a_marking_cell_names_stays_back(secret):
    data = {f"data/run_{name}.csv": b"" for name in ("1", "truth")}
    marking = f'### MARKING\nread(f"{secret}"), read(f"data/run_{{i}}.csv")'
    cells = [new_code_cell('read(f"data/run_{i}.csv")'), new_code_cell(marking)]
    assert list(handed_out(new_notebook(cells=cells), data)) == ["data/run_1.csv"]
    assert held_back(new_notebook(cells=cells), data) == ["data/run_truth.csv"]
