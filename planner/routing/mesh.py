"""A constrained triangulation of the free space, as flat arrays for the kernels.

Side `3t + i` is the edge of triangle t that faces its vertex i. Angles at a corner are
measured anticlockwise from its outgoing edge, in quarter turns (see `sight.angle_at`).
"""

from typing import Any, NamedTuple

import numpy as np
import pythoncdt

from planner.geometry.free_space import FreeSpace
from planner.geometry.noding import components
from planner.geometry.predicates import Floats, Ints, cross, dot
from planner.routing.compiling import inner, integer, kernel, record
from planner.routing.orientation import orientation

NONE = -1
Records = Any  # a numpy record array of the dtype named beside it

# What is met on entering a triangle through a side: the vertex opposite, its node, and the
# sides entered next by passing to its left and right (NONE where an outline is in the way).
GATE = record(x="f8", y="f8", node="i4", left="i4", right="i4")
# A corner that a path can pass: the far end of its outgoing edge, the width of its sector,
# its neighbours along the outline, and the side facing it in the sector's first triangle.
NODE = record(
    x="f8", y="f8", next_x="f8", next_y="f8", width="f8", following="i4", preceding="i4", side="i4"
)


class Frame(NamedTuple):
    left: float
    bottom: float
    per_cell: float  # cells of `Mesh.hints` in a unit of length
    size: float
    reach: float  # how far from the bottom left corner the triangles go
    tolerance: float
    sine: float  # of the latitude, on the Earth
    cosine: float

    flat: bool


class Mesh(NamedTuple):
    gates: Records  # GATE, by side
    twin: Ints  # the same edge seen from the other triangle
    region: Ints  # by triangle: equal where a path joins them, NONE where blocked
    nodes: Records  # NODE
    hints: Ints  # a grid of triangles to start walking from
    frame: Frame


