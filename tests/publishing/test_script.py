import subprocess
import sys

import pytest

from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.publishing.deck import deck_html
from regression_course.publishing.script import Poll, blocks_of, read_sections

SLIDES = """### SLIDES: Hooke's law (12 min)
## A line
Figure: rising
It **rises**.
. . .
Printed: stretch
Notes: Go slowly.

Figure: in the notes, this is only text.
## Which?
- [ ] $a$
- [x] $b[0] = 1$
## Try
Slider: noisy_line; noise = 4, 0
## So
Answer:
```python
## not a title
Notes: not notes
```
Exercise: twice
"""


@pytest.fixture
def read(small_lesson, tmp_path):
    return lambda *cells: read_sections(lessons.read_notebook(small_lesson(tmp_path, *cells)), "it")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_cell_becomes_a_section_of_slides(read, line_end):
    (section,) = read(SLIDES.replace("\n", line_end))
    line, poll, slider, answer = section.slides
    assert (section.title, section.minutes) == ("Hooke's law", 12)
    assert [[b.kind for b in step] for step in line.steps] == [["Figure", "Text"], ["Printed"]]
    assert line.blocks[0].output.text == "A rising line."
    assert line.blocks[2].output.text == "stretch 3.25 cm"
    assert line.notes == "Go slowly.\n\nFigure: in the notes, this is only text."
    assert poll.blocks[0].poll == answer.blocks[0].poll == Poll("Which?", ["$a$", "$b[0] = 1$"], 1)
    assert slider.blocks[0].values == {"noise": ["4", "0"]}
    assert answer.blocks[1].text == "```python\n## not a title\nNotes: not notes\n```"
    assert answer.blocks[2].text == "Exercise 1: twice"


def test_a_figure_is_found_by_its_code_too_wherever_its_cell_has_moved(small_lesson, tmp_path):
    solution = lessons.read_notebook(small_lesson(tmp_path, "### SLIDES\n## A\nFigure: 'o'"))
    solution.cells.reverse()
    (figure,) = blocks_of(read_sections(solution, "it"))
    assert figure.output.text == "A falling line."


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Figure: a circle", "no figure outside the exercises has 'a circle'"),
        ("Figure: line", r"more than one figure \(cells 3, 4\)"),
        ("Slider: three_lines", "no slider"),
        ("Slider: noisy_line; noise", "a control and its values"),
        ("Printed: the answer is", "no printed output outside the exercises"),
        ("Exercise: thrice", "no exercise called 'thrice'"),
        ("- [ ] a\n- [ ] b", "exactly one right option"),
        ("Answer:", "needs a poll"),
    ],
)
def test_a_line_that_names_nothing_is_reported_with_its_slide(read, body, message):
    with pytest.raises(CourseError, match=f'Slide "Broken": .*{message}'):
        read(f"### SLIDES\n## Broken\n{body}")


def test_a_pasted_picture_is_in_the_deck(small_lesson, tmp_path):
    path = small_lesson(tmp_path, "### SLIDES\n## A\n![A spring](attachment:spring.png)")
    solution = lessons.read_notebook(path)
    solution.cells[-1].attachments = {"spring.png": {"image/png": "AAAA"}}
    lessons.write_notebook(path, solution)
    assert 'src="data:image/png;base64,AAAA"' in deck_html(path)


def test_text_that_is_on_no_slide_is_not_dropped_silently(read):
    with pytest.raises(CourseError, match="start each slide"):
        read("### SLIDES\nStray words\n## A")


def test_build_names_a_figure_that_has_gone_and_students_get_no_slides(small_lesson, tmp_path):
    path = small_lesson(tmp_path, SLIDES)
    path.write_text(path.read_text("utf-8").replace("show('A rising", "show('A steep"), "utf-8")
    command = [sys.executable, "-m", "regression_course", "build"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert "Slide \"A line\": no figure outside the exercises has 'rising'" in result.stderr
    assert "Hooke" not in (tmp_path / "notebooks/springs.ipynb").read_text("utf-8")
