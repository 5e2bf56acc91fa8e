"""A deck, opened from a file with no network, as it would be from a USB stick."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helpers import explore
from regression_course import lessons
from regression_course.publishing.deck import deck_html

SOLUTIONS = lessons.lesson_paths(Path(__file__).parents[2] / "solutions")
COURSE = [sys.executable, "-m", "regression_course"]
SLIDES = r"""### SLIDES: Noise (5 min)
## 1. Which & why?
$$\langle x \rangle = \frac{a}{b}$$
- [ ] It stays
- [x] It doubles
Notes: Take a vote.
## Try
Slider: noisy_line; noise = 4, 2; slope = 1, -1
## Choose
Slider: points_seen; seen = 16
## So
Answer:
. . .
Figure: rising
"""
CUT_OFF = """() => {
  const problems = [];
  for (const slide of Reveal.getSlides()) {
    const room = slide.querySelector(".body")?.getBoundingClientRect();
    for (const part of room ? slide.querySelectorAll(".step > *, .step math > *") : []) {
      const box = part.getBoundingClientRect();
      const outside = Math.max(room.left - box.left, box.right - room.right,
                               room.top - box.top, box.bottom - room.bottom);
      if ((box.width && outside > 2) || (part.matches("img") && box.height < 300))
        problems.push(slide.querySelector("h2").textContent);
    }
  }
  return [...new Set(problems)];
}"""


@pytest.fixture(scope="module")
def deck(small_lesson, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lecturer")
    small_lesson(folder, SLIDES)
    subprocess.run([*COURSE, "slides", "spr", "--frames", "1"], cwd=folder, check=True)
    stick = tmp_path_factory.mktemp("USB stick")
    return (folder / "slides/springs.html").rename(stick / "springs.html")


@pytest.fixture
def page(chromium):
    context = chromium.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    page, errors = context.new_page(), []
    page.on("pageerror", errors.append)
    page.on("requestfailed", errors.append)
    yield page
    context.close()
    assert errors == []


def show(page, deck, slide=0):
    page.goto(f"{deck.as_uri()}#/{slide}")
    page.wait_for_function("Reveal.isReady()")
    return page.locator("section.present")


def expect_frame(slide, slider, **values):
    slider.picture(**values)
    picture = slide.locator("img")
    expect(picture).to_have_attribute("alt", f"{slider.alt} {slider.readout}")
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 1000


def test_a_poll_then_its_slider_then_its_answer(page, deck):
    slide, slider = show(page, deck), explore.noisy_line()
    expect(slide.locator("h1")).to_have_text("Springs")
    page.keyboard.press("ArrowRight")
    expect(slide.locator("h2")).to_have_text("1. Which & why?")
    expect(slide.locator(".option")).to_have_text(["AIt stays", "BIt doubles"])
    expect(slide.locator("math")).to_contain_text("⟨")
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts][0].status)") == "loaded"

    page.keyboard.press("PageDown")
    expect_frame(slide, slider, slope=1, noise=4)
    page.keyboard.press("ArrowDown")
    expect_frame(slide, slider, slope=1, noise=2)
    slide.get_by_role("slider", name="slope").click(position={"x": 5, "y": 20})
    expect_frame(slide, slider, slope=-1, noise=2)
    page.keyboard.press("ArrowUp")  # now it moves the control that was clicked
    expect_frame(slide, slider, slope=1, noise=2)

    page.keyboard.press("ArrowRight")
    slide.get_by_text("narrow", exact=True).click()
    expect_frame(slide, explore.points_seen(), seen=16, prior="narrow")
    slide.get_by_role("slider").focus()
    page.keyboard.press("PageDown")  # a presenter's remote, while a control has the keyboard
    expect(slide.locator(".answer .option")).to_have_text("BIt doubles")
    expect(slide.get_by_alt_text("A rising line.")).to_be_hidden()
    page.keyboard.press("Space")
    expect(slide.get_by_alt_text("A rising line.")).to_be_visible()


def test_the_speaker_sees_the_notes_and_the_minutes(page, deck):
    slide = show(page, deck, 1)
    expect(slide.get_by_text("Take a vote.")).to_be_hidden()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text(re.compile("5 minutes.*Take a vote", re.S), timeout=30_000)


def test_a_lesson_with_no_slides_gets_a_message(small_lesson, tmp_path):
    small_lesson(tmp_path)
    result = subprocess.run(
        [*COURSE, "slides", "spr"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "There are no slides in springs.ipynb" in result.stderr


def test_the_courses_own_lessons_are_found_from_any_folder(small_lesson, tmp_path):
    small_lesson(tmp_path)
    subprocess.run([*COURSE, "slides", "00", "--frames", "1"], cwd=tmp_path, check=True)
    assert "Hubble" in (tmp_path / "slides/00_start_here.html").read_text("utf-8")


def cut_off(page, deck):
    show(page, deck)
    page.add_style_tag(content="section { display: block !important }")  # all slides at once
    page.evaluate("document.fonts.load('1em \"Course Math\"')")
    return page.evaluate(CUT_OFF)


def test_a_slide_that_is_too_full_is_noticed(small_lesson, page, tmp_path):
    full = f"### SLIDES\n## Fits\nx\n## Long\n{'word ' * 300}\n## Wide\n$${'x + ' * 40}x$$"
    (tmp_path / "deck.html").write_text(deck_html(small_lesson(tmp_path, full)), "utf-8")
    assert cut_off(page, tmp_path / "deck.html") == ["Long", "Wide"]


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
def test_nothing_is_cut_off_and_all_maths_is_understood(path, page, tmp_path):
    solution = lessons.read_notebook(path)
    for cell in solution.cells:  # a slider shrinks to fit, and drawing it would take long
        cell.source = re.sub(r"^Slider:.*", "", cell.source, flags=re.MULTILINE)
    lessons.write_notebook(tmp_path / path.name, solution)
    (tmp_path / "deck.html").write_text(deck_html(tmp_path / path.name), "utf-8")
    assert cut_off(page, tmp_path / "deck.html") == []
    assert re.findall(r".*(?:\$|\\|\*\*|\|-).*", page.locator(".slides").text_content()) == []
