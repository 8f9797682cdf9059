"""The rules under which an exercise is set."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypedDict

from planner.errors import InputError, choice, quote
from planner.immutable import frozen
from planner.problems.heuristics import HEURISTICS, Heuristic
from planner.search import REVISIT, TIES

MAX_DECIMALS = 12


class TraceOptions(TypedDict, total=False):
    """The options that `trace` describes. None is the same as leaving one out."""

    start: Any
    finish: Any
    revisit: str | None
    ties: str | None
    heuristic: Heuristic | None
    decimals: int | None


@dataclass(frozen=True)
class Rules:
    revisit: str = "propagate"
    ties: str = "alphabetical"
    decimals: int = 2
    heuristic: Any = None  # a Heuristic, or None for the problem's own

    @classmethod
    def of(cls, stored: Mapping[str, Any], **asked: Any) -> "Rules":
        """The rules stored with a problem, overridden by those asked for, and checked."""
        given = {k: v for source in (stored, asked) for k, v in source.items() if v is not None}
        given = {choice(key, (f.name for f in fields(cls)), "rule"): v for key, v in given.items()}
        rules = cls(**given)
        heuristic = frozen(rules.heuristic)
        if not (heuristic is None or isinstance(heuristic, Mapping) or callable(heuristic)):
            heuristic = choice(heuristic, HEURISTICS, "heuristic")
        if type(rules.decimals) is not int or not 0 <= rules.decimals <= MAX_DECIMALS:
            raise InputError(
                f"decimals must be a whole number from 0 to {MAX_DECIMALS}, "
                f"not {quote(rules.decimals)}"
            )
        revisit, ties = (
            choice(rules.revisit, REVISIT, "revisit rule"),
            choice(rules.ties, TIES, "tie rule"),
        )
        return cls(revisit, ties, rules.decimals, heuristic)
