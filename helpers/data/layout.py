"""Where the table is among the rows of a file: titles, names, units, data and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from helpers.data.cells import MISSING, is_number, is_unit, is_value
from helpers.data.splitting import FileRow

HEAD = 200  # the layout is judged from this many rows

is_total = re.compile(
    r"(?i)((grand )?totals?|sum|mean|average|summe|gesamt|mittelwert|moyenne|somme):?"
).fullmatch
_is_roster_heading = re.compile(
    r"(?i)((student|user|full|sis)[ _]?)?(student|name|id|number|e-?mail( address)?|login)s?"
).fullmatch


@dataclass
class Layout:
    names: dict[int, str]  # by position in the row
    units: dict[str, str]
    body: list[FileRow]


def find_layout(
    rows: list[FileRow], *, header: int | None, names: Sequence[str] | None, units: bool
) -> Layout:
    """Separate the column names from what is above them and from the data below."""
    if not rows:
        raise ValueError("it is empty.")
    if header is None:
        heading, body = _find_heading(rows, named=names is not None)
    else:
        heading = next((_uncommented(row) for row in rows if row.line == header), None)
        if heading is None:
            raise ValueError(f"header={header} is not a line with anything on it. The first is 1.")
        body = _without_comments([row for row in rows if row.line > header], len(heading.cells))

    by_position = _column_names(heading, body, names)
    _check_widths(body, by_position)
    found = {}
    if units and body and _is_units_row(body[0], body[1:HEAD]):
        cells = body.pop(0).cells
        found = {name: cells[i].strip("()[]") for i, name in by_position.items() if cells[i]}
    return Layout(by_position, found, body)


def _find_heading(rows: list[FileRow], *, named: bool) -> tuple[FileRow | None, list[FileRow]]:
    """Return the row of names, and the data. Only a table that is `named` may do without one."""
    plain = [row for row in rows[: 10 * HEAD] if not row.cells[0].startswith("#")][:HEAD]
    if not plain:
        return _uncommented(rows[-1]), []
    # The later rows are surely data, so they show which columns are in use and hold values.
    blocks = [i for i in range(1, len(plain) - 2) if _starts_block(plain, i)]
    headed = [i + 1 for i in blocks if _is_words(plain[i]) and not _is_words(plain[i + 1])]
    later = plain[max([len(plain) // 2, *headed]) :]
    used, values = _usual_columns(later), _value_columns(later)
    top = plain[_top_of_table(plain, used, values)]
    above = [row for row in rows[: 10 * HEAD] if row.line < top.line]

    def is_data(row: FileRow) -> bool:
        return any(is_value(_cell(row, i)) for i in values)

    def below(line: int) -> list[FileRow]:
        return _without_comments([row for row in rows if row.line > line], len(top.cells))

    if not is_data(top) and (values or not named):
        # A blank first name may be the lower half of a heading that takes two lines.
        if above and not (values and top.cells[0]) and _could_be_heading(above[-1], top):
            raise _either_line(above[-1], top)
        return top, below(top.line)

    # The first full row is data, so any names are above it: incomplete, or written as a comment.
    while above and is_data(above[-1]) and above[-1].cells[0][:1] != "#":
        top = above.pop()
    if above and _is_words(candidate := _uncommented(above[-1])):
        commented = above[-1].cells[0].startswith("#")
        count = len(_filled(candidate))
        if (count == max(used) + 1) if commented else (not named and max(_filled(candidate)) > 0):
            return candidate, below(candidate.line)
    if named:
        start = max((b.line for a, b in pairwise([*above, top]) if _gap(a, b)), default=1)
        return None, below(start - 1)
    raise ValueError(
        f"line {top.line} holds data ({_show(top)}) and no line above it names the columns. "
        f'Name them, as in names=["x", "y"], or pass header={top.line} if these are the names. '
        'For one column with decimal commas, pass separator=";".'
    )


def _top_of_table(rows: list[FileRow], used: set[int], values: set[int]) -> int:
    """The index of the first row that reaches across the table, as titles and notes do not."""
    if len(used) == 1:
        if (top := _top_of_list(rows)) is not None:
            return top
        if not values and len(rows) > 2 and _starts_block(rows, 1):
            raise _either_line(rows[0], rows[1])
    needed = used - {min(used)} if len(used) > 2 else used  # row labels may lack a name

    def spans(i: int) -> bool:
        row = rows[i]
        is_label = row.cells[0].endswith(":") and not _cell(row, 1).endswith(":")
        is_sentence = i + 1 < len(rows) and max(_filled(row)) >= len(rows[i + 1].cells)
        if is_sentence and values and _is_words(rows[i + 1]):
            return False
        return needed <= _filled(row) and not (is_label and len(used) > 1)

    top = next(filter(spans, range(len(rows))), 0)
    # Notes such as "Device, scope" are as wide as a table of two columns, but stand apart from it.
    for i in reversed(range(top + 1, len(rows) - 1)):
        after_note = i == top + 1 and used <= values and not _is_words(rows[top])
        if values and (after_note or _starts_block(rows, i)) and spans(i) and _is_words(rows[i]):
            if used - values or any(is_value(_cell(row, min(used))) for row in rows[top:i]):
                raise _either_line(rows[top], rows[i])
            return i
    return top


def _top_of_list(rows: list[FileRow]) -> int | None:
    """Where one column is filled, as in a roster or a blank marks sheet, titles span it too."""
    for i, row in enumerate(rows[:10]):
        if any(map(is_value, row.cells)):
            break
        is_wide = len(_filled(row)) > 1 and not row.cells[0].endswith(":")
        if any(map(_is_roster_heading, row.cells)) or (is_wide and i < 2):
            return i
    return None


def _could_be_heading(row: FileRow, next_row: FileRow) -> bool:
    is_note = row.cells[0].startswith("# ") or row.cells[0].endswith(":")
    return len(_filled(row)) > 1 and not is_note and not _gap(row, next_row)


def _either_line(first: FileRow, second: FileRow) -> ValueError:
    return ValueError(
        f"the column names could be on line {first.line} ({_show(first)}) or on line {second.line} "
        f"({_show(second)}). Pass header={first.line} or header={second.line}."
    )


def _column_names(
    heading: FileRow | None, body: list[FileRow], names: Sequence[str] | None
) -> dict[int, str]:
    named = _filled(heading) if heading else set()
    in_use = named.union(*map(_filled, body[:HEAD]))
    if names is not None:
        if len(names) != len(in_use):
            raise ValueError(f"it has {len(in_use)} columns, but names= gives {len(names)}.")
        found = dict(zip(sorted(in_use), names, strict=True))
    else:
        assert heading is not None
        found = {i: " ".join(heading.cells[i].split()) for i in sorted(named)}
        if 0 in in_use - named:  # pandas and R write their row labels under no name
            found = {0: "row", **found}
    for name, count in Counter(found.values()).items():
        if count > 1:
            places = " and ".join(str(i + 1) for i in found if found[i] == name)
            raise ValueError(
                f"columns {places} are both called {name!r}. Rename one, or give all "
                f"{len(found)} names with names=[...]."
            )
    return found


def _check_widths(body: list[FileRow], names: dict[int, str]) -> None:
    width = max(names, default=-1) + 1
    unnamed = [i for i in range(width) if i not in names]
    for row in body:
        if len(row.cells) == width and not unnamed:
            continue
        leave_out = f"or leave it out with skip=[{row.line}]"
        if len(row.cells) < width:
            raise ValueError(
                f"line {row.line} ({_show(row)}) has {len(row.cells)} of the {width} cells, and "
                f"does not show which are missing. Fill the gaps (NA will do), {leave_out}."
            )
        for i in (*unnamed, *range(width, len(row.cells))):
            if row.cells[i]:
                raise ValueError(
                    f"line {row.line} has {row.cells[i][:40]!r} in column {i + 1}, which has no "
                    f"name. Name every column with names=[...], mend the line (a decimal comma "
                    f"or a stray separator can split a cell), {leave_out}."
                )


def _is_units_row(row: FileRow, rest: list[FileRow]) -> bool:
    values = _value_columns(rest[:5])
    over_values = any(_cell(row, i) not in MISSING for i in values)
    only_dashes = len(values) > 1 and not "".join(row.cells).strip("-")
    cells = [cell for cell in row.cells if cell not in MISSING]
    are_units = all(is_unit(cell) and not is_number(cell.strip("()[]")) for cell in cells)
    return only_dashes or (over_values and are_units)


def _usual_columns(rows: list[FileRow]) -> set[int]:
    counts = Counter(i for row in rows for i in _filled(row))
    return {i for i, count in counts.items() if 2 * count > len(rows)} or {min(counts)}


def _value_columns(rows: list[FileRow]) -> set[int]:
    votes: Counter[int] = Counter()
    for row in rows[-20:]:
        for i, cell in enumerate(row.cells):
            if cell not in MISSING:
                votes[i] += 1 if is_value(cell) else -1
    return {i for i, vote in votes.items() if vote >= 0}


def _without_comments(rows: list[FileRow], width: int) -> list[FileRow]:
    """A full row that starts "#N/A" or "#12" is data."""

    def is_comment(cells: list[str]) -> bool:
        return cells[0] == "#" or cells[0].startswith("# ") or len(cells) != width

    return [row for row in rows if row.cells[0][:1] != "#" or not is_comment(row.cells)]


def _uncommented(row: FileRow) -> FileRow:
    first, *rest = row.cells
    return row if first == "#" else FileRow(row.line, [re.sub("^#+ *", "", first), *rest])


def _starts_block(rows: list[FileRow], i: int) -> bool:
    return _gap(rows[i - 1], rows[i]) and not _gap(rows[i], rows[i + 1])


def _gap(row: FileRow, next_row: FileRow) -> bool:
    return next_row.line > row.line + 1 + sum(cell.count("\n") for cell in row.cells)


def _is_words(row: FileRow) -> bool:
    return not any(map(is_value, row.cells)) and not MISSING.issuperset(row.cells)


def _filled(row: FileRow) -> set[int]:
    return {i for i, cell in enumerate(row.cells) if cell}


def _cell(row: FileRow, i: int) -> str:
    return row.cells[i] if i < len(row.cells) else ""


def _show(row: FileRow) -> str:
    return " | ".join(filter(None, row.cells))[:60]
