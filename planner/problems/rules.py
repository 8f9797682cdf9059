"""The rules under which an exercise is set."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from planner.errors import InputError, choice, quote
from planner.problems.heuristics import HEURISTICS
from planner.search import REVISIT, TIES

MAX_DECIMALS = 12


@dataclass(frozen=True)
class Rules:
    revisit: str = "propagate"
    ties: str = "alphabetical"
    decimals: int = 2
    heuristic: str | Mapping[Any, Any] | None = None  # None: the problem's own

    @classmethod
    def of(cls, stored: Mapping[str, Any], **asked: Any) -> "Rules":
        """The rules stored with a problem, overridden by those asked for, and checked."""
        given = {k: v for source in (stored, asked) for k, v in source.items() if v is not None}
        given = {choice(key, (f.name for f in fields(cls)), "rule"): v for key, v in given.items()}
        rules = cls(**given)
        heuristic = rules.heuristic
        if heuristic is not None and not isinstance(heuristic, Mapping):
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
