"""A student's own variant of a problem set: the data and the tasks that their ID picks."""

import gzip
import hashlib
import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from helpers.exercises import problems
from helpers.exercises.keys import Key
from helpers.exercises.packing import unpack_input
from helpers.exercises.personal import DATA_FOLDER, SAMPLE_ID
from helpers.exercises.plain import Plain

FORMAT_VERSION = 1


class Variant:
    """Your own version of a problem set.

    Parameters
    ----------
    problem_set : str
        The set's name.
    student_id : str or int
        Your ID, or "sample". Spaces, capital letters and leading zeros make no difference.
    """

    def __init__(self, problem_set: str, student_id: str | int) -> None:
        self.problem_set, self.student_id = problem_set, canonical_id(student_id)
        if not self.student_id:
            raise ValueError('student_id is empty. Type your ID between the quotes, or "sample".')
        if self.student_id == SAMPLE_ID:
            print("This is the sample variant, for practice. It earns no marks as homework.")
        elif Path(pool_file(problem_set)).exists():
            print(f"This is the variant of the ID {self.student_id}. Make sure that it is yours.")
        else:
            raise FileNotFoundError(
                f"{pool_file(problem_set)} is not here. It comes in your lecturer's handout: work "
                f'in that folder. To study on your own, keep student_id = "{SAMPLE_ID}".'
            )

    def problem(self, name: str) -> Any:
        """Show your task for the problem `name`, and return your data for it."""
        from IPython.display import display

        shown = self._shown(name)
        if shown["task"]:
            display(_Task(shown["task"]))
        data = unpack_input(shown["data"])
        if not isinstance(data, str):
            return data
        file = Path(DATA_FOLDER, f"{self.problem_set}_{name}.txt")
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(data.encode())
        return file.as_posix()

    def _shown(self, name: str) -> Plain:
        is_sample = self.student_id == SAMPLE_ID
        if is_sample and name in problems.DEFINED:  # this is the solution notebook
            stated = problems.DEFINED[name]
            return stated.shown(stated.current)
        pools = _read(Path((sample_file if is_sample else pool_file)(self.problem_set)))
        if name not in pools:
            raise ValueError(f"There is no problem {name!r}. This set has: {', '.join(pools)}.")
        return pools[name][place_in_pool(self.problem_set, name, self.student_id, len(pools[name]))]


class _Task(str):
    """Markdown in a notebook, and plain text anywhere else."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return f"**Your task.** {self}"


def canonical_id(student_id: object) -> str:
    """One spelling for all the ways in which a person or a spreadsheet writes an ID."""
    text = unicodedata.normalize("NFKC", str(student_id)).casefold()
    text = "".join(c for c in text if c.isprintable() and not c.isspace())
    number = re.fullmatch(r"0*(\d+)(\.0+)?", text)
    return number[1] if number else text


def practice_key(key: Key, student_id: object) -> Key:
    """The practice checks know the sample. Of any other data, they can judge only the form."""
    return key.without_answers() if key.personal and canonical_id(student_id) != SAMPLE_ID else key


def place_in_pool(problem_set: str, problem: str, student_id: str, size: int) -> int:
    """Each problem is picked on its own, so two students hardly ever share a whole set."""
    digest = hashlib.sha256(f"{problem_set}/{problem}/{student_id}".encode()).digest()
    return int.from_bytes(digest) % size


def sample_file(problem_set: str) -> str:
    return f"{DATA_FOLDER}/{problem_set}_{SAMPLE_ID}.json"


def pool_file(problem_set: str) -> str:
    return f"{DATA_FOLDER}/{problem_set}_variants.json.gz"


def variants_as_bytes(pools: dict[str, list[Plain]]) -> bytes:
    """The file of the tasks and the data, by problem. The pool's file is this, compressed."""
    content = {"format": FORMAT_VERSION, "problems": pools}
    return json.dumps(content, separators=(",", ":")).encode() + b"\n"


def _read(path: Path) -> dict[str, list[Plain]]:
    if not path.exists():
        raise FileNotFoundError(f"{path} is not here. Keep the notebook beside its data folder.")
    try:
        content = path.read_bytes()
        stored = json.loads(gzip.decompress(content) if path.suffix == ".gz" else content)
        if stored["format"] <= FORMAT_VERSION:
            return stored["problems"]
    except Exception as error:  # gzip and JSON raise many kinds for a damaged file
        raise ValueError(f"{path} is damaged. Replace it with a fresh copy.") from error
    raise ValueError(f"{path} comes from a newer regression-course. Upgrade to read it.")
