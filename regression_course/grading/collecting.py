"""Whose is each notebook? Canvas and Moodle say so in names; otherwise the folders do."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from regression_course.gradebook.work import digest
from regression_course.grading.naming import Sender, canvas_senders, moodle_sender
from regression_course.grading.unpacking import Found, Parts, find
from regression_course.lessons import student_id
from regression_course.running.submitted import recognise_all, runnable

# What students hand in by mistake. Other files are taken to be data.
_WORK = re.compile(
    r"(?i)(?!readme|requirements).*\."
    r"(py|html?|pdf|docx?|odt|pages|pptx?|rtf|tex|r|rmd|qmd|md|txt|rar|7z|tar|t?gz)"
)
_DOWNLOAD = r"(late|.*submissions)(\b|_).*"


@dataclass(frozen=True)
class Submission:
    sender: Sender
    file: str
    content: str  # a digest
    download: Parts = ()  # the folder or zip that it came in, with the rest of the class
    lessons: tuple[str, ...] = ()
    problem: str = ""  # why it is no notebook that can be read
    stated_id: str = ""
    spool: Path | None = None  # the notebook waits on disk, so a class of any size fits in memory


def collect(
    paths: Sequence[Path],
    signs: Mapping[str, Collection[str]],
    spool: Path,
    skip: Collection[Path] = (),
    canvas_ids: Collection[str] = (),
) -> list[Submission]:
    """Every notebook under `paths`, and an entry for each student whose files include none."""
    entries: list[tuple[Parts, Submission]] = []
    for path in {path.resolve(): path for path in paths}.values():
        start = len(entries)
        for found in find(path, skip):
            if len(found.parts) == 1:  # a file given by itself
                found = replace(found, parts=(path.resolve().parent.name, *found.parts))
            entries.append((found.parts, _entry(found, signs, spool / f"{len(entries)}.ipynb")))
        if path.is_file():
            entries[start:] = _without_wrapper(entries[start:])

    layout = _Layout([parts for parts, _ in entries], signs, canvas_ids)
    submissions, others, flat, owned = [], [], set(), set()
    for parts, entry in entries:
        sender, depth = layout.identify(parts)
        entry = replace(entry, sender=sender, download=parts[:depth])
        if entry.spool or entry.problem:
            submissions.append(entry)
            if depth == 0:
                owned.add(parts[0])
            elif depth + 1 == len(parts):
                flat.add(entry.download)
        elif parts[-1] or len(parts) > depth + 1 > 1:
            others.append((parts, entry))
    others = [(parts[len(one.download) :], one) for parts, one in others if parts[0] not in owned]
    return submissions + _without_notebooks(others, submissions, flat)


def _entry(found: Found, signs: Mapping[str, Collection[str]], spool: Path) -> Submission:
    file = "/".join(found.parts)
    if found.notebook is None:
        return Submission(Sender(""), file, digest(found.parts[-1]), problem=found.problem)
    cells = found.notebook.cells
    spool.write_bytes(found.notebook.content)
    written = [(cell.cell_type, cell.source.strip()) for cell in cells if cell.source.strip()]
    return Submission(
        *(Sender(""), file, digest(written, found.notebook.pictures)),
        lessons=tuple(recognise_all(cells, signs)),
        stated_id=student_id("\n".join(runnable(cells))) or "",
        spool=spool,
    )


def _without_wrapper(entries: list[tuple[Parts, Submission]]) -> list[tuple[Parts, Submission]]:
    """Zipping a folder puts that one folder at the top of the archive."""
    tops = {parts[1] if len(parts) > 2 else None for parts, _ in entries}
    if len(tops) != 1 or None in tops or moodle_sender(str(*tops)):
        return entries
    return [((parts[0], *parts[2:]), entry) for parts, entry in entries]


def _without_notebooks(
    others: Sequence[tuple[Parts, Submission]],
    submissions: Sequence[Submission],
    flat: Collection[Parts],
) -> list[Submission]:
    """One entry for each student who sent only other files. The parts start at the student's.

    In a `flat` download, whose notebooks are named after their students, a folder is only data.
    """

    def who(entry: Submission) -> tuple[object, ...]:
        return entry.download, entry.sender.name, entry.sender.canvas_id, entry.sender.moodle_id

    done = set(map(who, submissions))
    entries = []
    for parts, entry in sorted(others, key=lambda other: not _WORK.fullmatch(other[0][-1])):
        sender = entry.sender
        is_named = sender.canvas_id or sender.moodle_prefix or sender.anonymous
        is_folder = len(parts) > 1 and entry.download not in flat
        if (is_named or is_folder or _WORK.fullmatch(parts[-1])) and who(entry) not in done:
            done.add(who(entry))
            problem = f"{parts[-1]} is not a notebook." if parts[-1] else "The folder is empty."
            entries.append(replace(entry, problem=problem))
    return entries


class _Layout:
    """Tells the folders that hold a class's work from those that hold one student's."""

    def __init__(
        self, paths: Sequence[Parts], lessons: Collection[str], canvas_ids: Collection[str]
    ) -> None:
        self._lessons = lessons
        lesson = "|".join(map(re.escape, {*lessons, *filter(None, map(short_name, lessons))}))
        # hw03_late is for the class, and hw03_someone is not.
        self._class_folder = re.compile(rf"(?i){_DOWNLOAD}|({lesson})([\W_]+({_DOWNLOAD})?)?")
        contents, self._holders = defaultdict(set), defaultdict(set)
        for parts in paths:
            for depth in range(1, len(parts)):
                contents[parts[:depth]].add(parts[depth])
            if len(parts) == 2 and not self._is_named_for_class(parts[0]):
                self._holders[parts[1]].add(parts[0])
        self._canvas = {
            folder: canvas_senders(names, canvas_ids) for folder, names in contents.items()
        }
        self._downloads = {
            folder
            for folder, senders in self._canvas.items()
            if len({sender.canvas_id or sender.name for sender in senders.values()}) > 1
            or sum(bool(moodle_sender(name)) for name in contents[folder]) > 1
            or self._is_named_for_class(folder[-1])
        }

    def _is_named_for_class(self, folder: str) -> bool:
        return bool(self._class_folder.fullmatch(_without_zip(folder)))

    def identify(self, parts: Parts) -> tuple[Sender, int]:
        """The sender, and the index of the part that names them.

        The outermost name counts, since a student chooses the names inside it.
        """
        depth = 1
        while not (sender := self._named_by_service(parts, depth)):
            if depth + 1 == len(parts) or parts[: depth + 1] not in self._downloads:
                break
            depth += 1
        if sender:
            return sender, depth
        for inner in range(depth + 1, len(parts)):
            is_in_zip = inner == depth + 1 and parts[depth].lower().endswith(".zip")
            if is_in_zip and (sender := self._named_by_service(parts, inner)):
                return sender, inner
            if inner + 1 < len(parts) and (sender := moodle_sender(parts[inner])):
                return sender, inner
        if depth + 1 < len(parts):
            return Sender(_without_zip(parts[depth])), depth
        # A file that has the lesson's name, or everybody's, says less than the folder it is in.
        stem = re.sub(r"(?i)\.ipynb$", "", PurePosixPath(parts[depth]).stem)
        if depth == 1 and (stem in self._lessons or len(self._holders[parts[1]]) > 1):
            return Sender(_without_zip(parts[0])), 0
        return Sender(stem), depth

    def _named_by_service(self, parts: Parts, depth: int) -> Sender | None:
        return moodle_sender(parts[depth]) or self._canvas[parts[:depth]].get(parts[depth])


def short_name(lesson: str) -> str:
    """The hw03 of hw03_weights, or nothing for a name that has no such start."""
    found = re.match(r"(?i)[a-z]+[ _-]?\d+(?![^\W_])|exam(?![^\W_])", lesson)
    return found[0].lower() if found else ""


def _without_zip(name: str) -> str:
    return re.sub(r"(?i)\.zip$", "", name)
