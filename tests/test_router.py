import math
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
import shapely
from engines import routers, uncompiled
from hypothesis import example, given
from hypothesis import strategies as st
from oracle import shortest_length, side
from strategies import Layout, layouts, motions, outcome, outer_points

import planner
from planner.routing import engine, workers
from planner.routing.compiling import compiled, kernel
from planner.routing.orientation import orientation


@given(layouts)
@example(Layout([], [[(0, 2), (1, 0), (2, 0)]], None, (0, 0), (2, 0)))
def test_every_strategy_agrees_with_brute_force(layout):
    expected = shortest_length(*layout)
    for router in *routers(layout.scene()), uncompiled(layout.scene()):
        assert outcome(router.path, layout.start, layout.finish) == pytest.approx(
            expected, abs=1e-7
        )


@given(layouts)
def test_the_strategies_agree_between_all_points_of_the_lattice(layout):
    lattice = np.argwhere(np.ones((9, 9))) - 1
    every, pairs = routers(layout.scene()), (lattice.repeat(81, 0), np.tile(lattice, (81, 1)))
    expected = every[0].lengths(*pairs)
    for router in every:
        np.testing.assert_allclose(router.matrix(lattice).ravel(), expected, atol=1e-7)
        np.testing.assert_allclose(router.lengths(*pairs), expected, atol=1e-7)
        np.testing.assert_allclose(router.lengths(lattice, lattice[7]), expected[7::81], atol=1e-7)


@given(layouts, motions(), st.lists(outer_points, min_size=2, max_size=4))
def test_a_moved_scene_gives_the_matrix_that_the_r_tree_graph_gives(layout, motion, points):
    move, scale = motion
    lengths = [
        [outcome(planner.solve, layout.scene(), start=a, finish=b) for b in points] for a in points
    ]
    expected = np.nan_to_num(np.array(lengths, float), nan=np.inf, posinf=np.inf)
    for router in routers(layout.scene(move)):
        assert router.matrix([move(*p) for p in points]) / scale == pytest.approx(
            expected, abs=1e-6
        )


def far_and_turned(x, y):
    return 0.8 * x - 0.6 * y + 5e5, 0.6 * x + 0.8 * y + 4e6


@given(layouts, motions())
@example(
    Layout(
        [[[(0, 0), (4, 0), (4, 4), (0, 4)], [(2, 0), (3, 2), (1, 3)]]], [], None, (0, 0), (4, 0)
    ),
    (far_and_turned, 1),
)
def test_outlines_that_are_only_nearly_straight_change_nothing(layout, motion):
    (move, scale), lattice = motion, np.argwhere(np.ones((9, 9))) - 1.0
    moved = planner.Router(layout.scene(move)).matrix(np.column_stack(move(*lattice.T)))
    np.testing.assert_allclose(
        moved / scale, planner.Router(layout.scene()).matrix(lattice), atol=1e-5
    )


@pytest.fixture(scope="module")
def rubble():
    """Scattered cells, many in line or touching, and queries on and off the lattice."""
    random = np.random.default_rng(0)
    x, y = np.nonzero(random.random((40, 40)) < 0.2)
    ends = np.concatenate([random.uniform(0, 40, (400, 4)), random.integers(0, 80, (400, 4)) / 2])
    return planner.Scene(shapely.box(x, y, x + 1, y + 1)), ends[:, :2], ends[:, 2:]


def test_the_strategies_agree_on_a_larger_scene_and_paths_measure_their_lengths(rubble):
    scene, starts, finishes = rubble
    plain, *indexed = routers(scene)
    expected = plain.lengths(starts, finishes)
    assert 300 < np.isfinite(expected).sum() < 800
    for router in indexed:
        assert router.lengths(starts, finishes) == pytest.approx(expected)
        for i in np.flatnonzero(np.isfinite(expected))[::5]:
            assert router.path(starts[i], finishes[i]).length == pytest.approx(expected[i])


