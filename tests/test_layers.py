"""Areas to stay inside, passages, added files, WKT and GeoJSON sequences."""

import contextlib
import json
import math

import pyproj
import pytest
import shapely
from hypothesis import given
from strategies import mutations
from test_earth import drawn, in_system

import planner

ENDS = {"start": (1, 1), "finish": (9, 1)}
ELL = "POLYGON ((0 0, 10 0, 10 2, 6 2, 6 9, 4 9, 4 2, 0 2, 0 0))"


def box(*bounds, **properties):
    return "Polygon", shapely.box(*bounds).__geo_interface__["coordinates"], properties


def length(text, **options):
    return planner.solve(planner.loads(text, **ENDS | options)).length


def test_when_every_end_is_in_a_polygon_the_advice_is_to_stay_inside(run, saved):
    ends = "--start", "1,1", "--finish", "5,8"
    status, _, said = run("solve", saved(ELL), *ends)
    assert status == 2 and said.index("--inside") < said.index("--snap")
    assert "--inside" not in run("solve", saved(ELL), "--start", "1,1", "--finish", "9,9")[2]
    found = json.loads(run("solve", saved(ELL), *ends, "--inside", "--json")[1])
    assert found["length"] == pytest.approx(math.hypot(3, 1) + math.hypot(1, 6))


@pytest.mark.parametrize(
    ("shapes", "inside"),
    [
        ([box(0, 0, 10, 10, role="boundary"), box(4, 0, 6, 10)], False),
        ([box(0, 0, 4, 10), box(6, 0, 10, 10)], True),
    ],
)
def test_a_passage_is_free_whatever_lies_under_it(shapes, inside):
    wall = "LineString", [(5, 0), (5, 10)], {}
    with pytest.raises(planner.NoPath):
        length(drawn(*shapes, wall), inside=inside)
    canal = box(3, 7, 7, 8, role="passage")
    assert length(drawn(*shapes, wall, canal), inside=inside) == pytest.approx(
        2 + 2 * math.hypot(3, 6)
    )


def test_a_passage_does_not_lead_out_of_a_boundary():
    with pytest.raises(planner.NoPath):
        length(
            drawn(
                box(0, 0, 10, 10, role="boundary"),
                box(4, 0, 6, 10),
                box(3, 10, 7, 12, role="passage"),
            )
        )


def test_an_added_file_is_in_its_own_system_and_is_never_written_over(run, saved):
    corners = [(13.38, 52.50), (13.42, 52.53)]
    mercator = pyproj.Transformer.from_crs(4326, 3857, always_xy=True).itransform(corners)
    ice = saved(drawn(box(*sum(mercator, ())), **in_system("EPSG:3857")), "ice.geojson")
    ends = {"start": (13.351, 52.512), "finish": (13.455, 52.518)}
    sea = drawn(planner={"coordinates": "lonlat"})
    direct = length(drawn(box(*sum(corners, ()))), coordinates="lonlat", **ends)
    assert (
        length(sea, add=ice, **ends) == pytest.approx(direct) and direct > length(sea, **ends) + 500
    )
    before, words = ice.read_bytes(), ("--start", "13.351,52.512", "--finish", "13.455,52.518")
    assert run("solve", saved(sea), *words, "--add", ice, "-o", ice)[0] == 2
    assert run("convert", saved(sea), "--add", ice, "-o", ice)[0] == 2
    assert ice.read_bytes() == before
    with pytest.raises(planner.InputError, match="planar"):
        length(drawn(), coordinates="planar", add=ice)


WKT = "POLYGON Z ((4 -1 0, 6 -1 0,\n 6 3 0, 4 3 0, 4 -1 0))\n\nLINESTRING (5 -1, 5 -9)\n"
SEQUENCE = "\n".join(json.dumps(shapely.from_wkt(w).__geo_interface__) for w in WKT.split("\n\n"))


@pytest.mark.parametrize(
    "text", [WKT, WKT.lower(), SEQUENCE, "\x1e" + SEQUENCE.replace("\n", "\n\x1e")]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_wkt_and_sequences_are_read(text, encoding):
    assert length(text.encode(encoding)) == pytest.approx(2 + 2 * math.hypot(3, 2))


def test_an_srid_names_the_system():
    assert planner.loads("SRID=4326;POINT (1 2)").coordinates == "lonlat"


@given(mutations(WKT.encode()) | mutations(SEQUENCE.encode()))
def test_a_damaged_file_is_read_or_refused(data):
    with contextlib.suppress(planner.InputError):
        assert isinstance(planner.loads(data), planner.Scene)
