import json
import subprocess
import sys

import pytest

import planner


def test_solve_prints_json_and_takes_negative_ends(run):
    status, out, _ = run("solve", "example:puzzle", "--start", "-3,0", "--finish", "0,-4", "--json")
    assert (status, json.loads(out)) == (
        0,
        {"length": 5, "path": [[-3, 0], [0, -4]], "coordinates": "planar", "unit": "cm"},
    )


def test_no_path_is_an_answer_and_can_be_plotted(run, tmp_path):
    planner.save(
        planner.Scene([], (0, 0), (5, 5), walls=[[(-1, -1), (1, -1), (0, 2), (-1, -1)]]),
        "s.geojson",
    )
    status, out, _ = run("solve", "s.geojson", "--json", "-o", "p.png")
    assert (status, json.loads(out)["length"]) == (1, None)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert run("trace", "s.geojson")[0] == 1


def test_a_written_path_reads_back_as_the_same_scene(run):
    first = run("solve", "example:puzzle", "-o", "out.geojson")[1]
    assert run("solve", "out.geojson")[1] == first


def test_outputs_are_whole_or_absent_and_never_an_input(run, tmp_path):
    planner.save(planner.load("example:puzzle"), "s.geojson")
    before = (tmp_path / "s.geojson").read_bytes()
    (tmp_path / "link.geojson").symlink_to("s.geojson")
    for words, cause in [
        (["solve", "s.geojson", "-o", "link.geojson"], "an input"),
        (["solve", "s.geojson", "-o", "p.jpeg"], "output type"),
        (
            ["worksheet", "s.geojson", "-o", "a.pdf", "--solution", "no/b.pdf"],
            "folder does not exist",
        ),
        (["worksheet", "s.geojson", "-o", "a.pdf", "--solution", "./a.pdf"], "two outputs"),
        (["worksheet", "example:maze", "-o", "a.pdf"], "planner solve"),
    ]:
        status, out, message = run(*words)
        assert (status, out) == (2, "") and cause in message
    assert sorted(file.name for file in tmp_path.iterdir()) == ["link.geojson", "s.geojson"]
    assert (tmp_path / "s.geojson").read_bytes() == before


def test_trace_explains_and_keeps_names_as_text(run, saved):
    file = saved(
        {"start": "[red]S", "goals": ["G"], "directed": True, "edges": [["[red]S", "G", 2]]}
    )
    out = run("trace", file, "--explain")[1]
    assert "Add G (g = 0 + 2 = 2, f = 2)" in out and out.count("[red]S") >= 5


def test_a_heuristic_file_overrides_the_problems_own(run, saved):
    table = saved(dict.fromkeys("SABCDEG", 0), "h.json")
    out = run("trace", "example:better-path-found-late", "--heuristic", table, "--json")[1]
    assert json.loads(out)["expanded"] == list("SABCDEG")


def test_solve_plots_graphs_and_grids(run, tmp_path):
    assert "Length: 13" in run("solve", "example:three-goals", "-o", "g.svg")[1]
    assert (
        "Length: 10" in run("solve", "example:navigation-grid", "--finish", "b3", "-o", "r.png")[1]
    )
    assert {file.name for file in tmp_path.iterdir()} == {"g.svg", "r.png"}


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        ("solve -", ["matplotlib", "numba"]),
        ("trace -", ["matplotlib", "numba"]),
        ("worksheet - -o s.svg", ["numba"]),
    ],
)
def test_commands_import_only_what_they_need(words, unwanted, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "planner", *words.split()]
    done = subprocess.run(
        command,
        input=planner.examples()["puzzle"].read_text(),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
        encoding="utf-8",
    )
    assert "shapely" in done.stderr
    assert [name for name in unwanted if name in done.stderr] == []


def test_help_puts_the_usual_options_first_and_groups_the_rest(run):
    said = run("solve", "--help")[1]
    order = ["--output", "--start", "--help", "The path", "--via", "Reading a picture", "--invert"]
    assert sorted(order, key=said.index) == order
