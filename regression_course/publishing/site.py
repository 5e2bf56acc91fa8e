"""A lesson as a page of the site."""

import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from regression_course import lessons
from regression_course.publishing.assets import TEMPLATES
from regression_course.publishing.frames import lesson_frames
from regression_course.publishing.outputs import is_public, public_outputs
from regression_course.publishing.script import read_sections


def lesson_page(path: Path, folder: Path, *, store: Path, frames: int) -> NotebookNode:
    """The student's copy, with the solution's outputs except where they would show an answer.

    Its sliders' frames are copied into `folder`, where the page will be. With no `frames`, the
    sliders stay still.
    """
    solution = lessons.read_notebook(path)
    sliders = [output for output in public_outputs(solution) if output.kind == "Slider" and frames]
    sections = read_sections(solution, str(path))  # so that the site and the deck share frames
    drawn = lesson_frames(path, solution, sliders, sections, store=store, frames=frames)

    shutil.rmtree(folder / path.stem, ignore_errors=True)
    for number, slider in enumerate(sliders, 1):
        found, address = drawn[slider.cell], f"{path.stem}/slider-{number}"
        shutil.copytree(found.folder, folder / address)
        index = found.index | {"pictures": [f"{address}/{file.name}" for file in found.pictures]}
        html = TEMPLATES.get_template("site_slider.html").render(slider=slider, index=index)
        moving = nbformat.v4.new_output("display_data", {"text/html": html})
        solution.cells[slider.cell].outputs = [moving]

    page = lessons.student_copy(solution)
    page.metadata.language_info = {"name": "python"}
    originals = [cell for cell in solution.cells if not lessons.is_marking(cell)]
    for cell, original in zip(page.cells, originals, strict=True):
        if is_public(original):
            cell.outputs = original.outputs
    return page
