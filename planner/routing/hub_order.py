"""Choosing the next hubs: the nodes on most of the shortest paths that no hub serves yet.

Those paths are sampled as trees from random roots (Delling and others, 2014). A node's score is
its number of descendants over all the trees, and choosing it removes them.
"""

import numpy as np

from planner.routing.compiling import inner, kernel
from planner.routing.labelling import Draft, grow_tree
from planner.routing.mesh import NONE, Records
from planner.routing.tangent_graph import TangentGraph
from planner.routing.workspace import Workspace, pop, push
from planner.scene.predicates import Bools, Ints

# A node's place in a sampled tree. Trees are stored in preorder, so a subtree is `span`
# entries, of which `live` remain. `earlier` is the same node's place in an earlier tree.
BRANCH = np.dtype([(name, "i4") for name in ("node", "parent", "span", "live", "earlier")])
TALLY = np.dtype([("score", "i8"), ("latest", "i4"), ("size", "i4"), ("place", "i4"), ("free", "i4")])


@kernel
def choose_hubs(
    graph: TangentGraph, draft: Draft, work: Workspace, candidates: Ints, forest: Records, tallies: Records, chosen: Ints, stop: Bools
) -> None:
    """Fill `chosen` from the candidates, which are in random order and serve as roots too."""
    for node in candidates:
        tallies[node].score, tallies[node].latest = 0, NONE
    used = np.int64(0)
    for root in candidates:
        if used + len(tallies) > len(forest) or stop[0]:
            break
        used += _plant(work, work.route[: grow_tree(graph, draft, work, root)], forest, used, tallies)
    queued = np.int64(0)
    for node in candidates:
        queued = push(work.queue, queued, node, -np.float64(tallies[node].score))
    count = 0
    while count < len(chosen):
        queued -= 1
        key, node = work.queue.heap[0].key, pop(work.queue, queued)
        if -key > tallies[node].score:  # it has fallen since it was queued
            queued = push(work.queue, queued, node, -np.float64(tallies[node].score))
        else:
            chosen[count], count = node, count + 1
            _fell(forest, tallies, node)
    for node in candidates:
        work.queue.place[node] = NONE


@inner
def _plant(work: Workspace, tree: Ints, forest: Records, used: int, tallies: Records) -> int:
    for node in tree:
        tallies[node].size = 1
    for i in range(len(tree) - 1, 0, -1):
        tallies[work.visits[tree[i]].parent].size += tallies[tree[i]].size
    for node in tree:
        tally, parent = tallies[node], work.visits[node].parent
        tally.place = used if parent == NONE else tallies[parent].free
        tally.free = tally.place + 1
        branch = forest[tally.place]
        branch.node, branch.span, branch.live, branch.parent = node, tally.size, tally.size, NONE
        branch.earlier, tally.latest = tally.latest, tally.place
        if parent != NONE:  # a root would score for having been drawn
            branch.parent = tallies[parent].place
            tallies[parent].free += tally.size
            tally.score += tally.size
    return len(tree)


@inner
def _fell(forest: Records, tallies: Records, node: int) -> None:
    place = tallies[node].latest
    while place != NONE:
        lost, above = forest[place].live, forest[place].parent
        while lost and above != NONE:
            forest[above].live -= lost
            if forest[above].parent != NONE:
                tallies[forest[above].node].score -= lost
            above = forest[above].parent
        i = place
        while i < place + forest[place].span:
            branch = forest[i]
            i += 1 if branch.live else branch.span
            tallies[branch.node].score -= branch.live
            branch.live = 0
        place = forest[place].earlier
