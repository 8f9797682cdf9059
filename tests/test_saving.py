"""What is saved loads as the same thing, and what a release stored still opens."""

import csv
import json
import shlex
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import layouts, motions, outcome

import planner
from planner.search import REVISIT, TIES

RELEASED = Path(__file__).parent / "released" / "version-1"

texts = st.text(st.characters(exclude_categories=["C", "Z"]) | st.just(" "), max_size=8)
names = texts.map(lambda text: " ".join(text.split())).filter(bool)
costs = st.integers(0, 10**20) | st.decimals(0, 100, places=22) | st.floats(1e-9, 1e9)
rules = st.fixed_dictionaries(
    {},
    optional={
        "revisit": st.sampled_from(list(REVISIT)),
        "ties": st.sampled_from(list(TIES)),
        "decimals": st.integers(0, 4),
        "heuristic": st.just("zero"),
    },
)


def reloaded(problem):
    return planner.loads(planner.dumps(problem))


def state(problem, *attributes):
    return [getattr(problem, name) for name in ("start", "title", "rules", *attributes)]


@given(
    layouts,
    motions(),
    st.fixed_dictionaries(
        {"clearance": st.floats(0, 1), "y_down": st.booleans(), "rules": rules},
        optional={
            "title": texts,
            "unit": texts,
            "crs": st.sampled_from(["EPSG:4326", "EPSG:32632", "OGC:CRS84"]),
        },
    ),
)
def test_a_scene_comes_back_the_same(layout, motion, settings):
    drawn = layout.scene(motion[0])
    scene = planner.Scene(drawn.shapes, drawn.start, [drawn.finish, (0.1, 1e-7)], **settings)
    copy, attributes = reloaded(scene), ("finishes", "clearance", "crs", "unit", "y_down")
    assert state(copy, *attributes) == state(scene, *attributes)
    assert [(s.role, [ring.tolist() for ring in s.rings]) for s in copy.shapes] == [
        (s.role, [ring.tolist() for ring in s.rings]) for s in scene.shapes
    ]


def test_the_clearance_is_kept_and_an_option_overrides_it(run):
    wide = run("solve", "example:puzzle", "--clearance", 0.5, "-o", "wide.geojson")[1]
    assert run("solve", "wide.geojson")[1] == wide
    assert run("solve", "wide.geojson", "--clearance", 0)[1] == run("solve", "example:puzzle")[1]


def test_a_system_is_saved_by_its_code_or_its_definition():
    assert reloaded(planner.Scene(crs="+proj=utm +zone=32 +datum=WGS84")).crs == "EPSG:32632"
    scene = planner.Scene([], (0, 0), (3e6, 1e6), crs="+proj=laea +lat_0=12.3 +lon_0=45.6")
    assert planner.solve(reloaded(scene)).length == pytest.approx(planner.solve(scene).length)
    with pytest.raises(planner.InputError, match="no way to name"):
        planner.dumps(planner.Scene(crs="+proj=laea +lat_0=12.3 +nadgrids=@a_file"))


@given(st.lists(names, min_size=2, max_size=6, unique=True), st.booleans(), texts, rules, st.data())
def test_a_graph_comes_back_the_same(points, directed, title, rules, data):
    point, spot = st.sampled_from(points), st.tuples(st.floats(-9, 9), st.floats(-9, 9))
    graph = planner.Graph(
        data.draw(st.lists(st.tuples(point, point, costs), max_size=8)),
        data.draw(point),
        data.draw(st.lists(point, min_size=1, max_size=2)),
        directed=directed,
        heuristic=data.draw(st.none() | st.fixed_dictionaries(dict.fromkeys(points, costs))),
        positions=data.draw(st.none() | st.fixed_dictionaries(dict.fromkeys(points, spot))),
        nodes=points,
        title=title,
        rules=rules,
    )
    attributes = "goals", "points", "edges", "directed", "heuristic", "positions"
    assert state(reloaded(graph), *attributes) == state(graph, *attributes)
    assert outcome(planner.solve, reloaded(graph)) == outcome(planner.solve, graph)


@given(
    st.lists(st.text(".#", min_size=3, max_size=3), min_size=1, max_size=3),
    st.fixed_dictionaries(
        {"cut_corners": st.booleans(), "rules": rules},
        optional={
            "straight": costs,
            "diagonal": costs,
            "heuristic": st.just("octile"),
            "heuristic_weight": costs,
            "title": texts,
        },
    ),
)
def test_a_grid_comes_back_the_same(rows, settings):
    assume(rows[0][0] == rows[0][2] == ".")
    grid = planner.Grid(rows, "A1", "A3", **settings)
    attributes = "rows", "straight", "diagonal", "cut_corners", "heuristic", "heuristic_weight"
    assert state(reloaded(grid), *attributes) == state(grid, *attributes)


def test_a_table_among_the_rules_is_saved():
    scene = planner.Scene([], (0, 0), (3, 4), rules={"heuristic": {"Start": Decimal("4.5")}})
    assert planner.trace(reloaded(scene)).rows[0].h == Decimal("4.5")


def test_released_scenes_and_exercises_give_the_answers_that_they_gave(run):
    for case in csv.DictReader((RELEASED / "scenes/expected.csv").read_text().splitlines()):
        output = run(
            "solve", RELEASED / "scenes" / case["file"], *shlex.split(case["options"]), "--json"
        )[1]
        assert json.loads(output)["length"] == pytest.approx(
            float(case["expected"]), rel=float(case["tolerance"])
        )
    for case in json.loads((RELEASED / "exercises/expected.json").read_text()):
        found = json.loads(run("trace", RELEASED / "exercises" / case["file"], "--json")[1])
        assert (found["expanded"], found["cost"]) == (case["expanded"], case["cost"])


def test_a_released_class_set_is_marked_and_added_to(run, tmp_path):
    folder = shutil.copytree(RELEASED / "class", tmp_path / "class")
    problems = {file: file.read_bytes() for file in (folder / "teacher/problems").iterdir()}
    (tmp_path / "roster.csv").write_text((RELEASED / "roster.csv").read_text() + "Late Comer,103\n")
    assert run("class-set", "roster.csv", "-o", folder, "--add", "--seed", 4)[0] == 2
    assert run("class-set", "roster.csv", "-o", folder, "--add", "--difficulty", "hard")[0] == 2
    same = "--seed", 3, "--teach", "cross-out", "--difficulty", "medium"
    status, _, messages = run("class-set", "roster.csv", "-o", folder, "--add", *same)
    assert (status, "1 new variant" in messages) == (0, True)
    assert all(file.read_bytes() == data for file, data in problems.items())
    grades = planner.mark_class(folder, RELEASED / "handed-in")
    assert [grade.marks and grade.marks.score for grade in grades] == [1, 1, None]
