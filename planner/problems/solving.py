"""`solve`: the true shortest path, by whichever solver suits the problem."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from planner.errors import InputError, NoPath
from planner.problems.tracing import AnyProblem, exercise_of
from planner.scene import Path, Scene
from planner.scene.domain import Domain, End
from planner.search import Problem, shortest
from planner.visibility import VisibilityGraph

# Up to here the R-tree graph answers sooner than the compiled Router can be loaded.
SMALL = 600
_OUTSET = -1  # stands before the start's sectors, of which there may be several


def solve(
    problem: AnyProblem, *, start: Any = None, finish: Any = None, snap: bool = False
) -> Path:
    """The shortest path from the start to the nearest finish. Raises NoPath if there is none.

    Args:
        problem: A Scene, Graph, Grid, Problem or networkx graph.
        start: Another start: (x, y) in a scene, and otherwise a name.
        finish: Another finish, or a list of them.
        snap: Whether a scene's blocked end moves to the nearest free point; see `Path.moved`.
    """
    if not isinstance(problem, Scene):
        if snap:
            raise InputError("`snap=True` moves the ends of a scene, not of a graph or a grid")
        rows = exercise_of(problem, start, finish).shortest
        if not rows:
            raise NoPath("no path joins the start to a goal")
        return Path(tuple(row.point for row in rows), float(rows[-1].g))
    scene = problem
    if start is not None or finish is not None:
        scene = scene.replace(start=start, finish=finish)
    points, domain = scene.ends(), scene.domain
    if len(domain.space.tail) > SMALL:
        from planner.routing import Router  # numba is slow to import

        return Router(scene).path(points[0], points[1:], snap=snap)
    first, *lasts = domain.enter_all(points, snap=snap)
    return _solve_on_graph(domain, first, lasts)


def _solve_on_graph(domain: Domain, start: End, finishes: Sequence[End]) -> Path:
    """A* on the visibility graph, finding a node's edges only when it is expanded."""
    graph = VisibilityGraph(domain.space, [end.entry for end in (start, *finishes)])
    goals = {node: end for end, nodes in zip(finishes, graph.nodes_at[1:]) for node in nodes}
    # No shortest path passes through a nook.
    useful = np.union1d(np.flatnonzero(graph.space.opening >= 0), np.array(list(goals), int))
    distance = domain.surface.distance
    straight = np.min([distance(graph.xy, np.array(end.entry)) for end in finishes], axis=0)

    def successors(node: int) -> Iterator[tuple[int, float]]:
        if node == _OUTSET:
            return ((sector, 0.0) for sector in graph.nodes_at[0])
        seen = graph.neighbours(node, useful)
        return zip(seen.tolist(), distance(graph.xy[node], graph.xy[seen]).tolist())

    def heuristic(node: int) -> float:
        return 0.0 if node == _OUTSET else float(straight[node])

    rows = shortest(Problem(_OUTSET, goals.__contains__, successors, heuristic, order=int))
    if not rows:
        raise NoPath
    nodes: list[Any] = [row.point for row in rows]
    corners = [(x, y) for x, y in graph.xy[nodes[2:-1]].tolist()]
    return domain.path(start, corners, goals[nodes[-1]])
