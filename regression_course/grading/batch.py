"""Run each hand-in that has no outcome, or an outdated one, and store each result at once."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from helpers.exercises import verdicts
from helpers.exercises.keys import Key
from helpers.exercises.variants import canonical_id
from regression_course import lessons
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.older_handouts import absent_verdict
from regression_course.gradebook.stated_id import save_graded
from regression_course.gradebook.work import (
    Graded,
    HandIn,
    Outcome,
    Student,
    VariantText,
    Verdict,
    Version,
    answer_code,
    digest,
)
from regression_course.grading.package_version import package_version
from regression_course.grading.solutions import Solution
from regression_course.grading.tasks import Record, Settings, Task
from regression_course.grading.workers import Workers, grade_all
from regression_course.running.submitted import read_submitted, runnable
from regression_course.variants.choosing import Chosen
from regression_course.variants.wording import directions, in_words, without_giveaways
from regression_course.written_answers import find_answers


@dataclass(frozen=True)
class _Job:
    hand_in: HandIn
    solution: Solution
    task: Task
    notebook: bytes
    version: Version


def grade_hand_ins(
    book: Gradebook,
    course: Mapping[str, tuple[Solution, list[Key]]],
    workers: Workers,
    settings: Settings,
    advance: Callable[[], object],
) -> int:
    """Returns how many were run. `advance` is called for each hand-in, run or not."""

    def outdated() -> Iterator[tuple[_Job, Task]]:
        hand_ins = gradable(book, list(course))
        lessons_in = defaultdict(list)
        for hand_in in hand_ins:
            lessons_in[hand_in.sender, hand_in.content].append(hand_in.assignment)
        versions = {name: digest(one.assignment) for name, (one, _) in course.items()}
        for hand_in in hand_ins:
            names = lessons_in[hand_in.sender, hand_in.content]
            job = _job(book, hand_in, course, names, versions[hand_in.assignment], settings)
            if job and (not hand_in.outcome or hand_in.outcome.version != job.version):
                yield job, job.task
            else:
                advance()

    count, class_ids = 0, set(map(_id_of, book.students().values()))
    for job, record in grade_all(workers, outdated()):
        graded, other = _graded(job, job.task.variant, record, class_ids), None
        if job.task.as_stated and record.as_stated:
            other = _graded(job, job.task.as_stated, record.as_stated, class_ids)
        save_graded(book, job.hand_in.id, graded, other)
        count += 1
        advance()
    return count


def gradable(book: Gradebook, assignments: Sequence[str]) -> list[HandIn]:
    hand_ins = (one for name in assignments for one in book.hand_ins("assignment = ?", name))
    return [hand_in for hand_in in hand_ins if not hand_in.problem]


def _job(
    book: Gradebook,
    hand_in: HandIn,
    course: Mapping[str, tuple[Solution, list[Key]]],
    lessons_in_it: Sequence[str],
    solution_version: str,
    settings: Settings,
) -> _Job | None:
    if not (notebook := book.notebook(hand_in.id)):
        return None
    solution, keys = course[hand_in.assignment]
    submitted = read_submitted(notebook)
    code = "\n".join(runnable(submitted.cells))
    variant = solution.personal.choose(code, _roster_id(book, hand_in, code))
    task = Task(
        *(solution.assignment, keys, settings, submitted.cells, variant),
        versions=submitted.origin.exercises,
        companions=[course[n][0].assignment for n in lessons_in_it if n != hand_in.assignment],
        as_stated=solution.personal.as_stated(code, variant),
    )
    version = Version(
        solution=digest(solution_version, [(q.name, q.text) for q in solution.questions]),
        data=digest(variant),
        settings=digest(settings.seed, settings.limits),
        package=package_version(),
    )
    return _Job(hand_in, solution, task, notebook, version)


def _roster_id(book: Gradebook, hand_in: HandIn, code: str) -> str:
    """A group may work on the data of any one member."""
    students = book.students()
    ids = [_id_of(students[member]) for member in book.members(hand_in.assignment, hand_in.sender)]
    stated = canonical_id(lessons.student_id(code) or "")
    return stated if stated in ids else ids[0]


def _id_of(student: Student) -> str:
    return canonical_id(student.student_id or (student.email if "@" in student.email else ""))


def _graded(job: _Job, variant: Chosen, record: Record, class_ids: Collection[str]) -> Graded:
    flags = {}
    if failed := [cell for cell in record.cells if cell.error]:
        more = f" ({len(failed) - 1} more cells failed.)" if failed[1:] else ""
        flags["cell errors"] = f"Cell {failed[0].number}: {failed[0].error}{more}"
    flags |= record.flags
    personal = {key.name for key in job.task.keys if key.personal}
    statuses = {verdict.status for verdict in record.verdicts if verdict.name in personal}
    is_harmless = variant.status == "sample ID" and statuses <= {"right", "not attempted"}
    if variant.status and not is_harmless:
        flags[variant.status] = variant.note
    stated = job.task.as_stated
    if stated and stated.student_id in class_ids:
        flags["classmate's ID"] = (
            f"The ID {stated.student_id!r} belongs to another student, so the work may be a copy."
        )
    if borrowed := job.solution.personal.borrowed(variant, record.verdicts, class_ids):
        flags["other variant"] = " ".join(borrowed)
    keys = {key.name: variant.keys.get(key.name, key) for key in job.task.keys}
    outcome = Outcome(
        [_verdict(one, keys[one.name], variant, record) for one in record.verdicts],
        *(flags, job.version, record.confined),
        data_id=variant.student_id or "",
        is_on_stated_id=variant is job.task.as_stated,
        time=datetime.now(UTC),
    )
    given, cells = job.solution.assignment.given, job.task.cells
    answers = find_answers(job.solution.questions, given, cells, job.notebook, record.cells)
    text = VariantText(dict(variant.tasks), dict(variant.answers))
    return Graded(outcome, answers, record.cells, text)


def _verdict(judged: verdicts.Verdict, key: Key, variant: Chosen, record: Record) -> Verdict:
    if key.name in record.absent:
        return absent_verdict(key.name)
    (message, revealing), given, expected = without_giveaways(key, judged), "", ""
    if key.name in variant.keys and judged.status != "right":
        result = json.loads(judged.result)
        given, expected = in_words(key, result), in_words(key, key.cases[0].expected)
        if judged.status == "wrong" and message.startswith("not right"):
            message = "\n".join([message, *directions(key, result)])
    return Verdict(
        *(judged.name, judged.status, judged.points, message, judged.mistake),
        *(answer_code(judged.name, record.cells), given, expected, revealing),
    )
