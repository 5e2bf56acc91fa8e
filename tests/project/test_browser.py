"""A student's first hour, in real JupyterLab."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

LESSON = "02_least_squares.ipynb"
TOKEN = "a-test"
SOLUTIONS = Path(__file__).parents[2] / "solutions"
COURSE = [sys.executable, "-X", "utf8", "-m", "regression_course"]
SLOW = 120_000  # ms


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(program).exists() and not os.environ.get("CI"):
            pytest.skip("needs Chromium: put it on PATH, or run `playwright install chromium`")
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=2)
        page.set_default_timeout(SLOW)
        expect.set_options(timeout=SLOW)
        yield page
        browser.close()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("student")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = home / "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}')  # keeps cells that are off screen in the page
    folders = {"JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "workspaces"}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    server = subprocess.Popen(
        [*COURSE, "start", *options, f"--IdentityProvider.token={TOKEN}"],
        cwd=home,
        env=os.environ | {name: str(home / folder) for name, folder in folders.items()},
    )
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            with socket.socket() as knock:
                if knock.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                    break
            time.sleep(0.2)
        yield address, home / "my-course"
        urllib.request.urlopen(f"{address}/api/shutdown?token={TOKEN}", data=b"", timeout=60)
        server.wait(60)
    finally:
        server.kill()


def answer(page, notebook, last_line):
    cell = notebook.locator(".jp-CodeCell", has_text="def sum_of_squares").locator(".cm-content")
    cell.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(f"def sum_of_squares(x, y, a, b):\n    return {last_line}")
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")


def course_check(path):
    return subprocess.run([*COURSE, "check", path], capture_output=True, encoding="utf-8")


def test_a_student_opens_the_course_moves_a_slider_and_answers(page, lab):
    address, folder = lab
    page.goto(f"{address}/?token={TOKEN}")
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here")

    blank = course_check(folder / LESSON)
    assert blank.returncode == 1
    assert "0 / 7" in blank.stdout

    page.goto(f"{address}/lab/tree/{LESSON}?reset")
    notebook = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")
    expect(notebook.locator("h1")).to_contain_text("Least squares")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    outputs = notebook.locator(".jp-OutputArea")
    expect(outputs.filter(has_text="slope 69.9")).to_have_count(1)
    expect(outputs.filter(has_text="454 ± 75")).to_have_count(1)
    expect(outputs.filter(has_text="not attempted")).to_have_count(5)
    expect(notebook.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

    slider = notebook.locator(".jp-CodeCell", has_text="explore.line_by_hand")
    picture = slider.locator("img")
    before = picture.get_attribute("src")
    assert picture.evaluate("image => image.naturalWidth / image.width") >= 1.99
    slider.get_by_role("slider").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)

    answer(page, notebook, "np.sum(y - a - b * x) ** 2")
    expect(outputs.filter(has_text="Which should come first?")).to_have_count(1)
    answer(page, notebook, "np.sum((y - a - b * x) ** 2)")
    expect(outputs.filter(has_text="✓ sum_of_squares")).to_have_count(1)

    with page.expect_response(lambda r: r.request.method == "PUT" and LESSON in r.url):
        page.keyboard.press("ControlOrMeta+s")
    assert "1 / 7" in course_check(folder / LESSON).stdout
    solved = course_check(SOLUTIONS / LESSON)
    assert solved.returncode == 0
    assert "7 / 7" in solved.stdout
