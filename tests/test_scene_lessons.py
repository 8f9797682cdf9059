import math
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import shortest_length
from strategies import layouts

import planner
from planner.problems import LetteredScene


def tenths(x, y):
    return x / 10, y / 10


def table(trace):
    return [(r.point, r.parent, str(r.g), str(r.h), r.crossed_out) for r in trace.rows]


def test_the_puzzle_matches_its_hand_worked_key():
    trace = planner.trace(planner.load("example:puzzle"))
    assert trace.expanded == ["Start", "B", "J", "R", "O", "I", "Finish"]
    assert (trace.path, trace.cost) == (["Start", "B", "O", "I", "Finish"], Decimal("15.4"))
    assert [row for row in table(trace) if row[0] == "K"] == [
        ("K", "B", "9.4", "11.1", True),
        ("K", "J", "5.7", "11.1", False),
    ]


def test_rounding_is_exact_where_floats_are_not():
    assert planner.trace(planner.Scene([], (0, 0), (4.35, 0))).rows[0].h == Decimal("4.35")
    trace = planner.trace(planner.Scene([], (0, 0), (1.005, 0)))
    assert (trace.rows[0].h, trace.cost) == (Decimal("1.00"), Decimal("1.01"))


def test_more_decimals_are_used_when_rounding_would_mislead():
    trace = planner.trace(
        planner.Scene([[(2.9, -2.7), (6.8, -1.9), (4.9, 3.0)]], (0, 0), (10.2, 0))
    )
    assert (trace.path, trace.asked_decimals, trace.rules.decimals) == (
        ["Start", "C", "Finish"],
        2,
        3,
    )


@given(layouts, st.integers(0, 2), st.sampled_from(["propagate", "reopen", "visited"]))
def test_tables_add_up_as_printed_and_find_the_shortest_path(layout, decimals, revisit):
    best = shortest_length(*layout)
    if best is None:
        return
    trace = planner.trace(layout.scene(), decimals=decimals, revisit=revisit)
    lettered, unit = trace.exercise, 10.0**-trace.rules.decimals
    for row in trace.rows:
        g, h, f = (Decimal(trace.show(x)) for x in (row.g, row.h, row.f))
        assert f == g + h
        straight = math.dist(lettered.xy(row.point), layout.finish)
        assert straight - unit < float(h) + 1e-12 and float(h) <= straight + 1e-12
        if row.parent and not row.crossed_out:
            assert g == trace.rows[row.parent_row].g + row.step
            assert (
                abs(float(row.step) - math.dist(lettered.xy(row.point), lettered.xy(row.parent)))
                <= unit / 2 + 1e-12
            )
    assert float(trace.rows[0].h) <= best + 1e-7
    assert (float(lettered.true_length(trace.path)) if trace.path else math.inf) == pytest.approx(
        best, abs=1e-7
    )


@given(layouts)
def test_sight_is_mutual_and_the_same_in_tenths(layout):
    if shortest_length(*layout) is None:
        return
    sights = [
        {(a, b) for a in lettered.points for b, _ in lettered.steps(a) if "Start" not in (a, b)}
        for lettered in (LetteredScene(layout.scene()), LetteredScene(layout.scene(tenths)))
    ]
    assert sights[0] == {(b, a) for a, b in sights[0]}
    assert sights[0] == sights[1]


def test_letters_skip_buried_vertices_and_prime_second_sides():
    overlapping = [[(0, 0), (2, 0), (2, 2), (0, 2)], [(1, 1), (3, 1), (3, 3), (1, 3)]]
    lettered = LetteredScene(
        planner.Scene(overlapping, (0, 0), (9, 9), walls=[[(5, 0), (6, 0), (6, 1)]])
    )
    assert lettered.points == ["Start", "A", "B", "C", "D", "E", "F", "G", "G′", "H", "Finish"]
    assert [tuple(lettered.xy(p)) for p in "ABC"] == [(2, 0), (0, 2), (3, 1)]


def test_a_vertex_in_line_does_not_hide_the_next():
    walls = [[(0.1, 0.3), (1, 0)], [(0.2, 0.6), (-1, 2)], [(0.3, 0.9), (2, 1)]]
    lettered = LetteredScene(planner.Scene([], (0, 0), (0.7, 2.1), walls=walls))
    assert {"A", "C", "E", "Finish"} <= {name for name, _ in lettered.steps("Start")}


def test_a_heuristic_table_can_force_the_delta_step():
    scene = planner.Scene([[(1, 1), (3, 1), (3, -4), (1, -4)]], (0, 0), (3.5, -1))
    values = {"Start": 0, "A": 30, "B": 0, "C": 0, "D": 0}
    trace = planner.trace(scene.replace(finish=(30, -1)), heuristic=values | {"A": 27})
    assert {"crossed out", "reopened"} <= {event.kind for event in trace.events}
    del values["B"]
    with pytest.raises(planner.InputError, match="no value for B"):
        planner.trace(scene, heuristic=values)
