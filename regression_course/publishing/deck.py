"""A lesson's slides as one HTML file, which needs no other file and no network."""

import re
from itertools import accumulate
from pathlib import Path

from nbformat import NotebookNode

from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.publishing.assets import STATIC, TEMPLATES, data_uri
from regression_course.publishing.frames import CACHE, FRAMES, lesson_frames
from regression_course.publishing.script import blocks_of, read_sections


def has_slides(path: Path) -> bool:
    return any(lessons.SLIDES.search(cell.source) for cell in lessons.read_notebook(path).cells)


def deck_html(path: Path, *, store: Path = CACHE, frames: int = FRAMES) -> str:
    solution = lessons.read_notebook(path)
    try:
        sections = read_sections(solution, str(path))
    except CourseError as error:
        advice = "Slides use the stored outputs. If the code is newer, run `course build` first."
        raise CourseError(f"{error}\n{advice}") from error
    sliders = [b.output for b in blocks_of(sections) if b.kind == "Slider" and b.output]
    drawn = lesson_frames(path, solution, sliders, sections, store=store, frames=frames)
    return TEMPLATES.get_template("deck.html").render(
        title=_title(solution) or path.stem,
        sections=sections,
        starts=[0, *accumulate(section.minutes for section in sections)],
        sliders={
            cell: found.index | {"pictures": [data_uri(picture) for picture in found.pictures]}
            for cell, found in drawn.items()
        },
        licences=[file.read_text("utf-8") for file in sorted(STATIC.glob("vendor/LICENSE*"))],
    )


def _title(solution: NotebookNode) -> str | None:
    prose = [cell.source for cell in solution.cells if cell.cell_type == "markdown"]
    heading = re.search(r"^# +(.+)", prose[0], re.MULTILINE) if prose else None
    return heading[1] if heading else None
