"""From an Excel or OpenDocument workbook to rows of cells."""

from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from helpers.data.cells import StoredNumber
from helpers.data.splitting import FileRow, tidy

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def sheet_rows(content: bytes, sheet: str | None) -> list[FileRow]:
    """Return the rows of the named sheet, or of the only visible one that holds anything."""
    try:
        if content.startswith(_ZIP):
            unpacked = sum(part.file_size for part in ZipFile(BytesIO(content)).infolist())
            if unpacked > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB.")
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"it has no sheet {sheet!r}. Its sheets are {book.sheet_names}.")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False)
            for name in (visible if sheet is None else [sheet])
        ]
    except (CalamineError, BadZipFile) as error:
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
    last_row, last_column = filled[0].end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_CELLS:
        raise ValueError(
            f"its sheet reaches row {last_row + 1:,} and column {last_column + 1:,}, which is more "
            f"than {MAX_CELLS:,} cells. Delete what lies outside the table."
        )
    values: Any
    values = filled[0].to_python(skip_empty_area=False, preserve_errors=True)
    rows = (FileRow(line, [_cell(value) for value in row]) for line, row in enumerate(values, 1))
    return [row for row in rows if any(row.cells)]


def _cell(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return StoredNumber(repr(value).removesuffix(".0"))
    return tidy(str(value)).strip()
