"""Seeds, resuming, personal data, and a cluster."""

import json
import os
import sys
import threading
import time

import psutil
import pytest

from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.storage import FILE_NAME

# The first cases are the practice ones, which are always the same.
TELLTALE = """seen = []
def mean(x):
    seen.append(x[0])
    if len(seen) % 8 == 0:
        raise ValueError(x[0])"""
SLOW = "import time\ntime.sleep(0.3)"
PROJECT = [
    "import pandas as pd\nfrom helpers import check",
    """### MARKING
from helpers.exercises import Exercise, PersonalData
PersonalData("lab", lambda rng: pd.DataFrame({"x": rng.normal(size=9)}))""",
    'student_id = "sample"',
    'table = pd.read_csv(f"data/lab_{student_id}.csv")',
    "### BEGIN SOLUTION\ntotal = table.x.sum()\n### END SOLUTION",
    """### MARKING
exercise = Exercise("total", total, points=3, personal=True)
exercise.mistake("That is the mean.", table.x.mean())
exercise.mistake("That is the count.", len(table))""",
    'check("total", total)',
]


def records(course):
    """When each hand-in was graded."""
    if not (course.out / FILE_NAME).exists():
        return {}
    with Gradebook(course.out) as book:
        return {one.id: one.outcome.time for one in book.hand_ins() if one.outcome}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_inputs_are_fresh_shared_and_reproducible(course):
    def inputs(folder, *options):
        course.out = course.root / folder
        course.grade(*options)
        results = json.loads(course.page("results.json"))
        [shared] = {one["exercises"][0]["message"] for one in results["submissions"]}
        return results["seed"], shared

    for student in "ab":
        course.hand_in(student, course.answered(mean=TELLTALE))
    seed, first = inputs("one")
    assert inputs("two")[1] != first
    assert inputs("three", "--seed", seed) == inputs("one") == (seed, first)


def test_only_what_changed_is_graded_again(course):
    for student in "ab":
        course.hand_in(student, course.answered())
    course.grade()
    before = records(course)
    course.hand_in("b", course.answered(mean=""))
    assert course.grade()["b"]["score"] == "6"
    assert before.items() < records(course).items()
    assert len(records(course)) == 3
    changed = [
        c.replace("points=4", "points=5") if isinstance(c, str) else c for c in course.LESSON
    ]
    course.write(course.solutions / "tiny.ipynb", changed)
    assert course.grade()["a"]["score"] == "8"


@pytest.mark.skipif(sys.platform != "linux", reason="only the fork server outlives the grader")
@pytest.mark.parametrize("signal", [2, 9])
def test_an_interrupted_run_leaves_nothing_running_and_resumes(course, signal):
    course.hand_in("marked", course.answered())
    course.grade()
    course.mark({"marked": {"override": "7", "comment": "Still here"}})
    for student in range(6):
        course.hand_in(str(student), course.answered(SLOW))
    (temporary := course.root / "temporary").mkdir()
    with course.start("--jobs", 1, env=os.environ | {"TMPDIR": str(temporary)}) as grader:
        wait_for(lambda: len(records(course)) > 1)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(signal)
    alive = psutil.wait_procs(family, timeout=3)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert not list(temporary.iterdir())
    before = records(course)
    assert len(before) < 7
    (course.out / "marks.csv").unlink()
    assert {row["score"] for row in course.grade().values()} == {"7"}
    assert before.items() < records(course).items()
    assert "Still here" in course.page("feedback/marked-tiny.html")


def test_a_broken_solution_stops_before_anyone_is_graded(course):
    course.write(course.solutions / "tiny.ipynb", [*course.LESSON, "### MARKING\n1 / 0"])
    course.hand_in("a", course.answered())
    with pytest.raises(CourseError, match=r"solution of tiny does not run\. ZeroDivisionError"):
        course.grade()


