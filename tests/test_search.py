import math
from decimal import Decimal

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import outcome, weighted_edges

import planner
from planner.search import REVISIT, TIES


def oracle(edges, directed):
    """The true distance from each point to G."""
    graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
    graph.add_weighted_edges_from((b, a, cost) for a, b, cost in edges)
    return dict.fromkeys(graph, math.inf) | nx.single_source_dijkstra_path_length(graph, "G")


@given(weighted_edges(), st.booleans(), st.sampled_from(list(TIES)), st.data())
@pytest.mark.parametrize("revisit", [rule for rule in REVISIT if rule != "never"])
def test_any_admissible_heuristic_finds_the_optimum(revisit, edges, directed, ties, data):
    true = oracle(edges, directed)
    h = {p: data.draw(st.sampled_from([0, min(d, 30) // 2, min(d, 30)])) for p, d in true.items()}
    graph = planner.Graph(edges, "S", "G", directed=directed, heuristic=h)
    try:
        trace = planner.trace(graph, revisit=revisit, ties=ties)
    except planner.InputError:
        assert revisit == "tree"
        return
    assert (math.inf if trace.cost is None else trace.cost) == true["S"]
    assert sum(row.step for row in trace.path_rows) == (trace.cost or 0)


@given(weighted_edges(), st.sampled_from(list(TIES)), st.sampled_from(list(REVISIT)[:4]), st.data())
def test_a_miss_is_reported_and_solve_is_never_misled(edges, ties, revisit, data):
    true = oracle(edges, True)
    graph = planner.Graph(
        edges, "S", "G", directed=True, heuristic={p: data.draw(st.integers(0, 25)) for p in true}
    )
    assert outcome(planner.solve, graph) == true["S"]
    trace = planner.trace(graph, revisit=revisit, ties=ties)
    assert trace.misses_shortest == (trace.cost is not None and trace.cost > true["S"])
    steps = list(trace.steps())
    assert [step.taken for step in steps[1:]] == [step.open[0] for step in steps[:-1]]


@pytest.mark.parametrize(
    ("name", "rules", "expanded", "cost"),
    [
        ("three-goals", {"revisit": "visited"}, "S A B D C E G2", 13),
        ("three-goals", {"revisit": "reopen", "ties": "last-in"}, "S D C B A B G2", 13),
        ("three-goals", {"revisit": "reopen", "ties": "first-in"}, "S A B D C E G2", 13),
        ("three-goals", {"revisit": "reopen", "ties": "lowest-h"}, "S B D C A B G2", 13),
        ("three-goals", {"heuristic": "zero"}, "S A D B C E G2", 13),
        ("better-path-found-late", {}, "S B C D A B C D E G", 11),
        ("better-path-found-late", {"revisit": "never"}, "S B C D A E G", 14),
    ],
)
def test_each_rule_gives_its_hand_worked_order(name, rules, expanded, cost):
    trace = planner.trace(planner.load(f"example:{name}"), **rules)
    assert (trace.expanded, trace.cost) == (expanded.split(), cost)


def test_delta_skips_crossed_out_rows():
    edges = [
        ("S", "A", 1),
        ("S", "B", 6),
        ("A", "B", 2),
        ("B", "C", 1),
        ("B", "D", 5),
        ("C", "D", 1),
        ("D", "G", 8),
    ]
    graph = planner.Graph(
        edges, "S", "G", directed=True, heuristic=dict.fromkeys("SBCDG", 0) | {"A": 11}
    )
    rows = [(r.point, r.g, r.crossed_out) for r in planner.trace(graph).rows[2:]]
    assert rows == [
        ("B", 6, True),
        ("C", 4, False),
        ("D", 11, True),
        ("D", 5, False),
        ("G", 13, False),
        ("B", 3, False),
    ]


def test_numbers_inside_names_sort_by_value():
    assert planner.trace(
        planner.Graph([("S", "G10", 1), ("S", "G2", 1)], "S", ["G10", "G2"])
    ).path == ["S", "G2"]


def test_grids_follow_their_corner_rule():
    grid = planner.load("example:navigation-grid")
    assert planner.trace(grid).cost == 82
    assert planner.solve(planner.Grid(grid.rows, "B2", "E7", straight=10, diagonal=14)).length == 94
    assert planner.solve(planner.Grid(["..", ".."], "A1", "B2")).length == 2


@pytest.mark.parametrize(
    ("name", "h"),
    [("manhattan", "30"), ("chebyshev", "20"), ("octile", "24.14"), ("euclidean", "22.36")],
)
def test_grid_heuristics_are_weighted_then_rounded_down(name, h):
    grid = planner.Grid(["...", "..."], "A1", "B3", heuristic=name, heuristic_weight=10)
    assert planner.trace(grid).rows[0].h == Decimal(h)


def test_networkx_graphs_keep_their_nodes():
    graph = nx.grid_2d_graph(3, 3)
    assert planner.trace(graph, start=(0, 0), finish=(0, 2)).path == [(0, 0), (0, 1), (0, 2)]
    assert planner.solve(nx.path_graph(4), start=0, finish=3).length == 3


def test_own_functions_may_describe_an_endless_space():
    problem = planner.Problem(1, lambda n: n == 10, lambda n: [(n + 1, 0.1), (2 * n, 0.1)])
    assert planner.trace(problem).cost == Decimal("0.4")
    assert planner.solve(problem).points == (1, 2, 4, 5, 10)


def test_a_tree_search_that_cannot_end_says_why():
    graph = planner.Graph([("S", "A", 1), ("G", "B", 1)], "S", "G")
    with pytest.raises(planner.InputError, match=r"20,000 rows.*cycle"):
        planner.trace(graph, revisit="tree")
