"""What each column of the marks sheet does to the gradebook."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from regression_course.errors import CourseError
from regression_course.gradebook.book import Gradebook
from regression_course.gradebook.entries import Decision, Mark
from regression_course.gradebook.scoring import Row
from regression_course.grading.spreadsheets import as_number, as_time, column_key

_YES, _NO = ("yes", "y", "x", "1", "true"), ("no", "n", "0", "false")
_UNKNOWN_VERSION = "-1"


def is_yes(text: str) -> bool:
    return text.casefold() in _YES


def enter_cells(
    book: Gradebook,
    target: Row,
    version: Row,
    changed: Mapping[str, str],
    cleared: Mapping[str, str],
    place: str,
) -> dict[str, str]:
    """Returns a note for each column that could not be used. `use` chooses `version`.

    `cleared` has what the cells held before. What has been changed elsewhere since then stays.
    """
    unused, columns = {}, _question_columns(target)
    for column, text in [*cleared.items(), *changed.items()]:
        is_cleared, where = column in cleared, f"{place}, {column}"
        rows = book.rows(target.assignment, target.student.id, replaced=True)
        row = next(row for row in rows if row.key == target.key)
        if column in Decision.__struct_fields__ and column != "revision":
            decision = _updated(row.decision, column, _value(column, text, where), is_cleared)
            number = row.hand_in.id if row.hand_in else None
            book.save_decision(row.assignment, row.student.id, number, decision)
        elif column == "use":
            if text.casefold() not in _YES + _NO:
                raise CourseError(f"{where}: write yes or no, and not {text!r}.")
            if version.hand_in and len(rows) > 1:
                is_chosen = is_yes(text) and not is_cleared
                choice = _updated(row.choice, "hand_in", version.hand_in.id, not is_chosen)
                book.choose(row.assignment, row.student.id, choice)
        elif column in columns and row.hand_in and row.is_graded:
            name, maximum = columns[column]
            item = (row.exercises | row.questions).get(name)
            mark = _marked(item.mark if item else Mark(), column, text, maximum, is_cleared, where)
            book.save_mark(row.hand_in.id, name, mark)
        elif column in columns or is_cleared:
            unused[column] = f"{where}: there is no graded answer to mark."
        elif column.startswith(("written_", "override_")):
            raise CourseError(f"{where}: {row.assignment} has no question of that name.")
        else:
            unused[column] = f"The column {column!r} of the marks sheet is not used."
    return unused


def set_aside(book: Gradebook, row: Row, key: str, entries: Mapping[str, str], place: str) -> None:
    """Keep the marks for a version that this gradebook never saw, so that `row` goes for review."""
    decision, columns = Decision(), _question_columns(row)
    sender = row.hand_in.sender if row.hand_in else row.student.id
    for column, text in entries.items():
        where = f"{place}, {column}"
        if column in Decision.__struct_fields__ and column != "revision":
            decision = replace(decision, **{column: _value(column, text, where)})
        elif column in columns:
            name, maximum = columns[column]
            address = row.assignment, sender, name, key
            old = book.storage.entry(Mark, address)
            if (new := _marked(old, column, text, maximum, False, where)) != old:
                book.storage.overwrite(address, new)
    address = row.assignment, row.student.id, "", _UNKNOWN_VERSION
    if decision != replace(book.storage.entry(Decision, address), revision=0):
        book.storage.overwrite(address, decision)
        book.settle(row.assignment, [row.student.id], "A penalty changed.")


def _question_columns(row: Row) -> dict[str, tuple[str, float]]:
    asked = row.scheme.assignment
    columns = {f"override_{one.name}": (one.name, one.points) for one in asked.exercises}
    columns |= {f"written_{one.name}": (one.name, one.points) for one in asked.questions}
    columns |= {f"comment_{name}": (name, points) for name, points in columns.values()}
    return {column_key(column): about for column, about in columns.items()}


def _value(column: str, text: str, where: str) -> object:
    if column in ("comment", "reason"):
        return text
    if column == "handed_in":
        return as_time(text, where)
    if column != "penalty_percent":
        return as_number(text, where)
    if 0 < (percent := _at_most(100, text.removesuffix("%"), where)) < 1:
        # A workbook stores a cell that shows 10% as 0.1.
        raise CourseError(f"{where}: for ten percent write 10, with no % sign.")
    return percent


def _at_most(most: float, text: str, where: str) -> float:
    if (value := as_number(text, where)) > most:
        raise CourseError(f"{where}: {value:g} is more than the {most:g} possible.")
    return value


def _marked(mark: Mark, column: str, text: str, most: float, is_cleared: bool, where: str) -> Mark:
    if column.startswith("comment_"):
        return _updated(mark, "comment", text, is_cleared)
    if is_cleared:
        return mark if mark.lines else _updated(mark, "points", as_number(text, where), True)
    return replace(mark, lines=(), points=_at_most(most, text, where))


def _updated(entry: Any, field: str, value: object, is_cleared: bool) -> Any:
    if not is_cleared:
        return replace(entry, **{field: value})
    if getattr(entry, field) != value:
        return entry
    return replace(entry, **{field: getattr(type(entry)(), field)})
