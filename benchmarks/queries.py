"""Time the Router beside other planners on the same fresh queries, and check every length.

    python benchmarks/queries.py [MAP.geojson ...] [--peer NAME=COMMAND ...]

With no map, it makes its own mazes. A peer is run as `COMMAND MAP.geojson QUERIES.csv` and prints
{"prepare_seconds": s or null, "query_seconds": s, "lengths": [...]}. A slow peer may answer only
the first queries, and one that cannot take a map exits with a non-zero status.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import planner
from planner.geometry.shapes import vertices_of

SINGLE_CALLS = 300


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def fresh_queries(scene: planner.Scene, count: int) -> tuple[Any, Any, float]:
    """Random pairs that a path joins, their lengths by plain search, and its time for each."""
    searcher, random = planner.Router(scene, memory=0, threads=1), np.random.default_rng(1)
    xy = vertices_of(scene.shapes)
    points = random.uniform(xy.min(0), xy.max(0), (200 * count, 2)).round(4)
    points = points[np.isfinite(searcher.lengths(points, points))]
    pairs = points[: len(points) // 2 * 2].reshape(-1, 4)[: 2 * count]
    found, seconds = [], 0.0
    for batch in np.array_split(pairs, 20):
        if sum(np.isfinite(lengths).sum() for lengths in found) < count:
            lengths, spent = timed(lambda batch=batch: searcher.lengths(batch[:, :2], batch[:, 2:]))
            found.append(lengths)
            seconds += spent
    lengths = np.concatenate(found)
    joined = np.flatnonzero(np.isfinite(lengths))
    return pairs[joined[:count]], lengths[joined[:count]], seconds / len(joined)


def differing(lengths: Any, expected: Any) -> int:
    return int((~np.isclose(np.array(lengths, float), expected[: len(lengths)], 1e-6)).sum())


def run_peer(command: str, file: Path, queries: Any, folder: Path) -> Any:
    table, header = folder / "queries.csv", "start_x,start_y,finish_x,finish_y"
    np.savetxt(table, queries, "%.4f", ",", header=header, comments="")
    done = subprocess.run([*shlex.split(command), file, table], capture_output=True, text=True)
    return None if done.returncode else json.loads(done.stdout)


def measure(file: Path, count: int, peers: dict[str, str], folder: Path) -> dict[str, float]:
    """Print one map's figures, and return how many times faster a query is than each peer's."""
    scene = planner.load(file)
    queries, expected, searched = fresh_queries(scene, count)
    scene = planner.load(file)
    router, meshing = timed(lambda: planner.Router(scene, threads=1))
    prepare = meshing + timed(router.prepare)[1]
    lengths, seconds = timed(lambda: router.lengths(queries[:, :2], queries[:, 2:]))
    query, some = seconds / len(queries), queries[:SINGLE_CALLS].tolist()
    paths, seconds = timed(lambda: [router.path(row[:2], row[2:]).length for row in some])
    single = seconds / len(some)
    if wrong := differing(lengths, expected) + differing(paths, expected):
        sys.exit(f"{file.stem}: {wrong} lengths from the index differ from those of plain search")
    print(
        f"{file.stem}: {scene.vertex_count:,} vertices, prepare {prepare:.3f} s, "
        f"query {query * 1e6:.1f} µs, path() {single * 1e6:.0f} µs, "
        f"query with no index {searched * 1e6:.0f} µs",
        flush=True,
    )
    ratios = {}
    for name, command in peers.items():
        if not (told := run_peer(command, file, queries, folder)):
            print(f"  {name}: cannot take this map")
            continue
        theirs, prepared = told["query_seconds"] / len(told["lengths"]), told["prepare_seconds"]
        ratios[name] = theirs / query
        print(
            f"  {name}: query {theirs * 1e6:.1f} µs ({theirs / query:.1f}×; "
            f"{theirs / single:.1f}× path())"
            + (f", prepare {prepared:.2f} s ({prepared / prepare:.1f}×)" if prepared else "")
            + f", {differing(told['lengths'], expected)} of {len(told['lengths'])} lengths differ",
            flush=True,
        )
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("maps", nargs="*", type=Path)
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--queries", type=int, default=3000)
    asked = parser.parse_args()
    peers = dict(peer.split("=", 1) for peer in asked.peer)
    planner.Router(planner.load("example:maze")).prepare()  # compiling is not timed
    with tempfile.TemporaryDirectory() as name:
        folder, maps = Path(name), asked.maps
        for side in () if maps else (16, 50, 150):
            maps.append(folder / f"maze-{side}.geojson")
            planner.save(planner.generate("maze", size=(side, side)), maps[-1])
        results = [measure(file, asked.queries, peers, folder) for file in maps]
    for peer in peers:
        if ratios := [result[peer] for result in results if peer in result]:
            mean = statistics.geometric_mean(ratios)
            print(f"Against {peer}: {mean:.1f}× in the geometric mean, {min(ratios):.1f}× at least")


if __name__ == "__main__":
    main()
