"""From a text file to rows of cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from statistics import mode
from typing import NamedTuple
from unicodedata import normalize

from bs4.dammit import UnicodeDammit

from helpers.data.cells import is_number, is_value

HEAD = 400  # the layout is judged from this many lines, not counting comments
_SAMPLE_LINES = 40
_SEPARATORS = frozenset(",;\t|")

# Ways to split a line, beside a single character.
SPACES, WIDE_SPACES, ONE_COLUMN = " ", "  ", ""
_CELL = {
    SPACES: re.compile(r'"[^"]*"|\S+(?: [(\[][^\s)\]]*[)\]]| ± \S+)?'),  # "time (s)" is one cell
    WIDE_SPACES: re.compile(r"\S+(?: \S+)*"),
}


class FileRow(NamedTuple):
    line: int  # counted from 1, as in an editor or a spreadsheet
    cells: list[str]
    text: str = ""  # the whole line, where spaces separate the cells
    summary: str = ""  # a formula that sums up the lines above

    def __str__(self) -> str:
        return self.text or ", ".join(filter(None, self.cells))

    @property
    def is_comment(self) -> bool:
        return self.at(0).startswith("#")

    def filled(self) -> set[int]:
        return {i for i, cell in enumerate(self.cells) if cell}

    def at(self, i: int) -> str:
        return self.cells[i] if i < len(self.cells) else ""


def decode(content: bytes, encoding: str | None) -> str:
    """Return the text, with one kind of line end, of space and of accent."""
    if encoding or not content:
        text = content.decode(encoding or "utf-8")
    else:
        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise ValueError(
            'it is neither a workbook nor text. Save it as "CSV UTF-8", or pass encoding=.'
        )
    return tidy(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def tidy(text: str) -> str:
    return text if text.isascii() else normalize("NFC", text).replace("\xa0", " ")


def find_separator(lines: list[str]) -> str:
    """The separator that gives the most regular table. Spaces lose a tie: names hold them too."""
    comments = [line.lstrip("# ") for line in lines if line[:1] == "#" and line.strip("# ")]
    # Notes can outnumber the data, so start at the last gap with words and then numbers under it.
    table = re.split(r"\n[ \t]*\n(?= *[^-+.\d\s].*(?:\n *[-+.]*\d.*){2})", "\n".join(lines))[-1]
    lines = [line for line in table.split("\n") if line.strip() and line[0] != "#"]
    sample = [re.sub(r'"[^"]*"', "q", line[:2000]).strip(" ") for line in lines[-_SAMPLE_LINES:]]
    sample = [re.sub(r" *([,;\t| ]) *", r"\1", line) for line in sample]
    scores = {c: _consistency(sample, c) for c in _SEPARATORS.intersection("".join(sample))}
    best = [c for c in scores if math.isclose(scores[c], max(scores.values()))]
    if not best or _consistency(sample, " ") > scores[best[0]]:
        return _spacing(lines[-_SAMPLE_LINES:], comments[-1:]) if lines else ONE_COLUMN
    if len(best) > 1:
        raise ValueError(
            "more than one character could be what separates its columns. "
            'Say which, as in separator=";".'
        )
    # Under a single heading, the comma in "Surname, Given name" belongs to the name.
    are_names = all(re.fullmatch(r"[^,\d@]+, [^,\d@]+", line) for line in lines if "," in line)
    return ONE_COLUMN if best == [","] and "," not in lines[0] and are_names else best[0]


def _consistency(lines: list[str], separator: str) -> float:
    """CleverCSV's measure: high for long rows of few lengths, whose cells look like values."""
    rows = [line.split(separator) for line in lines]
    lengths = Counter(map(len, rows))
    pattern = sum(count * (length - 1) / length for length, count in lengths.items()) / len(lengths)
    cells = [cell for row in rows for cell in row]
    single = [cell for cell in cells if _SEPARATORS.isdisjoint(cell) or is_value(cell)]
    return pattern * max(len(single), 0.1) / len(cells)


def _spacing(lines: list[str], comment: list[str]) -> str:
    """Spaces separate columns only where that gives a table: they also occur in names."""
    widths = [{len(cell.findall(line)) for line in comment + lines} for cell in _CELL.values()]
    if comment and len(widths[0]) == 1 < len(widths[1]):  # the comment names every column
        return SPACES
    wide, narrow = ([_CELL[way].findall(line) for line in lines] for way in (WIDE_SPACES, SPACES))
    wide_width, width = (mode(map(len, reversed(rows))) for rows in (wide, narrow))
    if wide_width > 1 and (wide_width < width or any(len(row) != width for row in narrow)):
        merged = (cell for row in wide[len(wide) // 2 :] for cell in row if " " in cell)
        if not any(all(map(is_number, cell.split())) for cell in merged):
            return WIDE_SPACES
    numbers = {sum(1 for cell in row if is_number(cell)) for row in narrow if len(row) == width}
    is_table = wide_width > 1 or max(numbers) > 1 or numbers == {0, 1}
    return SPACES if width > 1 and is_table else ONE_COLUMN


def split(lines: Iterable[str], separator: str) -> Iterator[FileRow]:
    """Yield the rows that hold anything, with the spaces around each cell removed."""
    if separator in (SPACES, WIDE_SPACES):
        for number, line in enumerate(lines, 1):
            cells = [cell.strip('"').strip() for cell in _CELL[separator].findall(line)]
            if cells[:1] == ["#"]:  # in "# x y" the sign is no cell of its own
                cells[:2] = [" ".join(cells[:2])]
            if any(cells):
                yield FileRow(number, cells, line.strip())
        return

    end = "\0"  # no text holds this, so it shows whether a quotation mark was left open
    ended = chain((line + "\n" for line in lines), [end])
    reader = csv.reader(ended, delimiter=separator or "\x1f", skipinitialspace=True)
    number = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                break
            if any(cells := [cell.strip() for cell in cells]):
                yield FileRow(number, cells)
            number = reader.line_num + 1
    raise ValueError(
        f'line {number} opens a quotation mark (") that is not closed, or has a cell of more than '
        f"{csv.field_size_limit():,} characters. Mend that line."
    )
