"""Keeping a path from walking round the outside of a pictured maze.

A maze's openings cut its outer wall into pieces. A fence runs from the middle of each piece to
the edge of the picture, so an end in the margin can reach only the opening nearest to it.
"""

from typing import Any

import numpy as np
import shapely

from planner.geometry.noding import components, overlapping_boxes
from planner.geometry.predicates import norm

_SAMPLES = 720
_ON_THE_RIM = 0.03  # of the maze's breadth


def fences(drawn: Any, frame: Any) -> list[Any]:
    """Fences for an array of polygons and lines; none unless they look like a maze."""
    if len(drawn) < 2:
        return []
    size = float(norm(np.ptp(shapely.total_bounds(drawn).reshape(2, 2), axis=0)))
    piece = _pieces(drawn, 1e-9 * size)
    low, high = np.full((len(drawn), 2), np.inf), np.full((len(drawn), 2), -np.inf)
    np.minimum.at(low, piece, shapely.bounds(drawn)[:, :2])
    np.maximum.at(high, piece, shapely.bounds(drawn)[:, 2:])
    # Arrows and captions in the margin are no part of the maze.
    extent = norm(high - low)[piece]
    hull = shapely.geometrycollections(drawn[extent >= 0.4 * extent.max()]).convex_hull
    if not hull.area or extent.max() < 0.3 * size:
        return []
    # Two openings near a corner cut off a small piece, which lies beyond that hull.
    square = hull.oriented_envelope
    inside = shapely.intersects(hull, drawn)
    if hull.area > 0.85 * square.area:
        inside |= shapely.covers(square.buffer(size / 200), drawn)
    inside = np.isin(piece, piece[inside])
    drawn, piece = drawn[inside], piece[inside]
    hull = shapely.geometrycollections(drawn).convex_hull

    rim = shapely.line_interpolate_point(
        hull.exterior, np.arange(_SAMPLES) / _SAMPLES, normalized=True
    )
    nearest = shapely.STRtree(drawn).query_nearest(rim, all_matches=False)[1]
    ways = shapely.shortest_line(drawn[nearest], rim)
    openings = np.flatnonzero(piece[nearest] != np.roll(piece[nearest], 1))
    if not (len(openings) and _is_maze(drawn, hull, shapely.length(ways), openings)):
        return []
    found = []
    for first, count in zip(openings, np.diff(openings, append=openings[0] + _SAMPLES)):
        arc = ways[
            (first + np.argsort(np.abs(np.arange(count) - count / 2), kind="stable")) % _SAMPLES
        ]
        # An inner wall that shows through a wide opening gets no fence.
        if not len(arc := arc[shapely.length(arc) < _ON_THE_RIM * np.sqrt(hull.area)]):
            continue
        on_wall, on_rim = shapely.get_coordinates(arc[0])
        outward = on_rim - hull.centroid.coords[0]
        beyond = on_rim + outward / norm(outward) * frame.length
        if (fence := shapely.LineString([on_wall, on_rim, beyond]) & frame).length > 1e-9 * size:
            found += [part for part in shapely.get_parts(fence) if part.length]
    return found


def _pieces(drawn: Any, tolerance: float) -> Any:
    """For each shape, the first of those that it is joined to."""
    shapely.prepare(drawn)
    corners, pairs = shapely.get_num_coordinates(drawn), [np.empty((2, 0), int)]
    boxes = shapely.box(*(shapely.bounds(drawn) + tolerance * np.array([-1, -1, 1, 1])).T)
    for one, other in overlapping_boxes(shapely.STRtree(drawn), boxes):
        # Only the first of a pair is indexed, so it must be the larger.
        pair = np.array([one, other])[:, (corners[one] >= corners[other]) & (one != other)]
        pairs.append(pair[:, shapely.dwithin(*drawn[pair], tolerance)])
    return components(len(drawn), *np.hstack(pairs))


def _is_maze(drawn: Any, hull: Any, depths: Any, openings: Any) -> bool:
    """Thin walls that follow most of the hull, with only narrow openings."""
    breadth, area = np.sqrt(hull.area), shapely.area(drawn).sum()
    return bool(
        (depths[openings] < 0.2 * breadth).all()
        and np.mean(depths < _ON_THE_RIM * breadth) > 0.7
        and area < 0.75 * hull.area
        and 2 * area / shapely.length(drawn).sum() < 0.22 * breadth
        and hull.length < 7 * breadth
    )
