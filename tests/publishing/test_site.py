"""The site. Only lesson 14's sliders are drawn, and on a coarse grid."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helpers import explore
from regression_course import lessons

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    options = ["slider_lessons=14*", "slider_frames=6", f"slider_cache={folder / 'cache'}"]
    sphinx = [sys.executable, "-m", "sphinx", "-W", "-q", *(f"-D{option}" for option in options)]
    subprocess.run([*sphinx, ROOT / "docs", folder], check=True)
    return folder / "lessons"


@pytest.fixture
def phone(chromium):
    size = {"width": 375, "height": 667}
    context = chromium.new_context(viewport=size, is_mobile=True, has_touch=True, offline=True)
    yield context.new_page()
    context.close()


def test_the_site_has_figures_and_no_answers_slides_raw_maths_or_web(site):
    for path in lessons.lesson_paths(ROOT / "solutions"):
        page = (site / f"{path.stem}.html").read_text("utf-8")
        assert "<img alt=" in page
        assert "NotImplementedError" in page
        assert not re.search(r'SOLUTION|MARKING|SLIDES|also_right|src="https?:', page)
        assert [maths for maths in re.findall("<math.*?</math>", page, re.S) if "\\" in maths] == []


def test_a_slider_moves_on_a_phone_and_loads_its_frames_on_demand(site, phone):
    fetched = []
    phone.on("request", lambda request: fetched.append(request.url))
    phone.goto((site / "14_counts.html").as_uri())
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375
    phone.evaluate("document.fonts.ready")
    assert any(url.endswith("noto-sans-math.woff2") for url in fetched)
    assert not any(url.endswith(".webp") for url in fetched)

    slider, shown = explore.launch_temperature(), phone.locator(".slider").last
    control = shown.get_by_role("slider", name="temperature")

    def expect_temperature(degrees):
        slider.picture(temperature=degrees)
        expect(shown.locator("output")).to_have_text(str(degrees))
        expect(shown.locator(".readout")).to_have_text(slider.readout)

    expect_temperature(70)
    control.tap(position={"x": 3, "y": 22})
    expect_temperature(28)
    control.press("ArrowRight")
    expect_temperature(31)  # the deck names it, so the grid has it
    assert shown.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)")
    assert {url.split("/")[-2] for url in fetched if url.endswith(".webp")} == {"slider-2"}


def test_a_frame_that_does_not_arrive_leaves_no_wrong_number(site, phone):
    phone.route("**/*.webp", lambda route: route.abort())
    phone.goto((site / "14_counts.html").as_uri())
    shown = phone.locator(".slider").last
    shown.get_by_role("slider").press("Home")
    expect(shown.locator(".readout")).to_contain_text("did not load")
    expect(shown.locator("img")).to_have_css("opacity", "0.3")
