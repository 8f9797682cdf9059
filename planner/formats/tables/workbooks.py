"""The sheets of an xlsx file, as text."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any, Self

from planner.errors import InputError

_MAX_UNPACKED = 20_000_000


class Spoilt(str):
    """A cell that cannot be taken for a number or a name. It is refused only if it is needed."""

    why: str

    @classmethod
    def of(cls, text: str, why: str) -> Self:
        cell = cls(text)
        cell.why = why
        return cell


def sheets(data: bytes) -> Iterator[list[list[str]]]:
    """The visible sheets, beginning with the one that was open."""
    import openpyxl

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
            raise InputError(
                f"the workbook unpacks to more than the limit of {_MAX_UNPACKED // 10**6} MB; "
                "save it as CSV"
            )
        awaits_sums = bool(re.search(rb'fullCalcOnLoad="[1t]', archive.read("xl/workbook.xml")))
        shown, typed = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only)
            for only in (True, False)
        )
        for sheet in sorted(shown.worksheets, key=lambda sheet: sheet is not shown.active):
            if sheet.sheet_state == "visible":
                yield _rows(sheet, typed[sheet.title], awaits_sums)
    except InputError:
        raise
    except Exception:  # the library raises whatever its parsers do
        raise InputError(
            "the workbook is damaged, or is not xlsx; save it as xlsx or CSV"
        ) from None


def _rows(shown: Any, typed: Any, awaits_sums: bool) -> list[list[str]]:
    shown.reset_dimensions()
    typed.reset_dimensions()
    pairs = [list(zip(*rows)) for rows in zip(shown.iter_rows(), typed.iter_rows())]
    results = {cell.value for row in pairs for cell, source in row if source.data_type == "f"}
    # A program that writes formulas leaves them empty, or puts 0 until the file is next opened.
    uncalculated = results == {None} or (awaits_sums and results <= {None, 0})
    rows = [
        [_text(cell, uncalculated and source.data_type == "f") for cell, source in row]
        for row in pairs
    ]
    width = max(map(len, rows), default=0)
    return [row and row + [""] * (width - len(row)) for row in rows]


def _text(cell: Any, uncalculated: bool) -> str:
    value = cell.value
    if uncalculated:
        why = "has a formula with no value yet; open the file in a spreadsheet and save it"
        return Spoilt.of("", f"cell {cell.coordinate} {why}")
    if cell.data_type == "e":
        return Spoilt.of(value, f"cell {cell.coordinate} shows the error {value}; correct it")
    if isinstance(value, (date, datetime, time, timedelta)):
        text = str(value).removesuffix(" 00:00:00")
        why = f"holds the date or time {text}; format it as a number or text, and type it again"
        return Spoilt.of(text, f"cell {cell.coordinate} {why}")
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
