"""Whose is each notebook? Canvas and Moodle say so in names; otherwise the folders do."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import msgspec

from regression_course.grading.unpacking import Parts, find
from regression_course.running.submitted import Cell, recognise

NO_NOTEBOOK = "No notebook was handed in."

_CANVAS = re.compile(
    r"(?:(?P<name>[^\W_]\w*?)_(?P<late>LATE_)?(?P<id>\d+)"
    r"|(?P<anonymous>(?:LATE_)?anon_[^\W_]+))_(?:\d+_.+|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")


@dataclass(frozen=True)
class Student:
    name: str
    canvas_id: str = ""
    moodle_id: str = ""  # the "participant" number, which Moodle gives per assignment
    student_id: str = ""
    email: str = ""


@dataclass(frozen=True)
class Submission:
    student: Student
    file: str
    late: bool = False
    sender: Student | None = None  # as the download named them, before the roster did
    lesson: str | None = None
    problem: str = ""
    spool: Path | None = None  # the cells wait on disk, so a class of any size fits in memory

    def cells(self) -> list[Cell]:
        return msgspec.json.decode(self.spool.read_bytes(), type=list[Cell]) if self.spool else []


def collect(
    paths: Sequence[Path],
    signs: Mapping[str, Collection[str]],
    spool: Path,
    skip: Collection[Path] = (),
) -> list[Submission]:
    """Every notebook under `paths`, and an entry for each student whose files include none."""
    entries: list[tuple[Parts, Submission]] = []
    for path in {path.resolve(): path for path in paths}.values():
        start = len(entries)
        for found in find(path, skip):
            entry = Submission(Student(""), "/".join(found.parts), problem=found.problem)
            if found.cells is not None:
                waiting = spool / f"{len(entries)}.json"
                waiting.write_bytes(msgspec.json.encode(found.cells))
                entry = replace(entry, lesson=recognise(found.cells, signs), spool=waiting)
            parts = found.parts
            if len(parts) == 1:  # a file given by itself
                parts = (path.resolve().parent.name, *parts)
                entry = replace(entry, file="/".join(parts))
            entries.append((parts, entry))
        if path.is_file():
            entries[start:] = _without_wrapper(entries[start:])

    places = defaultdict(set)
    for parts, _ in entries:
        if len(parts) == 2:
            places[parts[1]].add(parts[0])
    submissions, other_files = [], {}
    for parts, entry in entries:
        # A file that has the lesson's name, or everybody's, says less than the folder it is in.
        anonymous = _stem(parts[1]) in signs or len(places[parts[1]]) > 1
        student, late = _identify(parts, anonymous)
        entry = replace(entry, student=student, late=late)
        if entry.spool or entry.problem:
            submissions.append(entry)
        elif student.canvas_id or student.moodle_id or len(parts) > 2:
            other_files[student] = replace(entry, problem=NO_NOTEBOOK)
    # Beside a notebook that is named after its student, a folder is its data and not a student.
    flat = any(len(parts) == 2 and entry.spool for parts, entry in entries)
    handed_in = {submission.student for submission in submissions}
    return submissions + [
        entry
        for student, entry in other_files.items()
        if student not in handed_in and (student.canvas_id or student.moodle_id or not flat)
    ]


def _without_wrapper(entries: list[tuple[Parts, Submission]]) -> list[tuple[Parts, Submission]]:
    """Zipping a folder puts that one folder at the top of the archive."""
    tops = {parts[1] if len(parts) > 2 else None for parts, _ in entries}
    if len(tops) != 1 or None in tops or _MOODLE.match(str(*tops)):
        return entries
    return [((parts[0], *parts[2:]), entry) for parts, entry in entries]


def _identify(parts: Parts, anonymous: bool) -> tuple[Student, bool]:
    """The outermost name counts, since a student chooses the names inside it."""
    for depth, part in enumerate(parts):
        in_download = depth == 1 or (depth == 2 and parts[1].lower().endswith(".zip"))
        if (in_download or depth < len(parts) - 1) and (moodle := _MOODLE.match(part)):
            return Student(moodle["name"], moodle_id=moodle["id"]), False
        if in_download and "." in part and (canvas := _CANVAS.fullmatch(part)):
            if label := canvas["anonymous"]:
                return Student(label.removeprefix("LATE_")), label.startswith("LATE_")
            return Student(canvas["name"], canvas_id=canvas["id"]), bool(canvas["late"])
    if len(parts) > 2:
        return Student(re.sub(r"(?i)\.zip$", "", parts[1])), False
    if anonymous:
        return Student(re.sub(r"(?i)\.zip$", "", parts[0])), False
    return Student(_stem(parts[1])), False


def _stem(name: str) -> str:
    return re.sub(r"(?i)\.ipynb$", "", PurePosixPath(name).stem)
