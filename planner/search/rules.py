"""The ways in which courses differ: what to do on meeting a point again, and how to break ties."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from planner.search.events import Row


@dataclass(frozen=True)
class Revisit:
    """A policy for a path that reaches a point already seen."""

    wording: str
    one_row_each: bool = False  # a shorter path replaces the point's row; others are dropped
    reopens: bool = False  # ... even when the point is on Closed
    propagates: bool = False  # ... and its descendants share the saving at once
    visited_list: bool = False  # paths are compared only with those already taken


REVISIT = {
    "propagate": Revisit(
        "If a path to a point is strictly shorter than its row, cross that row out, write a new "
        "one and put the point on Open. Subtract the saving (delta) from g and f in the rows "
        "that came from it, then in theirs; any on Closed go back to Open.",
        one_row_each=True,
        reopens=True,
        propagates=True,
    ),
    "reopen": Revisit(
        "If a path to a point is strictly shorter than its entry, replace that entry and put the "
        "point on Open, even from Closed. Its descendants improve when it is expanded again.",
        one_row_each=True,
        reopens=True,
    ),
    "visited": Revisit(
        "Keep every path as its own entry, and list each point you take as visited, with its "
        "total. A path to a point already visited with an equal or lower total is not added, "
        "or is a dead end when taken.",
        visited_list=True,
    ),
    "never": Revisit(
        "If a path to a point on Open is strictly shorter than its entry, replace that entry. "
        "Points on Closed stay closed.",
        one_row_each=True,
    ),
    "tree": Revisit("Remember nothing: add every successor, even a point seen before."),
}


@dataclass(frozen=True)
class Ties:
    """A policy for equal totals: the smallest key(row, its place in the alphabet, arrival) wins."""

    wording: str
    key: Callable[[Row, Any, int], Any]


TIES = {
    "alphabetical": Ties("the first in alphabetical order", lambda row, name, arrival: name),
    "first-in": Ties("the one that has been on Open longest", lambda row, name, arrival: arrival),
    "last-in": Ties("the one put on Open last", lambda row, name, arrival: -arrival),
    "lowest-h": Ties(
        "the one with the lowest h, then the first in alphabetical order",
        lambda row, name, arrival: (row.h, name),
    ),
}
