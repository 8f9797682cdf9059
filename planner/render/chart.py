"""The coordinates in which a scene is plotted."""

from matplotlib.axes import Axes

from planner.scene import Scene
from planner.scene.predicates import Floats


class Chart:
    """A flat scene is plotted in its own coordinates."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def of_plane(self, xy: Floats) -> Floats:
        return xy

    def of_file(self, xy: Floats) -> Floats:
        return xy

    def of_leg(self, ends: Floats) -> Floats:
        """A straight line in the plane."""
        return ends

    def finish(self, ax: Axes) -> None:
        ax.set_aspect("equal")


def chart_of(scene: Scene) -> Chart:
    return Chart(scene)
