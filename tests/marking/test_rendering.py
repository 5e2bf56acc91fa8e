"""What a marker and a student are shown of a notebook's text."""

from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regression_course.pages.rendering import note_html, notebook_html

PICTURE = "data:image/png;base64,AAAA"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "text",
    [
        r"So $\frac{a_1 * b_1}{c_1 * d}$.",
        "So\n$$\n\\frac{a}{b}\n- c\n$$\nholds.",
        r"So \\(\frac{a}{b}\\) holds.",
        "\\begin{align}\na &= \\frac{1}{2} \\\\\nb &= 2\n\\end{align}",
        r"$$\begin{split} a &= \frac{1}{2} \end{split}$$",
        r"<div>In a box, $\frac{a}{b}$.</div>",
        "| a |\n|---|\n| $|\\frac{a}{b}|$ |",
    ],
)
def test_maths_is_typeset_wherever_jupyter_typesets_it(text):
    page = Parsed(notebook_html(text))
    assert page.tags.count("math") == page.tags.count("mfrac") == 1
    assert not {"em", "li"} & set(page.tags)
    assert not set("$\\&") & set(page.text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"From \$5 to \$6", "From $5 to $6"),
        ("`$a$`", "$a$"),
        ("```\n$a$\n```", "$a$"),
        ("````python\nif a < 1: '$a$'\n````", "if a < 1: '$a$'"),
        ("5$\n\n6$", "5$\n6$"),
        (r"$\frac{a}{$", r"$\frac{a}{$"),
        ("a < b & c", "a < b & c"),
    ],
)
def test_what_is_not_maths_is_shown_as_typed(text, shown):
    assert Parsed(notebook_html(text)).text.strip() == shown


def test_markdown_and_harmless_html_keep_their_look():
    text = '**b** ~~s~~ x<sup>2</sup> <span style="color:red;position:fixed">r</span>\n\n1. one'
    page = Parsed(notebook_html(text))
    assert page.tags == ["p", "strong", "s", "sup", "span", "ol", "li"]
    assert page.attributes == [("style", "color:red")]


@pytest.mark.parametrize("text", ["![$x$](attachment:a.png)", '<img src="attachment:a.png">'])
def test_a_pasted_picture_is_shown(text):
    assert ("src", PICTURE) in Parsed(notebook_html(text, {"a.png": PICTURE})).attributes


@pytest.mark.parametrize("place", ["https://example.org/a.png", "plot.png", "attachment:gone"])
def test_a_picture_from_outside_the_notebook_is_named_as_missing(place):
    html = notebook_html(f"![plot]({place})")
    assert place not in html
    assert "not%20stored" in html


PIECES = [
    *("<script>", "</script>", "<style>", "<iframe src=//a>", "<svg onload=a>", "<form>", "<math>"),
    *("<mtext>", "<img src=//a onerror=a ", '<a href="javascript:a">', "[a](/term)", "![a](//a)"),
    *('<p style="background:url(//a)" class=button id=answer>', "<link href=//a>", "<base href=a>"),
    *("$", "$$", r"\text{", r"\href{//a}{", "}", '"', ">", "<!--", "-->", "`", "\n\n", "\ue0000"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_runs_or_fetches_anything(text):
    page = Parsed(notebook_html(text))
    assert not {"script", "style", "iframe", "svg", "form", "link", "base"} & set(page.tags)
    for name, value in page.attributes:
        assert not name.startswith("on")
        assert name not in ("id", "href")
        assert name != "class" or not value
        assert name != "src" or value.startswith("data:image/")
        assert name != "style" or "url" not in value


def test_a_comment_has_maths_and_lines_but_no_html():
    page = Parsed(note_html("Use <b>$\\sigma$</b>\nhere"))
    assert page.tags == ["p", "math", "mi", "br"]
    assert "<b>σ</b>" in page.text


def test_a_block_of_python_stays_a_block():
    assert notebook_html("```python\nf(1)\n```").startswith("<pre><code>")


@pytest.mark.parametrize("text", ["`" * 20_000, "$" + r"\\[" * 6_000 + "$"], ids=["ticks", "rows"])
def test_a_long_odd_answer_is_shown_without_stopping_the_marking(text):
    assert "math" not in Parsed(notebook_html(text)).tags
