"""Runs the kernels on one mesh: as plain Python, compiled, or with an index, as the work repays."""

import sys
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from planner.geometry.predicates import Bools, Floats, Ints, Point
from planner.routing.caching import cache_folder
from planner.routing.compiling import Records, compiled
from planner.routing.index.building import NO_INDEX, build_index
from planner.routing.interpreting import Deadline, as_lists
from planner.routing.mesh import NONE, Mesh
from planner.routing.point_location import as_places, cell_centres, count_sectors, find_triangles
from planner.routing.queries import ANSWER, answer
from planner.routing.workers import cores, run_jobs
from planner.routing.workspace import Workspace, new_workspace

Progress = Callable[[str, float], None]
_TRIAL = 8  # queries searched to learn what the rest would cost
_INDEX_COST = 4000  # building the index costs about this many steps for each node
_MOST_INTERPRETED = 50_000  # triangles
_NEVER = np.zeros(1, bool)


def patience() -> float:
    """The seconds to spend as plain Python: a part of what getting compiled code would take."""
    if "planner.routing.jit" in sys.modules:
        return 0.02
    return 0.5 if cache_folder().exists() else 5


class Engine:
    """Points are in the solvers' coordinates. It can be shared between threads, and pickled."""

    def __init__(self, mesh: Mesh, memory: float, threads: int | None) -> None:
        self.mesh, self._memory, self._threads = mesh, memory, threads
        self._index, self._index_tried, self._steps = NO_INDEX, False, 0
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.progress: Progress = lambda task, fraction: None
        self._lock, self._idle = threading.RLock(), list[Workspace]()
        small = len(self.mesh.region) <= _MOST_INTERPRETED and not self._index_tried
        self._patience = patience() if small else 0.0

    def __getstate__(self) -> dict[str, Any]:
        kept = "mesh", "_memory", "_threads", "_index", "_index_tried", "_steps"
        return {name: getattr(self, name) for name in kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_afresh()

    def prepare(self) -> bool:
        def build(_: None, stop: Bools) -> Any:
            return build_index(
                self.mesh, self._memory * 1e6, stop, lambda done: self.progress("Indexing", done)
            )

        with self._lock:
            if not self._index_tried:
                self._patience, _ = 0, self._answer
                self._index = run_jobs(build, [None])[0] or NO_INDEX
                self._index_tried = True
                self.progress("Indexing", 1)
        return bool(len(self._index.hubs.first) or len(self._index.landmarks.lengths))

    @cached_property
    def _listed(self) -> tuple[Any, Any]:
        return as_lists(self.mesh), as_lists(new_workspace(self.mesh))

    @cached_property
    def _answer(self) -> Any:
        """The compiled kernel, and the hints that only it needs."""
        from planner.routing.jit import entry_point  # numba is slow to import

        mesh = self.mesh
        hints = np.empty_like(mesh.hints)
        compiled(find_triangles)(mesh, as_places(cell_centres(mesh)), hints)
        self.mesh = mesh._replace(hints=hints)
        self._idle.append(work := new_workspace(mesh))
        places, answers = as_places(np.empty((0, mesh.dimension))), np.empty(0, ANSWER)
        return entry_point(answer, mesh, NO_INDEX, work, places, places, answers, True, _NEVER)

    def _interpreted(self, starts: Records, finishes: Records, answers: Records) -> Any:
        """The last query's route, or None if it is time to compile."""
        with self._lock:
            if self._patience <= 0:
                return None
            mesh, work = self._listed
            deadline: Any = Deadline(self._patience)
            self._patience = 0  # an interrupt leaves the workspace unfit for use
            answer(
                mesh, NO_INDEX, work, as_lists(starts), as_lists(finishes), answers, True, deadline
            )
            self._patience = deadline.seconds_left
            return None if self._patience <= 0 else work.route[: work.route.index(NONE)]

    def triangles_of(self, points: Floats) -> Ints:
        triangles, places = np.empty(len(points), np.int32), as_places(points)
        if self._patience > 0:
            find_triangles(self._listed[0], as_lists(places), triangles)
        else:
            compiled(find_triangles)(self.mesh, places, triangles)
        return triangles

    def sectors(self, points: Floats) -> Ints:
        """How many free sectors each point is in or touches; 0 if it is blocked."""
        counts, places = np.empty(len(points), np.int32), as_places(points)
        if self._patience > 0 and len(points) < 2000:
            with self._lock:
                count_sectors(*self._listed, as_lists(places), counts)
        else:
            _, work = self._answer, self._workspace()
            compiled(count_sectors)(self.mesh, work, places, counts)
            self._idle.append(work)
        return counts

    def route(self, start: Point, finish: Point) -> tuple[Records, list[Point]]:
        """The ANSWER for one pair, and the corners of its path."""
        starts, finishes = as_places(np.array([start])), as_places(np.array([finish]))
        answers = np.empty(1, ANSWER)

        def find(_: None, stop: Bools) -> Any:
            kernel, work = self._answer, self._workspace()
            kernel(self.mesh, self._index, work, starts, finishes, answers, True, stop)
            nodes = work.route[: (work.route == NONE).argmax()].tolist()
            self._idle.append(work)
            return nodes

        if (nodes := self._interpreted(starts, finishes, answers)) is None:
            quick = len(self._index.hubs.first) or len(self.mesh.nodes) < 5000
            nodes = find(None, _NEVER) if quick else run_jobs(find, [None])[0]
        return answers[0], list(map(tuple, self.mesh.nodes["at"][nodes[::-1]].tolist()))

    def answers(self, a: Floats, b: Floats, share: tuple[float, float] = (0, 1)) -> Records:
        """An ANSWER for each pair. The index is built first if a trial shows that it will pay."""
        starts, finishes, answers = as_places(a), as_places(b), np.empty(len(a), ANSWER)
        if len(a) < 2000 and self._interpreted(starts, finishes, answers) is not None:
            return answers
        if not self._index_tried:
            stride, before = len(a) // _TRIAL + 1, self._steps
            trial = starts[::stride].copy(), finishes[::stride].copy()
            self._spread(*trial, answers[: len(trial[0])], share[:1] * 2)
            if stride == 1:
                return answers
            if self._steps + (self._steps - before) * stride > _INDEX_COST * len(self.mesh.nodes):
                self.prepare()
        self._spread(starts, finishes, answers, share)
        return answers

    def _spread(
        self, starts: Records, finishes: Records, answers: Records, share: Sequence[float]
    ) -> None:
        kernel, index, threads = self._answer, self._index, self._threads or cores()
        size = 4096 if len(index.hubs.first) else max(1, min(64, len(starts) // (4 * threads)))

        def task(first: int, stop: Bools) -> int:
            part, work = slice(first, first + size), self._workspace()
            work.counters["steps"] = 0
            kernel(self.mesh, index, work, starts[part], finishes[part], answers[part], False, stop)
            steps, done = int(work.counters["steps"][0]), min(1, (first + size) / len(starts))
            self._idle.append(work)
            self.progress("Routing", share[0] + (share[1] - share[0]) * done)
            return steps

        if len(index.hubs.first) and (threads == 1 or len(starts) <= size):
            for first in range(0, len(starts), size):
                task(first, _NEVER)
        else:
            self._steps += sum(run_jobs(task, range(0, len(starts), size), threads))

    def _workspace(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            return new_workspace(self.mesh)
