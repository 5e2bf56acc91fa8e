"""The templates' environment. Whatever a template is given is escaped."""

import re
from functools import cache
from urllib.parse import urlencode

import jinja2

from regression_course.gradebook.scoring import points_text
from regression_course.pages import rendering


@cache
def templates(*packages: str) -> jinja2.Environment:
    """With the templates of this package, and those of `packages`."""
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*map(jinja2.PackageLoader, [str(__package__), *packages])]),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        points=points_text,
        final=_final,
        signed=lambda number: f"{'−' if number < 0 else '+'}{points_text(abs(number))}",
        notebook=rendering.notebook_html,
        note=rendering.note_html,
        code=rendering.code_html,
        figure_uri=rendering.figure_uri,
    )
    environment.globals["address"] = _address
    return environment


def _address(path: str, **query: object) -> str:
    return f"{path}?{urlencode({name: v for name, v in query.items() if v is not None})}"


def _final(message: str) -> str:
    """A check's message as it reads on a grade, when there is no next try."""
    message = re.sub(r"^(not right|not attempted) yet\.", r"\1.", message)
    message = message.replace(". Not yet: ", ". Not right: ")
    return re.sub(r"^[a-z]+\b", lambda word: word[0].capitalize(), message)
