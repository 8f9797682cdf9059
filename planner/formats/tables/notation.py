"""What students write in a cell: a number with its working, its unit, or the value it replaced."""

import math
import re
from collections.abc import Callable
from decimal import Decimal

NUMBER = r"(?:[0-9]*[.,])?[0-9]+(?:[eE][-+]?[0-9]{1,2})?"
_STRUCK = re.compile(r"~~.*?~~")
_ARROW = re.compile(r"→|⇒|-+>|=>|;|\n|\bthen\b|\bnow\b")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WORKING = re.compile(r"[0-9)]\s*[^\W\d]*\s*[-+*]|[√^²/]|sqrt")
_SUM = re.compile(rf"{NUMBER}(?:[-+*]{NUMBER})+")
_UNIT = re.compile(r"\s*(?:cm|mm|in)\b\.?")
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "≈": "="})
_SIGNS |= {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}  # East Asian keyboards
_NOTHING = re.compile(r"[-?.…/_x\s]*|n/?a|nan|none", re.I)


def is_empty(cell: str) -> bool:
    return bool(_NOTHING.fullmatch(cell.translate(_SIGNS)))


def unstruck(cell: str) -> tuple[str, bool]:
    """The text that stands, and whether all of it was struck out."""
    standing = _STRUCK.sub(" ", cell).strip()
    return (standing, False) if standing or not cell else (cell.replace("~~", " ").strip(), True)


def result_in(cell: str) -> str | None:
    """The number that a cell arrives at, or else a sum that it leaves undone. None if unclear."""
    text = _UNIT.sub("", unstruck(cell[-200:])[0].translate(_SIGNS))
    text = next((part for part in reversed(_ARROW.split(text)) if re.search("[0-9]", part)), "")
    bare = _ASIDE.sub(" ", text)
    for version in (bare, text) if re.search("[0-9]", bare) else (re.sub(r"[()\[\]]", "", text),):
        sides = [side for side in version.split("=") if re.search("[0-9]", side)]
        for side in reversed(sides):
            if not (_WORKING.search(side) or re.search(r"[+*]", side.replace("E+", "E"))):
                return re.findall(f"-?{NUMBER}", side)[-1]
        for side in reversed(sides):
            if re.fullmatch(NUMBER, side.strip()) or _SUM.fullmatch("".join(side.split())):
                return "".join(side.split())
    return None


def value_of(result: str, read: Callable[[str], str]) -> Decimal:
    """What `result_in` gave, worked out. `read` turns one numeral into the plain form."""
    total = Decimal(0)
    for sign, term in re.findall(rf"([-+]?)({NUMBER}(?:\*{NUMBER})*)", result):
        product = math.prod(Decimal(read(factor)) for factor in term.split("*"))
        total += -product if sign == "-" else product
    return total


def turns_in(cell: str) -> tuple[int, ...]:
    """The numbers under Taken. A spreadsheet may have made 3.0 of 3, and 3.7 of 3,7."""
    return tuple(
        map(int, re.findall(r"[0-9]{1,6}", re.sub(r"[.,]0+\b", "", cell[:200].translate(_SIGNS))))
    )
