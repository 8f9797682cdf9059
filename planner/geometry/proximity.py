"""The points of some edges that are nearest to a spot, on any surface."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely

from planner.geometry.predicates import Bools, Floats, Ints, norm
from planner.geometry.surface import Surface


class Feet(NamedTuple):
    """The nearest point of each of some edges, nearest first."""

    edges: Ints
    points: Floats
    gaps: Floats


class Proximity:
    def __init__(self, segments: Floats, surface: Surface) -> None:
        self._segments, self._surface = segments, surface
        ends = surface.in_space(segments)
        lengths = norm(ends[:, 1] - ends[:, 0])
        bulge = norm(surface.in_space(segments.mean(1)) - ends.mean(1))[:, None]
        low, high = ends.min(1) - bulge, ends.max(1) + bulge
        self._tree = shapely.STRtree(shapely.box(*low.T[:2], *high.T[:2]))
        self._step = float(np.median(lengths)) if len(lengths) else 0.0

    def outwards(
        self, spot: Floats, among: Callable[[Ints], Bools] | None = None, limit: float = np.inf
    ) -> Iterator[Feet]:
        """The edges up to a limit, in ever wider bands round the spot."""
        centre, done, reach = self._surface.in_space(spot)[:2], -1.0, self._step
        while done < limit and len(self._segments):
            reach = min(reach, limit)
            edges = np.sort(self._tree.query(shapely.box(*(centre - reach), *(centre + reach))))
            reach = limit if len(edges) == len(self._segments) else reach
            edges = edges if among is None else edges[among(edges)]
            a, b = self._segments[edges].transpose(1, 0, 2)
            along = self._surface.foot(spot, a, b)[:, None]
            feet = np.where(along == 1, b, a + along * (b - a))
            gaps = self._surface.distance(spot, feet)
            band = np.flatnonzero((done < gaps) & (gaps <= reach))
            if len(band := band[np.argsort(gaps[band], kind="stable")]):
                yield Feet(edges[band], feet[band], gaps[band])
            done, reach = reach, 4 * reach

    def may_be_within(self, spots: Floats, reach: float) -> Ints:
        """The rows of those spots that could be so near an edge."""
        xy = self._surface.in_space(spots)[:, :2]
        boxes = shapely.linestrings(np.stack([xy - reach, xy + reach], axis=1))
        rows, edges = self._tree.query(boxes)
        a, b = self._segments[edges].transpose(1, 0, 2)
        feet = a + self._surface.foot(spots[rows], a, b)[:, None] * (b - a)
        return np.unique(rows[self._surface.distance(spots[rows], feet) <= 2 * reach])

    def nearest(self, spot: Floats, limit: float = np.inf) -> tuple[Floats | None, float]:
        """The nearest point of all, and how far it is."""
        for feet in self.outwards(spot, limit=limit):
            return feet.points[0], float(feet.gaps[0])
        return None, np.inf
