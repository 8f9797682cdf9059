"""The ways in which searches differ: which entry goes next, what to do on meeting a point again,
and how to break ties. Each is a small value that the one loop consults."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from planner.search.events import Row
from planner.search.problem import Cost


@dataclass(frozen=True)
class Strategy:
    """A policy for the order of Open. `score(g, weighted h, depth)` is a row's f."""

    title: str
    columns: tuple[str, ...]  # what a student writes down; the last is the score
    score: Callable[[Cost, Cost, int], Cost]
    revisit: str
    ties: str = "alphabetical"
    largest_first: bool = False
    optimal: bool = False  # given a heuristic that never overestimates, and rules that allow it

    @property
    def informed(self) -> bool:
        return "h" in self.columns


STRATEGIES = {
    "astar": Strategy(
        "A* search", ("g", "h", "f"), lambda g, h, depth: g + h, "propagate", optimal=True
    ),
    "uniform-cost": Strategy(
        "Uniform-cost search", ("g",), lambda g, h, depth: g, "reopen", optimal=True
    ),
    "greedy": Strategy("Greedy best-first search", ("h",), lambda g, h, depth: h, "closed-set"),
    "breadth-first": Strategy(
        "Breadth-first search", ("depth",), lambda g, h, depth: depth, "closed-set", "first-in"
    ),
    "depth-first": Strategy(
        "Depth-first search",
        ("depth",),
        lambda g, h, depth: depth,
        "closed-set",
        largest_first=True,
    ),
}


@dataclass(frozen=True)
class Revisit:
    """A policy for a path that reaches a point already seen."""

    wording: str
    in_brief: str
    from_closed: str = ""  # what more to say, if a point on Closed can be reached more cheaply
    one_row_each: bool = False  # a shorter path replaces the point's row; others are dropped
    reopens: bool = False  # ... even when the point is on Closed
    propagates: bool = False  # ... and its descendants share the saving at once
    visited_list: bool = False  # paths are compared only with those already taken
    expands_once: bool = False  # ... and lose to them even when shorter

    @property
    def compares_lengths(self) -> bool:
        return self.one_row_each or (self.visited_list and not self.expands_once)


_REPLACE = (
    "If a successor has a row already, write a new one only for a shorter path, and cross out the "
    "old."
)
REVISIT = {
    "propagate": Revisit(
        _REPLACE,
        "A shorter path reopens a point, and its saving is passed on at once.",
        "If that point was on Closed, put it back on Open. Subtract the saving (delta) in the rows "
        "that came from it, then in theirs; any on Closed go back to Open.",
        one_row_each=True,
        reopens=True,
        propagates=True,
    ),
    "reopen": Revisit(
        _REPLACE,
        "A shorter path reopens a point.",
        "If that point was on Closed, put it back on Open, to be expanded again.",
        one_row_each=True,
        reopens=True,
    ),
    "visited": Revisit(
        "Each path gets its own row. One to a point that was already taken by a path at least as "
        "short is not added, or is a dead end when taken.",
        "Expand a point again only by a shorter path.",
        visited_list=True,
    ),
    "never": Revisit(
        _REPLACE, "Never reopen a point.", "A point on Closed stays closed.", one_row_each=True
    ),
    "tree": Revisit(
        "Remember nothing: add a point even if it was seen before.", "Use tree search."
    ),
    "closed-set": Revisit(
        "Each path gets its own row, but a point is expanded only once. A path to a point on "
        "Closed is not added, or is a dead end when taken.",
        "Use graph search: expand each point once.",
        visited_list=True,
        expands_once=True,
    ),
}


@dataclass(frozen=True)
class Ties:
    """A policy for equal scores: the smallest key(row, its place in the alphabet, arrival) wins."""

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
GOAL_TESTS = ("taken", "added")


class Method(NamedTuple):
    """One policy of each kind, by name."""

    strategy: str = "astar"
    revisit: str = "propagate"
    ties: str = "alphabetical"
    goal_test: str = "taken"
    weight: Cost = 1  # of h

    def score(self, g: Cost, h: Cost, depth: int) -> Cost:
        return STRATEGIES[self.strategy].score(g, self.weight * h, depth)

    def rank(self, score: Cost) -> Cost:
        """A sort key that puts the score to be taken first."""
        return -score if STRATEGIES[self.strategy].largest_first else score
