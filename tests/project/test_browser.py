"""A student's first two days, in real JupyterLab. The tests run in order, and share one page."""

import json
import re
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

LESSON = "14_counts.ipynb"
SLIDER = "explore.launch_temperature("
# Logistic regression on the 23 shuttle launches gives 15.043 - 0.2322 t.
CHANCE = {31: "0.9996", 57: "0.8593"}


def notebook(page):
    return page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")


def menu(page, *path):
    page.get_by_role("menuitem", name=path[0], exact=True).click()
    for label in path[1:]:
        page.locator(".lm-Menu").last.get_by_text(label, exact=True).click()


def select_cell(page, text):
    """Scroll to the first cell that holds `text`, and make it the active one."""
    expect(notebook(page).locator(".jp-Cell").first).to_be_attached()
    page.evaluate(
        """(text) => {
            const { content } = jupyterapp.shell.currentWidget;
            const holds = (cell) => cell.model.sharedModel.getSource().includes(text);
            content.activeCellIndex = content.widgets.findIndex(holds);
            content.activeCell.node.scrollIntoView({ block: "center" });
            content.activate();
        }""",
        text,
    )
    index = page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex")
    return notebook(page).locator(f'.jp-Cell[data-windowed-list-index="{index}"]')


def wait_for_kernel(page):
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")


def open_lesson(page):
    page.locator("#course-progress .title", has_text="14 ·").click()
    wait_for_lesson(page)


def wait_for_lesson(page):
    page.wait_for_function(
        """(file) => {
            const context = window.jupyterapp?.shell.currentWidget?.context;
            const kernel = context?.sessionContext.session?.kernel;
            return context?.path === file && kernel?.status === "idle";
        }""",
        arg=LESSON,
    )


def save(page):
    with page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
        page.keyboard.press("ControlOrMeta+s")


def drag_temperature(page, degrees):
    cell = select_cell(page, SLIDER)
    handle = cell.get_by_role("slider", name="temperature (°F)")
    low, high = (float(handle.get_attribute(f"aria-value{end}")) for end in ("min", "max"))
    handle.hover()
    track = cell.locator(".noUi-base").bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] * (degrees - low) / (high - low), track["y"])
    page.mouse.up()
    picture = cell.locator("img:visible")
    expect(picture).to_have_attribute("alt", re.compile(f"chance {CHANCE[degrees]}"))
    return cell


def expect_controls_off(cell):
    expect(cell.get_by_text("Run the cells above, and then this cell")).to_be_visible()
    expect(cell.get_by_role("slider")).to_have_count(0)
    expect(cell.locator("img:visible")).to_have_count(1)


def test_the_first_start_opens_lesson_00_beside_the_progress_panel(page):
    expect(notebook(page).locator("h1")).to_contain_text("Start here")
    expect(page.locator("#course-progress h2")).to_have_text(re.compile(r"^0 of \d+ done"))
    expect(page.locator("#course-progress .next")).to_contain_text("to_kelvin")


def test_a_check_that_is_saved_shows_in_the_panel(page):
    wait_for_kernel(page)
    select_cell(page, "from helpers import")
    page.keyboard.press("Shift+Enter")
    for body, said, state in [
        ("celsius - 273.15", "Which way should the shift go?", "not right yet"),
        ("celsius + 273.15", "✓ to_kelvin", "right"),
    ]:
        select_cell(page, "def to_kelvin").locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(f"def to_kelvin(celsius):\n    return {body}")
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(notebook(page).locator(".jp-OutputArea", has_text=said)).to_have_count(1)
        save(page)
        expect(page.get_by_role("button", name=f"to_kelvin: {state}")).to_be_visible()
    expect(page.locator("#course-progress .next")).to_contain_text("line_through_two")


@pytest.mark.skipif(sys.platform == "win32", reason="the command is written for a POSIX shell")
def test_course_check_works_in_the_terminal(page, lab):
    menu(page, "File", "New", "Terminal")
    page.locator(".xterm-screen").click()
    page.keyboard.type("course check 00_start_here.ipynb > ../part 2>&1; mv ../part ../points\n")
    points = lab.home / "points"
    for _ in range(600):
        if points.exists():
            break
        time.sleep(0.2)
    assert re.search(r"to_kelvin +practice +all \d+ cases right", points.read_text("utf-8"))
    menu(page, "File", "Close All Tabs")


def test_shift_enter_leaves_the_controls_and_the_picture_in_view(page):
    open_lesson(page)
    cell = select_cell(page, SLIDER)
    menu(page, "Run", "Run All Above Selected Cell")
    select_cell(page, SLIDER)
    page.keyboard.press("Shift+Enter")
    expect(cell.get_by_role("slider")).to_be_visible()
    for part in cell.get_by_role("slider"), cell.locator("img:visible"):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert cell.locator("img:visible").evaluate("img => img.naturalWidth / img.width") >= 1.99
    drag_temperature(page, 57)


def test_a_closed_answer_stands_apart_from_the_next_paragraph(page):
    folded = select_cell(page, "What you should see").locator("details").first
    assert folded.evaluate("box => parseFloat(getComputedStyle(box).marginBottom)") > 10


