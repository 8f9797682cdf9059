"""Polygons that fill a page: one for each cell of an even Voronoi diagram."""

import math
from itertools import product
from random import Random
from typing import Any

import numpy as np
import shapely

from planner.geometry.predicates import Bools, Floats, cross, dot, norm

WIDTH, HEIGHT = 16.6, 9.5  # centimetres; at true scale, this leaves room for the table
_SIDES = 1.0  # kept clear for Start and Finish
_HALF_GAP, _SHORTEST_EDGE = 0.5, 1.1
_NUDGES = np.array(sorted(product(range(-2, 3), repeat=2), key=lambda d: math.hypot(*d))) / 10
_CONVEX = [
    [(-1, -0.6), (1, -0.6), (0.2, 1)],
    [(-1.2, -0.5), (1.2, -0.5), (0.6, 0.5), (-0.6, 0.5)],
    [(-1.3, -0.5), (0.8, -0.5), (1.3, 0.5), (-0.8, 0.5)],
    [(-1.2, 0), (0.3, -0.6), (1, 0), (0.3, 0.6)],
    [(-1.2, -0.5), (1.2, -0.5), (1.2, 0.5), (-1.2, 0.5)],
    [(-0.7, -0.9), (0.7, -0.9), (1, 0.3), (0, 1.1), (-1, 0.3)],
]
_CONCAVE = [
    [(-1, -1), (1.1, 0), (-1, 1), (-0.3, 0)],
    [(-1, -1), (1, -1), (1, -0.2), (-0.2, -0.2), (-0.2, 1), (-1, 1)],
    [(-1.1, -0.7), (1.1, -0.7), (0.9, 0.8), (0, 0), (-0.9, 0.8)],
    [(-1.2, -0.7), (0, -0.1), (1.2, -0.7), (1.2, 0.1), (0, 0.8), (-1.2, 0.1)],
]


def draw_shapes(random: Random, count: int) -> list[Floats] | None:
    """Rings from left to right, on a millimetre grid. None if one came out too small."""
    forms: list[Any] = [random.choice(_CONCAVE), *random.sample(_CONVEX, min(count - 1, 4))]
    forms += [random.choice(_CONVEX[:4] + _CONCAVE[:1]) for _ in range(count - len(forms))]
    if count > 3 and random.random() < 0.5:
        forms[1] = random.choice([form for form in _CONCAVE if form is not forms[0]])
    # The forms with most corners go in the largest cells.
    cells = sorted(_cells(random, count), key=lambda cell: cell.area)
    rings = [_fitted(random, form, cell) for form, cell in zip(sorted(forms, key=len), cells)]
    if any(norm(ring - np.roll(ring, 1, 0)).min() < _SHORTEST_EDGE for ring in rings):
        return None
    rings = _out_of_line(sorted(rings, key=lambda ring: ring[:, 0].mean()))
    return rings if all(shapely.polygons(ring).is_valid for ring in rings) else None


def _cells(random: Random, count: int) -> Any:
    field = shapely.box(_SIDES, -_HALF_GAP, WIDTH - _SIDES, HEIGHT + _HALF_GAP)
    sites = shapely.points(
        [(random.uniform(2, WIDTH - 2), random.uniform(1, HEIGHT - 1)) for _ in range(count)]
    )
    for _ in range(4):
        diagram = shapely.voronoi_polygons(
            shapely.multipoints(sites), extend_to=field, ordered=True
        )
        cells = shapely.intersection(shapely.get_parts(diagram), field)
        sites = shapely.centroid(cells)
    return shapely.orient_polygons(shapely.buffer(cells, -_HALF_GAP, join_style="mitre"))


def _fitted(random: Random, form: Any, cell: Any) -> Floats:
    """The form, a little distorted, at the best of a few turns and as large as the cell allows."""
    centre, border = np.array(cell.centroid.coords[0]), shapely.get_coordinates(cell)
    outward = np.diff(border, axis=0)[:, ::-1] * [1, -1]
    room = ((border[:-1] - centre) * outward).sum(1)
    drawn = np.array(
        [(x + random.uniform(-0.12, 0.12), y + random.uniform(-0.12, 0.12)) for x, y in form]
    )
    drawn -= drawn.mean(0)
    options = []
    for _ in range(8):
        angle = random.uniform(0, math.tau)
        turned = drawn @ np.array(
            [(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))]
        )
        options.append(turned * (room / (turned @ outward.T).max(0)).min())
    return (centre + max(options, key=lambda ring: float(norm(ring).sum()))).round(1)


def in_sight(rings: list[Floats], xy: Floats) -> tuple[Bools, Any]:
    """Which points see each other, give or take half a millimetre; and the shapes less that."""
    cores = shapely.multipolygons([shapely.polygons(ring) for ring in rings]).buffer(-0.05)
    shapely.prepare(cores)
    i, j = np.triu_indices(len(xy), 1)
    clear = np.zeros((len(xy), len(xy)), bool)
    clear[i, j] = clear[j, i] = ~shapely.intersects(
        cores, shapely.linestrings(np.stack([xy[i], xy[j]], 1))
    )
    return clear, cores


def _out_of_line(rings: list[Floats]) -> list[Floats]:
    """Nudge corners so that few sight lines graze another corner."""
    home, cuts = np.concatenate(rings), np.cumsum([len(ring) for ring in rings])[:-1]
    xy = home.copy()
    for _ in range(3):
        clear = in_sight(np.split(xy, cuts), xy)[0]
        chains = np.argwhere(np.triu(np.ones_like(clear), 1)[:, None] & clear[:, :, None] & clear)
        chains = chains[_grazing(xy[chains], 0.7)]
        for corner in range(len(xy)):
            own = chains[(chains == corner).any(1)]
            if _grazing(xy[own], 0.11).any():
                trials = np.where(
                    (own == corner)[..., None], (home[corner] + _NUDGES)[:, None, None], xy[own]
                )
                xy[corner] = home[corner] + _NUDGES[_grazing(trials, 0.11).sum(1).argmin()]
    return np.split(xy.round(1), cuts)


def _grazing(triples: Floats, margin: float) -> Bools:
    a, middle, b = np.moveaxis(triples, -2, 0)
    return (np.abs(cross(b - a, middle - a)) < margin * norm(b - a)) & (
        dot(middle - a, b - middle) > 0
    )
