"""What `plot` draws, and the field, the visibility polygon and the notebook's displays."""

import base64
import io
import math
import pickle

import matplotlib
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PIL import Image
from strategies import layouts, outcome

import planner
from planner.render.plots.field import distances
from planner.render.plots.plot import adopted, points_on

fewer = settings(max_examples=settings().max_examples // 3)
PUZZLE = planner.load("example:puzzle")
SPOTS = np.random.default_rng(0).uniform(-1, 7, (25, 2))
WORLD = planner.Scene(
    [
        shapely.box(170, -30, 180, 20),
        shapely.box(-180, -30, -170, 20),
        shapely.box(-180, -90, 180, -70),
        shapely.box(-20, 0, 60, 60),
    ],
    lonlat=True,
)


def axes():
    return Figure().add_subplot()


def colour_at(ax, xy):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    x, y = ax.transData.transform(xy).round().astype(int)
    return to_hex(np.asarray(canvas.buffer_rgba())[::-1][y, x] / 255)


@fewer
@given(layouts)
def test_a_point_is_in_sight_just_when_the_shortest_path_to_it_is_straight(layout):
    scene, eye = layout.scene(), layout.start
    lengths = planner.Router(scene).lengths(np.tile(eye, (len(SPOTS), 1)), SPOTS)
    try:
        seen = planner.visible(scene, eye, radius=30)
    except planner.BlockedEnd:
        assert np.isinf(lengths).all()
        return
    straight = np.isclose(lengths, np.hypot(*(SPOTS - eye).T), 0, 1e-12)
    assert shapely.contains_xy(seen, SPOTS).tolist() == straight.tolist()


@fewer
@given(layouts)
def test_the_field_is_the_distance_that_the_solver_gives(layout):
    scene = layout.scene().replace(finish=[layout.finish, layout.start])
    if outcome(planner.solve, scene, start=layout.start) is not None:
        found = [outcome(planner.solve, scene.replace(start=spot)) for spot in SPOTS[:13]]
        expected = [math.inf if length is None else length for length in found]
        assert distances(scene, SPOTS[:13]) == pytest.approx(expected)


def test_sight_on_the_earth_reaches_the_radius_and_stops_at_the_coast():
    seen = planner.visible(WORLD, (-165, 0), radius=1e6)
    assert seen.bounds == pytest.approx((-170, -9.04, -156.02, 9.04), abs=0.01)


def test_paths_take_the_callers_cycle_keywords_and_labels():
    paths = {"a": planner.solve(PUZZLE), "b": planner.solve(PUZZLE, start=(0, 9))}
    with matplotlib.rc_context({"axes.prop_cycle": matplotlib.cycler(color=["red", "green"])}):
        ax = planner.plot(PUZZLE, paths, ax=axes(), lw=[1, 4], ends=False)
    assert [(x.get_color(), x.get_lw()) for x in ax.lines] == [("red", 1), ("green", 4)]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["a", "b"]
    ax = planner.plot(PUZZLE, list(paths.values()), ax=axes(), color=(0, 0, 1), obstacles=False)
    assert (not ax.collections, ax.lines[1].get_color()) == (True, (0, 0, 1))


def test_each_layer_is_styled():
    layers = {"obstacles": {"color": "#00ff00"}, "clearance": {"fc": "#0000ff"}, "lengths": True}
    scene = planner.Scene([shapely.box(0, 0, 4, 4)], (-3, 0), (8, 0), clearance=1)
    ax = planner.plot(scene, planner.solve(scene), ax=axes(), vertices={"color": "red"}, **layers)
    assert [colour_at(ax, xy) for xy in ((2, 2), (2, 4.5))] == ["#00ff00", "#0000ff"]
    assert {"A", "D", "2.825\n"} <= {text.get_text() for text in ax.texts}


def test_on_the_callers_axes_the_coordinates_are_the_scenes_own_and_a_second_call_adds():
    path, ax = planner.solve(WORLD, start=(150, 0), finish=(-120, 10)), axes()
    planner.plot(WORLD, path, ax=ax)
    planner.plot(WORLD, path, ax=ax, obstacles=False, ends=False)
    x = ax.lines[-1].get_xdata()
    assert np.nanmax(np.abs(np.diff(x))) < 5 and (np.nanmin(x), np.nanmax(x)) == (-180, 180)
    ax.set(xlim=(-180, 180), ylim=(-90, 90))
    shades = [colour_at(ax, xy) for xy in ((20, 30), (-175, -10), (0, -80), (100, -30))]
    assert len(set(shades[:3])) == 1 and shades[3] == "#ffffff" != shades[0]


@pytest.mark.parametrize(
    ("start", "finish", "land", "sea"),
    [
        ((150, 0), (-120, 10), (-175, -10), (-150, -5)),
        ((-40, 50), (150, 50), (-10, 58), (-30, 65)),
        ((-30, 20), (65, -5), (20, 30), (0, -8)),
    ],
)
def test_a_map_of_its_own_shades_the_land_and_has_no_streak(start, finish, land, sea):
    ax = planner.plot(WORLD, planner.solve(WORLD, start=start, finish=finish), ax=adopted(axes()))
    steps = np.hypot(*np.diff(ax.lines[0].get_xydata(), axis=0).T)
    assert np.nanmax(steps) < np.ptp(ax.get_xlim()) / 20
    shade, water = (colour_at(ax, xy) for xy in points_on(ax, np.array([land, sea]) + 0.7))
    assert water == "#ffffff" != shade


def test_what_lies_outside_a_region_is_drawn_as_it_is():
    scene = WORLD.within((-40, -10, 0, 20))
    ax = planner.plot(scene, ax=axes(), view=(-50, -20, 10, 30), unit="nmi")
    assert colour_at(ax, (-45, 0)) == "#ffffff" != colour_at(ax, (5, 25))
    assert ax.artists[0].txt_label.get_text().endswith(" nmi")


def test_a_huge_scene_shows_the_route():
    maze = planner.generate("maze", size=(50, 50), seed=1)
    path = planner.solve(maze)
    short = planner.solve(maze, finish=path.points[4])
    widths = [np.ptp(planner.plot(maze, x, ax=axes()).get_xlim()) for x in (short, path)]
    assert widths[0] < widths[1] / 4


@pytest.mark.parametrize("name", ["three-goals", "navigation-grid", "puzzle"])
def test_a_lesson_is_plotted_at_any_step_and_everything_shows_itself(name):
    problem = planner.load(f"example:{name}")
    lesson, pictures = planner.trace(problem), set()
    for step in 0, 2, None:
        planner.plot(lesson, ax=axes(), step=step).figure.savefig(picture := io.BytesIO())
        pictures.add(picture.getvalue())
    assert len(pictures) == 3
    for value in problem, planner.solve(problem):
        png = base64.b64decode(value._repr_mimebundle_()["image/png"])
        assert np.ptp(Image.open(io.BytesIO(png)).convert("L")) > 200 and len(repr(value)) < 100
    assert lesson._repr_mimebundle_()["text/html"].count("<tr>") == len(lesson.table) + 1
    assert lesson.to_pandas()["g"].tolist() == [float(entry.row.g) for entry in lesson.table]


def test_a_notebook_shows_names_as_text():
    graph = planner.Graph([("<b>$x$", "G", 1)], "<b>$x$", "G", heuristic={"<b>$x$": 9, "G": 0})
    for value in planner.trace(graph), planner.review(graph):
        html = value._repr_mimebundle_()["text/html"]
        assert "&lt;b&gt;<span>$</span>x" in html and "<b>$x" not in html


def test_an_obstacle_is_moved_and_the_question_asked_again():
    scene = planner.Scene([shapely.box(1, -1, 2, 1)], (0, 0), (3, 0), walls=[[(9, 0), (9, 1)]])
    moved = scene.replace(obstacles=[shapely.affinity.translate(scene.obstacles[0], 0, 5)])
    assert planner.solve(scene).length > planner.solve(moved).length == 3
    assert (moved.walls, moved.boundary) == (scene.walls, None)


def test_waypoints_are_passed_in_order_and_none_leads_through_a_wall(run):
    scene = planner.Scene([[(5, -9), (5, 9)]], (0, 0), (0, 0))
    path = planner.solve(scene, via=[(3, 4), (3, 0)])
    assert ([leg.length for leg in path.legs], path.length) == ([5, 4, 3], 12)
    with pytest.raises(planner.BlockedEnd, match=r"waypoint \(5, 0\) is on a wall"):
        planner.solve(scene, via=(5, 0))
    assert "Legs: " in run("solve", "example:puzzle", "--via", "9,11")[1]
    graph = planner.Graph([("S", "G", 1), ("S", "A", 2), ("A", "G", 2)], "S", "G")
    assert planner.solve(graph, via=["A"]).points == ("S", "A", "G")


def test_a_path_is_sampled_evenly_and_pickles_without_its_scene():
    path = planner.solve(planner.Scene([[(3, 4), (3, -9)]], (0, 0), (6, 0)))
    assert path.sample(4).tolist() == [
        pytest.approx(p) for p in ([0, 0], [2.4, 3.2], [4.8, 1.6], [6, 0])
    ]
    assert np.array(path).tolist() == path.sample(count=3).tolist()
    assert path.to_shapely().length == 10 and len(pickle.dumps(path)) < 250
    across = planner.solve(WORLD, start=(178, 40), finish=(-178, 40)).sample(count=5)
    assert np.abs(across[:, 0]) == pytest.approx([178, 179, 180, 179, 178], abs=1e-3)


def test_an_empty_map_and_paths_without_their_scene_can_be_plotted():
    assert not planner.plot(planner.Scene(lonlat=True), ax=adopted(axes())).lines
    paths = {"a": planner.solve(PUZZLE), "b": planner.solve(PUZZLE, start=(0, 9))}
    for several in paths, list(paths.values()):
        assert len(planner.plot(several, ax=axes(), ends=False).lines) == 2


def test_all_the_land_round_some_lakes_is_shaded():
    lakes = planner.Scene(boundary=[shapely.box(0, 0, 2, 2), shapely.box(6, 6, 8, 8)])
    ax = planner.plot(lakes, ax=axes())
    assert colour_at(ax, (1, 1)) == "#ffffff" != colour_at(ax, (7, 1)) == colour_at(ax, (4, 4))
