"""The visibility graph of a free space's corners and some further points.

A node is a vertex together with one free sector around it. Two nodes are *neighbours* when
they follow each other along an outline, or when the open segment between them touches
nothing and leaves each through its sector. Longer sight lines are chains of neighbours in
line, so they can neither squeeze through a contact nor change sides along a wall.
"""

from collections.abc import Sequence

import numpy as np

from planner.geometry.free_space import FreeSpace, merge, tolerance_of
from planner.geometry.predicates import Bools, Ints, Point, dot, turns
from planner.visibility.edge_index import EdgeIndex


class VisibilityGraph:
    """Nodes are the corners of `space`, then the given points that stand clear of all outlines."""

    def __init__(self, space: FreeSpace, points: Sequence[Point]) -> None:
        pins = np.array(points).reshape(-1, 2)
        tolerance = space.tolerance or tolerance_of(pins)
        space = merge(space.outlines(), bounded=space.bounded, tolerance=tolerance, pins=pins)
        self.space = space
        lone = np.setdiff1d(space.pins[space.pins >= 0], space.tail)
        self.vertex = np.concatenate([space.tail, lone])
        self.xy = space.vertices[self.vertex]
        self.nodes_at = [np.flatnonzero(self.vertex == pin).tolist() for pin in space.pins]
        self._index = EdgeIndex(space.segments)
        self._neighbours: dict[int, Ints] = {}

    def neighbours(self, node: int, among: Ints | None = None) -> Ints:
        """The nodes seen from `node` with no vertex in between."""
        if among is not None:
            return self._find_neighbours(node, among)
        if node not in self._neighbours:
            self._neighbours[node] = self._find_neighbours(node, np.arange(len(self.xy)))
        return self._neighbours[node]

    def visible(self, node: int) -> list[int]:
        """All the nodes seen from `node`: a vertex in line with another does not hide it."""
        origin, seen = self.xy[node], set(self.neighbours(node).tolist())
        # A line can go on only through a sector of at least half a turn.
        passable = np.pad(self.space.opening >= 0, (0, len(self.xy) - len(self.space.tail)))
        pending = [other for other in seen if passable[other]]
        while pending:
            via = pending.pop()
            beyond = np.flatnonzero(dot(self.xy[via] - origin, self.xy - self.xy[via]) > 0)
            beyond = beyond[turns(origin, self.xy[via], self.xy[beyond]) == 0]
            if len(beyond):
                found = set(np.intersect1d(beyond, self.neighbours(via)).tolist()) - seen
                seen |= found
                pending += [other for other in found if passable[other]]
        return sorted(seen)

    def _find_neighbours(self, node: int, among: Ints) -> Ints:
        here = np.full(len(among), node)
        facing = among[self._opens_to(here, among) & self._opens_to(among, here)]
        clear = facing[~self._index.blocked(self.xy[node], self.xy[facing])]
        if node >= len(self.space.tail):
            return clear
        along = [self.space.following[node], self.space.preceding[node]]
        return np.union1d(clear, np.intersect1d(along, among))

    def _opens_to(self, nodes: Ints, targets: Ints) -> Bools:
        """Whether each target lies strictly within its node's sector."""
        space, opens = self.space, self.vertex[nodes] != self.vertex[targets]
        walled = nodes < len(space.tail)
        corner, target = nodes[walled], self.xy[targets[walled]]
        at, after = self.xy[corner], space.segments[corner, 1]
        before = space.segments[space.preceding[corner], 0]
        side_out, side_in = turns(at, after, target), turns(before, at, target)
        straight_off_a_tip = (before == after).all(1) & (dot(at - before, target - at) > 0)
        opens[walled] &= np.where(
            space.opening[corner] > 0,
            (side_out > 0) | (side_in > 0) | straight_off_a_tip,
            (side_out > 0) & (side_in > 0),
        )
        return opens
