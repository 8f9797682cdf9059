import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import planner

RING = [[2, 0], [5, 0], [5, 6], [2, 6], [2, 0]]
LENGTH = 3 + 2 * 13**0.5
GRAPH = {
    "start": "S",
    "goals": ["G"],
    "directed": True,
    "edges": [["S", "A", 1], ["A", "G", 2]],
    "heuristic": {"S": 1, "A": 1, "G": 0},
}
GRID = {
    "start": "A1",
    "goals": ["B3"],
    "grid": [".#.", "..."],
    "straight": 10,
    "diagonal": 14,
    "heuristic": "octile",
}


def feature(kind, coordinates, **properties):
    return {
        "type": "Feature",
        "properties": properties,
        "geometry": {"type": kind, "coordinates": coordinates},
    }


def scene(*features, **members):
    return {"type": "FeatureCollection", "features": list(features), **members}


def read(document, **options):
    return planner.loads(json.dumps(document).encode(), **options)


BLOCK, START, FINISH = (
    feature("Polygon", [RING]),
    feature("Point", [0, 3], role="start"),
    feature("Point", [7, 3], role="finish"),
)
CLEAN = scene(BLOCK, START, FINISH)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_any_unicode_encoding_reads(encoding):
    assert planner.solve(planner.loads(json.dumps(CLEAN).encode(encoding))).length == pytest.approx(
        LENGTH
    )


@pytest.mark.parametrize(
    "document",
    [
        scene(feature("Polygon", [RING[:-1]]), START, FINISH),
        scene(feature("Polygon", [[[*p, 9] for p in RING for _ in "12"]]), START, FINISH),
        scene(
            BLOCK | {"properties": None},
            {"type": "Feature", "properties": None, "geometry": None},
            START,
            FINISH,
        ),
        scene(
            feature("Point", [7, 3], NAME="Goal"), feature("Point", [0, 3], name=" START"), BLOCK
        ),
        scene(BLOCK, feature("Point", [0, 3]), feature("Point", [7, 3])),
        scene(
            feature("MultiPolygon", [[RING], [RING[::-1]]], Role="Obstacle", fid=3, tags=[1]),
            START,
            FINISH,
        ),
        scene(
            BLOCK,
            START,
            FINISH,
            feature("Point", [3, 3], name="well"),
            feature("LineString", [[1, -9], [1, 9]], role="path"),
        ),
        {"type": "GeometryCollection", "geometries": [f["geometry"] for f in CLEAN["features"]]},
    ],
)
def test_files_as_they_are_saved_give_the_same_path(document):
    path = planner.solve(read(document))
    assert (path.points[0], path.length) == ((0, 3), pytest.approx(LENGTH))


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (scene(BLOCK, START), "no finish"),
        (
            scene(BLOCK, START, FINISH, feature("Point", [1, 1], name="start")),
            "feature 2 and feature 4",
        ),
        (scene(feature("Polygon", [RING], role="boundry")), "feature 1.*boundry.*boundary"),
        (
            scene(START, feature("Polygon", [[[0, 0], [1, float("nan")], [1, 1]]])),
            "feature 2.*finite",
        ),
        (scene(feature("Polygon", RING)), "feature 1.*position"),
        (scene(feature("Polygon", [RING], labels=["P", "Q"])), "4 vertices and 2 labels"),
        (scene(planner={"version": 2}), "version 2"),
        (scene(planner={"units": "cm"}), "did you mean 'unit'"),
        (scene(BLOCK, feature("Point", [0.123, 3], role="start"), FINISH), '"planar".*"lonlat"'),
        (scene(feature("Point", [50, 50]), feature("Point", [51, 51])), '"planar".*"lonlat"'),
        (GRAPH | {"start": "X"}, "unknown name 'X'"),
        (GRAPH | {"edges": [["S", "A", -1], ["A", "G", 2]]}, "from S to A.*negative"),
        (GRAPH | {"heuristic": {"S": 1, "G": 0}}, "no value for A"),
        (GRAPH | {"heuristic": {"S": 1, "A": 1, "G": 0, "Z": 1}}, "unknown name 'Z'"),
        (GRID | {"grid": ["...", ".."]}, "ragged: row B"),
        (GRID | {"start": "A2"}, "A2 is blocked"),
        ([1, 2], "not a scene, graph or grid"),
    ],
)
def test_refusals_name_the_place_and_the_cause(document, message):
    with pytest.raises(planner.InputError, match=message):
        planner.solve(read(document))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{\n"type": ', "line 2"),
        (b" \n", "empty"),
        (b"[" * 100_000, "nested"),
        (b'{"a": "\xe9"}', "UTF-8"),
        (b'{"edges": 1, "edges": 2}', "twice"),
    ],
    ids=["cut short", "empty", "deep", "not unicode", "repeated key"],
)
def test_broken_files_are_refused_by_name(saved, data, message):
    with pytest.raises(planner.InputError, match=f"problem.json: .*{message}"):
        planner.load(saved(data))


def test_flags_beat_settings_which_beat_crs_which_beats_the_numbers():
    document = scene(feature("Point", [18.001, 69.6]), feature("Point", [18.002, 69.601]))
    assert read(document).coordinates == "lonlat"
    document["crs"] = {"type": "name", "properties": {"name": "EPSG:3857"}}
    assert read(document).coordinates == "EPSG:3857"
    document["planner"] = {"coordinates": "planar"}
    assert read(document).coordinates == "planar"
    assert read(document, coordinates="lonlat").coordinates == "lonlat"


def test_labels_name_vertices_and_survive_saving():
    labelled = read(scene(feature("Polygon", [RING], labels=["B", None, "P", "Q"]), START, FINISH))
    assert planner.trace(planner.loads(planner.dumps(labelled))).exercise.points == [
        "Start",
        "A",
        "B",
        "P",
        "Q",
        "Finish",
    ]


@pytest.mark.parametrize("document", [GRAPH, GRID])
def test_graphs_and_grids_survive_saving(document):
    assert (
        planner.trace(planner.loads(planner.dumps(read(document)))).rows
        == planner.trace(read(document)).rows
    )


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text(max_size=3)
    | st.sampled_from(["Polygon", "Point", "Feature", "start", "S", 10**400]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["type", "coordinates", "name", "S"]), inner, max_size=2)
    ),
    max_leaves=6,
)
FULL = scene(
    feature("Polygon", [RING], labels=list("PQRS")),
    START,
    FINISH,
    crs=None,
    planner={
        "version": 1,
        "unit": "cm",
        "title": "t",
        "rules": {"ties": "last-in", "decimals": 1, "heuristic": "zero"},
    },
)


def places(value, trail=()):
    for key, inner in (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    ):
        yield (*trail, key)
        yield from places(inner, (*trail, key))


@given(junk, st.data())
@pytest.mark.parametrize(
    "original",
    [FULL, GRAPH | {"positions": {"S": [0, 0], "A": [1, 0], "G": [1, 1]}}, GRID],
    ids=["scene", "graph", "grid"],
)
def test_a_damaged_file_is_solved_or_refused(original, value, data):
    document = holder = copy.deepcopy(original)
    *trail, last = data.draw(st.sampled_from(list(places(original))))
    for key in trail:
        holder = holder[key]
    holder[last] = value
    with suppress(planner.PlannerError):
        assert planner.solve(read(document)).length >= 0
        assert planner.trace(read(document)).rows
