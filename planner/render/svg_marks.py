"""Marks as SVG elements, for pages that a browser shows."""

from html import escape

from planner.render.fonts import MM_PER_POINT
from planner.render.marks import Area, Line, Mark, Polyline

_ANCHORS = {"left": "start", "centre": "middle", "right": "end"}


def path_data(points: Polyline) -> str:
    return "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def element(mark: Mark) -> str:
    if isinstance(mark, Line):
        dashes = ' stroke-dasharray="1 1"' * mark.dashed
        return (
            f'<path d="{path_data(mark.points)}" fill="none" stroke="{mark.colour}" '
            f'stroke-width="{mark.width:.2f}"{dashes}/>'
        )
    if isinstance(mark, Area):
        rings = "".join(f"{path_data(ring)}Z" for ring in mark.rings)
        return (
            f'<path d="{rings}" fill="{mark.fill or "none"}" stroke="{mark.edge or "none"}" '
            f'stroke-width="{mark.width:.2f}"/>'
        )
    place = (
        f'x="{mark.x:.2f}" y="{mark.y + mark.height / 2:.2f}" text-anchor="{_ANCHORS[mark.align]}"'
    )
    weight = ' font-weight="bold"' * mark.bold
    return (
        f'<text {place} font-size="{mark.size * MM_PER_POINT:.2f}" '
        f'fill="{mark.colour}"{weight}>{escape(mark.text)}</text>'
    )
