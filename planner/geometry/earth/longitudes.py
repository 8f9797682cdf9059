"""Making longitudes run on across the antimeridian, so that shapes merge as on a flat sheet."""

from collections.abc import Sequence

import numpy as np
import shapely

from planner.errors import InputError
from planner.geometry.earth.sphere import directions, enclosing_cap
from planner.geometry.predicates import Floats
from planner.geometry.shapes import Shape, points_along, vertices_of

SEAM = 1.001e-3  # degrees by which a map of the world may miss the antimeridian
_REGION = np.radians(60)  # the radius of the largest shape that is not taken to wrap the globe


def with_the_seam_closed(shapes: Sequence[Shape]) -> Sequence[Shape]:
    """Land that is cut at 179.9999 and at -180 has no channel through it.

    A cut is an edge that runs due north, far longer than it is distant from the antimeridian.
    """
    x = vertices_of(shapes)[:, 0]
    if not len(x) or min(x.max(), -x.min()) < 180 - SEAM:
        return shapes
    cuts: set[float] = set()
    for ring in (ring for shape in shapes if shape.role != "wall" for ring in shape.rings):
        across, up = np.abs(np.roll(ring, -1, 0) - ring).T
        gap = np.abs(np.abs(ring[:, 0]) - 180)
        cuts |= set(ring[(gap < SEAM) & (across == 0) & (up > 100 * gap), 0].tolist())
    if not min(cuts, default=0) < 0 < max(cuts, default=0) or cuts == {-180, 180}:
        return shapes

    def closed(ring: Floats) -> Floats:
        x, y = ring.T
        return np.column_stack([np.where(np.isin(x, list(cuts)), np.copysign(180, x), x), y])

    return [shape._replace(rings=tuple(map(closed, shape.rings))) for shape in shapes]


def as_meant(shape: Shape) -> Shape:
    """An edge from 179 to -179 goes the long way, by the standard.

    It is taken the short way if the ring would otherwise cross itself, or if a shape that wraps
    the globe then becomes one region of it.
    """
    if not _jumps(shape):
        return shape
    short = _short_way(shape)
    if (_is_sound(short) and not _is_sound(shape)) or (_is_regional(short) > _is_regional(shape)):
        return short
    return shape


def _is_sound(shape: Shape) -> bool:
    return shape.role == "wall" or bool(shapely.polygons(shape.rings[0]).is_valid)


def _is_regional(shape: Shape) -> bool:
    return enclosing_cap(directions(points_along([shape])))[1] <= _REGION


def _jumps(shape: Shape) -> bool:
    x = shape.rings[0][:, 0]
    if x.max() - x.min() <= 180:
        return False
    steps = np.abs(np.diff(x if shape.role == "wall" else np.append(x, x[0])))
    return bool(((steps > 180) & (steps < 360)).any())


def run_on(ring: Floats) -> Floats:
    turns = np.cumsum(np.round(np.diff(ring[:, 0], prepend=ring[0, 0]) / 360))
    return ring - turns[:, None] * [360, 0]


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
    for shape, span in zip(shapes, high - low):
        if span > 360 + 1e-6 and shape.role == "boundary":
            raise InputError(f"{shape.name} goes more than once round the Earth; make it narrower")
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
