"""One row for each submission, with its score and all that the lecturer should know about it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from helpers.exercises.personal import SAMPLE_ID
from helpers.exercises.verdicts import Verdict
from regression_course.grading.batch import Graded, Lesson
from regression_course.grading.collecting import NO_NOTEBOOK, Student, Submission
from regression_course.grading.enrolment import Roster, labels
from regression_course.grading.tasks import digest
from regression_course.written import written_answers

MAX_WRITTEN = 20_000  # characters shown of a written answer


@dataclass(eq=False)
class GradeRow:
    submission: Submission
    student: str
    notebook: str
    lesson: Lesson | None
    graded: Graded | None = None
    confined: bool = True
    verdicts: list[Verdict] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    flags: dict[str, str] = field(default_factory=dict)  # each status, with its explanation
    feedback: str = ""
    is_set: bool = False  # its lesson is part of this homework
    # From the marks sheet:
    points: dict[str, float] = field(default_factory=dict)  # by exercise, after any override
    written: dict[str, float] = field(default_factory=dict)
    written_maximum: float = 0  # written questions count once their marking has begun
    override: float | None = None
    penalty: float = 0
    penalty_percent: float = 0
    comment: str = ""
    chosen: bool = False
    superseded: bool = False

    @property
    def key(self) -> str:
        """Ties the row to the marks sheet, whatever a spreadsheet does to the names there."""
        return "r" + digest(self.student, self.notebook, self.submission.file)[:8]

    @property
    def earned(self) -> float:
        total = sum(self.points.values()) + sum(self.written.values())
        return total if self.override is None else self.override

    @property
    def score(self) -> float:
        return round(max(0, self.earned * (1 - self.penalty_percent / 100) - self.penalty), 2)

    @property
    def max_score(self) -> float:
        exercises = sum(key.points for key in self.lesson.keys) if self.lesson else 0
        return exercises + self.written_maximum

    @property
    def status(self) -> str:
        return ", ".join(self.flags) or "ok"

    @property
    def is_final(self) -> bool:
        """Whether the score may be uploaded. It is held back while the lecturer has to decide."""
        if self.superseded or ("repeated" in self.flags and not self.chosen):
            return False
        return self.graded is not None or self.override is not None


def make_rows(
    submissions: Sequence[Submission],
    graded: Mapping[Submission, Graded],
    course: Mapping[str, Lesson],
    roster: Roster,
) -> list[GradeRow]:
    names = labels({*roster.students, *(submission.student for submission in submissions)})
    listed, rows = set(roster.students), []
    with_work = {submission.student for submission in graded}
    homework = _homework(graded)
    for submission in submissions:
        if result := graded.get(submission):
            row = _graded_row(submission, names, course[str(submission.lesson)], result)
        else:
            # With one lesson set, a file that cannot be read stands for that lesson.
            stands_in = len(homework) == 1 and submission.student not in with_work
            row = _ungraded_row(submission, names, homework[0] if stands_in else "")
            row.lesson = course.get(row.notebook)
        if submission.late:
            row.flags["late"] = "It was handed in late. Any penalty goes in the marks sheet."
        if listed and submission.student not in listed:
            row.flags["not on roster"] = "The name fits nobody on the roster, or more than one."
        rows.append(row)

    present = {(row.submission.student, row.notebook) for row in rows}
    for student in roster.students:
        for name in homework:
            if (student, name) not in present:
                lesson, flags = course[name], {"missing": "Nothing was handed in."}
                rows.append(
                    GradeRow(Submission(student, ""), names[student], name, lesson, flags=flags)
                )
    for row in rows:
        row.is_set = row.notebook in homework
    _flag_clashes(rows)
    return sorted(rows, key=lambda row: (row.notebook, row.student.casefold(), row.submission.file))


def _homework(graded: Iterable[Submission]) -> list[str]:
    """The lessons that were set. One student's stray notebook must not count against the rest."""
    pairs = {(submission.student, str(submission.lesson)) for submission in graded}
    counts = Counter(lesson for _, lesson in pairs)
    return sorted(name for name in counts if 2 * counts[name] > max(counts.values()))


def _graded_row(
    submission: Submission, names: Mapping[Student, str], lesson: Lesson, graded: Graded
) -> GradeRow:
    record = graded.record()
    row = GradeRow(submission, names[submission.student], lesson.assignment.name, lesson, graded)
    row.verdicts, row.confined = record.verdicts, record.confined
    row.points = {verdict.name: verdict.points for verdict in record.verdicts}
    if lesson.questions:
        answers = written_answers(lesson.questions, lesson.assignment.given, submission.cells())
        row.answers = {
            name: text if len(text) <= MAX_WRITTEN else f"{text[:MAX_WRITTEN]}\n[cut short here]"
            for name, text in answers.items()
        }
    if failed := [cell for cell in record.cells if cell.error]:
        more = f" ({len(failed) - 1} more cells failed.)" if failed[1:] else ""
        row.flags["cell errors"] = f"Cell {failed[0].number}: {failed[0].error}{more}"
    if any(key.personal for key in lesson.keys):
        theirs, used = submission.student.student_id, graded.student_id
        if used is None:
            row.flags["unknown ID"] = "No data was released for the student_id in the notebook."
        elif not graded.id_is_stated:
            row.flags["unknown ID"] = (
                f"No data was released for the student_id in the notebook. It was run on the data "
                f"of {used}, as the roster says."
            )
        elif theirs and used.casefold() not in (theirs.casefold(), SAMPLE_ID):
            row.flags["wrong ID"] = f"It uses the data of {used}, but the roster says {theirs}."
    return row


def _ungraded_row(submission: Submission, names: Mapping[Student, str], notebook: str) -> GradeRow:
    if submission.problem == NO_NOTEBOOK:
        flags = {"missing": NO_NOTEBOOK}
    elif submission.problem:
        flags = {"unreadable": submission.problem}
    else:
        flags = {"unknown lesson": "It fits no notebook among the solutions, or several equally."}
    return GradeRow(submission, names[submission.student], notebook, None, flags=flags)


def _flag_clashes(rows: Sequence[GradeRow]) -> None:
    versions, users = defaultdict(list), defaultdict(list)
    for row in rows:
        if row.graded:
            versions[row.student, row.notebook].append(row)
            if row.lesson and row.graded.student_id not in (None, SAMPLE_ID):
                users[row.notebook, row.graded.student_id].append(row)
    for group in versions.values():
        for row in group if len(group) > 1 else []:
            row.flags["repeated"] = (
                f"One of {len(group)} versions. Put yes under 'use' in the marks sheet for the one "
                "that counts."
            )
    for (_, identity), group in users.items():
        students = sorted({row.student for row in group})
        for row in group if len(students) > 1 else []:
            row.flags["shared ID"] = f"{' and '.join(students[:10])} use the data of {identity}."
