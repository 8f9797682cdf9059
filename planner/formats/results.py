"""Answers as the JSON that the commands print."""

from typing import Any

from planner.formats.graphs import number
from planner.problems import Lesson, LetteredScene
from planner.scene import Path, Scene


def path_document(problem: Any, path: Path | None) -> dict[str, Any]:
    document: dict[str, Any] = {"length": path and path.length, "path": path.points if path else []}
    if isinstance(problem, Scene):
        document |= {
            "coordinates": problem.coordinates,
            "unit": "m" if problem.crs else problem.unit,
        }
        if problem.clearance:
            document["clearance"] = problem.clearance
        if path and any(path.moved):
            document["moved"] = dict(zip(("start", "finish"), path.moved))
    return document


def trace_document(lesson: Lesson) -> dict[str, Any]:
    exercise = lesson.exercise
    document: dict[str, Any] = {
        "expanded": lesson.expanded,
        "path": lesson.path,
        "cost": None if lesson.cost is None else number(lesson.cost),
        "revisit": lesson.revisit,
        "ties": lesson.ties,
        "decimals": lesson.rules.decimals,
    }
    if isinstance(exercise, LetteredScene):
        document |= {"coordinates": exercise.scene.coordinates, "unit": exercise.unit}
    if lesson.misses_shortest:
        best = exercise.shortest
        document["shortest"] = {"path": [row.point for row in best], "cost": number(best[-1].g)}
    document["rows"] = [
        {
            "point": row.point,
            "from": row.parent,
            "g": number(row.g),
            "h": number(row.h),
            "f": number(row.f),
            "crossed_out": row.crossed_out,
        }
        for row in lesson.rows
    ]
    return document
