"""Excel workbooks as tab-separated text, so that every reader of tables takes them."""

import csv
import io
import zipfile
from datetime import datetime, time

from metaphylo.errors import InputError

_Sheet = list[list[str]]
_LEAST_BYTES_OF_A_CELL = 4
"""Empty cells take no room in the file, but they do in memory."""


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in content[-(1 << 20) :]


def as_table(name: str, content: bytes, max_bytes: int) -> tuple[bytes, tuple[str, ...]]:
    """The largest sheet, and the names of the sheets that were left out.

    Sheets that are headed like the largest are joined to it, and a column ``sheet`` tells the rows
    apart.
    """
    try:
        sheets = _sheets(name, content, max_bytes)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parts raise
        raise InputError(f"{name}: the workbook is damaged; save the sheet as CSV") from error
    if not sheets:
        return b"", ()
    main = max(sheets.values(), key=lambda rows: sum(map(len, rows)))
    alike = {title: rows for title, rows in sheets.items() if _continues(rows, main)}
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(_joined(alike) if len(alike) > 1 else main)
    unread = tuple(t for t, rows in sheets.items() if rows is not main and t not in alike)
    return text.getvalue().encode(errors="replace"), unread


def _sheets(name: str, content: bytes, max_bytes: int) -> dict[str, _Sheet]:
    import openpyxl

    too_large = InputError(f"{name}: the workbook holds more than {max_bytes >> 20:,} MB")
    if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist()) > max_bytes:
        raise too_large
    sheets, size = {}, 0
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True):
        sheet.reset_dimensions()  # which some programs state wrongly
        rows = []
        for values in sheet.iter_rows(values_only=True):
            rows.append([_text(value) for value in values])
            size += _LEAST_BYTES_OF_A_CELL * (len(values) + 1) + sum(map(len, rows[-1]))
            if size > max_bytes:
                raise too_large
        if any(map(any, rows)):
            sheets[sheet.title] = rows
    return sheets


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)


def _continues(rows: _Sheet, main: _Sheet) -> bool:
    own, other = set(rows[0]), set(main[0])
    distinct = len(own) == len(rows[0]) > 1
    return distinct and rows[0][:1] == main[0][:1] and 4 * len(own & other) >= 3 * len(own | other)


def _joined(sheets: dict[str, _Sheet]) -> _Sheet:
    header = list(dict.fromkeys(cell for rows in sheets.values() for cell in rows[0]))
    return [[*header, "sheet"]] + [
        [*(cells.get(column, "") for column in header), title]
        for title, rows in sheets.items()
        for row in rows[1:]
        if any(row)
        for cells in [dict(zip(rows[0], row, strict=False))]
    ]
