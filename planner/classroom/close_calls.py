"""Decisions in a search that a tie settles, or that a ruler cannot."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import shapely

from planner.geometry.predicates import Bools, Floats, cross, dot, norm
from planner.problems import LetteredScene
from planner.problems.lettered_scene import MILLIMETRES
from planner.search import Row, Step

_PRINTED_WIDTH = 160


def one_millimetre(lettered: LetteredScene) -> float:
    """A millimetre on the printed sheet, in the scene's unit."""
    if lettered.unit in MILLIMETRES:
        return 1 / MILLIMETRES[lettered.unit]
    spots = np.array([lettered.position(point) for point in lettered.points], float)
    return float(np.ptp(spots, axis=0).max()) / _PRINTED_WIDTH


def close_totals(steps: Iterable[Step], margin: Any) -> Iterator[tuple[Step, Row, Row]]:
    """Each step whose row was taken by at most `margin`, with that row and a rival."""
    before: tuple[Row, ...] = ()
    for step in steps:
        for rival in before[1:]:
            if rival.f - before[0].f > margin:
                break
            yield step, before[0], rival
        before = step.open


def close_paths(steps: Iterable[Step], margin: Any) -> Iterator[tuple[Step, Row, Row]]:
    """Each step that compares two paths to a point, old and new, differing by under `margin`."""
    for step in steps:
        for kind, old, new in step.events:
            if new and step.taken and kind in ("kept", "crossed out"):
                # No ruler is needed to see that a detour loses to the straight way.
                detour = kind == "kept" and old.parent == step.taken.parent
                retraced = old.parent == step.taken.point
                if not (detour or retraced) and abs(old.g - new.g) < margin:
                    yield step, old, new


def close_sight_lines(
    origin: Floats, targets: Floats, edges: Floats, cores: Any, margin: float
) -> Bools:
    """For each target, whether the line to it grazes a vertex and is not plainly blocked anyway.

    `cores` is the part of the obstacles more than half the margin deep.
    """
    a, b = (edges - origin).transpose(1, 0, 2)
    way = (targets - origin)[:, None]
    length = np.maximum(norm(way), 1e-300)
    off_a, off_b, along = cross(way, a) / length, cross(way, b) / length, dot(way, a) / length
    grazes = ((np.abs(off_a) < margin) & (along > margin / 2) & (along < length - margin / 2)).any(
        1
    )
    near, far = cross(b - a, -a) / norm(b - a), cross(b - a, way - a) / norm(b - a)
    crosses = (off_a * off_b < 0) & (near * far < 0)
    crosses &= (
        np.minimum(np.minimum(abs(off_a), abs(off_b)), np.minimum(abs(near), abs(far))) > margin
    )
    doubtful = np.asarray(grazes & ~crosses.any(1))
    lines = np.stack(np.broadcast_arrays(origin, targets[doubtful]), axis=1)
    doubtful[doubtful] = ~shapely.intersects(cores, shapely.linestrings(lines))
    return doubtful
