"""A shortest path, and the removal of points at which it does not bend."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from planner.geometry.predicates import XY, turn


@dataclass(frozen=True)
class Path:
    points: tuple[Any, ...]  # (x, y) in the scene's coordinates; names in a graph or grid
    length: float  # in the scene's unit; metres on the Earth
    moved: tuple[float, float] = (0.0, 0.0)  # how far snapping moved the start and the finish
    wraps: float = 0.0  # the x of the antimeridian, if coordinates jump to -x there

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        turn = 2 * self.wraps
        points = [(x - turn * round(x / turn), y) for x, y in self.points] if turn else self.points
        pieces = [[points[0]]]
        for a, b in pairwise(points):
            if self.wraps and abs(b[0] - a[0]) > self.wraps:
                edge = self.wraps if a[0] > b[0] else -self.wraps
                across = b[0] + 2 * edge - a[0]
                latitude = a[1] + (b[1] - a[1]) * ((edge - a[0]) / across if across else 0)
                pieces[-1].append((edge, latitude))
                pieces.append([(-edge, latitude)])
            pieces[-1].append(b)
        if len(pieces) == 1:
            return {"type": "LineString", "coordinates": pieces[0]}
        return {"type": "MultiLineString", "coordinates": pieces}


def bends(points: Sequence[XY]) -> list[XY]:
    """Both ends, and the points between them where the direction changes."""
    kept = [points[0]]
    for point, after in pairwise(points[1:]):
        if turn(kept[-1], point, after):
            kept.append(point)
    return [*kept, points[-1]]
