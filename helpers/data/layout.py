"""Where the table is in a file: the block of data, and upward from it units, names and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from helpers.data.cells import MISSING, is_dressed_number, is_unit, is_value
from helpers.data.splitting import HEAD, FileRow

_is_roster_heading = re.compile(
    r"(?i)((student|user|full|sis)[ _]?)?(student|name|id|number|e-?mail( address)?|login)s?"
).fullmatch
_is_sentence = re.compile(r"#+ ?[A-Z][a-z]{2,}( [a-z]{2,})+[.:]?").fullmatch
NO_ROW = FileRow(0, [])


class Layout(NamedTuple):
    names: dict[int, str]  # by position in the row
    units: dict[str, str]
    notes: str
    body: list[FileRow]


def find_layout(
    rows: list[FileRow], *, header: int | None, names: Sequence[str] | None, verbatim: bool
) -> Layout:
    """Take a file apart. In a `verbatim` table, every row under the names is data."""
    if not rows:
        raise ValueError("it is empty.")
    if header is None:
        heading, units = _find_heading(rows, named=names is not None, verbatim=verbatim)
    else:
        heading, units = next((_uncommented(r) for r in rows if r.line == header), NO_ROW), NO_ROW
        if not heading.cells:
            raise ValueError(f"header={header} is not a line with anything on it. The first is 1.")

    body = _below(max(heading.line, units.line), rows)
    if body and not verbatim:
        values = _value_columns(body[1:21])
        if not units.cells and _is_units(body[0], values):
            units = body.pop(0)
        if body[1:] and (_is_rule(body[0]) or (units.cells and _is_remark(body[0], values))):
            del body[0]
    notes = [r for r in rows if body and body[0].line > r.line not in (heading.line, units.line)]
    # Between spaces, a name with no cell under it may be a word of another name.
    ragged = not (verbatim or rows[-1].text)
    found = _column_names(_with_groups(heading, rows), body, names, ragged=ragged)
    for row in [heading, units, *_square_off(body, found, ragged=ragged)]:
        notes.append(FileRow(row.line, row.cells[max(found, default=0) + 1 :]))
    by_name = {name: units.at(i).strip("()[]") for i, name in found.items()}
    return Layout(found, by_name, "\n".join(filter(None, map(str, notes))), body)


def _find_heading(rows: list[FileRow], *, named: bool, verbatim: bool) -> tuple[FileRow, FileRow]:
    """The rows of names and of units. Only a `named` table may do without names."""
    plain = list(islice((r for r in rows if not r.is_comment and not _is_rule(r)), HEAD))
    if not plain:
        return _uncommented(rows[-1]), NO_ROW
    # The last stretch of rows with values shows which columns are in use, and which hold values.
    stretches = [list(run) for is_words, run in groupby(plain, _is_words) if not is_words]
    rest = plain[len(plain) // 2 :] if _is_words(plain[-1]) else plain[-1:]
    sample = next((run for run in reversed(stretches) if len(run) > 1), rest)
    used = _usual_columns(sample)
    values = _value_columns(sample[-20:]) & used
    needed = used - {min(used)} if len(used) > 2 else used  # row labels may lack a name

    def spans(row: FileRow, following: FileRow) -> bool:
        """Whether the row reaches across the table, as titles and notes do not."""
        is_label = len(row.filled()) > 1 and row.at(0)[-1:] == ":" != row.at(1)[-1:]
        is_prose = values and max(row.filled()) >= len(following.cells) and _is_words(following)
        return needed <= row.filled() and not is_label and not is_prose

    spanning = [i for i, pair in enumerate(pairwise([*plain, plain[-1]])) if spans(*pair)]
    readings = [[is_value(r.at(i)) for i in values if r.at(i) not in MISSING] for r in plain]
    start = next((i for i in spanning if set(readings[i]) == {True}), len(plain) - bool(values))
    while values and start and rows[rows.index(plain[start]) - 1] == plain[start - 1]:
        if not any(readings[start - 1]) and set(plain[start - 1].cells) - MISSING:
            break
        start -= 1  # the block may begin with incomplete rows, but not above a comment
    worded = [i for i in spanning if i < start and not any(readings[i])]

    top = start - 2
    has_units = not verbatim and top in spanning and not _starts(plain, top + 1)
    if has_units and _are_names_and_units(plain[top], plain[top + 1], values):
        while _starts(plain, start) and top - 1 in worded and not _starts(plain, top):
            top -= 1  # a heading that stands apart may give long names, and then short ones
        return plain[top], plain[start - 1]
    if worded and (values or not named):
        names = plain[_top_of_names(plain, worded, used, values, verbatim)]
        if not (values and names.cells[0]) and (upper := _upper_half(names, rows)):
            raise _either_line(upper, names)
        return names, NO_ROW

    # What is left are names that are written as a comment, or incomplete.
    first = plain[start if values else min(worded, default=0)]
    above = [r for r in rows if r.line < first.line and str(r).strip("#-=, ")]
    columns = set(range(max(len(row.cells) for row in [first, *sample])))

    def fits(row: FileRow) -> bool:
        if not row.is_comment:
            return not named and max(row.filled()) > 0
        return used <= _uncommented(row).filled() <= columns and _is_words(_uncommented(row))

    last = [_uncommented(row) for row in above[-2:] if fits(row) and fits(above[-1])]
    if len(last) == 2 and _are_names_and_units(last[0], last[1], values):
        return last[0], NO_ROW if verbatim else last[1]
    if last and not _is_sentence(last[-1].text):
        return last[-1], NO_ROW
    if named:
        line = max((b.line for a, b in pairwise([*above, first]) if _gap(a, b)), default=1)
        return FileRow(line - 1, []), NO_ROW
    raise ValueError(
        f"line {first.line} holds data ({first!s:.60}) and no line above it clearly names the "
        f'columns. Pass names=["x", "y"], or header={(last or [first])[-1].line} if that line has '
        'the names. For one column with decimal commas, pass separator=";".'
    )


def _top_of_names(
    rows: list[FileRow], worded: list[int], used: set[int], values: set[int], verbatim: bool
) -> int:
    """Go up from the nearest line of words, until a gap or a setting shows where the notes end."""
    if len(used) == 1:  # in a roster or a blank marks sheet, titles reach across the table too
        for i in worded[:10]:
            if any(map(_is_roster_heading, rows[i].cells)) or (i < 2 and len(rows[i].filled()) > 1):
                return i
        if not values and _starts(rows, 1):
            raise _either_line(rows[0], rows[1])
    top = worded[-1 if values else 0]
    may_be_data = used - values or any(is_value(r.at(min(used))) for r in rows[worded[0] : top])
    for i in reversed(range(top)):
        is_note = i not in worded or _repeats(rows[i])
        if _starts(rows, i + 1) or (is_note and not (may_be_data or verbatim)):
            break
        top = i if i in worded else top
    if may_be_data and top != worded[0]:
        raise _either_line(rows[worded[0]], rows[top])
    return top


def _is_units(row: FileRow, values: set[int]) -> bool:
    """Units that we know vouch for others. An unknown single letter is a name, such as t or x."""
    cells = {i: cell for i, cell in enumerate(row.cells) if cell not in MISSING}
    over = [cell for i, cell in cells.items() if i in values]
    unknown = [cell for cell in over if not is_unit(cell)]
    return (
        3 * len(unknown) <= 2 * len(over) != 0
        and not any(len(cell) == 1 for cell in unknown)
        and not any(is_value(cell) or is_dressed_number(cell) for cell in over)
        and all(is_unit(cell) or is_value(cell) for i, cell in cells.items() if i not in values)
    )


def _are_names_and_units(names: FileRow, units: FileRow, values: set[int]) -> bool:
    """Channels may be numbered, but under "Run,1" the letters "V,A" are names."""
    numbers = [cell for cell in names.cells if is_value(cell)]
    are_letters = len("".join(units.cells)) == len(units.filled()) and not _repeats(units)
    are_channels = all(map(str.isdigit, numbers)) and not are_letters
    return _is_units(units, values) and (not numbers or are_channels)


def _upper_half(heading: FileRow, rows: list[FileRow]) -> FileRow | None:
    """The line just above the names, if it could belong to them."""
    row = next((row for row in reversed(rows) if row.line < heading.line), NO_ROW)
    is_note = row.at(0).startswith("# ") or row.at(0).endswith(":") or _gap(row, heading)
    return None if is_note or len(row.filled()) < 2 else row


def _with_groups(heading: FileRow, rows: list[FileRow]) -> FileRow:
    """Runs side by side repeat their names, and the line above tells them apart."""
    if not (_repeats(heading) and (upper := _upper_half(heading, rows))):
        return heading
    groups = [next(filter(None, upper.cells[i::-1]), "") for i in range(len(heading.cells))]
    cells = [name and f"{name} {group}" for name, group in zip(heading.cells, groups, strict=True)]
    return heading._replace(cells=cells)


def _column_names(
    heading: FileRow, body: list[FileRow], names: Sequence[str] | None, *, ragged: bool
) -> dict[int, str]:
    named = heading.filled()
    if ragged and body and all(len(row.cells) <= max(named, default=0) for row in body):
        named &= set(range(max(max(row.filled()) for row in body) + 1))
    in_use = named.union(*map(FileRow.filled, body[:HEAD]))
    found = {i: " ".join(heading.cells[i].split()) for i in sorted(named)}
    if names is not None:
        if len(names) != len(in_use):
            raise ValueError(f"it has {len(in_use)} columns, but names= gives {len(names)}.")
        found = dict(zip(sorted(in_use), names, strict=True))
    elif 0 in in_use - named:  # pandas and R write their row labels under no name
        found = {0: "row", **found}
    for name, count in Counter(found.values()).items():
        if count > 1:
            places = " and ".join(str(i + 1) for i in found if found[i] == name)
            raise ValueError(
                f"columns {places} are both called {name!r}. Rename one, or give all "
                f"{len(found)} names with names=[...]."
            )
    return found


def _square_off(body: list[FileRow], names: dict[int, str], *, ragged: bool) -> list[FileRow]:
    """Give each row a cell for every name. Returns the rows that may have a note beside them."""
    width = max(names, default=-1) + 1
    uneven = (row for row in body if len(row.cells) != width or len(names) < width)
    odd = [row for row in uneven if len(row.cells) < width or row.filled().difference(names)]
    if not odd:
        return []
    used, values = _usual_columns(body[:HEAD]), _value_columns(body[:HEAD])
    needed = min(width, max(used | values) + 1) if ragged and values else width
    for row in odd:
        leave_out = f"or leave the whole line out with skip=[{row.line}]"
        if len(row.cells) < needed:  # a row may stop before columns of occasional remarks
            raise ValueError(
                f"line {row.line} ({row!s:.60}) has {len(row.cells)} of the {width} cells, and "
                f"does not show which are missing. Fill the gaps (NA will do), {leave_out}."
            )
        is_note = not row.at(width) or (width - 1 in values and not is_value(row.at(width)))
        for i in sorted(row.filled() - set(names)):
            if i < width or not is_note or (i in used and i in values):
                raise ValueError(
                    f"line {row.line} has {row.cells[i][:40]!r} in column {i + 1}, which has no "
                    f"name. Name every column with names=[...], mend the line (a decimal comma "
                    f"or a stray separator can split a cell), {leave_out}."
                )
        row.cells.extend([""] * (width - len(row.cells)))
    body[:] = [row for row in body if any(row.cells[:width])]
    return odd


def _usual_columns(rows: list[FileRow]) -> set[int]:
    counts = Counter(i for row in rows for i in row.filled())
    return {i for i, count in counts.items() if 2 * count > len(rows)} or {min(counts)}


def _value_columns(rows: list[FileRow]) -> set[int]:
    votes: Counter[int] = Counter()
    for row in rows:
        votes.update(
            {i: 1 if is_value(c) else -1 for i, c in enumerate(row.cells) if c not in MISSING}
        )
    return {i for i, vote in votes.items() if vote >= 0}


def _below(line: int, rows: list[FileRow]) -> list[FileRow]:
    """The later rows, less the comments. A full row that starts "#N/A" or "#12" is data."""
    widths = {len(row.cells) for row in rows if row.line >= line and not row.is_comment}
    later = (row for row in rows if row.line > line and row.cells[0][:2] not in ("#", "# "))
    return [row for row in later if len(row.cells) in widths]


def _uncommented(row: FileRow) -> FileRow:
    first, *rest = row.cells
    return row if first == "#" else row._replace(cells=[re.sub("^#+ *", "", first), *rest])


def _either_line(first: FileRow, second: FileRow) -> ValueError:
    return ValueError(
        f"the column names could be on line {first.line} ({first!s:.60}) or on line {second.line} "
        f"({second!s:.60}). Pass header={first.line} or header={second.line}."
    )


def _starts(rows: list[FileRow], i: int) -> bool:
    """Whether a block of lines starts here."""
    return 0 < i < len(rows) - 1 and _gap(rows[i - 1], rows[i]) and not _gap(rows[i], rows[i + 1])


def _gap(row: FileRow, next_row: FileRow) -> bool:
    return next_row.line > row.line + 1 + sum(cell.count("\n") for cell in row.cells)


def _is_words(row: FileRow) -> bool:
    return not any(map(is_value, row.cells)) and not MISSING.issuperset(row.cells)


def _is_remark(row: FileRow, values: set[int]) -> bool:
    """A further line of the heading, which says "Min" or "Avg" of some of the measurements."""
    return not row.at(0) and _is_words(row) and not values.isdisjoint(row.filled())


def _is_rule(row: FileRow) -> bool:
    return bool(re.fullmatch(r"[-=:]{4,}|[-=:]+(,? +[-=:]+)+", str(row)))


def _repeats(row: FileRow) -> bool:
    return len(set(row.cells) - {""}) < len(row.filled())
