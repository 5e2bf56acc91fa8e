"""Find the work that each line of a marks sheet is about, and what is new in that line.

The gradebook remembers each line as it last read it. Only a cell that has changed since is entered,
so an old sheet never undoes what was marked in the browser.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.scoring import Row, content_key
from regression_course.gradebook.storage import to_json
from regression_course.grading.sheet_cells import enter_cells, is_yes, set_aside

Line = dict[str, str]
LABELS = ["row", "student", "notebook", "file"]
VERSION_1 = "version 1"  # the source of the marks that were read from that version's reports
_MOST_CLEARED = 5  # by a sheet that is wholly blank


def entries_of(line: Line) -> Line:
    return {column: text for column, text in line.items() if text and column not in LABELS}


class SheetLines:
    """Use it within one transaction."""

    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self.notes: list[str] = []
        self.rows = book.all_rows(replaced=True)
        self._by_key = {row.key: row for row in self.rows}
        by_number = {row.hand_in.id: row for row in self.rows if row.hand_in}
        for key, number in (book.storage.setting("version 1 rows", dict[str, int]) or {}).items():
            self._by_key |= {key: by_number[number]} if number in by_number else {}
        self._by_name: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self._versions: dict[tuple[int, str], list[Row]] = defaultdict(list)
        for row in self.rows:
            self._versions[row.student.id, row.assignment].append(row)
            names = row.student.label, row.student.name, *row.student.aliases
            for name in set(map(_plain, names)):
                for assignment in {row.assignment, ""}:
                    self._by_name[name, assignment].append(row)
        self._memory: dict[str, dict[str, Line]] = defaultdict(dict)  # by line, then by file
        for key, source, body in book.storage.run("SELECT * FROM sheet_lines"):
            self._memory[key][source] = msgspec.json.decode(body)

    def start(self, source: str, rows: Sequence[Row], *, keep: bool = False) -> None:
        """Note the blank lines of a new file, so that they are not taken for cleared ones."""
        if not keep:
            self._book.storage.run("DELETE FROM sheet_lines WHERE source = ?", source)
        for row in rows:
            if not keep or self._memory[row.key].get(source) != {}:
                self._remember(row.key, source, {})

    def enter(self, source: str, lines: Sequence[Line]) -> list[Row | None]:
        """Returns the row that each line stands for, if there is one."""
        lines = list(map(self._without_borrowed_key, lines))
        found = [self._row_of(line) for line in lines]
        self._refuse_contradictions(source, lines, found)
        remembered = sum(len(self._memory[_identity(line)].get(source, ())) for line in lines)
        if remembered > _MOST_CLEARED and not any(map(entries_of, lines)):
            self.notes.append(f"{source} is blank again. The marks that it had are kept.")
            for line in lines:
                self._remember(_identity(line), source, {})
        filled = {_identity(line) for line in lines if entries_of(line)}
        with self._book.one_change(f"Marks were entered in {source}."):
            for line, row in zip(lines, found, strict=True):
                if entries_of(line) or _identity(line) not in filled:  # a blank copy clears nothing
                    self._enter_line(source, line, row)
        return found

    def _without_borrowed_key(self, line: Line) -> Line:
        """A line that was copied for another student still has the first one's key."""
        keyed, named = self._by_key.get(line.get("row", "")), self._named(line)
        is_borrowed = keyed and named and not any(row is keyed for row in named)
        return line | {"row": ""} if is_borrowed else line

    def _row_of(self, line: Line) -> Row | None:
        key, named = line.get("row", ""), self._named(line)
        if key in self._by_key:
            return self._by_key[key]
        if _is_key(key):
            named = [row for row in named if row.key[:7] == key[:7]]
        else:
            named = [row for row in named if row.standing != "replaced"]
        if len(named) > 1:
            named = [row for row in named if row.hand_in and row.hand_in.file == line.get("file")]
        return named[0] if len(named) == 1 else None

    def _named(self, line: Line) -> list[Row]:
        return self._by_name.get((_plain(line.get("student", "")), line.get("notebook", "")), [])

    def _enter_line(self, source: str, line: Line, row: Row | None) -> None:
        key, entries = _identity(line), _comparable(entries_of(line))
        memory = self._memory[key]
        before = memory.get(source) or (memory.get(VERSION_1, {}) if entries else {})
        if entries == before and source in memory:
            return
        place = f"{source}, {line.get('student') or key}"
        versions = self._versions[row.student.id, row.assignment] if row else self._named(line)
        current = [version for version in versions if version.standing == "counts"]
        was_missing = memory and key[:7] == content_key(line.get("notebook", ""), "")
        # A cell that is edited after a new version has come is meant for the new version.
        is_outdated = (row.standing == "replaced" and bool(memory)) if row else was_missing
        target = current[0] if is_outdated and len(current) == 1 else row
        if target is None:
            if entries and _is_key(key) and len(current) == 1:
                set_aside(self._book, current[0], key, entries, place)
            elif entries:
                who = line.get("student", "")
                self.notes.append(f"The marks for {who!r} in {source} fit no one submission.")
            return

        elsewhere = {item for name, one in memory.items() if name != source for item in one.items()}
        changed = {
            column: text
            for column, text in entries.items()
            if before.get(column) != text and (column in before or (column, text) not in elsewhere)
        }
        cleared = {c: text for c, text in before.items() if c in line and c not in entries}
        if changed or cleared:
            unused = enter_cells(self._book, target, row or target, changed, cleared, place)
            self.notes += unused.values()
            entries = {column: text for column, text in entries.items() if column not in unused}
        self._remember(key, source, entries)
        if entries and source != VERSION_1 and memory.get(VERSION_1):
            self._remember(key, VERSION_1, {})

    def _remember(self, key: str, source: str, entries: Line) -> None:
        self._memory[key][source] = entries
        self._book.storage.run(
            "REPLACE INTO sheet_lines VALUES (?, ?, ?)", key, source, to_json(entries)
        )

    def _refuse_contradictions(
        self, source: str, lines: Sequence[Line], rows: Sequence[Row | None]
    ) -> None:
        cells: dict[tuple[str, str], str] = {}
        chosen: dict[tuple[int, str], str] = {}
        for line, row in zip(lines, rows, strict=True):
            if row is None:
                continue
            who, work = row.student.label, (row.student.id, row.assignment)
            for column, text in _comparable(entries_of(line)).items():
                if cells.setdefault((row.key, column), text) != text:
                    raise CourseError(f"{source} has two rows of marks for {who}. Keep one.")
                if column == "use" and is_yes(text) and chosen.setdefault(work, row.key) != row.key:
                    raise CourseError(f"{source} says to use two versions by {who}. Keep one.")


def _identity(line: Line) -> str:
    return line.get("row") or "|".join(_plain(line.get(label, "")) for label in LABELS)


def _is_key(text: str) -> bool:
    return bool(re.fullmatch(r"v[0-9a-f]{14}", text))


def _comparable(entries: Line) -> Line:
    """A spreadsheet may save 1.5 as 1,50."""
    return {
        column: f"{float(text.replace(',', '.')):g}"
        if re.fullmatch(r"\d{1,5}([.,]\d+)?", text) and not column.startswith("comment")
        else text
        for column, text in entries.items()
    }


def _plain(name: str) -> str:
    return name.lstrip("'").casefold()
