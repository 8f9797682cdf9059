"""Making longitudes run on across the antimeridian, so that shapes merge as on a flat sheet."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from planner.geometry.predicates import Floats
from planner.geometry.shapes import Shape


def readings(shapes: Sequence[Shape]) -> Iterator[list[Shape]]:
    """What an edge from 179 to -179 can mean, the likelier first.

    By the standard it goes the long way. The other reading serves when that one would wrap the
    globe, or when a ring makes no sense but as a circle round a pole.
    """
    jumps = [_jumps(shape) for shape in shapes]
    yield [_short_way(s) if jump and _circles_a_pole(s) else s for s, jump in zip(shapes, jumps)]
    yield [_short_way(s) if jump else s for s, jump in zip(shapes, jumps)]


def _jumps(shape: Shape) -> bool:
    x = shape.rings[0][:, 0]
    if x.max() - x.min() <= 180:
        return False
    steps = np.abs(np.diff(x if shape.role == "wall" else np.append(x, x[0])))
    return bool(((steps > 180) & (steps < 360)).any())


def run_on(ring: Floats) -> Floats:
    turns = np.cumsum(np.round(np.diff(ring[:, 0], prepend=ring[0, 0]) / 360))
    return ring - turns[:, None] * [360, 0]


def _circles_a_pole(shape: Shape) -> bool:
    shell = shape.rings[0]
    winds = run_on(np.vstack([shell, shell[0]]))[-1, 0] != shell[0, 0]
    return shape.role != "wall" and bool(winds) and not shapely.polygons(shell).is_valid


def _short_way(shape: Shape) -> Shape:
    if shape.role == "wall":
        return shape._replace(rings=(run_on(shape.rings[0]),))
    rings: list[Floats] = []
    for drawn in shape.rings:
        ring = run_on(np.vstack([drawn, drawn[0]]))
        if ring[0, 0] == ring[-1, 0]:
            ring = ring[:-1]
        else:
            pole = np.copysign(90, ring[:, 1].mean())
            ring = np.vstack([ring, (ring[-1, 0], pole), (ring[0, 0], pole)])
        rings.append(
            ring - [360 * round((ring - rings[0].mean(0))[:, 0].mean() / 360) if rings else 0, 0]
        )
    return shape._replace(rings=tuple(rings))


def side_by_side(shapes: Sequence[Shape], points: Floats) -> tuple[list[Shape], float]:
    """The shapes moved by whole turns into one run of 360 degrees, and where that run begins."""
    spans = [(s.rings[0][:, 0].min(), s.rings[0][:, 0].max()) for s in shapes]
    low, high = np.concatenate([np.reshape(spans, (-1, 2)), points[:, [0, 0]]]).T
    if not len(low):
        return [], -180.0
    order = np.argsort(low % 360)
    begins = np.concatenate([low[order] % 360, low[order] % 360 + 360])
    reached = np.maximum.accumulate(begins + np.tile((high - low)[order], 2))
    gaps = (begins[1:] - reached[:-1])[len(low) - 1 :]
    if gaps.max() > 1e-9:
        west = float(begins[len(low) + gaps.argmax()] - gaps.max() / 2)
    else:  # the scene goes right round a pole, so it is cut where its widest shape is
        bounding = [shape.role == "boundary" for shape in shapes] + [False] * len(points)
        west = float(low[(high - low + 720 * np.array(bounding)).argmax()])
    west += 360 * np.floor((low[0] - west) / 360)
    moved = []
    for shape, first, last in zip(shapes, low, high):
        turns = {np.floor((first - west) / 360)}
        if shape.role != "boundary":  # what lies across the cut must block on both sides of it
            turns.add(np.floor((last - west - 1e-9) / 360) if last > first else min(turns))
        for turn in sorted(turns):
            rings = tuple(ring - [360 * turn, 0] for ring in shape.rings) if turn else shape.rings
            moved.append(shape._replace(rings=rings))
    return moved, west