def test_export_and_print_show_the_lesson_with_its_figures(page, tmp_path):
    expect(notebook(page).locator(".slider-still", has_text="(°F): 57")).to_have_count(1)
    menu(page, "File", "Save and Export Notebook As", "HTML")
    with page.context.expect_event("download") as download:
        page.locator(".jp-Dialog .jp-mod-accept").click()
    download.value.save_as(tmp_path / "lesson.html")
    paper = page.context.new_page()
    paper.route("http*://**", lambda route: route.abort())
    paper.set_viewport_size({"width": 700, "height": 1000})
    paper.emulate_media(media="print")
    paper.goto((tmp_path / "lesson.html").as_uri())
    text = paper.locator("body").inner_text()
    assert "temperature (°F): 57" in text
    assert not re.search(r"base64|</?(p|img|h\d|td|th)\b|\\frac|get the controls", text)
    assert paper.locator("math").count() > 10
    widths = paper.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert len(widths) > 1
    assert min(widths) > 600
    is_cut = "(line) => line.getBoundingClientRect().left + line.scrollWidth > 701"
    assert not paper.evaluate(f"[...document.querySelectorAll('pre')].some({is_cut})")
    paper.close()


def test_a_slider_still_moves_after_a_reload(page):
    save(page)
    page.reload()
    wait_for_lesson(page)
    drag_temperature(page, 31)


def test_a_slider_still_moves_after_its_tab_is_reopened(page):
    save(page)
    menu(page, "File", "Close Tab")
    open_lesson(page)
    drag_temperature(page, 57)


def test_a_busy_kernel_is_no_reason_to_show_a_wrong_number(page):
    page.evaluate(
        """void jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({ code: "import time; time.sleep(100)" })"""
    )
    cell = select_cell(page, SLIDER)
    cell.get_by_role("slider").press("ArrowRight")
    expect(cell.get_by_text("Waiting for the kernel")).to_be_visible()
    menu(page, "Kernel", "Interrupt Kernel")
    expect(cell.get_by_text("Waiting for the kernel")).to_be_hidden()
    expect(cell.locator(".slider-settings:visible")).to_have_text("temperature (°F): 58")


def test_a_second_tab_moves_both_pictures_and_a_restart_turns_both_off(page, lab):
    second = page.context.new_page()
    second.goto(f"{lab.address}/lab/tree/{LESSON}")
    wait_for_lesson(second)
    there, here = drag_temperature(second, 31), select_cell(page, SLIDER)
    expect(here.locator("img:visible")).to_have_attribute("alt", re.compile(CHANCE[31]))
    menu(second, "Kernel", "Restart Kernel…")
    second.locator(".jp-Dialog .jp-mod-accept").click()
    expect_controls_off(there)
    expect_controls_off(here)
    second.close()


def test_a_written_answer_goes_in_after_a_double_click(page, lab):
    select_cell(page, "Double-click here").locator(".jp-MarkdownOutput em").dblclick()
    page.keyboard.type("a bad odds")  # each of these letters is a shortcut
    page.keyboard.press("Shift+Enter")
    save(page)
    cells = json.loads((lab.folder / LESSON).read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    assert all(sources)
    (answer,) = (source for source in sources if "a bad odds" in source)
    assert answer.startswith("**Your answer**")
    assert "Double-click" not in answer
    expect(page.get_by_role("button", name="(written): ready to be marked")).to_have_count(1)


def test_the_next_day_opens_where_the_student_left_off(page, lab):
    with page.expect_response(lambda r: r.request.method == "PUT" and "workspaces" in r.url):
        select_cell(page, SLIDER)
    page.goto("about:blank")
    lab.stop()
    lab.start()
    page.goto(lab.first_page)
    wait_for_lesson(page)
    cell = notebook(page).locator(".jp-Cell.jp-mod-active", has_text=SLIDER)
    expect(cell.locator("img:visible")).to_be_in_viewport(ratio=0.5)
    expect(cell.get_by_text("run this cell to get the controls")).to_be_visible()
    expect(cell.get_by_text("model not found")).to_be_hidden()
    expect(cell.locator(".slider-settings")).to_have_text("temperature (°F): 57")


def test_choices_line_up_and_the_chosen_one_is_plain(page):
    select_cell(page, SLIDER).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("from helpers import explore\nexplore.one_stray_point()")
    page.keyboard.press("Shift+Enter")
    choices = page.get_by_role("group", name="the twenty are")
    choices.get_by_role("button", name="closely related").click()
    chosen, other = (choices.get_by_role("button", pressed=state) for state in (True, False))
    expect(chosen).to_have_text("closely related")
    expect(chosen).to_have_css("background-color", "rgb(0, 114, 178)")
    track = page.get_by_role("slider", name="x of the stray").locator("../..").bounding_box()
    assert other.bounding_box()["x"] == pytest.approx(track["x"], abs=12)


def test_the_users_own_settings_are_left_alone(page, lab):
    assert not [file for file in (lab.home / "settings").rglob("lab/**/*") if file.is_file()]


def test_a_bare_course_check_agrees_with_the_panel(page, lab):
    command = [sys.executable, "-X", "utf8", "-m", "regression_course", "check"]
    said = subprocess.check_output(command, cwd=lab.home, encoding="utf-8")
    total = re.search(r"Total +2 / (\d+)", said)[1]
    expect(page.locator("#course-progress h2")).to_have_text(f"2 of {total} done")
