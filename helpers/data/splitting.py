"""From a text file to rows of cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import mode
from typing import NamedTuple
from unicodedata import normalize

from charset_normalizer import from_bytes

from helpers.data.cells import is_number

# With more candidates, a short Western file is often taken for Cyrillic or Korean. Symbols can make
# UTF-8 look messier than its misreading, so cp1252 ranks last however it looks.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
_GARBLED = 0.6  # Cyrillic read as cp1252 scores above this, and accent-heavy French below
_SAMPLE_LINES = 40
_SEPARATORS = frozenset(",;\t|")

# Ways to split a line, beside a single character.
SPACES, WIDE_SPACES, ONE_COLUMN = " ", "  ", ""
_CELL = {
    SPACES: re.compile(r'"[^"]*"|\S+(?: [(\[][^\s)\]]*[)\]])?'),  # "time (s)" is one cell
    WIDE_SPACES: re.compile(r"\S+(?: \S+)*"),
}


class FileRow(NamedTuple):
    line: int  # counted from 1, as in an editor or a spreadsheet
    cells: list[str]


def decode(content: bytes, encoding: str | None) -> str:
    """Return the text, with one kind of line end, of space and of accent."""
    try:
        if encoding:
            text = content.decode(encoding)
        else:
            fits = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
            best = min(fits, key=lambda fit: fit.encoding == "cp1252", default=None)
            is_garbled = best is None or (best.encoding == "cp1252" and best.chaos > _GARBLED)
            text = "\0" if is_garbled else str(best)
    except UnicodeError as error:
        raise ValueError(f"it is not in the encoding {encoding!r} ({error}).") from None
    if "\0" in text:
        raise ValueError(
            "it is neither a workbook nor text in UTF-8, UTF-16 or Western Windows encoding. "
            'Save it as "CSV UTF-8", or name its encoding, as in encoding="cp1251".'
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return tidy(text.removeprefix("\ufeff"))


def tidy(text: str) -> str:
    return text if text.isascii() else normalize("NFC", text).replace("\xa0", " ")


def find_separator(lines: list[str]) -> str:
    """Tell from the first lines of a file how its cells are separated."""
    lines = [line for line in _after_notes(lines) if line.strip() and not line.startswith("#")]
    # Reduce the sample to its shape, so that apostrophes and backslashes are not taken for quoting.
    shape = re.sub(r'"[^"]*"', "q", "\n".join(lines))
    sample = shape.split("\n")
    del sample[10:-_SAMPLE_LINES]  # the header is near the top, but so are notes
    shape = "\n".join(line[:2000].strip(" ") for line in sample)
    shape = re.sub(r" +", " ", re.sub(r"[^\w\n\t ,;|.+-]", "q", shape))
    shape = re.sub(r" ?([,;\t|]) ?", r"\1", shape)
    separator = _most_consistent(shape.split("\n"))
    if separator == "," and _is_list_of_names(lines):
        return ONE_COLUMN
    return separator if separator.strip(" ") else _spacing(lines[-_SAMPLE_LINES:])


def _most_consistent(lines: list[str]) -> str:
    """The separator that gives the most regular table. Spaces lose a tie: names hold them too."""
    scores = {c: _consistency(lines, c) for c in _SEPARATORS.intersection("".join(lines))}
    best = [c for c in scores if math.isclose(scores[c], max(scores.values()))]
    if not best or _consistency(lines, " ") > scores[best[0]]:
        return SPACES
    if len(best) > 1:
        raise ValueError(
            "more than one character could be what separates its columns. "
            'Say which, as in separator=";".'
        )
    return best[0]


def _consistency(lines: list[str], separator: str) -> float:
    """High for long rows with few different lengths, whose cells look like single values.

    This follows the measure of CleverCSV, which has no wheels for Windows on ARM.
    """
    rows = [line.split(separator) for line in lines]
    lengths = Counter(map(len, rows))
    pattern = sum(count * (length - 1) / length for length, count in lengths.items()) / len(lengths)
    cells = [cell for row in rows for cell in row]
    single = [cell for cell in cells if is_number(cell) or _SEPARATORS.isdisjoint(cell)]
    return pattern * max(len(single), 0.1) / len(cells)


def _after_notes(lines: list[str]) -> list[str]:
    """An instrument's notes can outnumber its data, so start from where a table clearly does."""
    numeric = [bool(re.match(r"\s*[-+]?\.?\d", line)) for line in lines]
    for i in reversed(range(2, len(lines) - 2)):
        is_heading = lines[i].strip() and not numeric[i] and not lines[i - 1].strip()
        if is_heading and numeric[i + 1] and numeric[i + 2]:
            return lines[i:]
    return lines


def _is_list_of_names(lines: list[str]) -> bool:
    """One heading above "Surname, Given name": the comma belongs to the name."""
    with_comma = [line for line in lines if "," in line]
    return "," not in lines[0] and all(
        re.fullmatch(r"[^,\d@]+, [^,\d@]+", line) for line in with_comma
    )


def _spacing(lines: list[str]) -> str:
    """Spaces separate columns only where that gives a table: they also occur in names."""
    if not lines:
        return ONE_COLUMN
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
            if any(cells := [cell.strip('"').strip() for cell in _CELL[separator].findall(line)]):
                yield FileRow(number, cells)
        return

    end = "\0"  # no text holds this, so it shows whether a quotation mark was left open
    ended = chain((line + "\n" for line in lines), [end])
    reader = csv.reader(ended, delimiter=separator or "\x1f", skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(end):
                if cells == [end]:
                    return
                break
            if any(cells := [cell.strip() for cell in cells]):
                yield FileRow(number, cells)
            number = reader.line_num + 1
    except csv.Error:
        pass
    raise ValueError(
        f'line {number} opens a quotation mark (") that is not closed, or has a cell of more than '
        f"{csv.field_size_limit():,} characters. Mend that line."
    )
