"""Build the manual and the lessons as a site that needs no network: `python run.py site`."""

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert

from regression_course import lessons

DOCS = Path(__file__).parent

project = html_title = "regression-course"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = html_show_sourcelink = html_copy_source = False
html_math_renderer = "mathml"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
default_role = "code"
napoleon_use_rtype = False


def write_lessons(app: Any) -> None:
    """Each student copy, with the solution's outputs except where they would show an answer."""
    shutil.rmtree(DOCS / "lessons", ignore_errors=True)
    for path in lessons.lesson_paths(DOCS.parent / "solutions"):
        solution = lessons.read_notebook(path)
        page = lessons.student_copy(solution)
        page.metadata.language_info = {"name": "python"}
        originals = [cell for cell in solution.cells if not lessons.is_marking(cell)]
        for cell, original in zip(page.cells, originals, strict=True):
            is_exercise = cell.source != original.source or "check(" in cell.source
            if cell.cell_type == "code" and not is_exercise:
                cell.outputs = original.outputs
        lessons.write_notebook(DOCS / "lessons" / path.name, page)


def write_mathml(writer: Any, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, where MathJax would be fetched from the web."""
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    writer.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
    app.connect("builder-inited", write_lessons)