def test_personal_data(course):
    def work(identity, answer="sum(table.x)"):
        return [PROJECT[0], f"student_id = {identity}", PROJECT[3], f"total = {answer}", PROJECT[6]]

    solution = course.write(course.solutions / "project.ipynb", PROJECT)
    listed = b"student_id\nAb1\n22\nc3\nd4\ne5\nf6\ng7\nh8\n"
    roster = course.write(course.root / "roster.csv", listed)
    course.hand_in("Ab1", PROJECT)
    assert course.run("build", "--solutions", course.solutions).exit_code == 0
    assert course.grade()["Ab1"]["score"] == "3"  # self-study: nobody has data of their own
    homework = course.root / "homework"
    options = "--solutions", course.solutions, "--roster", roster, "--out", homework
    assert course.run("release", solution, *options).exit_code == 0

    copied = sum(map(float, (homework / "data/lab_Ab1.csv").read_text("utf-8").split()[1:]))
    course.hand_in("Ab1", [*work('"ab1"', copied), "import os\nprint(sorted(os.listdir('data')))"])
    course.hand_in("22", work(22))
    course.hand_in("c3", work('"c3"', copied))
    course.hand_in("d4", work('"d4"'))
    course.hand_in("e5", work('"d4"'))
    course.hand_in("f6", work('"sample"'))
    course.hand_in("g7", work('"../Ab1"', copied))
    course.hand_in("h8", work('input("ID?")'))
    course.hand_in("visitor", work('"sample"'))
    rows = course.grade("--roster", roster)
    assert {name: (row["score"], row["status"]) for name, row in rows.items()} == {
        "Ab1": ("3", "ok"),
        "22": ("3", "ok"),
        "c3": ("0", "ok"),
        "d4": ("3", "ok"),
        "e5": ("3", "wrong ID, classmate's ID"),
        "f6": ("3", "ok"),
        "g7": ("0", "wrong ID"),
        "h8": ("3", "wrong ID"),
        "visitor": ("0", "unknown ID, not on roster"),
    }
    assert "[&#39;lab_Ab1.csv&#39;, &#39;lab_sample.csv&#39;]" in course.page(
        rows["Ab1"]["feedback"]
    )


def test_a_release_is_enough_to_grade_on_the_sample(course):
    course.write(course.solutions / "project.ipynb", PROJECT)
    course.run("release", "project", "--solutions", course.solutions, "--out", course.root / "hw")
    course.hand_in("a", PROJECT)
    assert course.grade()["a"]["score"] == "3"


def test_a_submission_sees_only_the_data_that_students_have(course):
    course.write(course.solutions / "data/truth.csv", b"for the marking cell")
    course.write(course.solutions / "data/given.csv", b"for everyone")
    extra = ["open('data/given.csv').read()", "### MARKING\nopen('data/truth.csv').read()"]
    course.write(course.solutions / "tiny.ipynb", [*course.LESSON, *extra])
    course.hand_in("a", course.answered("import os\nprint('has', *os.listdir('data'))"))
    row = course.grade()["a"]
    assert row["score"] == "7"
    assert "<pre>has given.csv\n" in course.page(row["feedback"])


def test_a_cluster_that_loses_a_worker(course):
    distributed = pytest.importorskip("distributed")
    for student in range(12):
        course.hand_in(str(student), course.answered(SLOW, **({"mean": ""} if student % 2 else {})))
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    settings |= {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, **settings) as cluster:
        victim = cluster.workers[0]
        lost_after = []

        def lose_a_worker():
            worker = cluster.scheduler.workers[victim.worker_address]
            wait_for(lambda: len(records(course)) >= 2 and worker.processing)
            psutil.Process(victim.pid).kill()
            lost_after.append(len(records(course)))

        saboteur = threading.Thread(target=lose_a_worker)
        saboteur.start()
        rows = course.grade("--scheduler", cluster.scheduler_address)
        saboteur.join()
    assert lost_after[0] < 12
    assert {s: row["score"] for s, row in rows.items()} == {str(n): "76"[n % 2] for n in range(12)}
