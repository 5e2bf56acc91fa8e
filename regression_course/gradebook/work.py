"""What the grader puts in the gradebook: who there is, what was asked, and what was handed in."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec import Struct

FROM_VERSION_1 = "version 1"  # starts the `content` of a hand-in whose notebook was not kept


def digest(*things: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(things, order="deterministic")).hexdigest()[:24]


def without_accents(text: str) -> str:
    """In lower case too, so that names sort and compare as people expect."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_STROKED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


# Unicode does not split these into a letter and an accent.
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})


class Student(Struct, frozen=True):
    """A person, or a group that hands in together."""

    name: str
    student_id: str = ""
    canvas_id: str = ""
    email: str = ""
    listed: bool = False  # on a roster
    is_group: bool = False
    aliases: tuple[str, ...] = ()  # other names under which their work has come
    anonymous: bool = False  # Canvas or Moodle hides who it is
    first_moodle_id: str = ""  # only to tell namesakes apart
    group: str = ""  # as the latest roster says
    id: int = 0  # the gradebook's own number
    label: str = ""  # the name, with an ID added where two students share it


class Place(Struct, frozen=True):
    """What a roster says of one student in one assignment."""

    moodle_id: str = ""  # the "participant" number, which differs between assignments
    group: int | None = None


class Exercise(Struct, frozen=True):
    """A question that is marked automatically."""

    name: str
    points: float
    hints: list[str] = []  # one for each known mistake
    is_secret: bool = False  # `check` does not tell the student whether it is right


class Question(Struct, frozen=True):
    """A question that the lecturer marks."""

    name: str
    points: float
    text: str = ""
    model: str = ""  # the model answer
    is_figure: bool = False
    rubric: list[tuple[float, str]] = []  # as the solution has it; see Gradebook.rubric
    attachments: dict[str, str] = {}  # the pictures in `text` and `model`
    problem: str = ""  # the personal problem that it is about


class Assignment(Struct, frozen=True):
    name: str
    exercises: list[Exercise] = []
    questions: list[Question] = []
    given: list[str] = []  # the text of each cell of the blank copy
    worked: list[str] = []  # the solution's code, which may be public as a worked example


class Answer(Struct, frozen=True, omit_defaults=True):
    """What a student gave for one Question."""

    text: str = ""  # Markdown, with each code cell in a fence
    attachments: dict[str, str] = {}  # each pasted picture's data URI, by its name in the text
    figures: list[bytes] = []  # PNG
    printed: str = ""
    code_digest: str = ""  # of the code that the figures and the printed text depend on

    @property
    def blank(self) -> bool:
        return not self.text

    @property
    def fingerprint(self) -> str:
        """What a mark is tied to. It ignores spacing, and pixels, which Matplotlib may change."""
        return "" if self.blank else digest(self.text.split(), self.code_digest)


class VariantText(Struct, frozen=True):
    """A student's own version of each personal problem, as Markdown by the problem's name."""

    tasks: dict[str, str] = {}
    answers: dict[str, str] = {}  # for the marker only


class Verdict(Struct, frozen=True, gc=False):
    name: str
    status: str  # right, known mistake, wrong, forbidden, error or not attempted
    points: float
    message: str = ""
    mistake: int | None = None  # an index into the exercise's hints
    fingerprint: str = ""  # of the code that gives the answer
    given: str = ""  # for a personal problem, a wrong answer in words
    expected: str = ""  # and the right one
    revealing: str = ""  # hints that give the right one away, and are shown only with it
    absent: bool = False  # the student's notebook does not have this exercise


class ShownCell(Struct):
    """A cell that the student wrote, or one that failed."""

    number: int
    source: str
    error: str
    printed: str
    figures: list[bytes]


def answer_code(name: str, cells: Iterable[ShownCell]) -> str:
    """The fingerprint of an answer to an exercise: that of the cells which define its name."""
    defines = re.compile(rf"\bdef +{name}\b|\b{name}\b[\w, ]{{0,100}}=(?!=)")
    return digest([cell.source.split() for cell in cells if defines.search(cell.source)])


class Version(Struct, frozen=True):
    """Digests of all that could change a verdict."""

    solution: str = ""
    data: str = ""
    settings: str = ""
    package: str = ""


class Outcome(Struct, frozen=True):
    """What came of running a hand-in."""

    verdicts: list[Verdict]
    flags: dict[str, str] = {}  # each status, with its explanation
    version: Version = Version()
    confined: bool = True
    data_id: str = ""  # the student ID whose personal data it was marked on
    is_on_stated_id: bool = False  # which differs from the roster's
    answers: dict[str, str] = {}  # each Answer's fingerprint, which the gradebook fills in
    time: datetime | None = None  # when it was graded

    def fingerprints(self) -> dict[str, str]:
        """Of the answer to each exercise and question."""
        return {verdict.name: verdict.fingerprint for verdict in self.verdicts} | self.answers


class Graded(Struct, frozen=True):
    """An outcome, with all else that the run gave."""

    outcome: Outcome
    answers: dict[str, Answer]
    cells: list[ShownCell]
    variant: VariantText


class HandIn(Struct, frozen=True):
    """One version of one sender's work. The same content, sent again, is the same hand-in."""

    sender: int  # a student or a group
    assignment: str  # empty if nothing shows which it was meant for
    content: str  # a digest
    file: str
    problem: str = ""  # the status of a file that cannot be graded; `flags` explains it
    flags: dict[str, str] = {}
    late: bool = False  # as Canvas or Moodle says
    time: datetime | None = None  # when it was handed in, if that is known, on the class's clock
    canvas_prefix: str = ""  # how its name starts in the download; feedback is matched by that
    moodle_prefix: str = ""
    id: int = 0
    batch: int = 0  # versions that arrived together have the same number; later ones a higher
    outcome: Outcome | None = None

    @property
    def attachment(self) -> int:
        """Canvas numbers files in the order in which they are uploaded."""
        return int(self.canvas_prefix.rpartition("_")[2] or 0)

    @property
    def is_from_version_1(self) -> bool:
        return self.content.startswith(FROM_VERSION_1)


class RunSettings(Struct, frozen=True):
    seed: int
    timeout: float
    memory: int
