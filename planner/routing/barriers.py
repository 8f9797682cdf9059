"""A better estimate than the straight line, where one large obstacle stands in the way.

Between two points outside an outline's convex hull, a shortest way round the outline stays outside
the hull. So it is no shorter than the way round any chord of the hull. Without this, a search
would first try every small obstacle on the near side, and each may see all the others.
"""

import numpy as np

from planner.geometry.noding import components
from planner.geometry.predicates import Floats, Ints, Point
from planner.routing.compiling import Records, inline, inner, point, record
from planner.routing.points import distance, dot, leftward, offset, store

_MOST = 8
_DIRECTIONS = 16
_ANGLES = np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
# An outline's farthest point in a direction. A barrier is a run of them, one for each direction.
EXTREME = record(at=("f8", (2,)), outward=("f8", (2,)))
# The chord that a search has to get round: its ends, and where its barrier begins, if it has one.
CHORD = record(left=("f8", (2,)), right=("f8", (2,)), first="i8")


def largest_outlines(at: Floats, following: Ints) -> Records:
    """The barriers of a plane. The sphere has none."""
    if at.shape[1] == 3 or not len(at):
        return np.empty(0, EXTREME)
    outline = components(len(at), np.arange(len(at)), following)
    lengths = np.bincount(outline, np.hypot(*(at[following] - at).T))
    largest = [i for i in np.argsort(-lengths)[:_MOST] if lengths[i]]
    outward = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    extremes = np.empty((len(largest), _DIRECTIONS), EXTREME)
    for barrier, xy in zip(extremes, (at[outline == i] for i in largest)):
        barrier["at"] = [xy[((xy - xy[0]) @ way).argmax()] for way in outward]
        barrier["outward"] = outward
    return extremes.ravel()


@inner
def choose_chord(extremes: Records, chord: Records, start: Point, finish: Point) -> None:
    """Take the chord that lies most in the way."""
    chord.first = -1
    if len(start) == 3:
        return
    aside, longest = leftward(start, offset(start, finish)), distance(start, finish)
    for first in range(0, len(extremes), _DIRECTIONS):
        left = right = point(extremes[first].at)
        for extreme in extremes[first : first + _DIRECTIONS]:
            here = point(extreme.at)
            left = here if dot(aside, offset(left, here)) > 0 else left
            right = here if dot(aside, offset(right, here)) < 0 else right
        length = _way_round(start, left, right, finish)
        if length > longest and _is_outside(extremes, first, finish):
            longest, chord.first = length, first
            store(chord.left, left)
            store(chord.right, right)


@inline
def round_the_chord(extremes: Records, chord: Records, here: Point, finish: Point) -> float:
    """No more than the length of any path to the finish."""
    if len(here) == 3:
        return 0.0
    if chord.first < 0:
        return 0.0
    length = _way_round(here, point(chord.left), point(chord.right), finish)
    return length if length and _is_outside(extremes, chord.first, here) else 0.0


@inner
def _way_round(here: Point, left: Point, right: Point, finish: Point) -> float:
    """0 if the straight line misses the chord."""
    aside, across = leftward(here, offset(here, finish)), leftward(left, offset(left, right))
    if dot(aside, offset(here, left)) * dot(aside, offset(here, right)) >= 0:
        return 0.0
    if dot(across, offset(left, here)) * dot(across, offset(left, finish)) >= 0:
        return 0.0
    by_the_left = distance(here, left) + distance(left, finish)
    return min(by_the_left, distance(here, right) + distance(right, finish))


@inner
def _is_outside(extremes: Records, first: int, p: Point) -> bool:
    """Whether a point is plainly outside a barrier's hull."""
    is_beyond = False
    for extreme in extremes[first : first + _DIRECTIONS]:
        away = offset(point(extreme.at), p)
        is_beyond |= dot(point(extreme.outward), away) > 1e-3 * (abs(away[0]) + abs(away[1]))
    return is_beyond