def test_a_long_search_is_finished_on_a_worker(rubble, monkeypatch):
    router, ends = planner.Router(rubble[0], memory=0), ((-1, -1), (41, 41))
    router.prepare()
    expected = router.path(*ends)
    monkeypatch.setattr(engine, "_MOMENT", 50)
    assert router.path(*ends) == expected
    assert router.lengths(*ends) == pytest.approx([expected.length])


def test_a_router_can_be_shared_between_threads_and_pickled(rubble):
    scene, starts, finishes = rubble
    expected, router = planner.Router(scene).lengths(starts, finishes), planner.Router(scene)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: router.lengths(starts, finishes), range(8)))
    answers.append(pickle.loads(pickle.dumps(router)).lengths(starts, finishes))
    assert all(lengths == pytest.approx(expected) for lengths in answers)


def test_the_index_keeps_to_its_memory_budget(rubble):
    assert planner.Router(rubble[0], memory=50).prepare()
    assert not planner.Router(rubble[0], memory=0.01).prepare()


def test_several_finishes_mean_the_nearest_by_path():
    scene = planner.Scene([[(1, -9), (1, 9)]], (0, 0), [(2, 0), (-4, 3)])
    assert (
        planner.solve(scene).points
        == planner.Router(scene).path((0, 0), scene.finishes).points
        == ((0, 0), (-4, 3))
    )
    assert planner.trace(scene).path == ["Start", "Finish 2"]


def test_each_row_has_its_status():
    room = shapely.box(0, 0, 4, 4) - shapely.box(1, 1, 3, 3)
    starts, finishes = [(5, 0), (0.5, 0.5), (5, 0), (2, 2)], [(5, 3), (5, 5), (0.5, 2), (5, 5)]
    lengths, statuses, _ = planner.Router(planner.Scene(room)).routes(starts, finishes)
    assert statuses == ["ok", "start blocked", "finish blocked", "no path"]
    assert lengths.tolist() == [3, math.inf, math.inf, math.inf]


@kernel
def exact_orientation(a, b, c):
    return orientation(a, b, c)


@given(
    st.lists(st.integers(-40, 40), min_size=3, max_size=3),
    st.integers(-2, 2),
    st.floats(0.1, 3),
    st.sampled_from([0, 0.1, 1e6]),
)
def test_the_compiled_orientation_is_exact_near_a_line(steps, nudge, slope, offset):
    points = [[offset + k / 7, offset + slope * k / 7] for k in steps]
    points[2][1] += nudge * math.ulp(points[2][1] or 1)
    expected = side(*[tuple(map(Fraction, point)) for point in points])
    for function in exact_orientation, compiled(exact_orientation):
        assert np.sign(function(*map(tuple, points))) == expected
        assert np.sign(function(*[(y, 6e6, x) for x, y in points])) == expected


def test_an_interrupt_tells_running_kernels_to_stop():
    told = threading.Event()

    def task(job, stop):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        while not stop[0]:
            told.wait(0.01)
        told.set()

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with pytest.raises(KeyboardInterrupt):
        workers.run_jobs(task, [None])
    assert told.wait(60)


def test_the_kernels_give_the_same_answers_uncompiled(rubble, tmp_path):
    scene, starts, finishes = rubble[0].within((0, 0, 12, 12)), *np.array(rubble[1:])[:, ::8] / 4
    (tmp_path / "job").write_bytes(pickle.dumps((scene, starts, finishes)))
    program = (
        "import pickle; from test_router import outcome, routers; "
        "scene, a, b = pickle.load(open('job', 'rb')); every = routers(scene); "
        "found = [r.lengths(a, b) for r in every]; "
        "found += [[outcome(r.path, *ends) or float('inf') for ends in zip(a, b)] for r in every]; "
        "pickle.dump(found, open('job', 'wb'))"
    )
    plain = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": os.path.dirname(__file__)}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=plain, check=True)
    expected = planner.Router(scene).lengths(starts, finishes)
    assert np.isfinite(expected).sum() > 30
    for lengths in pickle.loads((tmp_path / "job").read_bytes()):
        assert lengths == pytest.approx(expected)


