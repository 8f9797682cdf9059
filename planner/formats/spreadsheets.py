"""Tables as spreadsheets save and open them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")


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
