"""A graph, a grid or a lesson on matplotlib Axes, drawn as its sheet draws it."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from planner.errors import InputError, quote
from planner.geometry.predicates import Floats
from planner.problems import Lesson, exercise_of, trace
from planner.render.diagrams.diagram import Diagram, View, diagram_for
from planner.render.page.graphics import Graphic, Text, moved
from planner.render.page.printing import draw_graphics
from planner.render.plots.path_layers import Route, draw_line

_WIDTH = 150  # millimetres


def plot_diagram(ax: Axes, problem: Any, routes: list[Route], step: int | None) -> None:
    if isinstance(problem, Lesson):
        lesson, view = problem, View.at(problem, _step_of(problem, step))
    else:
        lesson, view = bare_lesson(problem), None
    diagram = diagram_for(exercise_of(lesson)).of(lesson, _WIDTH)
    graphics = diagram.draw(view)
    corners = diagram.in_data(np.array([(0, 0), (diagram.width, diagram.height)]))
    # Paths run over the shapes and under the words.
    for zorder, wanted in (1, False), (4, True):
        layer = [graphic for graphic in graphics if isinstance(graphic, Text) == wanted]
        ax.add_artist(_OnAxes(layer, corners, diagram.width, zorder))
    for path, style in routes:
        draw_line(ax, _lines_of(diagram, lesson, path.points), {"alpha": 0.75} | style)
    if not ax.has_data() or ax.get_autoscale_on():
        (left, top), (right, bottom) = corners
        ax.set(xlim=(left, right), ylim=(bottom, top))
        ax.set_aspect(abs((right - left) / (top - bottom)) * diagram.height / diagram.width)
        ax.set_axis_off()


def bare_lesson(problem: Any) -> Lesson:
    """A search that any graph or grid allows, and that finds its shortest path."""
    return trace(
        problem, strategy="uniform-cost", revisit="never", ties="first-in", goal_test="taken"
    )


def _step_of(lesson: Lesson, number: int | None) -> Any:
    steps = list(lesson.steps())
    if number is None:
        return steps[-1]
    if not isinstance(number, (int, np.integer)) or not -len(steps) <= number < len(steps):
        raise InputError(
            f"there is no step {quote(number)}; this search has steps 0 to {len(steps) - 1}"
        )
    return steps[number]


def _lines_of(diagram: Diagram, lesson: Lesson, points: tuple[Any, ...]) -> list[Floats]:
    if isinstance(points[0], tuple) and points[0] not in lesson.exercise.points:
        return [np.array(points)]  # a scene's own coordinates
    return [diagram.in_data(np.array(diagram.route(*leg))) for leg in pairwise(points)]


class _OnAxes(Artist):
    """Graphics in millimetres, which grow and shrink with the axes, type and all."""

    def __init__(self, graphics: list[Graphic], corners: Floats, width: float, zorder: int) -> None:
        super().__init__()
        self._graphics, self._corners, self._width = graphics, corners, width
        self.set_zorder(zorder)

    def draw(self, renderer: Any) -> None:
        (left, top), (right, _) = self.get_transform().transform(self._corners)
        per_mm = renderer.points_to_pixels(72 / 25.4)
        scale = abs(right - left) / per_mm / self._width
        draw_graphics(renderer, moved(self._graphics, 0, 0, scale), left, top, self.get_clip_box())
