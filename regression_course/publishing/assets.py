"""The templates and the static files that the decks and the site share."""

import base64
from pathlib import Path

from markupsafe import Markup

from regression_course.pages.rendering import notebook_html
from regression_course.pages.templating import templates

STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".js": "text/javascript;charset=utf-8",
    ".css": "text/css;charset=utf-8",
    ".woff2": "font/woff2",
    ".webp": "image/webp",
}


def data_uri(file: Path) -> str:
    return f"data:{_MEDIA_TYPES[file.suffix]};base64,{base64.b64encode(file.read_bytes()).decode()}"


def _inline_html(text: str) -> Markup:
    """One line of Markdown with no paragraph around it, even if it starts as a list would."""
    html = str(notebook_html(f"<span></span>{text}")).strip()
    return Markup(html.removeprefix("<p><span></span>").removesuffix("</p>"))


TEMPLATES = templates(str(__package__))
TEMPLATES.filters.update(inline=_inline_html, embedded=lambda name: data_uri(STATIC / name))
