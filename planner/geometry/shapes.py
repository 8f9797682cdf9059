"""One polygon or line as the user drew it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely

from planner.geometry.predicates import Floats

MAX_VERTICES = 3_000_000
MAX_COORDINATE = 1e30  # products of coordinates must not overflow

Role = Literal["obstacle", "wall", "boundary"]


class Shape(NamedTuple):
    role: Role
    rings: tuple[Floats, ...]  # a wall's line, or a shell then its holes, without closing points
    name: str  # how messages refer to it
    labels: tuple[str | None, ...] = ()  # names for its vertices, in order
    is_fence: bool = False  # a wall that only keeps a path out of a maze's margin, and is not drawn


def polygons_of(shapes: Sequence[Shape]) -> Any:
    """An array of shapely polygons, as drawn and so perhaps invalid."""
    if not shapes:
        return np.empty(0, object)
    rings = [ring for shape in shapes for ring in shape.rings]
    ring_of_point = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    owner = np.repeat(np.arange(len(shapes)), [len(shape.rings) for shape in shapes])
    return shapely.polygons(
        shapely.linearrings(np.concatenate(rings), indices=ring_of_point), indices=owner
    )


def geometry_of(shape: Shape) -> Any:
    """One shape as a valid shapely geometry."""
    if shape.role == "wall":
        return shapely.linestrings(shape.rings[0])
    return shapely.make_valid(polygons_of([shape])[0], method="structure")


def vertices_of(shapes: Sequence[Shape]) -> Floats:
    return np.concatenate([np.empty((0, 2)), *(ring for shape in shapes for ring in shape.rings)])
