"""The Router: checks what it is given, picks a strategy, and calls the kernels."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from planner.errors import BlockedEnd, InputError, NoPath, quote
from planner.geometry.predicates import XY, Bools, Floats
from planner.routing.index.building import NO_INDEX, build_index
from planner.routing.mesh import NONE, Records, build_mesh
from planner.routing.queries import ANSWER, FINISH_BLOCKED, FREE, START_BLOCKED, answer
from planner.routing.workers import cores, run_jobs
from planner.routing.workspace import Workspace, new_workspace
from planner.scene import Path, Scene
from planner.scene.conversion import Points, points_of, positions
from planner.scene.domain import End, show

Progress = Callable[[str, float], None]
MAX_MATRIX_POINTS = 10_000
_TRIAL = 8  # queries searched to learn what the rest would cost
_INDEX_COST = 4000  # building the index costs about this many steps for each node
_NEVER = np.zeros(1, bool)


class Router:
    """Shortest paths between many pairs of points in one scene.

    A router can be shared between threads, and pickled.

    Args:
        scene: The shapes and the clearance. Its own ends play no part.
        memory: Megabytes that the query index may take. If it does not fit, every query is
            searched, with the same answers.
        threads: The cores that batches use; all, by default.
        progress: Called with a task's name and the fraction done, during long work.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        memory: float = 1500,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        if not isinstance(scene, Scene):
            raise InputError("routing needs a polygon scene; for a graph or a grid, use solve")
        if not 0 <= memory < math.inf or (threads is not None and threads < 1):
            raise InputError("memory must be 0 or more megabytes, and threads 1 or more")
        self._domain, self._memory, self._threads = scene.domain, memory, threads
        self._mesh = build_mesh(self._domain.space, self._domain.surface.latitude)
        self._index, self._index_tried, self._steps = NO_INDEX, False, 0
        self._start_afresh(progress)

    def _start_afresh(self, progress: Progress | None) -> None:
        self._progress = progress or (lambda task, fraction: None)
        self._preparing, self._idle = threading.Lock(), list[Workspace]()

    def __getstate__(self) -> dict[str, Any]:
        return {
            k: v for k, v in vars(self).items() if k not in ("_progress", "_preparing", "_idle")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_afresh(None)

    def prepare(self) -> bool:
        """Build the query index now. Returns whether it fitted in the memory budget."""

        def build(_: None, stop: Bools) -> Any:
            return build_index(
                self._mesh, self._memory * 1e6, stop, lambda done: self._progress("Indexing", done)
            )

        with self._preparing:
            if not self._index_tried:
                self._index = run_jobs(build, [None])[0] or NO_INDEX
                self._index_tried = True
                self._progress("Indexing", 1)
        return bool(len(self._index.hubs.first) or len(self._index.landmarks.lengths))

    def path(self, start: Points, finish: Points, *, snap: bool = False) -> Path:
        """The shortest path. Raises NoPath, or BlockedEnd.

        Args:
            start: A point.
            finish: A point, or several of which the nearest counts.
            snap: Whether a blocked end moves to the nearest free point.
        """
        starts, finishes = points_of(start, "the start"), points_of(finish, "the finish")
        if len(starts) != 1 or not finishes:
            raise InputError("a path needs one start and at least one finish")
        points = [*starts, *finishes]
        entries = self._to_plane(np.array(points)).tolist()
        ends = [End(point, (x, y)) for point, (x, y) in zip(points, entries)]
        if len(finishes) == 1 and (path := self._between(*ends)):
            return path
        first, *lasts = self._domain.enter_all(points, snap=snap)
        return self._to_nearest(first, lasts)

    def _to_nearest(self, start: End, finishes: Sequence[End]) -> Path:
        straight = self._domain.surface.distance(
            np.array(start.entry), np.array([end.entry for end in finishes])
        )
        best = None
        for i in np.argsort(straight, kind="stable").tolist():
            if best and straight[i] >= best.length:
                break
            try:
                path = self._between(start, finishes[i])
            except NoPath:
                continue
            if path is None:
                raise BlockedEnd(
                    f"{show(start.point)} or {show(finishes[i].point)} has no free space beside it"
                )
            best = path if best is None or path.length < best.length else best
        if best is None:
            raise NoPath
        return best

    def _between(self, start: End, finish: End) -> Path | None:
        """None if an end is blocked."""

        def find(_: None, stop: Bools) -> tuple[Records, list[XY]]:
            ends, answers = np.array([[*start.entry, *finish.entry]]), np.empty(1, ANSWER)
            with self._workspace() as work:
                work.route[0] = NONE
                answer(self._mesh, self._index, work, ends, answers, True, stop)
                nodes = self._mesh.nodes[work.route[: (work.route == NONE).argmax()][::-1]]
                return answers[0], list(zip(nodes["x"].tolist(), nodes["y"].tolist()))

        quick = len(self._index.hubs.first) or len(self._mesh.nodes) < 5000
        found, corners = find(None, _NEVER) if quick else run_jobs(find, [None])[0]
        if found["ends"] != FREE:
            return None
        if found["length"] == math.inf:
            raise NoPath
        return self._domain.path(start, corners, finish)

    def lengths(self, starts: Points, finishes: Points, *, snap: bool = False) -> Floats:
        """The length for each pair of points; inf where they are cut off or blocked.

        Args:
            starts: An (n, 2) array, or one point for all.
            finishes: The same.
            snap: As for `path`.
        """
        return self._batch(starts, finishes, snap)[0]["length"].copy()

    def routes(
        self, starts: Points, finishes: Points, *, snap: bool = False
    ) -> tuple[Floats, list[str], Floats]:
        """`lengths`, with each row's status and how far snapping moved its two ends.

        Args:
            starts: As for `lengths`.
            finishes: As for `lengths`.
            snap: As for `path`.
        """
        answers, moved = self._batch(starts, finishes, snap)
        statuses = np.where(answers["length"] < math.inf, "ok", "no path").astype(object)
        statuses[answers["ends"] == START_BLOCKED] = "start blocked"
        statuses[answers["ends"] == FINISH_BLOCKED] = "finish blocked"
        if not self._domain.flat:
            for end, points in ("finish", finishes), ("start", starts):
                far = np.isnan(self._to_plane(_rows(points, end))[:, 0])
                statuses[far & (answers["ends"] != FREE)] = f"{end} out of range"
        return answers["length"].copy(), statuses.tolist(), moved

    def matrix(self, points: Points, *, snap: bool = False) -> Floats:
        """The (n, n) table of lengths between points. A blocked point's whole row is inf.

        Args:
            points: An (n, 2) array.
            snap: As for `path`.
        """
        xy = _rows(points, "the points")
        if len(xy) > MAX_MATRIX_POINTS:
            raise InputError(
                f"{len(xy):,} points are more than the limit of {MAX_MATRIX_POINTS:,} for a matrix"
            )
        entries, hops, _ = self._enter(xy, np.arange(len(xy)), snap)
        table = np.empty((len(xy), len(xy)))
        band = max(1, 1_000_000 // max(len(xy), 1))
        for top in range(0, len(xy), band):
            i, j = np.triu_indices(min(band, len(xy) - top), top, len(xy))
            i = i + top
            share = top / len(xy), min(1, (top + band) / len(xy))
            lengths = self._run(np.hstack([entries[i], entries[j]]), share)["length"]
            table[i, j] = table[j, i] = lengths + (hops[i] + hops[j]) * (i != j)
        return table

    def _batch(self, starts: Points, finishes: Points, snap: bool) -> tuple[Records, Floats]:
        a, b = _rows(starts, "the starts"), _rows(finishes, "the finishes")
        if len(a) != len(b) and 1 not in (len(a), len(b)):
            raise InputError(
                f"there are {len(a):,} starts and {len(b):,} finishes; give as many of each"
            )
        xy = np.hstack(np.broadcast_arrays(a, b)).reshape(-1, 2)
        answers, moved = self._run(self._to_plane(xy).reshape(-1, 4)), np.zeros((len(xy) // 2, 2))
        again = np.flatnonzero(answers["ends"] != FREE)
        if len(again) and (snap or self._domain.slack):
            entries, hops, shifts = self._enter(xy, (2 * again[:, None] + [0, 1]).ravel(), snap)
            answers[again] = self._run(entries.reshape(-1, 4))
            answers["length"][again] += hops.reshape(-1, 2).sum(1)
            moved[again] = shifts.reshape(-1, 2)
        return answers, moved

    def _enter(self, xy: Floats, rows: Any, snap: bool) -> tuple[Floats, Floats, Floats]:
        """For some rows: where the kernels take over, the hop to there, and any snapping."""
        entries, (hops, moved) = self._to_plane(xy[rows]), np.zeros((2, len(rows)))
        in_place, answers = np.hstack([entries, entries]), np.empty(len(rows), ANSWER)
        with self._workspace() as work:
            answer(self._mesh, NO_INDEX, work, in_place, answers, False, _NEVER)
        for i in np.flatnonzero(answers["ends"] != FREE):
            if end := self._domain.rescue(tuple(xy[rows[i]].tolist()), snap=snap):
                entries[i], hops[i], moved[i] = end.entry, self._domain.hop(end), end.moved
        return entries, hops, moved

    def _to_plane(self, xy: Floats) -> Floats:
        self._domain.surface.check_ends(xy)
        plane, frame = self._domain.surface.to_plane(xy), self._mesh.frame
        if not self._domain.space.bounded and (np.abs(plane - frame[:2]) > frame.reach).any():
            raise InputError(
                "a point lies over a billion times the scene's size away from it; check the "
                "coordinates"
            )
        return plane

    def _run(self, ends: Floats, share: tuple[float, float] = (0, 1)) -> Records:
        """Answer a batch, building the index first if a trial shows that it will pay."""
        answers = np.empty(len(ends), ANSWER)
        if not self._index_tried:
            stride, before = len(ends) // _TRIAL + 1, self._steps
            trial = ends[::stride].copy()
            self._spread(trial, answers[: len(trial)], share[:1] * 2)
            if stride == 1:
                return answers
            if self._steps + (self._steps - before) * stride > _INDEX_COST * len(self._mesh.nodes):
                self.prepare()
        self._spread(ends, answers, share)
        return answers

    def _spread(self, ends: Floats, answers: Records, share: Sequence[float]) -> None:
        index, threads = self._index, self._threads or cores()
        size = 4096 if len(index.hubs.first) else max(1, min(64, len(ends) // (4 * threads)))

        def task(first: int, stop: Bools) -> int:
            part, done = slice(first, first + size), min(1, (first + size) / len(ends))
            with self._workspace() as work:
                work.counters["steps"] = 0
                answer(self._mesh, index, work, ends[part], answers[part], False, stop)
                self._progress("Routing", share[0] + (share[1] - share[0]) * done)
                return int(work.counters["steps"][0])

        if len(index.hubs.first) and (threads == 1 or len(ends) <= size):
            for first in range(0, len(ends), size):
                task(first, _NEVER)
        else:
            self._steps += sum(run_jobs(task, range(0, len(ends), size), threads))

    @contextmanager
    def _workspace(self) -> Iterator[Workspace]:
        try:
            work = self._idle.pop()
        except IndexError:
            work = new_workspace(self._mesh)
        yield work
        self._idle.append(work)


def _rows(points: Any, name: str) -> Floats:
    """Points as an (n, 2) array; a single point makes one row."""
    try:
        xy = np.asarray(points, float)
    except (TypeError, ValueError):
        xy = np.array(
            points_of(list(points), name) if np.iterable(points) else points_of(points, name)
        )
    if xy.size and xy.ndim not in (1, 2):
        raise InputError(f"{name} must have shape (n, 2), not {quote(xy.shape)}")
    return positions(np.atleast_2d(xy), name) if xy.size else np.empty((0, 2))
