"""The first screen, the decisions about one student, and who may connect."""

import signal
import sys
import urllib.error
import urllib.request

import psutil
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from regression_course.gradebook import intake
from regression_course.gradebook.entries import Mark
from regression_course.gradebook.work import Answer, Assignment, Exercise, HandIn, Outcome, Verdict
from regression_course.pages.progress import progress
from tests.marking.driving import follow, press, settled, submit
from tests.marking.test_similarity import PROSE


def test_the_first_screen_shortens_as_the_work_is_done(book, term, server, new_tab):
    for name in ("Copier", "Source"):
        number = term.hand_in(name)
        notebook = f'{{"cells": [{{"cell_type": "markdown", "source": "{PROSE}"}}]}}'
        intake.save_notebook(book, number, notebook.encode())
    term.hand_in("Low", points=0, late=True)
    term.student("Absent")
    term.student("Nick", listed=False)
    term.hand_in("Nick")
    regraded = Outcome([Verdict("fit", "wrong", 7)])
    intake.save_outcome(book, number, regraded, {"why": Answer("Because.")}, [], "It was mended.")
    page = new_tab(server.start(book.folder))
    expect(page.locator(".struggling a")).to_have_text(["Low"])
    expect(page.locator(".missing a")).to_have_text(["Absent"])
    things = page.locator("#to-do .item:visible")
    expect(things).to_contain_text(["why", "Late", "Not on the roster", "8 → 7", "alike"])

    follow(page, "Nick")
    page.get_by_label("This is the work of").select_option(label="Absent")
    submit(page, "#same-student")
    expect(page.locator(".missing a")).to_have_count(0)
    follow(page, "Low")
    submit(page, "#decision", penalty_percent=10)
    expect(page.get_by_role("alert")).to_contain_text("Give a reason")
    submit(page, "#decision", reason="A day late.")
    follow(page, "To do")
    follow(page, "Mark")
    press(page, *["f", "Enter"] * 4, "Enter")
    page.get_by_role("button", name="I have seen these").click()
    settled(page)
    follow(page, "Compare")
    expect(page.locator("details mark")).to_have_text([PROSE.rstrip(".")] * 2)
    submit(page, "details form", "Dismiss")
    follow(page, "To do")
    expect(things).to_have_text(["Nothing is left to mark or decide. Get the files to upload."])
    assert [row.score for row in book.rows("hw")] == [10, 10, 1.8, 9]


def test_a_form_does_not_undo_another_tab_or_lose_what_is_typed(book, term, server, new_tab):
    term.hand_in("A")
    address = server.start(book.folder) + "student?assignment=hw&student=1"
    first, second = new_tab(address), new_tab(address)
    submit(first, "#decision", override=3, reason="First.")
    second.locator("#extension [name=reason]").fill("Half typed")
    submit(second, "#decision", override=5, reason="Second.")
    expect(second.get_by_role("alert")).to_contain_text("Not saved")
    expect(second.locator("#decision [name=override]")).to_have_value("3")
    expect(second.locator("#extension [name=reason]")).to_have_value("Half typed")
    assert term.row("A").score == 3


def test_the_five_commonest_mistakes_come_with_who_made_them(book, term):
    hints = [f"Hint {n}" for n in range(6)]
    intake.save_assignment(book, Assignment("hw", [Exercise("fit", 8, hints)]), is_set=True)
    made = [None] * 9 + [hint for hint in range(6) for _ in range(hint + 1)]
    for number, mistake in enumerate(made):
        work = HandIn(term.student(f"{mistake} {number}"), "hw", "", "a.ipynb")
        verdict = Verdict("fit", "wrong" if mistake is None else "known mistake", 0, "", mistake)
        intake.save_outcome(
            book, *intake.add_hand_ins(book, [work]), Outcome([verdict]), {}, [], ""
        )
    mistakes = progress("hw", {"hw": book.rows("hw")}).mistakes
    found = [(one.text, "".join(student.name[0] for student in one.students)) for one in mistakes]
    assert found == [(f"Hint {n}", str(n) * (n + 1)) for n in (5, 4, 3, 2, 1)]


def status(address, body=None):
    try:
        with urllib.request.urlopen(address, body) as response:
            return response.status
    except urllib.error.HTTPError as error:
        return error.code


def test_every_screen_opens_for_every_kind_of_work(book, term, server):
    address = server.start(book.folder)
    assert [status(address + screen) for screen in ("", "term", "alike", "export")] == [200] * 4

    term.hand_in("Graded")
    term.hand_in("Team", words="")
    intake.save_student(book, replace(book.students()[term.student("Team")], is_group=True))
    term.student("Absent")
    damaged = {"problem": "unreadable", "flags": {"unreadable": "It is damaged."}}
    intake.add_hand_ins(
        book,
        [
            HandIn(term.student("Damaged"), "hw", "a", "a.ipynb", **damaged),
            HandIn(term.student("Stray"), "", "b", "b.pdf", **damaged),
            *(HandIn(term.student("Twice"), "hw", content, "c.ipynb") for content in "cd"),
        ],
    )
    screens = ["", "term", "alike", "export", "assignment?assignment=hw"]
    screens += [f"{screen}?assignment=hw&question=why" for screen in ("mark", "answers")]
    screens += [
        f"{screen}?assignment={name}&student={student}"
        for screen in ("student", "feedback")
        for name in ("hw", "")
        for student in book.students()
    ]
    assert [screen for screen in screens if status(address + screen) != 200] == []


def test_only_this_computer_and_the_token_get_in(book, term, server):
    number = term.hand_in("A")
    address = server.start(book.folder)
    host = address.rsplit("/", 2)[0]
    listening = psutil.Process(server.process.pid).net_connections()
    assert {one.laddr.ip for one in listening} == {"127.0.0.1"}
    save = f"save/mark?hand_in={number}&question=why"
    for path in ("", "term", "download/grades.csv"):
        assert status(f"{host}/{path}") == status(f"{host}/guess/{path}") == 403
    assert status(f"{host}/guess/{save}", b'{"points": 1}') == 403
    assert status(f"{address}download/../gradebook.sqlite") == 404
    for bad in (b"{", b"[]", b'{"points": "nan"}', b'{"points": 3}', b'{"lines": "x"}'):
        assert status(address + save, bad) == 400
    for path in ("nothing", "mark?assignment=hw", "student?student=x", "assignment?assignment=x"):
        assert status(address + path) == 400
    assert term.row("A").questions["why"].mark == Mark()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")
def test_stopping_the_server_updates_the_files(book, term, server):
    number = term.hand_in("A")
    address = server.start(book.folder)
    assert status(f"{address}save/mark?hand_in={number}&question=why", b'{"points": 1}') == 200
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(120) == 0
    assert "9 / 10" in (book.folder / "feedback/A-hw.html").read_text("utf-8")


def test_an_export_is_not_ready_while_a_notice_waits(book, term, server, new_tab):
    book.save_mark(
        term.hand_in("A", flags={"wrong ID": "It is not theirs."}), "why", Mark(points=1)
    )
    page = new_tab(server.start(book.folder))
    follow(page, "Export")
    follow(page, "1 notice waits for your decision.")
    page.get_by_role("button", name="Dismiss").click()
    settled(page)
    follow(page, "Export")
    expect(page.get_by_text("✓ Ready")).to_be_visible()
