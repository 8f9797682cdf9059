"""The coordinates in which a scene is plotted."""

from typing import TYPE_CHECKING, cast

from matplotlib.axes import Axes

from planner.geometry.predicates import Floats
from planner.scene import Scene

if TYPE_CHECKING:
    from planner.geometry.earth.frame import Earth


class Chart:
    """A flat scene is plotted in its own coordinates."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def of_file(self, xy: Floats) -> Floats:
        return xy

    def of_line(self, line: Floats) -> Floats:
        """A polyline in the solvers' plane."""
        return line

    def finish(self, ax: Axes) -> None:
        ax.set_aspect("equal")
        if self.scene.y_down:
            ax.yaxis.set_inverted(True)


def chart_of(scene: Scene) -> Chart:
    if scene.domain.flat:
        return Chart(scene)
    from planner.render.plots.earth_charts import earth_chart  # loads pyproj

    return earth_chart(scene, cast("Earth", scene.domain.surface))
