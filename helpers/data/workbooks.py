"""From an Excel or OpenDocument workbook to rows of cells."""

import re
import zlib
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from helpers.data.cells import StoredNumber
from helpers.data.splitting import FileRow, tidy

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000
_FORMULA = re.compile(r' r="([A-Z]+)(\d+)"([^>/]*)><f\b[^>]*?(?:/>|>([^<]*)</f>)(<v>[^<])?')


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def sheet_rows(content: bytes, sheet: str | None) -> list[FileRow]:
    """Return the rows of the named sheet, or of the only visible one that holds anything."""
    try:
        archive = ZipFile(BytesIO(content)) if content.startswith(_ZIP) else None
        if archive and sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB.")
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"it has no sheet {sheet!r}. Its sheets are {book.sheet_names}.")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = visible if sheet is None else [sheet]
        sources = {name: _source(archive, name) for name in names}
        for source in sources.values():  # loading a sheet takes memory for all its empty cells
            if last := re.match(r'(?s).* r="[A-Z]+(\d+)"[^>/]*>', source):  # the last filled cell
                used = set(re.findall(r' r="([A-Z]+)\d+"[^>/]*>', source))
                width = max(sum((ord(c) - 64) * 26**i for i, c in enumerate(u[::-1])) for u in used)
                _check_size(int(last[1]), width)
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (CalamineError, BadZipFile, KeyError, zlib.error) as error:
        raise ValueError(
            f"it cannot be opened as a workbook ({error}). Copy the table to a new one, and save "
            "that as .xlsx with no password."
        ) from None

    filled = [each for each in sheets if each.end is not None]
    if len(filled) > 1:
        names = [each.name for each in sorted(filled, key=lambda each: -each.height)]
        raise ValueError(f"it has several sheets, {names}. Choose one, as in sheet={names[0]!r}.")
    if not filled:
        return []
    _check_size(*(index + 1 for index in filled[0].end or (0, 0)))
    sums = _summaries(sources[filled[0].name])
    values: Any = filled[0].to_python(skip_empty_area=False, preserve_errors=True)
    rows = enumerate(([_cell(value) for value in row] for row in values), 1)
    return [FileRow(line, row, summary=sums.get(line, "")) for line, row in rows if any(row)]


def _source(archive: ZipFile | None, name: str) -> str:
    """The XML of a sheet in an .xlsx file, for what the library does not tell."""
    if not archive or "xl/workbook.xml" not in archive.namelist():
        return ""
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = [v for s in sheets if s.get("name") == name for k, v in s.items() if k.endswith("}id")]
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") in ids)
    return archive.read(target[1:] if target[0] == "/" else f"xl/{target}").decode("utf-8")


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"its sheet reaches row {rows:,} and column {columns:,}, which is more than "
            f"{MAX_CELLS:,} cells. Delete what lies outside the table."
        )


def _summaries(source: str) -> dict[int, str]:
    """The formulas that sum up the cells above them, by line."""
    found = {}
    for column, line, kind, formula, value in _FORMULA.findall(source):
        if not value and 't="str"' not in kind:
            raise ValueError(
                f"cell {column}{line} has a formula (={formula}) with no stored value. "
                "Open the workbook in a spreadsheet program, and save it."
            )
        span = re.search(rf"\({column}\d+:{column}(\d+)\)", formula.replace("$", ""))
        if span and int(span[1]) < int(line):
            found[int(line)] = f"={formula}"
    return found


def _cell(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return StoredNumber(repr(value).removesuffix(".0"))
    return tidy(str(value)).strip()
