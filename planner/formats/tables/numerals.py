"""Numbers as spreadsheets write them. Whether 1,234 is above a thousand depends on the file."""

import re
from collections.abc import Iterable

from planner.errors import InputError, quote

_PLAIN = re.compile(r"[-+]?([0-9]{1,30}\.?[0-9]{0,40}|\.[0-9]{1,40})([eE][-+]?[0-9]{1,2})?")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(
    r"[-+]?[1-9][0-9]{0,2}(?P<group>[.,' ’])[0-9]{3}((?P=group)[0-9]{3})*(?P<tail>[.,][0-9]*)?"
)
_SIGNS = str.maketrans({"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "\u2009": " "})


class Numerals:
    """Learns a file's decimal mark from the cells that can be read only one way."""

    def __init__(self, cells: Iterable[str], delimiter: str) -> None:
        self._decimal, self._group = set[str](), set[str]()
        for cell in map(_tidy, cells):
            if not _EITHER.fullmatch(cell):
                grouped = _GROUPED.fullmatch(cell)
                self._group |= {grouped["group"]} if grouped else set()
                if _PLAIN.fullmatch((bare := _ungrouped(cell)).replace(",", ".")):
                    self._decimal |= set(bare) & set(".,")
        # Spreadsheets use semicolons where the comma is the decimal mark.
        self._decimal = self._decimal or {"," if delimiter == ";" else "."}

    def read(self, cell: str, where: str) -> str:
        """The number with a decimal point and no grouping."""
        text = _tidy(cell)
        if not _EITHER.fullmatch(text):
            text = _ungrouped(text)
        elif (mark := text[-4]) in self._group - self._decimal:
            text = text.replace(mark, "")
        elif mark not in self._decimal or mark in self._group:
            raise InputError(
                f"{where}: {quote(cell)} could be {text.replace(mark, '')} or "
                f"{text.replace(mark, '.')}; save the numbers without thousands separators, "
                "and with one decimal mark"
            )
        if not _PLAIN.fullmatch(text := text.replace(",", ".")):
            raise InputError(f"{where}: {quote(cell)} is not a number; correct it")
        return text


def _tidy(cell: str) -> str:
    return cell.translate(_SIGNS).strip().lstrip("'").removesuffix("°")


def _ungrouped(text: str) -> str:
    grouped = _GROUPED.fullmatch(text)
    clear = grouped and (grouped["tail"] or " ")[0] != grouped["group"].replace(" ", "'")
    return text.replace(grouped["group"], "") if grouped and clear else text
