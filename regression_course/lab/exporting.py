"""Export as HTML, and Print, which uses it.

nbconvert's own sanitizer turns pictures, headings and paragraphs into raw text, and its maths needs
scripts from the web. So both jobs go to the code that shows notebooks on the feedback pages.
"""

from pathlib import Path
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from nbformat import NotebookNode
from traitlets.config import Config

from regression_course.lessons import COLAB_CELL
from regression_course.pages.rendering import inert_html, notebook_html
from regression_course.written import picture_uris


@pass_context
def render_markdown(context: Context, source: str) -> str:
    attachments = context.get("cell", {}).get("attachments", {})
    return str(notebook_html(source, picture_uris(attachments)))


def sanitize(html: str) -> str:
    return str(inert_html(html, {}))


def prepare(notebook: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, Any]:
    """A page cannot run a cell, so drop Colab's set-up, and all of a slider but its still."""
    from helpers.explore.view import IF_WIDGET_IS_LOST

    notebook.cells = [cell for cell in notebook.cells if cell.source != COLAB_CELL]
    for cell in notebook.cells:
        outputs = cell.get("outputs", [])
        for index, output in reversed(list(enumerate(outputs))):
            html = output.get("data", {}).get("text/html", "")
            if index and IF_WIDGET_IS_LOST in html:
                output.data["text/html"] = html.replace(IF_WIDGET_IS_LOST, "")
                del outputs[index - 1]
    return notebook, resources


EXPORT_CONFIG = Config(
    HTMLExporter={
        "filters": {"markdown2html": render_markdown, "clean_html": sanitize},
        "preprocessors": [f"{__name__}.prepare"],
        "extra_template_paths": [str(Path(__file__).parent)],
        "template_file": "export.html.j2",
    }
)
