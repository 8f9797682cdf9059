"""Tables as spreadsheets save and open them."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from planner.errors import InputError

MAX_ROWS = 2_000_000
_MAX_UNPACKED = 20_000_000
_MAX_TITLE_ROWS = 50
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
# What spreadsheets save as. Left to choose among all encodings, the library misreads short files.
_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "cp1251",
    "cp932",
    "gb18030",
    "cp949",
]

Line = tuple[int, list[str]]


class Table(NamedTuple):
    header: list[str]
    columns: dict[str, int]  # where each of the wanted columns that is present stands
    lines: list[Line]  # each row's number in the file, and as many cells as the header has
    delimiter: str

    def cell(self, cells: Sequence[str], column: str) -> str:
        """A wanted column's text, less the quote that `defused` adds; empty if it is absent."""
        text = cells[self.columns[column]].strip() if column in self.columns else ""
        return text[1:] if text[:1] == "'" and defused(text[1:]) == text else text


def heading_key(heading: str) -> str:
    """A heading without case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=.)[(\[][^()\[\]]*[)\]]", "", heading).casefold())


def read_table(
    data: bytes,
    wanted: Mapping[str, Collection[str]],
    enough: Callable[[Collection[str]], bool],
    expected: str,
) -> Table:
    """The rows under the first header that has `enough` of the wanted columns, from CSV or xlsx.

    `wanted` gives each column's spellings, best first. `expected` describes the header.
    """
    for delimiter, lines in _readings(data):
        for number, header in islice(lines, _MAX_TITLE_ROWS):
            keys = list(map(heading_key, header))
            found = {
                column: key
                for column, spellings in wanted.items()
                for key in reversed(list(spellings))
                if key in keys
            }
            if not enough(found):
                continue
            for key in found.values():
                if keys.count(key) > 1:
                    raise InputError(
                        f"line {number}: two columns are headed {header[keys.index(key)]!r}; "
                        "rename one"
                    )
            columns = {column: keys.index(key) for column, key in found.items()}
            return Table(
                [cell.strip() for cell in header], columns, list(_body(header, lines)), delimiter
            )
    raise InputError(f"no row has the right headings; the table needs {expected}")


def _body(header: list[str], lines: Iterator[Line]) -> Iterator[Line]:
    for count, (number, cells) in enumerate(lines):
        if count >= MAX_ROWS:
            raise InputError(f"the table has more rows than the limit of {MAX_ROWS:,}; split it")
        if "".join(cells[len(header) :]).strip():
            raise InputError(
                f"line {number} has more cells than the header; if a value holds a comma, put "
                "it in quotes or save with semicolons"
            )
        if cells != header:
            yield number, (cells + [""] * len(header))[: len(header)]


def _readings(data: bytes) -> Iterator[tuple[str, Iterator[Line]]]:
    """The ways to take the file as rows: a workbook's sheets, or the text with each delimiter."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        yield from ((",", _filled(enumerate(sheet, 1))) for sheet in _sheets(data))
        return
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8").lstrip("\ufeff").rstrip("\x1a")
    except UnicodeError:
        raise InputError(
            "this is not a table of text; save it as CSV in UTF-8, or as xlsx"
        ) from None
    yield from ((delimiter, _filled(_split(text, delimiter))) for delimiter in ",;\t|")


def _split(text: str, delimiter: str) -> Iterator[Line]:
    reader = csv.reader(
        io.StringIO(text + "\n\0", newline=""), delimiter=delimiter, skipinitialspace=True
    )
    number = 1
    try:
        for cells in reader:
            if cells[-1:] == ["\0"]:
                return
            # A quote that is never closed swallows the end mark, and the rows before it.
            if cells and cells[-1].endswith("\n\0"):
                raise csv.Error
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        if delimiter == max(",;\t|", key=text.count):
            raise InputError(
                f"line {number}: a quote is never closed, or a cell is too long; mend it"
            ) from None


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if "".join(line[1]).strip())


def _sheets(data: bytes) -> Iterator[list[list[str]]]:
    import openpyxl

    def text(value: object) -> str:
        if isinstance(value, datetime):
            return str(value).removesuffix(" 00:00:00")
        return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)

    def cells(sheet: Any) -> list[list[str]]:
        sheet.reset_dimensions()
        return [list(map(text, row)) for row in sheet.iter_rows(values_only=True)]

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > _MAX_UNPACKED
        ):
            raise InputError(
                f"the workbook unpacks to more than the limit of {_MAX_UNPACKED // 10**6} MB; "
                "save it as CSV"
            )
        books = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only)
            for only in (True, False)
        )
        for sheets in zip(*books):
            rows, typed = map(cells, sheets)
            sums = [v for pair in zip(rows, typed) for v, formula in zip(*pair) if formula != v]
            if sums and not any(sums):
                raise InputError(
                    "its formulas have no values yet; open it in a spreadsheet and save it"
                )
            width = max(map(len, rows), default=0)
            yield [row and row + [""] * (width - len(row)) for row in rows]
    except InputError:
        raise
    except Exception:  # the library raises whatever its parsers do
        raise InputError(
            "the workbook is damaged, or is not xlsx; save it as xlsx or CSV"
        ) from None


def defused(cell: object) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    text = "" if cell is None else str(cell)
    risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky and not _NUMBER.fullmatch(text.strip()) else text


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream).writerows(map(defused, row) for row in rows)
    text = stream.getvalue()
    # Excel needs the mark to recognise UTF-8; plain ASCII is kinder to scripts without it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
