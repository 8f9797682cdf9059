"""SVG drawings: filled shapes are obstacles, and strokes are walls.

What is painted in the colour of the paper rubs out what lies under it. The drawing is parsed
from memory, and pictures, style sheets and other files that it names are never opened.
"""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import shapely
import svgelements as svg

from planner.errors import InputError
from planner.formats.geojson import end_named
from planner.scene.predicates import XY, Floats, cross, norm
from planner.scene.shapes import MAX_VERTICES, positions

MAX_BYTES = 20_000_000
MAX_ELEMENTS = 100_000
_MAX_DEPTH = 100
_FLATNESS = 1e-4  # how far a curve's chords may stray, as a share of the drawing's size
_NOT_DRAWN = ("image", "text", "marker", "mask", "pattern", "foreignObject", "metadata", "script")


class Drawing(NamedTuple):
    geometries: list[Any]
    frame: Any  # the page, if the file gives one
    ends: dict[str, list[XY]]


class _Paint(NamedTuple):
    geometry: Any
    colour: Any
    width: float = 0  # of a stroke


def read_drawing(data: bytes) -> Drawing:
    if len(data) > MAX_BYTES:
        raise InputError(f"the drawing is larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"broken SVG: {error}; mend the file there") from None
    if _tag(root) != "svg":
        raise InputError("this XML is not an SVG drawing; give GeoJSON, SVG, PNG, JPEG or a .map")
    _check_size(root, {e.get("id"): e for e in root.iter()}, {}, 0)
    ends: dict[str, list[XY]] = {"start": [], "finish": []}
    try:
        frame = _prepare(root)
        shapes = list(_visible_shapes(root))
        corners = np.array([box for shape in shapes if (box := shape.bbox())]).reshape(-1, 2)
        size = (
            frame.length / 4
            if frame
            else float(np.ptp(corners, axis=0).max() if len(corners) else 0)
        )
        paints, vertices = list[_Paint](), 0
        for shape in shapes:
            lines = list(_flatten(shape, size or 1))
            if (vertices := vertices + sum(map(len, lines))) > MAX_VERTICES:
                raise InputError(
                    f"the drawing has more vertices than the limit of {MAX_VERTICES:,}"
                )
            if lines and (role := end_named(shape.id)):
                ends[role].append(shapely.MultiLineString(lines).envelope.centroid.coords[0])
            elif lines:
                paints += _paints(shape, lines)
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise InputError(
            "the drawing holds a size, transform or path that is not valid SVG; save it "
            "again as plain SVG"
        ) from None
    return Drawing(_with_joins(_inked(paints, frame)), frame, ends)


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _check_size(
    element: ElementTree.Element, by_id: dict[Any, Any], known: dict[Any, int], depth: int
) -> int:
    """The number of elements once every `use` is copied out, which a small file can make vast."""
    if depth > _MAX_DEPTH:
        raise InputError(
            f"groups and copies are nested more than {_MAX_DEPTH} deep, or in a circle; "
            "flatten them"
        )
    if element not in known:
        links = [v[1:] for k, v in element.items() if k.endswith("href") and _tag(element) == "use"]
        parts = [*element, *(by_id[link] for link in links if link in by_id)]
        known[element] = 1 + sum(_check_size(part, by_id, known, depth + 1) for part in parts)
    if known[element] > MAX_ELEMENTS:
        raise InputError(
            f"the drawing has more elements than the limit of {MAX_ELEMENTS:,}; simplify it"
        )
    return known[element]


def _prepare(root: ElementTree.Element) -> Any:
    """Drop what is not drawn, keep coordinates as the file gives them, and return the page."""
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if _tag(child) not in _NOT_DRAWN]
        for i, child in enumerate(parent):
            if _tag(child) == "symbol":
                parent[i] = ElementTree.Element(root.tag.removesuffix("svg") + "defs")
                parent[i].append(child)
            # Opacity is not inherited as other properties are, and the parser overlooks that.
            style = f"opacity:{child.get('opacity')};{child.get('style', '')};"
            if re.search(r"(^|;)\s*opacity:\s*0\.?0*\s*;", style):
                child.set("style", "display:none")
    if "viewBox" in root.attrib:
        x, y, width, height = map(float, root.attrib["viewBox"].replace(",", " ").split())
        root.attrib |= {
            "width": repr(width),
            "height": repr(height),
            "viewBox": f"0 0 {width} {height}",
        }
    elif any("%" in root.get(key, "%") for key in ("width", "height")):
        return None
    else:
        x = y = 0
        width, height = (svg.Length(root.get(key)).value(ppi=96) for key in ("width", "height"))
    if not (width > 0 and height > 0):
        raise InputError("the drawing's page has no area; mend its width, height or viewBox")
    return shapely.box(*positions([(x, y), (x + width, y + height)], "the page").ravel())


def _visible_shapes(root: ElementTree.Element) -> Iterator[Any]:
    parsed = svg.SVG.parse(io.BytesIO(ElementTree.tostring(root)), reify=False, on_error="raise")
    for element in parsed.elements():
        if isinstance(element, svg.Shape) and element.values.get("visibility") not in (
            "hidden",
            "collapse",
        ):
            yield element


