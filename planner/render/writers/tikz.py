"""Graphics as a TikZ picture, in millimetres."""

from matplotlib.colors import to_rgb

from planner.render.page.graphics import Area, Graphic, Line, Page, Polyline
from planner.render.writers.latex_text import latex

_ANCHORS = {"left": "base west", "centre": "base", "right": "base east"}


def tikz_picture(page: Page) -> list[str]:
    return [
        r"\begin{tikzpicture}[x=1mm,y=-1mm,line cap=round,line join=round,inner sep=0pt,"
        r"font=\sffamily\fontsize{10}{12}\selectfont]",
        rf"\useasboundingbox (0,0) rectangle ({page.width:.2f},{page.height:.2f});",
        *filter(None, map(_command, page.graphics)),
        r"\end{tikzpicture}",
    ]


def _colour(name: str) -> str:
    red, green, blue = (round(255 * channel) for channel in to_rgb(name))
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _line(points: Polyline) -> str:
    return " -- ".join(f"({x:.2f},{y:.2f})" for x, y in points)


def _command(graphic: Graphic) -> str:
    if isinstance(graphic, Line):
        style = f"draw={_colour(graphic.colour)},line width={graphic.width:.2f}mm"
        return rf"\path[{style}{',dashed' * graphic.dashed}] {_line(graphic.points)};"
    if isinstance(graphic, Area):
        styles = [f"fill={_colour(graphic.fill)}"] if graphic.fill else []
        if graphic.edge:
            styles += [f"draw={_colour(graphic.edge)}", f"line width={graphic.width:.2f}mm"]
        rings = " ".join(f"{_line(ring)} -- cycle" for ring in graphic.rings)
        return rings and rf"\path[{','.join(styles)}] {rings};"
    if not graphic.text.strip():
        return ""
    # Scaling the node gives any size, whatever sizes the font comes in.
    scale = 0.107 * graphic.size
    style = f"anchor={_ANCHORS[graphic.align]},text={_colour(graphic.colour)},scale={scale:.3f}"
    text = rf"\bfseries {latex(graphic.text)}" if graphic.bold else latex(graphic.text)
    return rf"\node[{style}] at ({graphic.x:.2f},{graphic.y + graphic.height / 2:.2f}) {{{text}}};"
