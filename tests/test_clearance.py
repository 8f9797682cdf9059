import math

import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import layouts, outcome

import planner

fewer = settings(max_examples=settings().max_examples // 3)


def outlines(layout):
    fence = [shapely.LinearRing(layout.boundary)] if layout.boundary else []
    polygons = [shapely.Polygon(rings[0], rings[1:]) for rings in layout.polygons]
    return [*polygons, *map(shapely.LineString, layout.walls), *fence]


@fewer
@given(layouts, st.sampled_from([0.013, 0.21, 0.43, 0.77]))
def test_the_path_keeps_its_distance_and_is_nearly_the_best(layout, clearance):
    drawn = outlines(layout)
    assume(drawn)
    layout = layout._replace(
        start=(layout.start[0] - 0.5, layout.start[1] + 0.5),
        finish=(layout.finish[0] + 0.5, layout.finish[1] - 0.5),
    )
    # A buffer lies inside the true margin, so nothing that keeps its distance is shorter.
    margin = shapely.union_all(shapely.buffer(drawn, clearance, quad_segs=24))
    best = outcome(
        planner.solve, planner.Scene(margin, layout.start, layout.finish, layout.boundary)
    )
    scene = layout.scene(clearance=clearance)
    found = outcome(planner.solve, scene)
    if best in (None, math.inf):
        assert found == best
    else:
        assert best - 1e-9 <= found <= 1.002 * best
        line = shapely.geometry.shape(planner.solve(scene))
        assert (
            shapely.distance(drawn, line.envelope if found == 0 else line).min()
            >= clearance - 1e-12
        )


@pytest.mark.parametrize("angle", [0, 0.3, 0.77, 1.2])
def test_a_gap_between_corners_is_open_exactly_when_it_is_wide_enough(angle):
    c, s = math.cos(angle), math.sin(angle)
    walls = [[(0, 0), (-20 * c, -20 * s)], [(2 * c, 2 * s), (20 * c, 20 * s)]]
    scene = planner.Scene(
        (), (3 * s, -3 * c), (-3 * s + c, 3 * c + s), shapely.box(-9, -9, 9, 9), walls=walls
    )
    assert planner.solve(scene.replace(clearance=0.99999)).length < 7
    assert outcome(planner.solve, scene.replace(clearance=1.00001)) == math.inf


def test_an_end_at_exactly_the_clearance_is_free():
    scene = planner.Scene([shapely.box(-2, -2, 0, 0)], (3, 4), (5, -1), clearance=5)
    line = shapely.geometry.shape(planner.solve(scene))
    assert line.length == pytest.approx(5 * math.atan2(4, 3) + 1, rel=2e-3)
    assert line.distance(shapely.box(-2, -2, 0, 0)) >= 5 - 1e-12


def test_snapping_moves_a_blocked_end_and_says_how_far(run, saved):
    file = saved(planner.dumps(planner.Scene([shapely.box(0, 0, 4, 4)], (3, 2), (9, 2))))
    assert "--snap" in run("solve", file)[2]
    status, output, messages = run("solve", file, "--snap", "--clearance", 1)
    assert (status, output.splitlines()[0]) == (0, "Length: 4")
    assert "Moved the start by 2 " in messages
