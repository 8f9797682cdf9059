"""The region that a point sees, as a fan of triangles from it. It is not worth compiling."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from planner.geometry.predicates import XY, Floats, cross, norm
from planner.routing.compiling import point
from planner.routing.mesh import NONE, Mesh, next_side, previous_side
from planner.routing.orientation import orientation
from planner.routing.point_location import locate
from planner.routing.workspace import new_workspace

_ROUND_ABOUT = np.column_stack([np.cos(np.arange(0.1, 6.3, 0.9)), np.sin(np.arange(0.1, 6.3, 0.9))])


def isovists(mesh: Mesh, eye: XY, reach: float, on_an_outline: bool) -> list[Floats]:
    """Rings that together make the region. It is right as far as the reach."""
    work, rings = new_workspace(mesh), []
    eyes = [eye]
    if on_an_outline:  # a location stands a hair to one side of a corner, which then hides a part
        eyes += map(tuple, (eye + 3 * mesh.frame.tolerance * _ROUND_ABOUT).tolist())
    for spot in eyes:
        for at in work.starts[: locate(mesh, spot, work.starts, work.contacts)]:
            rings.append(np.array(list(_rim(mesh, point(at.at), at.triangle, reach))))
    return rings


def _rim(mesh: Mesh, eye: XY, triangle: int, reach: float) -> Iterator[Floats]:
    """Anticlockwise, where sight ends. Each wedge is about to leave a triangle through a side."""
    gates = mesh.gates
    wedges = [
        (side, *_ends_of(mesh, side)) for side in range(3 * triangle + 2, 3 * triangle - 1, -1)
    ]
    while wedges:
        side, right, left = wedges.pop()
        entered = int(gates[next_side(side)].left)
        if entered == NONE:
            yield from _on_the_outline(eye, right, left, _ends_of(mesh, side), reach)
            continue
        apex = point(gates[entered].at)
        sees_right, sees_left = orientation(eye, right, apex) > 0, orientation(eye, left, apex) < 0
        if sees_left or not sees_right:
            wedges.append((previous_side(entered), apex if sees_right else right, left))
        if sees_right:
            wedges.append((next_side(entered), right, apex if sees_left else left))


def _ends_of(mesh: Mesh, side: int) -> tuple[XY, XY]:
    """The right and the left one, as seen from inside its triangle."""
    return point(mesh.gates[next_side(side)].at), point(mesh.gates[previous_side(side)].at)


def _on_the_outline(
    eye: XY, right: XY, left: XY, edge: tuple[XY, XY], reach: float
) -> Iterator[Floats]:
    a, b = np.subtract(edge, eye)
    hits = [
        np.array(through) if through in edge else eye + ray * cross(a, b - a) / cross(ray, b - a)
        for through, ray in zip((right, left), np.subtract([right, left], eye))
    ]
    if min(norm(hit - eye) for hit in hits) < 1e6 * reach:
        yield from hits
        return
    # The box round an unbounded scene is so far off that it would cost the polygon its precision.
    ways = [(hit - eye) / norm(hit - eye) for hit in hits]
    for first, last in pairwise([ways[0], (ways[0] + ways[1]) / norm(ways[0] + ways[1]), ways[1]]):
        yield from (eye + 2 * reach * first, eye + 2 * reach * last)
