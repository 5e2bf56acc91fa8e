"""The variants that a release drew, with their hidden facts and their keys. They stay private."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from helpers.exercises.keys import Key
from helpers.exercises.personal import PERSONAL_FOLDER
from helpers.exercises.plain import Plain
from helpers.exercises.problems import Packed
from regression_course import lessons
from regression_course.errors import CourseError
from regression_course.files import write_whole

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Drawn:
    """One variant of one problem."""

    facts: Packed
    task: str
    keys: list[Key]

    @property
    def shown(self) -> Plain:
        return {"task": self.task, "data": self.facts["data"]}


Pools = dict[str, list[Drawn]]  # by problem. The first of each is the sample


@dataclass(frozen=True)
class Released:
    pools: Pools
    code: str  # a digest of the solution that gave the keys
    problems: list[str]  # those that it stated

    @property
    def stated(self) -> Pools:
        return {problem: self.pools[problem] for problem in self.problems}


def pools_from_json(stored: dict[str, list[Plain]]) -> Pools:
    return {
        problem: [Drawn(v["facts"], v["task"], list(map(Key.from_json, v["keys"]))) for v in pool]
        for problem, pool in stored.items()
    }


def facts_of(pools: Pools) -> dict[str, list[Packed]]:
    return {problem: [drawn.facts for drawn in pool] for problem, pool in pools.items()}


def code_digest(solution: NotebookNode) -> str:
    return hashlib.sha256(lessons.code_of(solution).encode()).hexdigest()[:16]


def store_of(solution: Path) -> Path:
    return solution.parent / PERSONAL_FOLDER / f"{solution.stem}.json.gz"


def read_released(solution: Path) -> Released:
    """With no pools, if the set has not been released from this folder."""
    path = store_of(solution)
    if not path.exists():
        return Released({}, "", [])
    try:
        stored = json.loads(gzip.decompress(path.read_bytes()))
        if stored["format"] <= FORMAT_VERSION:
            return Released(pools_from_json(stored["problems"]), stored["code"], stored["stated"])
    except Exception as error:  # gzip and JSON raise many kinds for a damaged file
        raise CourseError(
            f"{path} is damaged. Restore it from git or a backup: it holds the students' variants."
        ) from error
    raise CourseError(f"{path} comes from a newer regression-course. Upgrade to read it.")


def write_released(solution: Path, released: Released) -> None:
    problems = {
        problem: [{**vars(drawn), "keys": [key.to_json() for key in drawn.keys]} for drawn in pool]
        for problem, pool in released.pools.items()
    }
    stored = {
        "format": FORMAT_VERSION,
        "code": released.code,
        "stated": released.problems,
        "problems": problems,
    }
    write_whole(store_of(solution), compressed(json.dumps(stored).encode()))


def compressed(content: bytes) -> bytes:
    """With no date in it, so that the same content gives the same file."""
    return gzip.compress(content, compresslevel=6, mtime=0)
