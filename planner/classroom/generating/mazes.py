"""Mazes of any size, cut from a jittered honeycomb."""

from random import Random

import numpy as np

from planner.errors import InputError
from planner.geometry import outlines
from planner.geometry.free_space import merge
from planner.geometry.predicates import Floats, Ints, cross, dot, norm
from planner.scene import Scene

MAX_CELLS = 600_000
_HALF_WALL, _JITTER, _LOOPS = 1.1, 1.2, 0.02
_SIDES = np.array([(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1)])


def maze(random: Random, columns: int, rows: int) -> Scene:
    """A maze with thick walls and a few loops. A cell is 10 across and adds about 4 vertices."""
    if min(columns, rows) < 2 or columns * rows > MAX_CELLS:
        raise InputError(
            f"a maze needs at least 2 cells each way, and at most {MAX_CELLS:,} in all"
        )
    # A honeycomb is a brick wall whose courses zigzag.
    row, column = np.divmod(np.arange(rows * columns), columns)
    across = 2 * columns + 2
    corners = (
        (row[:, None] + _SIDES[:, 1]) * across + (2 * column + row % 2)[:, None] + _SIDES[:, 0]
    )
    j, i = np.divmod(np.arange((rows + 1) * across), across)
    posts = np.column_stack([5.0 * i, 8.66 * j - 2.89 * ((i + j) % 2)]) + 5
    posts += _JITTER * (
        2 * np.array([random.random() for _ in range(posts.size)]).reshape(-1, 2) - 1
    )

    sides = np.sort(np.stack([corners, np.roll(corners, -1, 1)], axis=2), axis=2).reshape(-1, 2)
    _, first, wall = np.unique(
        sides[:, 0] * len(posts) + sides[:, 1], return_index=True, return_inverse=True
    )
    standing = _carve(random, wall.reshape(-1, 6))
    rings = _thicken(posts[sides[first[standing]]])
    rings.sort(key=lambda ring: -float(np.ptp(ring, axis=0).sum()))
    outside, corridors, *islands = rings
    obstacles = [
        {"type": "Polygon", "coordinates": shape}
        for shape in ([outside, corridors], *([r] for r in islands))
    ]
    start, finish = posts[corners[[0, -1]]].mean(1).round(1)
    return Scene(obstacles, start, finish, title="Maze")


def _carve(random: Random, walls_of_cell: Ints) -> list[bool]:
    """Which walls stand after a random walk, with backtracking, has reached every cell."""
    cells_of_wall: list[list[int]] = [[] for _ in range(walls_of_cell.max() + 1)]
    walls = walls_of_cell.tolist()
    for cell, own in enumerate(walls):
        for wall in own:
            cells_of_wall[wall].append(cell)
    standing = [len(cells) == 1 or random.random() > _LOOPS for cells in cells_of_wall]
    trail, seen = [0], {0}
    while trail:
        ways = [
            (w, cell) for w in walls[trail[-1]] for cell in cells_of_wall[w] if cell not in seen
        ]
        if not ways:
            trail.pop()
            continue
        wall, cell = ways[int(random.random() * len(ways))]
        standing[wall] = False
        seen.add(cell)
        trail.append(cell)
    return standing


def _thicken(walls: Floats) -> list[Floats]:
    """The rings that run round thin walls at a fixed distance, mitred at the bends."""
    space = merge(outlines.of_lines(list(walls)), bounded=False, tolerance=1e-6)
    xy, line = space.outlines()[:2]
    rings = []
    for closed in np.split(xy, np.flatnonzero(np.diff(line)) + 1):
        out = np.diff(closed, axis=0)
        out /= norm(out)[:, None]
        into = np.roll(out, 1, axis=0)
        tip = (dot(into, out) < 0) & (np.abs(cross(into, out)) < 1e-9)
        mitre = (into + out) / np.where(tip, 1, 1 + dot(into, out))[:, None]
        pair = np.stack([np.where(tip[:, None], into, mitre), out], axis=1)
        points = closed[:-1, None] + _HALF_WALL * pair[..., ::-1] * [-1, 1]
        rings.append(points[np.column_stack([np.ones_like(tip), tip])].round(2))
    return rings
