"""A result in the format that a file's extension asks for."""

from collections.abc import Iterable
from typing import Any

from planner.errors import InputError
from planner.formats.files import FilePath, json_text
from planner.formats.scenes.geojson import scene_document
from planner.problems import Lesson, trace
from planner.render.destinations import Destination, check_destinations, deliver, format_for
from planner.render.tables import WRITERS
from planner.scene import Path, Scene
from planner.scene.units import METRES
from planner.text import chain

PATH_FORMATS = ("png", "svg", "pdf", "geojson")
TRACE_FORMATS = ("html", "pdf", "gif", "tex", "docx", *WRITERS)


def length_text(problem: Any, length: float, unit: str | None = None) -> str:
    """A length with its unit. On the Earth, `unit` is m, km or nmi."""
    if not isinstance(problem, Scene):
        return f"{length:.12g}"
    if problem.crs:
        unit = (unit or "").strip().lower() or (problem.unit if problem.unit in METRES else "m")
        return f"{length / METRES[str(unit)]:,.{1 if unit == 'm' else 3}f} {unit}"
    return f"{length:.8g} {problem.unit or ''}".strip()


def path_bytes(
    problem: Any,
    path: Path | None,
    kind: str,
    *,
    graph: bool = False,
    centred: bool | None = None,
    unit: str | None = None,
) -> bytes:
    caption = f"Shortest path: {length_text(problem, path.length, unit)}" if path else "No path"
    if isinstance(problem, Scene):
        if kind == "geojson":
            return json_text(scene_document(problem, path)).encode()
        return _scene_bytes(problem, path, caption, kind, graph, centred)
    if kind == "geojson":
        raise InputError("only a scene can be written as GeoJSON; use .png, .svg or .pdf")
    if graph or centred:
        raise InputError("`graph=True` and `centred=True` are for scenes; leave them out")
    return _diagram_bytes(problem, path, caption, kind)


def _scene_bytes(
    scene: Scene, path: Path | None, caption: str, kind: str, graph: bool, centred: bool | None
) -> bytes:
    from planner.render.plots.on_picture import on_picture_bytes
    from planner.render.plots.plot import plot_bytes

    if scene.picture and not (graph or scene.clearance):
        return on_picture_bytes(scene, scene.picture, path, caption, kind, centred)
    return plot_bytes(scene, path, caption, kind, graph, bool(centred))


def _diagram_bytes(problem: Any, path: Path | None, caption: str, kind: str) -> bytes:
    from planner.render.diagrams.diagram import View, diagram_for
    from planner.render.page.graphics import Page, Text, fitted, moved
    from planner.render.page.printing import picture

    drawing = diagram_for(problem)
    lesson = trace(
        problem, strategy="uniform-cost", revisit="never", ties="first-in", goal_test="taken"
    )
    diagram = drawing.of(lesson, 180)
    bare = lesson.last_step._replace(table=(), open=(), closed=())
    graphics = moved(diagram.draw(View(bare, None, path.points if path else ())), 5, 13)
    caption += f", {chain(path.points)}" if path else ""
    graphics.append(fitted(Text(5, 7, caption, 11, True), 180))
    return picture(Page(190, diagram.height + 18, graphics), kind)


def trace_bytes(lesson: Lesson, kind: str, fragment: bool = False) -> bytes:
    if kind in ("tex", "docx"):
        from planner.render.sheets.table_form import table_document
        from planner.render.writers.writing import write_document

        return write_document(table_document(lesson), kind, fragment)[0]
    if kind in WRITERS:
        return WRITERS[kind](lesson)
    if kind == "html":
        from planner.render.steps.step_page import step_page

        return step_page(lesson)
    from planner.render.page import printing
    from planner.render.steps.slides import slides

    return (printing.gif if kind == "gif" else printing.pdf)(slides(lesson))


def export(
    lesson: Lesson,
    file: Destination,
    *,
    format: str | None = None,
    fragment: bool = False,
    protect: Iterable[FilePath] = (),
) -> None:
    """Write a search as a page to step through, as slides, or as a table.

    Args:
        lesson: What `trace` returns.
        file: A file, or a binary stream.
        format: html for the page; pdf or gif for slides; csv, md, tex or docx for the table. A
            file's extension tells it, and a stream needs it.
        fragment: Whether to leave the preamble out of LaTeX.
        protect: Files that must not be written over.
    """
    kind, protect = format_for(file, format, TRACE_FORMATS), list(protect)
    if fragment and kind != "tex":
        raise InputError("`fragment=True` is for LaTeX; write a .tex file, or leave it out")
    check_destinations([file], protect)
    deliver([(file, [trace_bytes(trace(lesson), kind, fragment)])], protect)
