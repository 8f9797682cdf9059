"""Routers that are held to one way of answering."""

import math

import pytest

import planner
from planner.routing import engine, triangulation
from planner.routing.index import building


def routers(scene):
    """One router for each way of answering: plain search, hub labels and landmarks."""
    plain, labelled = planner.Router(scene, memory=0), planner.Router(scene, memory=100)
    plain.prepare()
    labelled.prepare()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "_label", lambda *_: None)
        patch.setattr(triangulation, "_LARGEST_FAN", 3)
        guided = planner.Router(scene, memory=100)
        guided.prepare()
    return plain, labelled, guided


def uncompiled(scene):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "patience", lambda: math.inf)
        return planner.Router(scene)