def build_mesh(space: FreeSpace, latitude: float | None) -> Mesh:
    used, tail = np.unique(space.tail, return_inverse=True)
    xy, head = space.vertices[used], tail[space.following]
    low, high = (xy.min(0), xy.max(0)) if len(xy) else (np.zeros(2), np.full(2, 1e9))
    size = max(float((high - low).max()), 1e6 * space.tolerance)
    reach = size * (2 if space.bounded else 1e9)
    box = low + 2 * reach * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    vertices = np.concatenate([xy, box])
    apex = _triangulate(vertices, tail, head)

    side = np.arange(len(apex))
    after, before = side - side % 3 + (side + 1) % 3, side - side % 3 + (side + 2) % 3
    keys = apex[after] * len(vertices) + apex[before]
    by_key = np.argsort(keys)
    keys = keys[by_key]

    def side_from(a: Ints, b: Ints) -> Ints:
        wanted = a * len(vertices) + b
        found = np.empty(len(a), int)
        order = np.argsort(wanted)  # searching in order is far quicker
        found[order] = np.searchsorted(keys, wanted[order]).clip(max=len(keys) - 1)
        return np.where(keys[found] == wanted, by_key[found], NONE)

    twin, outline = side_from(apex[before], apex[after]), side_from(tail, head)
    across = twin.copy()
    across[outline] = across[twin[outline]] = NONE

    crossable = np.flatnonzero(across > side)
    region = components(len(apex) // 3, crossable // 3, across[crossable] // 3)
    outside = side[twin == NONE][: 0 if space.bounded else 1]
    region[~np.isin(region, region[np.concatenate([outline, outside]) // 3])] = NONE

    gates = np.empty(len(apex), GATE)
    gates["x"], gates["y"] = vertices[apex].T
    gates["left"], gates["right"], gates["node"] = across[before], across[after], NONE
    nodes = _nodes(space, after[outline])
    _label_sectors(gates, nodes)

    cells = int(np.sqrt(len(region))) + 1
    frame = Frame(
        left=float(low[0]),
        bottom=float(low[1]),
        per_cell=cells / size,
        size=size,
        reach=reach,
        tolerance=float(space.tolerance),
        sine=float(np.sin(latitude or 0)),
        cosine=float(np.cos(latitude or 0)),
        flat=latitude is None,
    )
    hints = np.zeros(((high - low) * frame.per_cell).astype(int) + 1, np.int32)
    mesh = Mesh(gates, twin.astype(np.int32), region.astype(np.int32), nodes, hints, frame)
    _fill_hints(mesh)
    return mesh


def _triangulate(vertices: Floats, tail: Ints, head: Ints) -> Ints:
    """The vertex facing each side. The last four vertices are a box round the rest."""
    box = len(vertices) - 4 + np.arange(4)
    a, b = np.concatenate([tail, box]), np.concatenate([head, np.roll(box, 1)])
    keys = np.unique(np.minimum(a, b) << 32 | np.maximum(a, b))
    triangulation: Any = pythoncdt.Triangulation(
        pythoncdt.VertexInsertionOrder.AUTO, pythoncdt.IntersectingConstraintEdges.NOT_ALLOWED, 0.0
    )
    triangulation.insert_vertices(vertices)
    triangulation.insert_edges(np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.uintc))
    triangulation.erase_super_triangle()
    return triangulation.triangles_array()["vertices"].ravel().astype(np.int64)


def _nodes(space: FreeSpace, first_side: Ints) -> Records:
    at, ahead = space.segments.transpose(1, 0, 2)
    out, back = ahead - at, at[space.preceding] - at
    # `opening` goes by the decimals typed, and the kernels by their binary values. A corner that
    # is nearly flat may be a nook to the one and in the way to the other.
    passable = (space.opening >= 0) | (np.abs(cross(out, back)) < -1e-4 * dot(out, back))
    number = np.where(passable, np.cumsum(passable) - 1, NONE)
    at, ahead, out, back = at[passable], ahead[passable], out[passable], back[passable]
    nodes = np.empty(len(at), NODE)
    (nodes["x"], nodes["y"]), (nodes["next_x"], nodes["next_y"]) = at.T, ahead.T
    nodes["width"] = 3 + dot(out, back) / (np.abs(dot(out, back)) + np.abs(cross(out, back)))
    nodes["following"] = number[space.following[passable]]
    nodes["preceding"] = number[space.preceding[passable]]
    nodes["side"] = first_side[passable]
    return nodes


@inner
def next_side(side: int) -> int:
    return side - 2 if side % 3 == 2 else side + 1


@inner
def previous_side(side: int) -> int:
    return side + 2 if side % 3 == 0 else side - 1


@inner
def round_apex(gates: Records, side: int) -> int:
    """The side facing the same vertex in the next triangle anticlockwise, or NONE at an outline."""
    entered = gates[side].right
    return NONE if entered == NONE else next_side(entered)


@kernel
def _label_sectors(gates: Records, nodes: Records) -> None:
    for node in range(len(nodes)):
        side = integer(nodes[node].side)
        while side != NONE:
            gates[side].node = node
            side = round_apex(gates, side)


@inner
def walk(mesh: Mesh, triangle: int, x: float, y: float) -> int:
    """A triangle that holds the point, reached by stepping towards it through any outline."""
    gates, shuffle = mesh.gates, 1
    while True:
        # Trying the sides in a fixed order can go round in circles.
        shuffle = (shuffle * 1103515245 + 12345) & 0x7FFFFFFF
        side = 3 * triangle + (shuffle >> 16) % 3
        for _ in range(3):
            a, b = gates[next_side(side)], gates[previous_side(side)]
            if orientation(a.x, a.y, b.x, b.y, x, y) < 0:
                triangle = mesh.twin[side] // 3
                break
            side = next_side(side)
        else:
            return triangle


@kernel
def _fill_hints(mesh: Mesh) -> None:
    frame, (columns, rows) = mesh.frame, mesh.hints.shape
    for i in range(columns):
        triangle = integer(mesh.hints[max(i - 1, 0), 0])
        for j in range(rows):
            x, y = (
                frame.left + (i + 0.5) / frame.per_cell,
                frame.bottom + (j + 0.5) / frame.per_cell,
            )
            mesh.hints[i, j] = triangle = walk(mesh, triangle, x, y)
