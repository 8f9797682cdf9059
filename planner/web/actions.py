"""What the page can ask for. Each action takes the request's body and its query."""

import contextlib
import io
import json
import math
from collections.abc import Callable, Mapping
from typing import Any

import planner

Query = Mapping[str, str]
_MOST_VERTICES_TRACED = 120


def _scene(data: bytes) -> planner.Scene:
    scene = planner.loads(data)
    if not isinstance(scene, planner.Scene):
        raise planner.InputError("the editor draws polygon scenes, not graphs or grids")
    return scene


def open_file(body: bytes, query: Query) -> Any:
    return planner.editable(body, coordinates=query.get("coordinates"))


def example_names(body: bytes, query: Query) -> list[str]:
    return [name for name, file in planner.examples().items() if file.suffix == ".geojson"]


def example(body: bytes, query: Query) -> Any:
    if query.get("name") not in example_names(body, query):
        raise planner.InputError("there is no such example")
    return planner.editable(planner.examples()[query["name"]].read_bytes())


def generate(body: bytes, query: Query) -> Any:
    made = planner.generate(
        query.get("kind", "puzzle"), query.get("seed", 0), difficulty=query.get("difficulty")
    )
    return planner.editable(planner.dumps(made))


def analyse(body: bytes, query: Query) -> dict[str, Any]:
    """The path and, for a scene small enough, its letters and table."""
    scene = _scene(body)
    found: dict[str, Any] = {"path": [], "length": None, "unit": "m" if scene.crs else scene.unit}
    try:
        if scene.vertex_count > _MOST_VERTICES_TRACED:
            raise planner.InputError(f"the editor traces up to {_MOST_VERTICES_TRACED} vertices")
        lesson = planner.trace(scene)
    except planner.InputError as error:
        found |= {"points": [], "rows": [], "note": f"There is no table: {error}."}
    else:
        found |= _lettered(lesson)
        if lesson.path and not (scene.crs or lesson.misses_shortest):  # no need to solve again
            places = {point["name"]: point["at"] for point in found["points"]}
            length = float(lesson.exercise.true_length(lesson.path))
            return found | {"path": [places[name] for name in lesson.path], "length": length}
    with contextlib.suppress(planner.NoPath):
        path = planner.solve(scene)
        found |= {"path": path.points, "length": path.length}
    return found


def _lettered(lesson: planner.Lesson) -> dict[str, Any]:
    lettered: Any = lesson.exercise
    points = []
    for name in lettered.points:
        opens, width = lettered.sector(lettered.nodes[name][0])
        angle = opens + width / 2 if name not in (lettered.start, *lettered.goals) else -math.pi / 2
        points.append(
            {
                "name": name,
                "at": lettered.place(name),
                "angle": angle,
                "h": lesson.show(lesson.problem.heuristic(name)),
            }
        )
    rows = [
        {
            "cells": [values[-1] for values in lesson.cells(entry).values()],
            "crossed_out": entry.row.crossed_out,
        }
        for entry in lesson.table
    ]
    return {
        "points": points,
        "rows": rows,
        "rules": planner.instructions(lesson),
        "h_given": not isinstance(lesson.heuristic, str),
    }


def review(body: bytes, query: Query) -> dict[str, Any]:
    return planner.review(_scene(body)).document()


def measure(body: bytes, query: Query) -> str:
    """The straight line between two lettered points, with enough digits to round from."""
    lesson = planner.trace(_scene(body))
    lettered: Any = lesson.exercise
    a, b = (lettered.named(query.get(end), "the ruler") for end in ("from", "to"))
    whole, _, decimals = f"{lettered.distance(a, b):.30f}".partition(".")
    shown = lesson.rules.decimals + 2
    return f"{whole}.{decimals[:shown]}" + "…" * bool(decimals[shown:].strip("0"))


def mark(body: bytes, query: Query) -> dict[str, Any]:
    try:
        asked = json.loads(body)
        scene, table = asked["scene"].encode(), asked["table"].encode()
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise planner.InputError("marking needs a scene and a table") from None
    return planner.mark(_scene(scene), table, tolerance=0).document()


def _written(write: Callable[[io.BytesIO], object]) -> bytes:
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def sheet(body: bytes, query: Query) -> bytes:
    return _written(lambda to: planner.worksheet(_scene(body), to, paper=query.get("paper", "a4")))


def key(body: bytes, query: Query) -> bytes:
    paper = query.get("paper", "a4")
    return _written(lambda to: planner.worksheet(_scene(body), solution=to, paper=paper))


def steps(body: bytes, query: Query) -> bytes:
    return _written(lambda to: planner.export(planner.trace(_scene(body)), to, format="html"))


ACTIONS: dict[str, Callable[[bytes, Query], Any]] = {
    "open": open_file,
    "examples": example_names,
    "example": example,
    "generate": generate,
    "analyse": analyse,
    "review": review,
    "measure": measure,
    "mark": mark,
    "sheet": sheet,
    "key": key,
    "steps": steps,
}
