"""Choosing the next hubs: the nodes on most of the shortest paths that no hub serves yet.

Those paths are sampled as trees from random roots (Delling and others, 2014). In a tree, a node
lies on the path from each of its ancestors to each of its descendants, so it scores their
product; counting descendants alone would favour whatever is next to a root.
"""

import numpy as np

from planner.geometry.predicates import Bools, Ints
from planner.routing.compiling import (
    Records,
    inner,
    integer,
    kernel,
    record,
)
from planner.routing.index.labelling import GrowingLabels, Tree, grow_tree
from planner.routing.index.tangent_graph import TangentGraph
from planner.routing.mesh import NONE
from planner.routing.workspace import pop, push

# A node's place in a sampled tree. Trees are stored in preorder, so a subtree is `span`
# entries, of which `live` remain. `earlier` is the same node's place in an earlier tree.
BRANCH = record(node="i4", parent="i4", depth="i4", span="i4", live="i4", earlier="i4")
TALLY = record(score="i8", latest="i4", span="i4", place="i4", free="i4")


@kernel
def choose_hubs(
    graph: TangentGraph,
    growing: GrowingLabels,
    tree: Tree,
    candidates: Ints,
    forest: Records,
    tallies: Records,
    chosen: Ints,
    least: int,
    worn: float,
    stop: Bools,
) -> int:
    """List the next hubs in `chosen`, and return their number.

    The candidates are in random order, and serve as roots too. After the first `least` hubs,
    choosing stops when the share `worn` of the sample is served, as the rest says little.
    """
    for node in candidates:
        tallies[node].score, tallies[node].latest = 0, NONE
    used = integer(0)
    for root in candidates:
        if used + len(tallies) > len(forest) or stop[0]:
            break
        grown = tree.nodes[: grow_tree(graph, growing, tree, root)]
        used += _plant(tree.visits, grown, forest, used, tallies)
    queued = integer(0)
    for node in candidates:
        queued = push(tree.queue, queued, node, -np.float64(tallies[node].score))
    count, served = 0, 0
    while queued and (count < least or served < worn * used):
        queued -= 1
        key, node = tree.queue.heap[0].key, pop(tree.queue, queued)
        if -key > tallies[node].score:  # it has fallen since it was queued
            queued = push(tree.queue, queued, node, -np.float64(tallies[node].score))
        else:
            chosen[count], count = node, count + 1
            served += _fell(forest, tallies, node)
    for node in candidates:
        tree.queue.place[node] = NONE
    return count


@inner
def _plant(visits: Records, tree: Ints, forest: Records, used: int, tallies: Records) -> int:
    for node in tree:
        tallies[node].span = 1
    for i in range(len(tree) - 1, 0, -1):
        tallies[visits[tree[i]].parent].span += tallies[tree[i]].span
    for node in tree:
        tally, parent = tallies[node], visits[node].parent
        tally.place = used if parent == NONE else tallies[parent].free
        tally.free = tally.place + 1
        branch = forest[tally.place]
        branch.node, branch.span, branch.live, branch.parent = node, tally.span, tally.span, NONE
        branch.earlier, tally.latest = tally.latest, tally.place
        branch.depth = 0
        if parent != NONE:
            branch.parent = tallies[parent].place
            tallies[parent].free += tally.span
            branch.depth = forest[branch.parent].depth + 1
            tally.score += tally.span * branch.depth
    return len(tree)


@inner
def _fell(forest: Records, tallies: Records, node: int) -> int:
    """Remove a node's subtrees, and return how many places that frees."""
    place, served = tallies[node].latest, 0
    while place != NONE:
        lost, above = forest[place].live, forest[place].parent
        while lost and above != NONE:
            forest[above].live -= lost
            tallies[forest[above].node].score -= lost * forest[above].depth
            above = forest[above].parent
        i = place
        while i < place + forest[place].span:
            branch = forest[i]
            i += 1 if branch.live else branch.span
            tallies[branch.node].score -= branch.live * branch.depth
            branch.live = 0
        place, served = forest[place].earlier, served + lost
    return served
