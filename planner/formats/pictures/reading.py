"""Scenes from pictures, in the picture's own coordinates: x to the right and y down."""

import logging
from typing import Any

import numpy as np
import shapely

from planner.formats.pictures import raster
from planner.formats.pictures.fences import fences
from planner.scene import Scene
from planner.scene.conversion import shapes_of


def read_picture(data: bytes, kind: str, fence: bool) -> Scene:
    """`kind` is raster, svg or map."""
    ends: dict[str, Any] = {}
    if kind == "svg":
        from planner.formats.pictures.svg import read_drawing  # svgelements is slow to import

        drawn, frame, ends = read_drawing(data)
    else:
        blocked = raster.blocked_cells(data) if kind == "map" else raster.dark_pixels(data)
        drawn, frame = list(raster.outline(blocked)), shapely.box(0, 0, *blocked.shape[::-1])
    page = frame or _page_round(drawn)
    walls = fences(np.array(drawn, object), page) if fence and kind != "map" else []
    if walls:
        logging.getLogger("planner").warning(
            "This looks like a maze, so the way round its outside is fenced off; "
            "`fence=False` opens it."
        )
    name = "a filled shape of the drawing" if kind == "svg" else "a dark part of the picture"
    shapes = [shape._replace(name=name) for shape in shapes_of(drawn, "obstacle")]
    return Scene(
        shapes,
        ends.get("start"),
        ends.get("finish"),
        page if walls else frame,
        walls=walls,
        y_down=True,
    )


def _page_round(drawn: list[Any]) -> Any:
    extent = shapely.GeometryCollection(drawn).envelope
    return extent.buffer(extent.length / 40, join_style="mitre")
