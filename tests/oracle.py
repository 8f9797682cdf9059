"""A brute-force solver in integer arithmetic that shares no code or method with planner.

It never merges shapes. It puts a node a hair away from each vertex, in every gap between the
edges there, and joins two nodes when the segment between them touches no edge at all.
"""

import math
from itertools import combinations, pairwise

import networkx as nx

SCALE, HAIR = 10**15, 10**5


def side(a, b, c):
    determinant = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    return (determinant > 0) - (determinant < 0)


def lies_on(p, a, b):
    return side(a, b, p) == 0 and min(a, b) <= p <= max(a, b)


def meet(p, q, a, b):
    if side(p, q, a) * side(p, q, b) < 0 and side(a, b, p) * side(a, b, q) < 0:
        return True
    return lies_on(a, p, q) or lies_on(b, p, q) or lies_on(p, a, b) or lies_on(q, a, b)


def inside(p, rings):
    edges = [
        sorted(edge, key=lambda v: v[1]) for ring in rings for edge in pairwise([*ring, ring[0]])
    ]
    return sum(a[1] <= p[1] < b[1] and side(a, b, p) > 0 for a, b in edges) % 2 == 1


def shortest_length(polygons, walls, boundary, start, finish):
    """The length, inf if there is no path, or None if an end is blocked. Takes whole numbers."""

    def big(points):
        return [(x * SCALE, y * SCALE) for x, y in points]

    polygons, walls = [[big(ring) for ring in rings] for rings in polygons], list(map(big, walls))
    fence = [big(boundary)] if boundary else []
    start, finish = big([start, finish])
    lines = walls + [[*ring, ring[0]] for rings in (*polygons, fence) for ring in rings]
    edges = {(a, b) for line in lines for a, b in pairwise(line) if a != b}

    def nodes_beside(v):
        rays = {(p[0] - v[0], p[1] - v[1]) for e in edges if lies_on(v, *e) for p in e if p != v}
        angles = sorted(
            {math.atan2(y // math.gcd(x, y), x // math.gcd(x, y)) for x, y in rays}
        ) or [0]
        middles = [(a + b) / 2 for a, b in pairwise([*angles, angles[0] + math.tau])]
        if len(angles) == 1:  # beyond the tip of a wall, one node for each side
            middles = [middles[0] - 0.3, middles[0] + 0.3]
        spots = [
            (v[0] + round(HAIR * math.cos(a)), v[1] + round(HAIR * math.sin(a))) for a in middles
        ]
        return [
            p
            for p in spots
            if not any(inside(p, rings) for rings in polygons) and (not fence or inside(p, fence))
        ]

    firsts, lasts = nodes_beside(start), nodes_beside(finish)
    if not firsts or not lasts:
        return None
    graph = nx.Graph()
    graph.add_nodes_from(
        {*firsts, *lasts, *(p for v in {v for e in edges for v in e} for p in nodes_beside(v))}
    )
    for p, q in combinations(list(graph), 2):
        if not any(meet(p, q, a, b) for a, b in edges):
            graph.add_edge(p, q, weight=math.dist(p, q) / SCALE)
    reached = nx.multi_source_dijkstra_path_length(graph, set(firsts))
    return min(reached.get(p, math.inf) for p in lasts)
