"""Markdown, maths and code as HTML that looks as it did in Jupyter, runs nothing and loads nothing.

The marking screens and the feedback pages both show students' text through this module.
"""

import base64
import re
from collections.abc import Mapping
from functools import lru_cache
from html import unescape
from urllib.parse import quote

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from pygments.token import STANDARD_TYPES

_LONGEST_COLOURED = 5_000  # colouring long, odd text can take quadratic time
_LONGEST_FORMULA = 2_000  # and so can typesetting it
_MAX_PICTURES = 50 * 2**20  # characters in one answer, which could show one picture many times

# Like Jupyter, take the maths out first, so that Markdown never reads its * and _.
_MATHS = re.compile(
    r"""(?<![`~])(?P<ticks>`++|~{3,}+).+?(?P=ticks)  # code is not maths,
    | \\\\?\$  # and nor is an escaped dollar
    | \$\$(?P<display>.+?)\$\$
    | \\\\\[(?P<bracketed>.+?)\\\\\]
    | (?P<environment>\\begin\{(?P<name>\w+\*?)\}.+?\\end\{(?P=name)\})
    | \$(?P<inline>(?:[^$\\\n]|\\.|\n(?!\s*\n))+)\$
    | \\\\\((?P<parenthesised>.+?)\\\\\)""",
    re.DOTALL | re.VERBOSE,
)
_SLOT = "\ue000"  # a private-use character, on each side of a formula's number
_SLOT_OR_TAG = re.compile(rf"<[^<>]*>|{_SLOT}(\d+){_SLOT}")
_MATHJAX_SPELLINGS = {"{split}": "{aligned}", "{eqnarray": "{align", r"\mbox": r"\text"}
_LATEX = LatexToMathML(allow_unreliable_rendering=True, ignore_unknown_commands=True)

_MATHML_TAGS = {
    *("math", "merror", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded"),
    *("mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup"),
    *("msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"),
}
_MATHML_ATTRIBUTES = {
    *("accent", "accentunder", "display", "displaystyle", "form", "largeop", "linethickness"),
    *("lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel"),
    *("stretchy", "symmetric", "width", "alttext"),
}
_ATTRIBUTES = {
    **dict.fromkeys(_MATHML_TAGS, _MATHML_ATTRIBUTES),
    "*": {"style", "align"},
    "a": {"href"},
    "font": {"color"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
# None of these can fetch a file, or move text out of its box.
_STYLES = {
    *("color", "background-color", "font-weight", "font-style", "text-align", "text-decoration"),
    *("justify-items", "padding-left", "padding-right"),
}
_NO_PICTURE = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" width="330" height="36">'
    '<rect width="330" height="36" fill="#eee"/>'
    '<text x="12" y="23" font-family="sans-serif" font-size="14">'
    "A picture that is not stored in the notebook</text></svg>"
)


def notebook_html(text: str, attachments: Mapping[str, str] | None = None) -> Markup:
    """A Markdown cell. `attachments` has the data URI of each pasted picture, by its name."""
    return _render(_NOTEBOOK, text, attachments or {})


@lru_cache(maxsize=1024)  # a whole class gets the same rubric lines
def note_html(text: str) -> Markup:
    """A comment or a rubric line: Markdown and maths, but HTML stays text and lines stay lines."""
    return _render(_NOTE, text, {})


def code_html(code: str) -> Markup:
    if len(code) > _LONGEST_COLOURED:
        return escape(code)
    return Markup(highlight(code, _PYTHON, _SPANS))  # Pygments escapes the code


def figure_uri(png: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()


def _render(markdown: MarkdownIt, text: str, attachments: Mapping[str, str]) -> Markup:
    formulas: list[str] = []

    def take_out(match: re.Match[str]) -> str:
        display = match["display"] or match["bracketed"] or match["environment"]
        latex = display or match["inline"] or match["parenthesised"]
        if not latex:
            return match[0]
        formulas.append(_mathml(latex, bool(display)) or f"<code>{escape(match[0])}</code>")
        return f"{_SLOT}{len(formulas) - 1}{_SLOT}"

    def put_back(match: re.Match[str]) -> str:
        return formulas[int(match[1])] if match[1] else match[0]

    html = markdown.render(_MATHS.sub(take_out, text.replace(_SLOT, "")))
    return inert_html(_SLOT_OR_TAG.sub(put_back, html), attachments)


def _mathml(latex: str, display: bool) -> str | None:
    if len(latex) > _LONGEST_FORMULA:
        return None
    for theirs, ours in _MATHJAX_SPELLINGS.items():
        latex = latex.replace(theirs, ours)
    try:
        mathml = _LATEX.convert_with_local_state(latex, displaystyle=display)
    except LatexError:
        return None
    return mathml.replace("<math", f'<math alttext="{escape(latex)}"', 1)


def with_latex(html: str) -> str:
    """Each formula as LaTeX again, since Jupyter removes MathML."""

    def as_typed(match: re.Match[str]) -> str:
        latex = unescape(match[1]).replace("<", r"\lt ").replace(">", r"\gt ")
        fence = "$$" if "block" in match[2] else "$"
        return f"{fence}{' '.join(latex.split())}{fence}"

    return re.sub(r'(?s)<math alttext="([^"]*)"([^>]*)>.*?</math>', as_typed, html)


def inert_html(html: str, attachments: Mapping[str, str]) -> Markup:
    room = _MAX_PICTURES

    def local_only(tag: str, attribute: str, value: str) -> str | None:
        nonlocal room
        if attribute == "href":
            return value if value.startswith(("https://", "http://")) else None
        if attribute == "src":
            picture = attachments.get(value.removeprefix("attachment:"), value)
            room -= len(picture)
            return picture if picture.startswith("data:image/") and room >= 0 else _NO_PICTURE
        return value

    return Markup(
        nh3.clean(
            html,
            tags=nh3.ALLOWED_TAGS | _MATHML_TAGS | {"font"},
            attributes=_ATTRIBUTES,
            attribute_filter=local_only,
            url_schemes={"http", "https", "data", "attachment", "file"},
            allowed_classes={"span": set(STANDARD_TYPES.values())},
            filter_style_properties=_STYLES,
        )
    )


def _coloured_fence(code: str, language: str, _options: str) -> str:
    # Plain text: joined to Markup, the tags that go around it would be escaped.
    return str(code_html(code)) if language in ("python", "py", "ipython") else ""


_PYTHON, _SPANS = PythonLexer(), HtmlFormatter(nowrap=True)
_NOTEBOOK = MarkdownIt("js-default", {"html": True, "highlight": _coloured_fence})
_NOTE = MarkdownIt("js-default", {"breaks": True, "highlight": _coloured_fence})
