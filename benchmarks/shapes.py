"""Time `planner solve` on shapes that could make it quadratic, at a size and at a tenth of it.

python benchmarks/shapes.py
"""

import os
import tempfile

import numpy as np
import shapely
from commands import run

import planner


def round_about(radius: float, count: int) -> np.ndarray:
    angles = np.arange(count) * 2 * np.pi / count
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def maze(vertices: int) -> planner.Scene:
    side = round(np.sqrt(vertices) / 2)
    return planner.generate("maze", size=(side, side))


def slanted_comb(vertices: int) -> planner.Scene:
    width = vertices // 2
    xs, ys = np.arange(width).repeat(2), np.tile([1, width, width, 1], width // 2)
    ys[[0, -1]] = 0
    turn = np.array([(0.8, 0.6), (-0.6, 0.8)])
    start, finish = np.array([(1.5, 2), (width - 2.5, 2)]) @ turn
    return planner.Scene([np.column_stack([xs, ys]) @ turn], start, finish)


def overlapping_discs(vertices: int) -> planner.Scene:
    centres = np.random.default_rng(0).uniform(0, 10, (vertices // 16, 1, 2))
    return planner.Scene(shapely.polygons(centres + round_about(20, 16)), (-30, 5), (40, 5))


def one_circle(vertices: int) -> planner.Scene:
    return planner.Scene([round_about(1000, vertices)], (-1500, 3), (1500, 7))


def ring_of_posts(vertices: int) -> planner.Scene:
    """Nearly every corner sees every other, and a block in the middle bars the way."""
    radius = vertices / 8
    posts = shapely.polygons(round_about(radius, vertices // 4)[:, None] + round_about(0.7, 4))
    block = shapely.Polygon(round_about(0.8 * radius, 4))
    return planner.Scene([*posts, block], (-1.01 * radius, 3), (1.01 * radius, 7))


SIZES = {
    maze: 112_000,
    slanted_comb: 20_000,
    overlapping_discs: 8_000,
    one_circle: 100_000,
    ring_of_posts: 80_000,
}


def seconds_for(scene: planner.Scene) -> float:
    planner.save(scene, "scene.json")
    return min(run("solve scene.json")[0] for _ in range(2))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for make, vertices in SIZES.items():
            tenth, whole = (seconds_for(make(count)) for count in (vertices // 10, vertices))
            print(f"{make.__name__}, {vertices:,} vertices: {whole:.1f} s; a tenth: {tenth:.1f} s")
