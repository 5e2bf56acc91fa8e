"""What a notebook's process and its parent say to each other: one line of JSON each way."""

from msgspec import Struct

MEGABYTE = 2**20
MAX_REPLY = 16 * MEGABYTE
MAX_PRINTED = 5_000  # characters kept from one cell
MAX_ERRORS = 20  # kept from one cell
MAX_FIGURES = 20  # kept from one notebook
MAX_FIGURE_SIZE = MEGABYTE // 2


class Limits(Struct, frozen=True):
    """Seconds for a cell or an answer, and megabytes on top of what the libraries take."""

    timeout: float = 30.0
    memory: int = 2048

    @property
    def overrun(self) -> str:
        return f"It was stopped after {self.timeout:g} s. Does a loop never end?"


class Setup(Struct, tag=True):
    folder: str
    limits: Limits
    confined: bool
    is_scratch: bool
    rehearsal: bool


class RunCell(Struct, tag=True):
    source: str
    draw: bool = False
    stop_at: list[str] = []  # reply at a check of these exercises, and wait there


class Resume(Struct, tag=True):
    """Go on with the cell that waits at a check."""

    stop_at: list[str]


class Attempt(Struct, tag=True):
    """Call an answer on a question's inputs: the one being checked, or else the name's value."""

    name: str
    question: str  # as JSON


class DrawKeys(Struct, tag=True):
    """Ask a solution that has just run for fresh inputs and their results."""

    seed: int | None  # None draws the practice cases


Request = Setup | RunCell | Resume | Attempt | DrawKeys


class Check(Struct):
    """A cell has called `check`."""

    name: str
    is_of_its_name: bool  # as in check("mean", mean), and not check("mean", first_try)


class Reply(Struct, omit_defaults=True):
    error: str = ""
    printed: str = ""
    figures: list[bytes] = []
    value: str = "null"  # as the standard library's JSON, which can hold NaN
    fatal: bool = False  # the process is dead, or in no state to go on
    later_errors: list[str] = []  # of further statements in the cell
    check: Check | None = None

    @property
    def errors(self) -> list[str]:
        return [self.error, *self.later_errors] if self.error else []


def encodable(text: str) -> str:
    """Python's strings can hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
