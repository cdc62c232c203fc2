"""Reads and writes Excel's .xlsx workbooks."""

import io
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from lessons.language import UserError

MAX_UNPACKED = 20_000_000  # Bytes. A school's gradebook has far fewer.
MAX_COLUMNS = 1_000


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def read_workbook(path: Path) -> list[list[list[str]]]:
    """Return the rows of each sheet as text. Raises UserError if the file is damaged or huge."""
    import openpyxl  # It is slow to load, and many runs meet no workbook.

    try:
        content = io.BytesIO(path.read_bytes())
        if sum(each.file_size for each in zipfile.ZipFile(content).infolist()) > MAX_UNPACKED:
            raise UserError(f"{path} is too big for a class's table. Copy the table to a new file.")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
            sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
            tables = []
            for sheet in sheets:
                sheet.reset_dimensions()  # They may be untrue.
                rows = sheet.iter_rows(values_only=True)
                tables.append([list(map(_as_text, row[:MAX_COLUMNS])) for row in rows if row])
    except (UserError, OSError):
        raise
    except Exception as error:  # The library has no error of its own for a damaged file.
        raise UserError(f"{path} is damaged, or is no .xlsx workbook. Save it again.") from error
    return tables


def _as_text(value: object) -> str:
    return "" if value is None else f"{value:.15g}" if type(value) is float else str(value)


def as_workbook(records: Sequence[Mapping[str, object]]) -> bytes:
    """Return some rows, each a dict by column, as a workbook in which no text is a formula."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book, content = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for number, row in enumerate([records[0], *(each.values() for each in records)], 1):
        for column, value in enumerate(row, 1):
            text = ILLEGAL_CHARACTERS_RE.sub(" ", value) if isinstance(value, str) else None
            cell = sheet.cell(number, column, value if text is None else text or None)  # type: ignore[call-overload]
            if text:
                cell.data_type, cell.number_format = "s", "@"
            cell.font, cell.alignment = (
                Font(bold=number == 1),
                Alignment(None, "top", wrap_text=True),
            )
            size = sheet.column_dimensions[cell.column_letter]
            size.width = min(70, max(size.width, len(str(value)) + 2))
    sheet.freeze_panes = "B2"
    book.save(content)
    return content.getvalue()
