"""A CSV or xlsx file as a grid of text, which can be written back with some cells changed."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.files.text import encoding_of
from grader.model.errors import InputError

Rows = list[list[str]]


@dataclass
class Sheet:
    path: Path
    content: bytes
    rows: Rows
    delimiter: str = ""  # empty for a workbook
    tab: str = ""

    @property
    def decimal_comma(self) -> bool:
        numbers = [cell for row in self.rows for cell in row if re.fullmatch(r"\s*\d+[.,]\d\d?\s*", cell)]
        return any("," in number for number in numbers) if numbers else self.delimiter == ";"

    def filled(self, marks: dict[tuple[int, int], float | str]) -> bytes:
        """Return the file with a mark at each (row, column), and every other cell as it was."""
        if not self.delimiter:
            book = _workbook(self.content, values=False)
            for (row, column), mark in marks.items():
                book[self.tab].cell(row + 1, column + 1).value = mark
            book.save(saved := io.BytesIO())
            return saved.getvalue()
        rows, point = [list(row) for row in self.rows], "," if self.decimal_comma else "."
        for (row, column), mark in marks.items():
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = mark if isinstance(mark, str) else f"{mark:.2f}".replace(".", point)
        encoding = encoding_of(self.content)
        original, text = self.content.decode(encoding), io.StringIO()
        all_quoted = original.startswith('"') and f'"{self.delimiter}"' in original[:200]
        csv.writer(
            text,
            delimiter=self.delimiter,
            lineterminator="\r\n" if "\r" in original else "\n",
            quoting=csv.QUOTE_ALL if all_quoted else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return text.getvalue().encode(encoding)


def read_sheet(path: Path, fitness: Callable[[Rows], int]) -> Sheet:
    """Read a sheet with the delimiter, or from the tab, whose rows `fitness` rates highest."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    return parse_sheet(path, path.read_bytes(), fitness)


def parse_sheet(path: Path, content: bytes, fitness: Callable[[Rows], int]) -> Sheet:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or password-protected Excel file; save it as xlsx or CSV UTF-8.")
    readings = _tabs(path, content) if content.startswith(b"PK\x03\x04") else _splits(path, content)
    return max(readings, key=lambda sheet: fitness(sheet.rows))


def _splits(path: Path, content: bytes) -> list[Sheet]:
    try:
        text = content.decode(encoding_of(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}, is not UTF-8 text; save the sheet as CSV UTF-8.") from None
    readings = []
    for delimiter in ",;\t|":
        spaced = f'{delimiter} "' in text and f'{delimiter}"' not in text
        try:
            rows = list(
                csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=spaced)
            )
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as CSV: {error}.") from None
        readings.append(Sheet(path, content, rows, delimiter))
    return readings


def _tabs(path: Path, content: bytes) -> list[Sheet]:
    try:
        tabs = _workbook(content, values=True).worksheets
    except Exception:  # openpyxl lets the errors of its zip and XML readers through
        raise InputError(
            f"{path} cannot be read as a workbook; save it again as xlsx or CSV UTF-8."
        ) from None
    tabs.sort(key=lambda tab: tab.sheet_state != "visible")
    return [
        Sheet(path, content, [[_shown(cell) for cell in row] for row in tab.iter_rows()], tab=tab.title)
        for tab in tabs
    ]


def _workbook(content: bytes, *, values: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(io.BytesIO(content), data_only=values)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # an id whose zeros are only a display format
    return "" if value is None else str(value)


def number(text: str) -> float | None:
    """Read a mark written with a decimal point or comma. 1,000 and 1.000 could be either, so give None."""
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[., ]\d{3})+(?=[.,]))(?:[.,](\d\d?|\d{4,}))?", text.strip())
    return float(f"{re.sub('[., ]', '', found[1])}.{found[2] or 0}") if found else None
