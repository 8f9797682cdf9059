"""SVG drawings: filled shapes are obstacles, and strokes are walls.

What is painted in the colour of the paper rubs out what lies under it.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import shapely
import svgelements as svg

from planner.errors import InputError
from planner.formats.pictures import svg_tree
from planner.geometry.predicates import XY, Floats, norm, winding_number
from planner.geometry.shapes import MAX_VERTICES
from planner.scene.conversion import positions

_FLATNESS = 1e-4  # how far a curve's chords may stray, as a share of the drawing's size


class Drawing(NamedTuple):
    geometries: list[Any]
    frame: Any  # the page, if the file gives one
    ends: dict[str, list[XY]]


class _Paint(NamedTuple):
    geometry: Any
    colour: Any
    width: float = 0  # of a stroke
    cap: str = "flat"


@np.errstate(all="ignore")  # what is not finite is refused by name
def read_drawing(data: bytes) -> Drawing:
    root = svg_tree.parse(data)
    try:
        page = svg_tree.simplify(root)
        frame = page and shapely.box(
            *positions([page[:2], np.add(page[:2], page[2:])], "the page").ravel()
        )
        paints, ends = _read_shapes(root, frame)
        paper = svg.Color(root.get("background-color") or root.get("background") or "white")
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise InputError(
            "the drawing holds a size, transform or path that is not valid SVG; save it "
            "again as plain SVG"
        ) from None
    return Drawing(_with_joins(_inked(paints, frame, paper), frame), frame, ends)


def _read_shapes(root: ElementTree.Element, frame: Any) -> tuple[list[_Paint], dict[str, list[XY]]]:
    parsed = svg.SVG.parse(io.BytesIO(ElementTree.tostring(root)), reify=False, on_error="raise")
    shapes = [
        e
        for e in parsed.elements()
        if isinstance(e, svg.Shape) and e.values.get("visibility") not in ("hidden", "collapse")
    ]
    corners = np.array([box for shape in shapes if not frame and (box := shape.bbox())]).reshape(
        -1, 2
    )
    size = (
        frame.length / 4 if frame else float(np.ptp(corners, axis=0).max() if len(corners) else 0)
    )
    paints, marks, vertices = list[_Paint](), defaultdict[str, list[Floats]](list), 0
    for shape in shapes:
        lines = list(_flatten(shape, size or 1))
        if (vertices := vertices + sum(map(len, lines))) > MAX_VERTICES:
            raise InputError(f"the drawing has more vertices than the limit of {MAX_VERTICES:,}")
        if lines and svg_tree.END in shape.values:
            marks[shape.values[svg_tree.END]] += lines
        elif lines:
            paints += _paints(shape, lines)
    ends = defaultdict(list)
    for mark, lines in marks.items():
        ends[mark.split()[0]].append(shapely.MultiLineString(lines).envelope.centroid.coords[0])
    return paints, ends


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
        cap = {"round": "round", "square": "square"}.get(shape.values.get("stroke-linecap"), "flat")
        yield from (_Paint(shapely.linestrings(line), shape.stroke, width, cap) for line in lines)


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
        winding[face] += winding_number(xy[:-1], xy[1:])
    return shapely.union_all(faces[(winding % 2 if rule == "evenodd" else winding) != 0])


def _inked(paints: list[_Paint], frame: Any, paper: Any) -> list[_Paint]:
    """What is left on the page when all is painted."""

    def differs(a: Any, b: Any) -> bool:
        return max(abs(a.red - b.red), abs(a.green - b.green), abs(a.blue - b.blue)) > 8

    white = svg.Color("white")
    paper = paper if paper.value is not None and paper.alpha else white
    while paints and frame and (paints[0].geometry & frame).area > 0.98 * frame.area:
        carved = any(not p.width and not differs(p.colour, white) for p in paints[1:])
        if carved and paints[0].colour.luminance < 0.5:
            break
        paper, paints = paints[0].colour, paints[1:]
    left = np.array([paint.geometry for paint in paints], object)
    tree, ink = shapely.STRtree(left), np.array([differs(p.colour, paper) for p in paints], bool)
    for i in np.flatnonzero(~ink):
        rubber = left[i].buffer(paints[i].width / 2, cap_style="flat")
        under = (near := tree.query(rubber))[(near < i) & ink[near]]
        # A stroke along the rubber's rim still shows.
        rims = shapely.buffer(rubber, [-paints[j].width / 4 for j in under], join_style="mitre")
        left[under] = shapely.difference(left[under], rims)
    return [
        paints[i]._replace(geometry=part)
        for i in np.flatnonzero(ink)
        for part in shapely.get_parts(left[i])
        if not part.is_empty
    ]


def _with_joins(paints: list[_Paint], frame: Any) -> list[Any]:
    """Walls have no thickness, so what touches only by a stroke's width gets a short join."""
    drawn = len(paints)
    paints = paints + ([_Paint(frame.exterior, None)] if frame else [])
    geometries = np.array([paint.geometry for paint in paints], object)
    widths = np.array([paint.width for paint in paints])
    inked = np.array(
        [
            p.geometry.buffer(p.width / 2, cap_style=p.cap) if p.width else p.geometry
            for p in paints
        ],
        object,
    )
    stroke = np.flatnonzero(widths)
    shapely.prepare(geometries)
    which, other = shapely.STRtree(inked).query(inked[stroke], "intersects")
    one, other = stroke[which][stroke[which] != other], other[stroke[which] != other]
    lines = geometries[one]
    sources = np.concatenate([lines, shapely.get_point(lines, 0), shapely.get_point(lines, -1)])
    joins = shapely.shortest_line(np.tile(geometries[other], 3), sources)
    gaps = shapely.length(joins)
    wanted = (gaps > 0) & (gaps <= 0.75 * np.tile(widths[one] + widths[other], 3))
    # A stroke that only outlines a fill adds nothing.
    fills = geometries[:drawn][widths[:drawn] == 0]
    outlines = stroke[shapely.STRtree(geometries[stroke]).query(fills, "covers")[1]]
    return [
        *np.delete(geometries[:drawn], outlines),
        *dict.fromkeys(shapely.normalize(joins[wanted])),
    ]
