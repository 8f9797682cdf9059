"""The files and tables that map users have."""

import http.server
import json
import sys
import threading
import zipfile

import geopandas
import numpy as np
import pyproj
import pytest
import shapely

import planner

ISLAND = shapely.Polygon([(13.38, 52.528), (13.425, 52.532), (13.422, 52.499), (13.381, 52.501)])
START, FINISH = (13.351, 52.512), (13.455, 52.519)
LENGTH = pytest.approx(
    planner.solve(planner.Scene([ISLAND], START, FINISH, lonlat=True)).length, 1e-4
)
TO_UTM = pyproj.Transformer.from_crs(4326, 32633, always_xy=True).transform


def frame(*shapes, **columns):
    return geopandas.GeoDataFrame(columns, geometry=list(shapes), crs=4326)


@pytest.mark.parametrize("name", ["a.shp", "a.shp.zip", "a.gpkg", "a.fgb", "a.kml"])
def test_each_format_gives_the_same_route(tmp_path, name):
    crs = 4326 if name == "a.kml" else 32633
    frame(ISLAND).to_crs(crs).to_file(tmp_path / name, driver="KML" if name == "a.kml" else None)
    start, finish = (end if crs == 4326 else TO_UTM(*end) for end in (START, FINISH))
    path = planner.solve(planner.load(tmp_path / name, start=start, finish=finish))
    assert path.length == LENGTH
    back = path.to_geopandas()
    assert back.to_crs(32633).length[0] == pytest.approx(back["length"][0], rel=1e-3)


def test_esri_json_is_read_even_as_a_bare_geometry():
    bare = {"rings": [list(ISLAND.exterior.coords)], "spatialReference": {"wkid": 4326}}
    assert (
        planner.solve(planner.loads(json.dumps(bare), start=START, finish=FINISH)).length == LENGTH
    )


def test_a_layer_is_chosen_and_never_guessed(run, tmp_path):
    frame(ISLAND).to_file("map.gpkg", layer="land")
    frame(*shapely.points([START, FINISH]), name=["A", "B"]).to_crs(3857).to_file(
        "map.gpkg", layer="ports"
    )
    status, _, messages = run("convert", "map.gpkg", "-o", "a.geojson")
    assert (status, "'land', 'ports'" in messages) == (2, True)
    output = run("matrix", "map.gpkg", "map.gpkg:ports", "--layer", "land")[1]
    assert float(output.splitlines()[1].split(",")[2]) == LENGTH


def test_a_shapefile_that_is_cut_short_is_refused(tmp_path):
    frame(ISLAND, shapely.affinity.translate(ISLAND, 1)).to_file(file := tmp_path / "a.shp")
    file.write_bytes(file.read_bytes()[:-60])
    with pytest.raises(planner.InputError, match="damaged"):
        planner.load(file)


def test_without_the_extra_the_message_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyogrio", None)
    with pytest.raises(planner.InputError, match=r"pip install .*\[gis\]"):
        planner.loads("<kml></kml>")


def test_reading_opens_no_address(tmp_path):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/a.geojson"
        source = f"<SrcDataSource>{address}</SrcDataSource>"
        virtual = (
            f'<OGRVRTDataSource><OGRVRTLayer name="a">{source}</OGRVRTLayer></OGRVRTDataSource>'
        )
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
            archive.writestr("a.kml", virtual)
        link = f"<NetworkLink><Link><href>{address}</href></Link></NetworkLink>"
        link = f"<kml><Document>{link}</Document></kml>"
        for data in (tmp_path / "a.zip").read_bytes(), f"{virtual}<!-- <kml> -->", link:
            with pytest.raises(planner.InputError):
                planner.solve(planner.loads(data))
        server.shutdown()
    assert not asked


@pytest.mark.parametrize(
    "header",
    [
        "deploy_lon,deploy_lat,recover_lon,recover_lat",
        "pickupLongitude,pickupLatitude,dropoffLongitude,dropoffLatitude",
        "Lon A (deg),Lat A (deg),Lon B (deg),Lat B (deg)",
    ],
)
@pytest.mark.parametrize("crs", [None, 32633])
def test_headings_in_degrees_are_understood_and_settle_the_coordinates(run, saved, header, crs):
    island = frame(ISLAND).to_crs(crs) if crs else [shapely.set_precision(ISLAND, 0.01)]
    scene = planner.dumps(planner.Scene(island)) if crs else shapely.to_geojson(island[0])
    expected = (
        planner.solve(planner.Scene(island, START, FINISH, lonlat=True)).length if not crs else None
    )
    table = f"{header}\n{','.join(map(str, START + FINISH))}\n"
    output = run("route", saved(scene), saved(table, "q.csv"))[1]
    assert float(output.splitlines()[1].split(",")[4]) == (
        LENGTH if crs else pytest.approx(expected)
    )


def test_a_table_goes_from_one_set_of_points_to_another(run, saved):
    scene = saved(planner.dumps(planner.Scene([ISLAND], lonlat=True)))
    homes = saved("id,decimalLatitude,decimalLongitude\nHome,52.512,13.351\n", "a.csv")
    shops = saved("name,lon,lat\nShop,13.455,52.519\nSunk,13.4,52.51\n", "b.csv")
    _, output, messages = run("matrix", scene, homes, "--to", shops, "--paths", "paths.png")
    header, (name, shop, sunk) = (line.split(",") for line in output.splitlines())
    assert (header, name, float(shop), sunk) == (["name", "Shop", "Sunk"], "Home", LENGTH, "")
    assert "Sunk, among the columns, is blocked" in messages
    metres = "x,y\n" + "".join("{},{}\n".format(*TO_UTM(*end)) for end in (START, FINISH))
    output = run("matrix", scene, saved(metres, "c.csv"), "--points-crs", "EPSG:32633")[1]
    assert float(output.splitlines()[1].split(",")[2]) == LENGTH


def test_a_file_that_reaches_both_ends_of_the_map_is_of_the_earth():
    assert (
        planner.loads(shapely.to_geojson(shapely.box(-180, -90, 180, -70))).coordinates == "lonlat"
    )


def test_written_rings_keep_the_right_hand_rule_and_their_letters():
    ring, hole = [(0, 0), (0, 9), (9, 9), (9, 0)], [(3, 3), (6, 3), (6, 6), (3, 6)]
    scene = planner.Scene([shapely.Polygon(ring, [hole])], (-1, 2), (10, 8))
    written = shapely.geometry.shape(json.loads(planner.dumps(scene))["features"][0]["geometry"])
    assert (written.exterior.is_ccw, written.interiors[0].is_ccw) == (True, False)
    again = planner.loads(planner.dumps(scene))
    assert np.array_equal(again.shapes[0].rings, scene.shapes[0].rings)


@pytest.mark.parametrize(
    ("wkid", "x", "cause"), [(4326, "2", "must be numbers"), ("n/a", 2, "spatialReference")]
)
def test_esri_json_that_would_be_read_in_part_is_refused(wkid, x, cause):
    shape = {"rings": [[[x, -1], [2, 4], [3, 4], [2, -1]]], "spatialReference": {"wkid": wkid}}
    with pytest.raises(planner.InputError, match=cause):
        planner.loads(json.dumps(shape))
