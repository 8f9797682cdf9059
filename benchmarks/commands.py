"""Time whole commands as a user runs them, with their peak memory, and the editor's replies.

    python benchmarks/commands.py [--large]

Each figure is the median of three runs, after one to warm up. `--large` adds single runs on a
maze of a million vertices and a class of 300.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

PUZZLE = Path(__file__).resolve().parents[1] / "scenes" / "puzzle.geojson"
# Made in another process, as a child's peak memory would include this one's.
POSTS = """
import numpy as np, planner, shapely
angles = np.linspace(0, 2 * np.pi, 20_000, endpoint=False)
x, y = 1e4 * np.cos(angles), 1e4 * np.sin(angles)
planner.save(planner.Scene(shapely.box(x, y, x + 1, y + 1), (-10100, 3), (10100, 7)), "posts.json")
"""
PLANNER = [sys.executable, "-m", "planner"]


def run(words: str) -> tuple[float, float]:
    began = time.perf_counter()
    child = subprocess.Popen(
        [*PLANNER, *words.split()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: planner {words}")
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def report(words: str, runs: int = 4) -> None:
    seconds, megabytes = map(statistics.median, zip(*[run(words) for _ in range(runs)][-3:]))
    print(f"{seconds:6.2f} s {megabytes:5.0f} MB  planner {words}", flush=True)


def report_editor() -> None:
    command = [*PLANNER, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        address, times = server.stdout.readline().strip(), []
        for _ in range(21):
            began = time.perf_counter()
            urllib.request.urlopen(f"{address}api/analyse", PUZZLE.read_bytes()).read()
            times.append(time.perf_counter() - began)
        server.terminate()
    print(f"{1000 * statistics.median(times):6.0f} ms for the editor's path and table")


def main() -> None:
    subprocess.run([sys.executable, "-c", POSTS], check=True)
    run("generate maze --size 158 -o 100k.json")
    report("solve example:puzzle")
    report("worksheet example:puzzle -o sheet.pdf --solution key.pdf")
    report("solve example:maze-picture -o path.png")
    report("solve 100k.json")
    report("solve 100k.json -o path.png")
    report("solve posts.json")
    report("class-set --count 30 -o set --overwrite", runs=3)
    report_editor()
    if "--large" in sys.argv:
        run("generate maze --size 500 -o 1m.json")
        report("solve 1m.json", runs=1)
        report("class-set --count 300 -o set --overwrite", runs=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
