"""What a notebook's process and its parent say to each other: one line of JSON each way."""

from msgspec import Struct

MEGABYTE = 2**20
MAX_REPLY = 16 * MEGABYTE
MAX_PRINTED = 5_000  # characters kept from one cell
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


class RunCell(Struct, tag=True):
    source: str
    draw: bool = False


class Attempt(Struct, tag=True):
    """Call an answer on a question's inputs."""

    name: str
    question: str  # as JSON


class DrawKeys(Struct, tag=True):
    """Ask a solution that has just run for fresh inputs and their results."""

    seed: int


Request = Setup | RunCell | Attempt | DrawKeys


class Reply(Struct, omit_defaults=True):
    error: str = ""
    printed: str = ""
    figures: list[bytes] = []
    value: str = "null"  # as the standard library's JSON, which can hold NaN
    fatal: bool = False  # the process is dead, or in no state to go on


def encodable(text: str) -> str:
    """Python's strings can hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