def _flatten(shape: Any, size: float) -> Iterator[Floats]:
    """Each subpath as a polyline on the page."""
    m = shape.transform
    linear, lines = np.array([(m.a, m.b), (m.c, m.d)], float), list[list[Any]]()
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svg.Move) or not lines:
            lines.append([])
        elif isinstance(segment, svg.Curve):
            extent = norm(np.ptp(np.array(segment.npoint(np.linspace(0, 1, 5))) @ linear, axis=0))
            count = min(int(np.sqrt(extent / size / _FLATNESS)), 400) + 2
            lines[-1] += np.array(segment.npoint(np.linspace(0, 1, count + 1)[1:-1])).tolist()
        lines[-1].append((segment.end.x, segment.end.y))
    for line in lines:
        xy = positions(np.array(line, float) @ linear + (float(m.e), float(m.f)), "the drawing")
        if np.ptp(xy, axis=0).any():
            yield xy.round(11 - int(np.log10(size)))


def _paints(shape: Any, lines: list[Floats]) -> Iterator[_Paint]:
    def shows(colour: Any) -> bool:
        return colour is not None and colour.value is not None and colour.alpha > 0

    area = _filled(lines if shows(shape.fill) else [], shape.values.get("fill-rule"))
    if not area.is_empty:
        yield _Paint(area, shape.fill)
    if shows(shape.stroke) and shape.stroke_width:
        width = float(shape.implicit_stroke_width)
        yield from (_Paint(shapely.linestrings(line), shape.stroke, width) for line in lines)


def _filled(lines: list[Floats], rule: str | None) -> Any:
    rings = [shapely.linearrings(np.vstack([line, line[0]])) for line in lines if len(line) > 2]
    if not rings:
        return shapely.Polygon()
    if len(rings) == 1 and rings[0].is_simple:
        return shapely.remove_repeated_points(shapely.polygons(rings[0]))
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(rings))))
    spots, winding = shapely.point_on_surface(faces), np.zeros(len(faces), int)
    for ring, face in shapely.STRtree(spots).query(np.array(rings, object)).T:
        xy = shapely.get_coordinates(rings[ring]) - spots[face].coords[0]
        upward = np.diff((xy[:, 1] > 0).astype(int))
        winding[face] += upward[upward * cross(xy[:-1], xy[1:]) > 0].sum()
    return shapely.union_all(faces[(winding % 2 if rule == "evenodd" else winding) != 0])


def _inked(paints: list[_Paint], frame: Any) -> list[_Paint]:
    """What is left on the page when all is painted."""

    def differs(a: Any, b: Any) -> bool:
        return max(abs(a.red - b.red), abs(a.green - b.green), abs(a.blue - b.blue)) > 8

    paper = white = svg.Color("white")
    if paints and frame and (paints[0].geometry & frame).area > 0.98 * frame.area:
        carved = any(not p.width and not differs(p.colour, white) for p in paints[1:])
        if not (carved and paints[0].colour.luminance < 0.5):
            paper, paints = paints[0].colour, paints[1:]
    left = np.array([paint.geometry for paint in paints], object)
    tree, ink = shapely.STRtree(left), np.array([differs(p.colour, paper) for p in paints], bool)
    for i in np.flatnonzero(~ink):
        rubber = left[i].buffer(paints[i].width / 2, cap_style="flat")
        under = (near := tree.query(rubber))[(near < i) & ink[near]]
        # A stroke along the rubber's rim still shows.
        rims = shapely.buffer(rubber, [-paints[j].width / 4 for j in under], join_style="mitre")
        left[under] = shapely.difference(left[under], rims)
    # A stroke that only outlines a fill adds nothing.
    fill = ink & np.array([not paint.width for paint in paints], bool)
    ink[
        np.flatnonzero(ink & ~fill)[
            shapely.STRtree(left[ink & ~fill]).query(left[fill], "covers")[1]
        ]
    ] = False
    return [
        paints[i]._replace(geometry=part)
        for i in np.flatnonzero(ink)
        for part in shapely.get_parts(left[i])
        if not part.is_empty
    ]


def _with_joins(paints: list[_Paint]) -> list[Any]:
    """Walls have no thickness, so strokes that touch only by their width get a short join."""
    geometries = np.array([paint.geometry for paint in paints], object)
    widths = np.array([paint.width for paint in paints])
    stroke = np.flatnonzero(widths).repeat(2)
    tips = shapely.get_point(geometries[stroke], np.tile([0, -1], len(stroke) // 2))
    tip, other = shapely.STRtree(geometries).query(tips, "dwithin", widths.max(initial=0))
    joins = shapely.shortest_line(tips[tip], geometries[other])
    gaps = shapely.length(joins)
    wanted = (gaps > 0) & (gaps <= (widths[stroke[tip]] + widths[other]) / 2 * (1 - 1e-9))
    wanted[wanted] = ~shapely.intersects(geometries[stroke[tip[wanted]]], geometries[other[wanted]])
    return [*geometries, *joins[wanted]]
