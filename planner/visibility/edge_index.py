"""An R-tree of a free space's edges that answers "is this segment blocked?"."""

import numpy as np
from rtree.index import Index

from planner.geometry.predicates import Bools, Floats, dot, turns

_BATCH = 1024


class EdgeIndex:
    def __init__(self, segments: Floats) -> None:
        self._segments = segments
        boxes = np.arange(len(segments)), segments.min(1), segments.max(1)
        self._tree = Index(boxes) if len(segments) else None  # an empty bulk load raises

    def __reduce__(self) -> tuple[type, tuple[Floats]]:
        return EdgeIndex, (self._segments,)  # a pickled R-tree comes back empty

    def blocked(self, origin: Floats, targets: Floats) -> Bools:
        """For each target, whether an edge crosses the way to it or a vertex lies on the way."""
        blocked = np.zeros(len(targets), bool)
        if self._tree is None:
            return blocked
        for first in range(0, len(targets), _BATCH):
            batch = targets[first : first + _BATCH]
            edge, counts = self._tree.intersection_v(
                np.minimum(origin, batch), np.maximum(origin, batch)
            )
            target = first + np.repeat(np.arange(len(batch)), counts.astype(int))
            a, b, q = self._segments[edge, 0], self._segments[edge, 1], targets[target]
            side_a, side_b = turns(origin, q, a), turns(origin, q, b)
            # Every vertex is the tail of some edge, so heads need no test.
            blocked[target[(side_a == 0) & (dot(a - origin, q - a) > 0)]] = True
            astride = side_a * side_b < 0
            a, b, q, target = a[astride], b[astride], q[astride], target[astride]
            blocked[target[turns(a, b, origin) * turns(a, b, q) < 0]] = True
        return blocked
