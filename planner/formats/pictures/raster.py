"""Pictures and Moving AI maps: dark pixels, or blocked cells, become polygons exactly."""

import io
import re
import warnings
from typing import Any

import numpy as np
import shapely
from PIL import Image, ImageOps

from planner.errors import InputError
from planner.geometry.predicates import Bools, Floats
from planner.geometry.shapes import MAX_VERTICES

MAX_PIXELS = 25_000_000
_TOO_LARGE = f"the picture has more pixels than the limit of {MAX_PIXELS:,}; scale it down"


def dark_pixels(data: bytes) -> Bools:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]) as opened,
        ):
            if opened.width * opened.height > MAX_PIXELS:
                raise InputError(_TOO_LARGE)
            grey = _grey(ImageOps.exif_transpose(opened))
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError):
        raise InputError(
            "the picture is damaged or cut short; save it again as PNG or JPEG"
        ) from None
    darkest, lightest = int(grey.min()), int(grey.max())
    if (contrast := lightest - darkest) < 64:
        return grey < 128
    # A thin line is smoothed to a pale grey, but still stands out from what is on both sides.
    ink = (_extreme(_extreme(grey, np.maximum), np.minimum) - grey).astype(np.int16)
    near = np.pad(ink, 1)
    shared = np.minimum(
        np.maximum(near[:-2, 1:-1], near[2:, 1:-1]), np.maximum(near[1:-1, :-2], near[1:-1, 2:])
    )
    thin = (ink > 0.15 * contrast) & (ink + shared > 0.34 * contrast)
    return (grey < darkest + 0.6 * contrast) | thin


def _extreme(grey: Any, pick: Any) -> Any:
    """The lightest or darkest pixel in the 3 × 3 square round each."""
    padded = np.pad(grey, 1, "edge")
    down = pick(pick(padded[:-2], padded[1:-1]), padded[2:])
    return pick(pick(down[:, :-2], down[:, 1:-1]), down[:, 2:])


def _grey(picture: Image.Image) -> Any:
    if picture.mode.startswith("I"):
        return np.asarray(picture) >> 8
    paper = Image.new("RGBA", picture.size, "white")
    return np.asarray(Image.alpha_composite(paper, picture.convert("RGBA")).convert("L"))


def blocked_cells(data: bytes) -> Bools:
    """A Moving AI map, in which `.`, `G` and `S` are free."""
    lines = data.decode("utf-8-sig", "replace").lower().split()
    end = lines.index("map") if "map" in lines[:9] else 0
    header, rows = dict(zip(lines[:end:2], lines[1:end:2])), lines[end + 1 :]
    if not all(re.fullmatch("[1-9][0-9]{0,8}", header.get(key, "")) for key in ("height", "width")):
        raise InputError('a map begins with the lines "type", "height N", "width N" and "map"')
    height, width = int(header["height"]), int(header["width"])
    if height * width > MAX_PIXELS:
        raise InputError(f"the map has more cells than the limit of {MAX_PIXELS:,}")
    if len(rows) != height:
        raise InputError(f"the map has {len(rows)} rows, and its header says {height}; mend one")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(
                f"row {number} of the map has {len(row)} cells, and its header says {width}"
            )
        if odd := re.search("[^.gs@otw]", row):
            raise InputError(
                f"row {number} of the map holds {odd[0]!r}; write . for free or @ for blocked"
            )
    cells = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width)
    return ~np.isin(cells, list(b".gs"))


def outline(blocked: Bools) -> Any:
    """The blocked squares as polygons. Squares that meet at a corner touch, so nothing leaks."""
    padded = np.pad(blocked, 1).astype(np.int8)
    edges = np.concatenate([_runs(padded), _runs(padded.T)[..., ::-1]])
    faces = shapely.get_parts(shapely.polygonize(shapely.linestrings(edges)))
    x, y = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(int).T
    return faces[blocked[y, x]]


def _runs(padded: Any) -> Floats:
    """The longest level edges that have the blocked squares on one and the same side."""
    side = np.diff(padded, axis=0)
    changes = side[:, 1:] != side[:, :-1]
    if np.count_nonzero(changes) > MAX_VERTICES:
        raise InputError(
            f"the dark parts have more corners than the limit of {MAX_VERTICES:,}; clean the "
            "picture of noise, or scale it down"
        )
    y, x = np.nonzero(changes)
    begins = np.flatnonzero(side[y, x + 1])
    return np.column_stack([x, y])[np.column_stack([begins, begins + 1])].astype(float)
