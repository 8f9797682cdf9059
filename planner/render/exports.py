"""A result in the format that a file's extension asks for."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from planner.errors import InputError
from planner.formats.files import FilePath, format_of, json_text, write_files
from planner.formats.scenes.geojson import scene_document
from planner.problems import Lesson, trace
from planner.problems.lettered_scene import METRES
from planner.render import wording
from planner.render.tables import WRITERS
from planner.scene import Path, Scene

PATH_FORMATS = ("png", "svg", "pdf", "geojson")
TRACE_FORMATS = ("html", "pdf", "gif", *WRITERS)


def length_text(problem: Any, length: float, unit: str | None = None) -> str:
    """A length with its unit. On the Earth, `unit` is m, km or nmi."""
    if not isinstance(problem, Scene):
        return f"{length:.12g}"
    if problem.crs:
        unit = (unit or "").strip().lower() or (problem.unit if problem.unit in METRES else "m")
        return f"{length / METRES[str(unit)]:,.{1 if unit == 'm' else 3}f} {unit}"
    return f"{length:.8g} {problem.unit or ''}".strip()


def path_bytes(
    problem: Any, path: Path | None, kind: str, *, graph: bool = False, unit: str | None = None
) -> bytes:
    if kind == "geojson":
        if not isinstance(problem, Scene):
            raise InputError("only a scene can be written as GeoJSON; use .png, .svg or .pdf")
        return json_text(scene_document(problem, path)).encode()
    caption = f"Shortest path: {length_text(problem, path.length, unit)}" if path else "No path"
    if isinstance(problem, Scene):
        from planner.render.plots.plot import plot_bytes

        return plot_bytes(problem, path, caption, kind, graph)
    return _diagram_bytes(problem, path, caption, kind)


def _diagram_bytes(problem: Any, path: Path | None, caption: str, kind: str) -> bytes:
    from planner.render.diagrams.choosing import check_printable, diagram_of, natural_height
    from planner.render.diagrams.diagram import View
    from planner.render.page.graphics import Page, Text, fitted, moved
    from planner.render.page.printing import picture

    check_printable(problem)
    lesson = trace(problem, revisit="never", heuristic="zero")
    diagram = diagram_of(lesson, 180, natural_height(problem))
    bare = deque(lesson.steps(), maxlen=1)[0]._replace(rows=(), closed=())
    graphics = moved(diagram.draw(View(bare, None, path.points if path else ())), 5, 13)
    caption += f", {wording.chain(path.points)}" if path else ""
    graphics.append(fitted(Text(5, 7, caption, 11, True), 180))
    return picture(Page(190, diagram.height + 18, graphics), kind)


def trace_bytes(lesson: Lesson, kind: str) -> bytes:
    if kind in WRITERS:
        return WRITERS[kind](lesson)
    if kind == "html":
        from planner.render.steps.step_page import step_page

        return step_page(lesson)
    from planner.render.page import printing
    from planner.render.steps.slides import slides

    return (printing.gif if kind == "gif" else printing.pdf)(slides(lesson))


def export(lesson: Lesson, file: FilePath, *, protect: Iterable[FilePath] = ()) -> None:
    """Write a trace as a page (.html), slides (.pdf, .gif) or a table (.csv, .md, .tex)."""
    write_files({file: trace_bytes(lesson, format_of(file, TRACE_FORMATS))}, protect)
