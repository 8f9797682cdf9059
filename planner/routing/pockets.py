"""Dead ends: parts of the mesh that hang on the rest by one side. No shortest path enters one
unless it ends there, so sight need not either.

The triangles of each pocket are numbered in a run, which `gates` records for the side into it.
"""

import numpy as np

from planner.geometry.predicates import Ints
from planner.routing.compiling import Records, compiled, inner, integer, kernel, record
from planner.routing.mesh import NONE, Mesh, next_side

# `exit` is the side by which a triangle hangs; `weight` counts it and all that hangs on it.
_LEAF = record(neighbours="i4", exit="i4", weight="i4", free="i4")


def with_pockets(mesh: Mesh) -> Mesh:
    mesh = mesh._replace(gates=mesh.gates.copy(), number=mesh.number.copy())
    compiled(_mark)(mesh, np.zeros(len(mesh.region), _LEAF), np.empty(len(mesh.region), np.int64))
    return mesh


@kernel
def _mark(mesh: Mesh, leaves: Records, peeled: Ints) -> None:
    count, numbered = _peel(mesh, leaves, peeled), 0
    for triangle in range(len(leaves)):
        if leaves[triangle].exit == NONE:
            mesh.number[triangle], leaves[triangle].free = numbered, numbered + 1
            numbered += leaves[triangle].weight
    for i in range(count - 1, -1, -1):
        leaf = leaves[peeled[i]]
        if leaf.exit != NONE:
            stem, gate = leaves[mesh.twin[leaf.exit] // 3], mesh.gates[leaf.exit]
            mesh.number[peeled[i]], leaf.free = stem.free, stem.free + 1
            gate.first, gate.last = stem.free, stem.free + leaf.weight - 1
            stem.free += leaf.weight


@inner
def _peel(mesh: Mesh, leaves: Records, peeled: Ints) -> int:
    """Take off triangles that have one neighbour, until none has. Returns their number."""
    count, done = integer(0), 0
    for triangle in range(len(leaves)):
        leaf = leaves[triangle]
        leaf.exit, leaf.weight = NONE, 1
        for side in range(3 * triangle, 3 * triangle + 3):
            leaf.neighbours += mesh.gates[next_side(side)].left != NONE
        if leaf.neighbours == 1:
            peeled[count], count = triangle, count + 1
    while done < count:
        triangle, done = peeled[done], done + 1
        for side in range(3 * triangle, 3 * triangle + 3):
            entered = mesh.gates[next_side(side)].left
            if entered != NONE and leaves[entered // 3].exit == NONE:
                stem, leaves[triangle].exit = leaves[entered // 3], side
                stem.weight, stem.neighbours = (
                    stem.weight + leaves[triangle].weight,
                    stem.neighbours - 1,
                )
                if stem.neighbours == 1:
                    peeled[count], count = entered // 3, count + 1
    return count
