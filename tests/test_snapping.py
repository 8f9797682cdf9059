"""A blocked end leaves what holds it, across nothing else, for where it is of use."""

import json
import math

import pytest
import shapely
from hypothesis import given
from strategies import layouts

import planner

BLOCK = shapely.box(0, 0, 10, 10) - shapely.box(3, 3, 7, 7)


@pytest.mark.parametrize(
    ("finish", "start", "moved"),
    [((-4, 8), (0, 5), (2.5, 0)), ((5, 5), (3, 5), (0.5, 0)), ((9.9, 5), (0, 5), (2.5, 0.1))],
)
def test_a_courtyard_is_chosen_only_if_the_other_end_is_there(finish, start, moved):
    scene = planner.Scene([BLOCK], (2.5, 5), finish)
    path = planner.solve(scene, snap=True)
    assert (path.points[0], path.moved) == (start, pytest.approx(moved))
    lengths, _, both = planner.Router(scene).routes(scene.start, finish, snap=True)
    assert (lengths[0], *both[0]) == pytest.approx((path.length, *moved))


def test_no_wall_is_jumped_and_the_move_is_told_with_no_path(run, saved):
    yard = shapely.box(-1, -1, 11, 11).exterior
    file = saved(planner.dumps(planner.Scene([BLOCK, yard], (1, 5), (-4, 8), unit="m")))
    status, output, messages = run("solve", file, "--snap", "--json")
    assert (status, json.loads(output)["moved"]["start"]) == (1, 1)
    assert "Moved the start by 1 m" in messages


def test_a_clearance_lets_no_end_through_a_wall():
    walls = [[(0, -5), (0, 5)], [(-0.9, -5), (-0.9, 5)]]
    scene = planner.Scene(walls, (-0.1, 0), (9, 0), clearance=0.5)
    assert abs(planner.solve(scene, snap=True).points[0][1]) > 5


def test_an_end_moves_no_farther_than_it_may(run, saved):
    file = saved(planner.dumps(planner.Scene([BLOCK], (2.5, 5), (-4, 8))))
    assert [run("solve", file, "--snap-within", d)[0] for d in (0.4, 1, 2.5)] == [2, 1, 0]
    assert "no way out within 0.4" in run("solve", file, "--snap-within", 0.4)[2]


def test_the_points_of_a_matrix_move_to_where_most_of_them_meet():
    table = planner.Router(planner.Scene([BLOCK])).matrix([(2.5, 5), (-3, 5), (-4, 8)], snap=True)
    assert table[0].tolist() == [0, 3, 5]


@given(layouts)
def test_snapping_moves_no_free_end_and_what_it_gives_is_free(layout):
    router = planner.Router(layout.scene())
    (length,), (status,), _ = router.routes(layout.start, layout.finish)
    (snapped,), _, (moved,) = router.routes(layout.start, layout.finish, snap=True)
    if "blocked" not in status:
        assert (snapped, *moved) == (length, 0, 0)
    elif snapped < math.inf:
        path = router.path(layout.start, layout.finish, snap=True)
        assert router.path(path.points[0], path.points[-1]).length == pytest.approx(
            snapped, abs=1e-6
        )
        assert math.dist(path.points[0], layout.start) == pytest.approx(moved[0], abs=1e-6)
