import contextlib
import csv
import io
import json

import openpyxl
import pytest
import shapely
from hypothesis import given
from strategies import mutations

import planner
from planner.formats.tables.queries import TripTable

CLEAN = "trip,start_x,start_y,finish_x,finish_y\nSüd,-1.5,0,1200,0\nin,1,1,9,9\n"


@pytest.fixture
def scene(saved):
    return saved(planner.dumps(planner.Scene([shapely.box(0, 0, 4, 4)])), "scene.geojson")


def rows(text):
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff"))))


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [["Trips"], [], rows(CLEAN)[0], ["Süd", -1.5, 0, 1200, 0], ["in", 1, 1, 9, 9]]:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"),
        "Trips, May\n\ntrip,Start X,START_Y,Finish-X (m),finish "
        'y,,\n,,,,\nSüd,"-1,5",0,1200,0,,\nin,1,1,9,9\n\n',
        "sep=;\n" + CLEAN.replace(",", ";").replace("-", "−"),
        workbook(),
    ],
    ids=["clean", "mark", "tabs", "semicolons", "titled", "sep", "xlsx"],
)
def test_queries_as_spreadsheets_save_them_give_the_same_table(run, saved, scene, content):
    status, output, _ = run("route", scene, saved(content, "q.csv"))
    assert (status, rows(output)) == (
        0,
        [
            [*rows(CLEAN)[0], "length", "status"],
            ["Süd", "-1.5", "0", "1200", "0", "1201.5", "ok"],
            ["in", "1", "1", "9", "9", "", "start blocked"],
        ],
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("1200", '"1,200"'), "line 2, finish_x: '1,200' could be 1200 or 1.200"),
        (CLEAN.replace("-1.5", "-1,5"), "line 2 has more cells"),
        (CLEAN.replace("1200", "inf"), "line 2, finish_x: 'inf' is not a number"),
        (CLEAN.replace("Süd", '"Süd'), "line 2: a quote is never closed"),
        (CLEAN.replace("trip", "Start X"), "two columns"),
        (CLEAN.replace("finish_y", "z"), "needs the columns"),
    ],
)
def test_an_unclear_table_is_refused_by_line(run, saved, scene, content, cause):
    status, _, messages = run("route", scene, saved(content, "q.csv"))
    assert (status, cause in messages) == (2, True)


def test_the_users_columns_are_kept_and_never_become_formulas(run, saved, scene):
    file = saved("status,start_x,start_y,finish_x,finish_y\n=1+1,5,0,5,3\nlater,,,,\n", "q.csv")
    header, first, second = rows(run("route", scene, file, "--paths", "p.geojson")[1])
    assert (header[0], first[0], first[-2:], second[-1]) == (
        "input_status",
        "'=1+1",
        ["3", "ok"],
        "no coordinates",
    )
    (feature,) = json.loads(file.with_name("p.geojson").read_text())["features"]
    assert (feature["geometry"]["coordinates"], feature["properties"]["status"]) == (
        [[5, 0], [5, 3]],
        "=1+1",
    )
    assert run("route", scene, file, "-o", file)[0] == 2


def test_a_matrix_comes_from_a_table_or_from_geojson(run, saved, scene):
    places = {"A": (-3, 0), "B": (4, 4), "In": (1, 1)}
    features = [
        {
            "type": "Feature",
            "properties": {"Name": n},
            "geometry": {"type": "Point", "coordinates": p},
        }
        for n, p in places.items()
    ]
    for content in (
        "Name;X;Y\nA;-3;0\nB;4;4\nIn;1;1",
        {"type": "FeatureCollection", "features": features},
    ):
        assert rows(run("matrix", scene, saved(content))[1]) == [
            ["name", "A", "B", "In", "status"],
            ["A", "0", "9", "", "ok"],
            ["B", "9", "0", "", "ok"],
            ["In", "", "", "", "blocked"],
        ]


@given(data=mutations(CLEAN.encode()) | mutations(workbook()))
def test_a_damaged_table_is_read_or_refused(tmp_path_factory, data):
    file = tmp_path_factory.getbasetemp() / "damaged.csv"
    file.write_bytes(data)
    with contextlib.suppress(planner.InputError):
        queries = TripTable(file).queries(planner.Scene())
        assert queries.ends.shape == (len(queries.rows), 4)


def test_formulas_that_were_never_worked_out_are_not_read_as_empty(run, saved, scene):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows(CLEAN)[0], ["a", 5, 0, "=B2+1", 3]:
        book.active.append(row)
    book.save(stream)
    assert "formula with no value yet" in run("route", scene, saved(stream.getvalue(), "q.xlsx"))[2]


def test_points_are_named_by_the_column_that_names_them_apart(run, saved):
    table = saved("OID_,Region Name,Port Name,x,y\n1,North,Gate,0,0\n2,South,Well,9,11\n", "p.csv")
    assert run("matrix", "example:puzzle", table)[1].splitlines()[0].endswith("name,Gate,Well")


def test_points_that_lie_in_a_lake_get_the_advice_to_stay_inside(run, saved):
    lake = saved("POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))", "lake.wkt")
    assert "--inside" in run("matrix", lake, saved("x,y\n1,1\n5,5\n", "p.csv"))[2]
