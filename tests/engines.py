"""Routers that are held to one way of answering."""

import math

import pytest

import planner
from planner.routing import engine, triangulation
from planner.routing.index import building


def routers(scene):
    """One for each way of answering: plain search, labels by triangle, by corner, and landmarks."""
    plain, labelled = planner.Router(scene, memory=0), planner.Router(scene, memory=100)
    plain.prepare()
    labelled.prepare()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "merge_labels", lambda *_: None)
        by_corner = planner.Router(scene, memory=100)
        by_corner.prepare()
        patch.setattr(building, "_label", lambda *_: None)
        patch.setattr(triangulation, "_LARGEST_FAN", 3)
        guided = planner.Router(scene, memory=100)
        guided.prepare()
    return plain, labelled, by_corner, guided


def uncompiled(scene):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "patience", lambda: math.inf)
        return planner.Router(scene)
