"""Placing labels where they touch nothing."""

from typing import Any

import numpy as np
import shapely

from planner.geometry.predicates import Floats
from planner.render.page.graphics import Text

FORBIDDEN = 1000.0


class Placer:
    """Tries a label at many spots and takes the cheapest. Each label placed is then avoided."""

    def __init__(self, width: float, height: float) -> None:
        self._frame = np.array([width, height])
        self._avoided: list[tuple[Any, float]] = []
        self._taken = np.empty((0, 4))

    def avoid(self, geometry: Any, cost: float = FORBIDDEN) -> None:
        shapely.prepare(geometry)
        self._avoided.append((geometry, cost))

    def reserve(self, bounds: Any) -> None:
        self._taken = np.vstack([self._taken, bounds])

    def best(
        self, text: Text, spots: Floats, costs: Floats, pad: float = 0.7
    ) -> tuple[Text, float]:
        """The text centred on its best spot, and the cost: FORBIDDEN or more if it touches."""
        half = np.array([text.width, text.height]) / 2 + pad
        descent = 0.3 * text.height * any(letter in text.text for letter in "JQgjpqy")
        low, high = spots - half, spots + half + [0, descent]
        boxes = shapely.box(*low.T, *high.T)
        total = costs + 5 * FORBIDDEN * ((low < 0) | (high > self._frame)).any(1)
        for geometry, cost in self._avoided:
            total += cost * shapely.intersects(geometry, boxes)
        overlaps = (low[:, None] < self._taken[:, 2:]) & (high[:, None] > self._taken[:, :2])
        total += 2 * FORBIDDEN * overlaps.all(2).any(1)
        x, y = spots[total.argmin()].tolist()
        return text._replace(x=x, y=y, align="centre"), float(total.min())

    def place(self, text: Text, spots: Floats, costs: Floats) -> tuple[Text, float]:
        placed, cost = self.best(text, spots, costs)
        self.reserve(placed.bounds(0.2))
        return placed, cost


def beside(text: Text, anchors: Floats, directions: Floats, gaps: Floats) -> Floats:
    """Centres that put a text's box a gap away from anchors, in unit directions."""
    reach = np.abs(directions) @ np.array([text.width, text.height]) / 2
    return anchors + directions * (reach + gaps)[:, None]
