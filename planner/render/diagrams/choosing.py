"""Choosing the diagram for an exercise, and refusing one too large to print."""

from planner.errors import InputError
from planner.problems import Exercise, Graph, Grid, Lesson, LetteredScene
from planner.render.diagrams.diagram import Diagram
from planner.render.diagrams.grid import GridDiagram
from planner.render.diagrams.scene import SceneDiagram

MAX_LETTERS = 120
MAX_NODES, MAX_EDGES = 40, 100
MAX_SIDE = 20


def check_printable(exercise: Exercise) -> None:
    sizes = []
    if isinstance(exercise, Grid):
        sizes = [
            (len(exercise.rows), MAX_SIDE, "rows"),
            (len(exercise.rows[0]), MAX_SIDE, "columns"),
        ]
    elif isinstance(exercise, Graph):
        sizes = [
            (len(exercise.points), MAX_NODES, "points"),
            (len(exercise.edges), MAX_EDGES, "edges"),
        ]
    elif isinstance(exercise, LetteredScene):
        sizes = [(len(exercise.points) - 1 - len(exercise.goals), MAX_LETTERS, "lettered vertices")]
    for size, limit, what in sizes:
        if size > limit:
            raise InputError(
                f"{size:,} {what} are too many to print (the limit is {limit}); "
                "use `planner solve` for the shortest path"
            )


def natural_height(exercise: Exercise) -> float:
    """The height in millimetres that a diagram needs on a page to be legible."""
    if isinstance(exercise, Grid):
        return max(105, 7 + 9.5 * len(exercise.rows))
    if isinstance(exercise, Graph):
        return min(190, 25 + 3 * len(exercise.points) + 2.2 * len(exercise.edges))
    return min(195, 60 + 2.2 * len(exercise.points))


def diagram_of(lesson: Lesson, width: float, height: float) -> Diagram:
    exercise = lesson.exercise
    check_printable(exercise)
    if isinstance(exercise, LetteredScene):
        return SceneDiagram(lesson, exercise, width, height)
    if isinstance(exercise, Grid):
        return GridDiagram(lesson, exercise, width, height)
    if isinstance(exercise, Graph):
        from planner.render.diagrams.graph import GraphDiagram  # loads Graphviz

        return GraphDiagram(lesson, exercise, width, height)
    raise InputError("a problem given by functions has no picture; write it as a Graph")
