"""Excel and OpenDocument workbooks. Each sheet is a table."""

from collections.abc import Iterator
from datetime import time, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.i18n import N_, _
from tui_ir.reading.formats import archives, files, tables
from tui_ir.reading.formats.delimited import Row
from tui_ir.reading.formats.margins import without_margins
from tui_ir.reading.formats.record import ID_NAMES, Record, as_id, conventional
from tui_ir.reading.formats.source_file import SourceFile

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


class _Typed(str):
    """A number, date or boolean: text while the header is sought, and itself in a record."""

    value: object


def is_workbook(path: Path) -> bool:
    return files.suffix(path) in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def recognises(path: Path, head: str) -> bool:
    return is_workbook(path)


def documents(file: SourceFile) -> Iterator[Record]:
    """The rows of every sheet. If there are several, a `sheet` field says which."""
    filled = {name: list(without_margins(rows, file)) for name, rows in sheets(file.path).items()}
    taken: set[str] = set()
    for name, rows in filled.items():
        if len(filled) == 1:
            yield from rows
            return
        key = conventional({column: None for row in rows for column in row.fields}, ID_NAMES) or ""
        ids = {as_id(row.fields.get(key)) for row in rows} - {""}
        # Sheets often number their rows each from 1.
        clashes = not taken.isdisjoint(ids)
        taken |= ids
        for row in rows:
            if clashes and key in row.fields:
                row.fields[key] = f"{name}#{as_id(row.fields[key])}"
            row.fields.setdefault("sheet", name)
            yield row


def sheets(path: Path) -> dict[str, list[Record]]:
    """The records of each sheet that has any."""
    found = {}
    for sheet in loaded_sheets(path):
        place = _("{path}, sheet “{name}”", path=path, name=sheet.name)
        # One column is read as a line of tabbed text is: it need not have a header.
        rows = list(
            tables.table_records(sheet_rows(sheet), place, "\t" if sheet.width == 1 else "")
        )
        for row in rows:
            row.fields.update({n: c.value for n, c in row.fields.items() if type(c) is _Typed})
        if rows:
            found[sheet.name] = rows
    return found


def loaded_sheets(path: Path) -> Iterator["CalamineSheet"]:
    import python_calamine as calamine

    with archives.unpacking(path, N_("not a readable workbook: {why}"), calamine.CalamineError):
        try:
            workbook = calamine.CalamineWorkbook.from_filelike(archives.read(path))
        except calamine.PasswordError:
            raise files.NoText.at(path, None, _("an encrypted workbook")) from None
        with workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                    yield workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)


def sheet_rows(sheet: "CalamineSheet") -> Iterator[Row]:
    first_row = sheet.start[0] + 1 if sheet.start else 1
    for number, values in enumerate(sheet.to_python(), first_row):
        cells = [value.strip() if type(value) is str else _cell(value) for value in values]
        if any(cells):
            yield number, cells


def _cell(value: Any) -> str:
    if isinstance(value, time | timedelta):
        return str(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        value = int(value)
    cell = _Typed(value)
    cell.value = value
    return cell
