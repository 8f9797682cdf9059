"""Scenes of any extent, against a brute-force graph of geodesics and against their own symmetry."""

import math
from itertools import combinations

import networkx as nx
import numpy as np
import pyproj
import pytest
import shapely
from engines import routers, uncompiled
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import outcome

import planner
from planner.geometry.earth import cube
from planner.geometry.earth.sphere import RADIUS, lonlat_of

GEOD = pyproj.Geod(ellps="WGS84")
few = settings(max_examples=settings().max_examples // 12)
places = st.tuples(st.integers(-179, 179), st.integers(-89, 89)).map(lambda p: np.add(p, 0.25))


@st.composite
def continents(draw):
    """Triangles and walls of up to a quarter of the globe, and perhaps a polar cap."""
    shapes = [shapely.box(-180, -90, 180, -70)] * draw(st.booleans())
    for _ in range(draw(st.integers(1, 5))):
        steps = st.tuples(st.integers(-45, 45), st.integers(-45, 45))
        ring = draw(places) - 0.25 + draw(st.lists(steps, min_size=3, max_size=3, unique=True))
        shapes.append(shapely.MultiPoint(ring.clip([-400, -85], [400, 85])).convex_hull)
    return [shape for shape in shapes if shape.length]


def turned(shapes, by):
    return [shapely.affinity.translate(shape, by) for shape in shapes]


def cores(shapes):
    """What no path may touch: the land, less a hair, wherever a longitude could put it."""
    copies = [shape for by in (-360, 0, 360) for shape in turned(shapes, by)]
    return shapely.union_all(copies).buffer(-2e-3)


@few
@given(continents(), places, places, st.integers(-170, 170))
def test_turning_the_earth_or_the_trip_changes_no_length_and_no_path_crosses_land(land, a, b, by):
    scene = planner.Scene(land, a, b, lonlat=True)
    length = outcome(planner.solve, scene)
    others = [outcome(router.path, b, a) for router in routers(scene)]
    moved = planner.Scene(turned(land, by), a + [by, 0], b + [by, 0], lonlat=True)
    assert [*others, outcome(planner.solve, moved)] == [
        length and pytest.approx(length, rel=1e-4)
    ] * 5
    if length:
        path = planner.solve(scene)
        assert GEOD.line_length(*path.to_numpy().T) == pytest.approx(length, rel=1e-5)
        assert not cores(land).intersects(path.to_shapely())


def test_land_across_the_cut_is_not_followed_more_finely_than_elsewhere():
    land = [shapely.Polygon([(193, 22), (147, 29), (195, 74)]), shapely.box(-171, 60, -150, 71)]
    cap = shapely.box(-180, -90, 180, -70)
    across, elsewhere = (
        len(planner.Scene([cap, *turned(land, by)], lonlat=True).domain.space.segments)
        for by in (0, 90)
    )
    assert across < 2 * elsewhere


def by_brute_force(islands, start, finish):
    core, graph = cores(islands), nx.Graph()
    corners = map(tuple, shapely.get_coordinates(shapely.segmentize(islands, 3)))
    for a, b in combinations({start, finish, *corners}, 2):
        line = np.array([a, *GEOD.npts(*a, *b, 200), b])
        line[:, 0] = np.unwrap(line[:, 0], period=360)
        if not core.buffer(-0.05).intersects(shapely.LineString(line)):
            graph.add_edge(a, b, weight=GEOD.inv(*a, *b)[2])
    return nx.dijkstra_path_length(graph, start, finish)


@pytest.mark.parametrize(
    ("start", "finish"), [((-100, 5), (95, -3)), ((150, 40), (-20, -45)), ((10, 75), (-172, -60))]
)
def test_voyages_round_the_world_are_shortest(start, finish):
    islands = [
        shapely.box(170, -20, 176, 20),
        shapely.Polygon([(-10, -15), (5, 0), (-5, 20)]),
        shapely.Polygon([(60, -5), (80, -30), (70, 25)]),
    ]
    scene = planner.Scene(islands, start, finish, lonlat=True)
    found = planner.solve(scene).length, uncompiled(scene).path(start, finish).length
    assert found == pytest.approx([by_brute_force(islands, start, finish)] * 2, rel=5e-4)


@pytest.mark.parametrize("finish", [(180, 0), (179.9, 0), (-179.7, 0.1), (179, 0)])
def test_antipodes_are_joined_over_the_poles(finish):
    scene, expected = planner.Scene(lonlat=True), GEOD.inv(0, 0, *finish)[2]
    router = planner.Router(scene)
    found = router.path((0, 0), finish).length, *router.matrix([(0, 0)], [finish] * 20)[0]
    assert found == pytest.approx([expected] * 21, rel=1e-4)


@pytest.mark.parametrize("clearance", [0, 300])
def test_a_wall_has_no_gap_where_the_cubes_faces_meet(clearance):
    corner = lonlat_of(cube.off_face(np.array([(RADIUS, RADIUS)]), 0))[0]
    ring = shapely.Point(corner).buffer(0.5).exterior
    ends = corner + [0.01, 0.02], corner + [1, 0]
    with pytest.raises(planner.NoPath):
        planner.solve(planner.Scene([ring], *ends, lonlat=True, clearance=clearance))
    across = planner.Scene([ring], ends[0], corner - 0.1, lonlat=True, clearance=clearance)
    assert len(planner.solve(across).points) < 40


@pytest.mark.parametrize("clearance", [0, 0.1])
def test_an_alley_stays_open_beside_a_continent(clearance):
    metre = 1 / 111_400
    house = shapely.box(10, 60 + 0.3 * metre, 10.0002, 60.001)
    land = [shapely.box(-100, -40, 100, 60), house]
    ends = (9.9999, 60 + 0.15 * metre), (10.0003, 60 + 0.15 * metre)
    router = planner.Router(planner.Scene(land, lonlat=True, clearance=clearance))
    assert router.path(*ends).length == pytest.approx(GEOD.inv(*ends[0], *ends[1])[2], rel=1e-3)
    assert router.routes((10.0001, 60 + 2 * metre), ends[0])[1] == ["start blocked"]


def test_a_world_in_web_mercator_is_whole():
    move = pyproj.Transformer.from_crs("OGC:CRS84", "EPSG:3857", always_xy=True).transform
    land = [
        shapely.box(175, -30, 180, 10),
        shapely.box(-180, -30, -175, 10),
        shapely.box(0, 0, 9, 9),
    ]
    ends = (160, -5), (-150, -5)
    projected = [shapely.box(*move(*x.bounds[:2]), *move(*x.bounds[2:])) for x in land]
    path = planner.solve(planner.Scene(projected, *(move(*end) for end in ends), crs="EPSG:3857"))
    assert path.length == pytest.approx(
        planner.solve(planner.Scene(land, *ends, lonlat=True)).length
    )
    assert path.to_shapely().geom_type == "MultiLineString"


def test_snapping_finds_the_nearest_coast_from_far_inland():
    land, inland = shapely.Polygon([(0, 20), (90, 30), (70, 75), (5, 65)]), (40, 48)
    path = planner.solve(planner.Scene([land], inland, (-20, 0), lonlat=True), snap=True)
    coast = shapely.get_coordinates(land.segmentize(0.01))
    nearest = GEOD.inv(*coast.T, *np.broadcast_to(inland, coast.shape).T)[2].min()
    assert path.moved[0] == pytest.approx(nearest, rel=2e-5)


def test_a_sea_that_covers_the_globe_is_one_sea():
    sea = shapely.box(-180, -90, 180, 90) - shapely.box(-5, -5, 5, 5)
    router = planner.Router(planner.Scene(boundary=sea, lonlat=True))
    lengths = router.lengths([(179, 0), (0, 0), (0, -89)], [(-179, 0), (9, 9), (180, -89)])
    assert lengths == pytest.approx([222_639, math.inf, 223_388], rel=1e-5)


@pytest.mark.parametrize("east", [179.999, 179.99999, 180.0000019])
def test_land_that_is_cut_just_beside_the_antimeridian_has_no_channel(east):
    def voyage(cut):
        land = shapely.box(170, -10, cut, 10) | shapely.box(-180, -10, -170, 10)
        return planner.solve(planner.loads(land.wkt, start=(179, 12), finish=(179, -12))).length

    assert voyage(east) == pytest.approx(voyage(180), rel=1e-9)


def test_a_true_alley_on_the_antimeridian_stays_open():
    houses = [
        shapely.box(179.999, 0, 179.99998, 0.001),
        shapely.box(-179.99998, 0, -179.999, 0.001),
    ]
    path = planner.solve(planner.Scene(houses, (180, -0.001), (180, 0.002), lonlat=True))
    assert path.length == pytest.approx(GEOD.inv(180, -0.001, 180, 0.002)[2])
