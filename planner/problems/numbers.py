"""Exact decimal numbers: reading them, rounding them and printing them."""

import numbers
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal, InvalidOperation
from typing import Any

from planner.errors import InputError, quote

# Wide enough that sums and squares of typed numbers are never rounded.
EXACT = Context(prec=200)
ZERO = Decimal(0)


def exact(value: Any) -> Decimal:
    """A number as it was typed."""
    if isinstance(value, Decimal):
        return value
    return (
        Decimal(int(value)) if isinstance(value, numbers.Integral) else Decimal(repr(float(value)))
    )


def amount(value: Any, what: str, smallest: float = 1e-30) -> Decimal:
    """A cost or an estimate: a finite number, not negative."""
    try:
        number = Decimal(value.strip()) if isinstance(value, str) else exact(value)
    except (TypeError, ValueError, InvalidOperation):
        number = Decimal("NaN")
    if isinstance(value, bool) or not number.is_finite():
        raise InputError(f"{what} is {quote(value)}; it must be a finite number")
    if number < 0:
        raise InputError(f"{what} is negative ({number}); it must be 0 or more")
    if number and (number < exact(smallest) or number.adjusted() > 30):
        raise InputError(f"{what} is {number:.3g}; use 0 or a number from 1e-30 to 1e30")
    return number.copy_abs()


def as_number(value: Decimal | int) -> int | float:
    """A decimal as a JSON number."""
    return int(value) if value == int(value) else float(value)


def stored(value: Decimal | int) -> int | float | str:
    """A decimal for a file: as text, if a float would lose digits."""
    return as_number(value) if exact(as_number(value)) == value else str(value)


def half_up(length: Decimal, decimals: int) -> Decimal:
    return length.quantize(Decimal(f"1e-{decimals}"), ROUND_HALF_UP, EXACT)


def rounded_down(length: Decimal, decimals: int) -> Decimal:
    return length.quantize(Decimal(f"1e-{decimals}"), ROUND_FLOOR, EXACT)


def places(number: Decimal | int) -> int:
    """The decimals needed to print a number in full."""
    return max(0, -int(Decimal(number).normalize(EXACT).as_tuple().exponent))


def plain(number: Any) -> str:
    """A number in full, with no exponent or trailing zeros."""
    return f"{exact(number) + 0:.{places(exact(number))}f}"
