"""Each strategy is held to its textbook guarantee, with networkx as the oracle."""

import math
from decimal import Decimal

import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import weighted_edges

import planner
from planner.search import STRATEGIES, TIES


@st.composite
def cases(draw, admissible=False):
    """One directed graph, for planner and for networkx, and each point's true distance."""
    edges = list({(a, b): (a, b, cost) for a, b, cost in draw(weighted_edges())}.values())
    oracle = nx.DiGraph()
    oracle.add_weighted_edges_from(edges)
    true = nx.single_source_dijkstra_path_length(oracle.reverse(), "G")
    h = {p: draw(st.integers(0, true.get(p, 20) if admissible else 20)) for p in oracle}
    return planner.Graph(edges, "S", "G", directed=True, heuristic=h | {"G": 0}), oracle, true


@pytest.mark.parametrize("strategy", STRATEGIES)
@given(cases(), st.sampled_from(["taken", "added"]))
def test_every_strategy_finds_a_path_if_there_is_one_and_gives_its_cost(strategy, case, test):
    graph, oracle, true = case
    lesson = planner.trace(graph, strategy=strategy, goal_test=test)
    assert bool(lesson.path) == ("S" in true)
    if lesson.path:
        assert lesson.cost == nx.path_weight(oracle, lesson.path, "weight")
        assert ("G" in lesson.expanded) == (test == "taken")
        assert lesson.misses_shortest == (lesson.cost > true["S"])
    else:
        assert set(lesson.expanded) == {"S"} | nx.descendants(oracle, "S")


@given(cases(), st.sampled_from(["reopen", "never", "closed-set", "visited"]))
def test_uniform_cost_takes_each_point_at_its_true_distance_in_order(case, revisit):
    graph, oracle, _ = case
    taken = planner.trace(graph, strategy="uniform-cost", revisit=revisit).taken
    distances = nx.single_source_dijkstra_path_length(oracle, "S")
    assert [row.g for row in taken] == [distances[row.point] for row in taken]
    assert [row.g for row in taken] == sorted(distances.values())[: len(taken)]


@given(cases(), st.sampled_from(["taken", "added"]))
def test_breadth_first_goes_in_networkx_order_by_the_fewest_steps(case, test):
    graph, oracle, true = case
    lesson = planner.trace(graph, strategy="breadth-first", goal_test=test)
    order = ["S", *(b for _, b in nx.bfs_edges(oracle, "S", sort_neighbors=sorted))]
    assert lesson.expanded == order[: len(lesson.expanded)]
    assert "S" not in true or len(lesson.path) == len(nx.shortest_path(oracle, "S", "G"))


@given(cases())
def test_depth_first_goes_in_preorder_by_name_or_as_the_edges_are_given(case):
    graph, oracle, _ = case
    for rules, neighbours in [({}, sorted), ({"successors": "given", "ties": "first-in"}, list)]:
        expanded = planner.trace(graph, strategy="depth-first", **rules).expanded
        order = list(nx.dfs_preorder_nodes(oracle, "S", sort_neighbors=neighbours))
        assert expanded == order[: order.index("G") + 1 if "G" in order else None]


@given(cases(), st.sampled_from(list(TIES)))
def test_greedy_takes_the_lowest_h_next_to_what_it_has_expanded(case, ties):
    graph, oracle, _ = case
    expanded = planner.trace(graph, strategy="greedy", ties=ties).expanded
    for i, point in enumerate(expanded[1:], 1):
        frontier = nx.node_boundary(oracle, expanded[:i])
        assert point in frontier
        assert graph.heuristic[point] == min(graph.heuristic[p] for p in frontier)


@given(cases(admissible=True), st.sampled_from([1, 1.5, 2, 5]))
def test_weighted_a_star_is_within_its_weight_of_the_optimum(case, weight):
    graph, _, true = case
    assume("S" in true)
    lesson = planner.trace(graph, weight=weight)
    assert true["S"] <= lesson.cost <= weight * true["S"]
    assert all(row.f == row.g + Decimal(str(weight)) * row.h for row in lesson.rows)


@given(cases(), st.sampled_from([0, 0.5, 1]))
def test_a_closed_set_is_optimal_with_a_consistent_heuristic(case, share):
    graph, oracle, true = case
    h = {point: share * min(true.get(point, math.inf), 60) for point in oracle}
    lesson = planner.trace(graph, heuristic=h, revisit="closed-set")
    assert lesson.cost == true.get("S") and len(set(lesson.expanded)) == len(lesson.expanded)


def test_a_graphs_heuristic_weight_multiplies_h():
    edges, h = [("S", "A", 1), ("A", "G", 3), ("S", "G", 5)], {"S": 4, "A": 3, "G": 0}
    weighted = planner.Graph(edges, "S", "G", heuristic=h, heuristic_weight=2)
    assert [row.h for row in planner.trace(weighted).rows] == [8, 6, 0]
    assert (planner.trace(weighted).cost, planner.solve(weighted).length) == (5, 4)


@given(st.lists(st.text(".f", min_size=4, max_size=4), min_size=3, max_size=3))
def test_a_grids_terrain_and_direction_costs(rows):
    oracle = nx.grid_2d_graph(3, 4).to_directed()
    for a, b in oracle.edges:
        oracle[a][b]["weight"] = (2 if a[0] == b[0] else 3) * (5 if rows[b[0]][b[1]] == "f" else 1)
    grid = planner.Grid(rows, "A1", "C4", straight=[2, 3], costs={"f": 5})
    shortest = nx.dijkstra_path_length(oracle, (0, 0), (2, 3))
    assert planner.trace(grid).cost == planner.solve(grid).length == shortest


@pytest.mark.parametrize("rows", [["000", "110", "000"], ["111", "001", "111"]])
def test_in_a_grid_of_digits_the_one_under_the_start_is_free(rows):
    assert planner.trace(planner.Grid(rows, "A1", "C1")).cost == 6


def test_closed_keeps_the_order_of_closing_in_a_tree_search():
    lesson = planner.trace(planner.load("example:three-goals"), revisit="tree")
    for step in lesson.steps():
        assert [row.point for row in step.closed] == lesson.expanded[: step.number]
