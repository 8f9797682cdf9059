"""Graphics as SVG elements, for pages that a browser shows."""

from html import escape

from planner.render.page.fonts import MM_PER_POINT
from planner.render.page.graphics import Area, Graphic, Line, Polyline

_ANCHORS = {"left": "start", "centre": "middle", "right": "end"}


def path_data(points: Polyline) -> str:
    return "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def element(graphic: Graphic) -> str:
    if isinstance(graphic, Line):
        dashes = ' stroke-dasharray="1 1"' * graphic.dashed
        return (
            f'<path d="{path_data(graphic.points)}" fill="none" stroke="{graphic.colour}" '
            f'stroke-width="{graphic.width:.2f}"{dashes}/>'
        )
    if isinstance(graphic, Area):
        rings = "".join(f"{path_data(ring)}Z" for ring in graphic.rings)
        return (
            f'<path d="{rings}" fill="{graphic.fill or "none"}" stroke="{graphic.edge or "none"}" '
            f'stroke-width="{graphic.width:.2f}"/>'
        )
    baseline = graphic.y + graphic.height / 2
    place = f'x="{graphic.x:.2f}" y="{baseline:.2f}" text-anchor="{_ANCHORS[graphic.align]}"'
    weight = ' font-weight="bold"' * graphic.bold
    return (
        f'<text {place} font-size="{graphic.size * MM_PER_POINT:.2f}" '
        f'fill="{graphic.colour}"{weight}>{escape(graphic.text)}</text>'
    )