def test_repeated_single_questions_earn_an_index(rubble):
    scene, starts, finishes = rubble[0].replace(title="Asked afresh"), *rubble[1:]
    expected = planner.Router(scene, memory=0).lengths(starts, finishes)
    joined = np.flatnonzero(np.isfinite(expected))
    for i in np.resize(joined, 6000):
        found = planner.solve(scene, start=starts[i], finish=finishes[i]).length
        assert abs(found - expected[i]) < 1e-9
    assert scene.domain.router._engine.has_labels


@pytest.mark.parametrize("turn", [0, 0.7])
def test_a_long_row_of_corners_in_line_is_followed(turn):
    teeth = shapely.box(2 * np.arange(600), 0, 2 * np.arange(600) + 1, 1200)
    comb = shapely.union_all([*teeth, shapely.box(0, 0, 1199, 1)])
    comb, *ends = (
        shapely.affinity.rotate(shape, turn, (0, 0), True)
        for shape in (comb, shapely.Point(1.5, 1190), shapely.Point(1197.5, 1190))
    )
    path = planner.solve(planner.Scene([comb], *ends))
    assert path.length == pytest.approx(1195 + 2 * math.hypot(0.5, 10))


def test_a_heap_of_shapes_is_gone_round_as_their_union_is():
    spots = shapely.points(np.random.default_rng(0).uniform(0, 10, (120, 2)))
    discs, ends = shapely.buffer(spots, 20, quad_segs=4), ((-30, 5), (40, 5))
    merged = planner.solve(planner.Scene(shapely.union_all(discs), *ends))
    assert planner.solve(planner.Scene(discs, *ends)).length == pytest.approx(merged.length, 1e-12)


def test_classroom_work_and_small_scenes_never_import_numba():
    program = (
        "import planner, sys; s = planner.load('example:puzzle'); planner.solve(s); "
        "planner.review(s); planner.solve(planner.generate('maze', size=(30, 30))); "
        "planner.solve(planner.Scene(s.obstacles, s.start, s.finish, lonlat=True)); "
        "sys.exit('numba' in sys.modules)"
    )
    fresh = os.environ | {"NUMBA_CACHE_DIR": os.devnull}
    assert subprocess.run([sys.executable, "-c", program], env=fresh).returncode == 0


def test_a_block_among_posts_is_gone_round_without_trying_every_post():
    angles = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    posts = shapely.points(1000 * np.cos(angles), 1000 * np.sin(angles))
    shapes = shapely.buffer([*posts, shapely.Point(0, 0)], [0.7] * 2000 + [800], quad_segs=1)
    router = planner.Router(planner.Scene(shapes), memory=0)
    router.prepare()
    length = router.path((-1010, 3), (1010, 7)).length
    assert length == pytest.approx(math.hypot(1010, 797) + math.hypot(1010, 793), 1e-4)
    assert router._engine._steps < 5 * len(router._engine.mesh.region)


def status_by_solve(scene):
    try:
        planner.solve(scene)
    except planner.NoPath:
        return "no path"
    except planner.BlockedEnd:
        return "start blocked"
    return "ok"


hairs = st.sampled_from([0, 0.3, 0.7, 0.99, 1.01, 1.4, 1.9, 2.1, 3, 30]).map(lambda x: x * 1e-8)


@given(hairs, hairs, hairs, hairs, st.sampled_from([0, 1, 5]), st.booleans())
def test_solve_and_route_agree_on_a_start_in_a_gap_as_fine_as_the_tolerance(
    low, high, across, up, y, is_shut
):
    right = shapely.Polygon([(5 + low, 1), (10, 1), (10, 9), (5 + high, 9)])
    lids = [shapely.box(0, 0, 10, 1), shapely.box(0, 9, 10, 10)] * is_shut
    scene = planner.Scene([shapely.box(0, 1, 5, 9), right, *lids], (5 + across, y + up), (12, 5))
    assert uncompiled(scene).routes(scene.start, scene.finish)[1] == [status_by_solve(scene)]
