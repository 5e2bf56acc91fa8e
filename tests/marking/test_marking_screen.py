"""Marking one question in a real browser, against the real server."""

import base64
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.marking.driving import follow, press, submit

QUESTION = "mark?assignment=hw&question=why"


@pytest.fixture
def address(book, term, server):
    for name in "ABCD":
        term.hand_in(f"Student {name}", words=f"Answer {name}.")
    return server.start(book.folder) + QUESTION


def points(book):
    return [row.questions["why"].points for row in book.rows("hw")]


def test_the_counter_moves_with_each_mark(address, new_tab):
    page = new_tab(address)
    for key, done in ("f", 1), ("u", 0):
        press(page, key)
        expect(page.locator("#done")).to_have_text(f"{done} of 4 done")
        expect(page.locator("#done progress")).to_have_attribute("value", str(done))


def test_quick_keys_each_reach_their_own_answer(book, term, address, new_tab):
    term.hand_in("Student E", words="")
    term.hand_in("Student F", words="")
    page = new_tab(address)
    press(page, "1", "Enter", "1", "2", "1", "c", *"f 2 x", "Control+Enter", "f", "n")
    press(page, "p", *"0.25", "Enter")
    assert points(book) == [1.5, 0.5, 2, 0.25, None, None]
    assert term.row("Student B").questions["why"].mark.comment == "f 2 x"

    press(page, "b")
    expect(page.get_by_role("button", name="blank")).to_have_count(0)
    press(page, "ArrowLeft", "ArrowLeft", "r")
    page.reload()
    expect(page.locator("#answer")).to_contain_text("Answer C.")
    expect(page.locator("#total")).to_have_text("2")

    press(page, "r")
    submit(page, "#line-1", points=1)
    submit(page, "#line-new", "Add", text="Too many digits", points=-0.25)
    press(page, "3")
    expect(page.locator("#total")).to_have_text("1.25")
    assert points(book) == [1, 0.5, 1.25, 0.25, 0, 0]
    submit(page, "#line-2", "Delete")
    assert points(book) == [1, None, 0.75, 0.25, 0, 0]


def test_hidden_names_stay_out_of_the_page(address, new_tab):
    page = new_tab(address)
    press(page, "h", "Enter")
    assert "Student " not in page.content()
    press(page, "a")
    assert "Student " not in page.content()
    follow(page, "Answer 1")
    press(page, "h")
    expect(page.locator("#author")).to_contain_text("Student ")


def test_two_markers_do_not_overwrite_each_other(book, address, new_tab):
    first, second = new_tab(address), new_tab(address)
    expect(second.locator("#answer")).to_contain_text("Answer B.")
    press(second, "ArrowLeft")
    press(first, "1")
    press(second, "2", "Enter", "f")
    expect(second.get_by_role("alert")).to_contain_text("Another marker")
    expect(second.locator("#total")).to_have_text("1.5")
    assert points(book) == [1.5, None, None, None]

    press(second, "m")
    assert points(book) == [0.5, None, None, None]


def test_a_killed_server_loses_nothing_and_the_tab_carries_on(book, server, address, new_tab):
    page = new_tab(address)
    press(page, "1", "Enter", "2")
    server.kill()
    assert points(book) == [1.5, 0.5, None, None]
    press(page, "1", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator("#answer")).to_contain_text("Answer B.")

    assert server.start(book.folder) + QUESTION == address
    expect(page.locator("#status")).to_have_text("Saved")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert points(book) == [1.5, 2, None, None]


def test_a_mark_that_is_too_high_is_refused_in_plain_view(book, address, new_tab):
    page = new_tab(address)
    press(page, "p", "9", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator("#answer")).to_contain_text("Answer A.")
    assert points(book) == [None] * 4


def test_a_changed_answer_comes_back_beside_the_old_one(book, term, address, new_tab):
    page = new_tab(address)
    press(page, "1", "Enter", "f", "Enter", "f", "Enter", "f")
    term.hand_in("Student A", words="On second thought.")
    press(page, "Enter")
    expect(page.locator(".answer")).to_have_text(["On second thought.", "Answer A."])
    assert points(book)[0] is None
    press(page, "k")
    assert points(book)[0] == 1.5


def test_maths_and_pictures_show_and_scripts_do_not_run(book, term, server, new_tab):
    png = io.BytesIO()
    Image.new("RGB", (900, 30)).save(png, "png")
    picture = f"![wide](data:image/png;base64,{base64.b64encode(png.getvalue()).decode()})"
    script = "<img src=x onerror='window.ran = 1'><script>window.ran = 1</script>"
    formula = "$$" + "+".join([r"\frac{a}{b}"] * 40) + "$$"
    term.hand_in("<img src=x>", words=f"{formula} {picture} {script} {'long' * 60}")
    address = server.start(book.folder)
    page = new_tab(address + QUESTION)
    expect(page.locator("#author")).to_have_text("<img src=x>")
    assert page.get_by_alt_text("wide").evaluate("image => image.naturalWidth") == 900
    above, below = (page.locator("mfrac mi").nth(n).bounding_box() for n in (0, 1))
    assert above["y"] < below["y"]
    assert page.evaluate("window.ran") is None

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{address}feedback?assignment=hw&student=1")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".answer").bounding_box()["width"] > 320
