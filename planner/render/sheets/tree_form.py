"""The search-tree layout: the tree, and the visited list with its scores."""

from collections import defaultdict

import numpy as np

from planner.errors import InputError
from planner.geometry.predicates import XY
from planner.problems import Lesson
from planner.render.page.flow import Flow, Word, typeset, words
from planner.render.page.fonts import text_width
from planner.render.page.graphics import (
    Area,
    Graphic,
    Line,
    Text,
    backed,
    badge,
    box,
    moved,
    polyline,
    rounded,
    struck,
)
from planner.render.page.palette import FAINT, INK, MUTED, PAPER, PATH, PATH_TINT
from planner.render.tables import Entry, entries

_NODE_HEIGHT = 8.2
_SMALLEST = 0.62  # below this scale the figures fall under 4.5 points


class Tree:
    """Each row of the table is a node. The tree grows downwards, or else to the right."""

    def __init__(self, lesson: Lesson, downwards: bool, width: float) -> None:
        self.lesson, self.downwards, self.table = lesson, downwards, entries(lesson)
        self.node = 2.5 + max(
            max(text_width(e.point, 8.5, True) + 3, text_width(f"h={e.h}  f=" + " ".join(e.f), 7))
            for e in self.table
        )
        across, depth = self._arrange()
        cost = max(text_width(lesson.show(row.step), 7.5) for row in lesson.rows)
        if downwards:
            pitch = min(1.8 * self.node, max(self.node + 2, width / (across.max() + 1)))
            xy = np.column_stack([(across + 0.5) * pitch, 7 + 18.0 * depth])
        else:
            xy = np.column_stack(
                [
                    self.node / 2 + 1 + (self.node + cost + 7) * depth,
                    7 + across * (_NODE_HEIGHT + 3),
                ]
            )
        self._cost_width, self.at = cost, polyline(xy)
        self.width, self.height = np.add(
            xy.max(0), [pitch / 2 if downwards else self.node / 2 + 1, 8]
        ).tolist()

    def _arrange(self) -> tuple[np.ndarray, np.ndarray]:
        """Each node's place across the tree and its depth; subtrees are packed side by side."""
        children = defaultdict(list)
        for row in self.lesson.rows[1:]:
            children[row.parent_row].append(row.number)
        order, depth = [0], np.zeros(len(self.table), int)
        for node in order:
            order += children[node]
            depth[children[node]] = depth[node] + 1
        offset = np.zeros(len(depth))
        contours: dict[int, list[XY]] = {}  # the leftmost and rightmost place on each level
        for node in reversed(order):
            merged: list[XY] = []
            for child in children[node]:
                own = contours.pop(child)
                shift = offset[child] = max(
                    (r + 1 - left for (_, r), (left, _) in zip(merged, own)), default=0
                )
                own = [(left + shift, right + shift) for left, right in own]
                shared = [(a[0], b[1]) for a, b in zip(merged, own)]
                merged = shared + merged[len(shared) :] + own[len(shared) :]
            middle = offset[children[node]].max(initial=0) / 2
            offset[children[node]] -= middle
            contours[node] = [(0, 0), *((left - middle, right - middle) for left, right in merged)]
        for node in order:
            offset[children[node]] += offset[node]
        return offset - offset.min(), depth

    def draw(self) -> list[Graphic]:
        on_path = {row.number for row in self.lesson.path_rows}
        edges, labels = list[Graphic](), list[Graphic]()
        for row in sorted(self.lesson.rows[1:], key=lambda row: row.number in on_path):
            (px, py), (x, y) = self.at[row.parent_row or 0], self.at[row.number]
            cost = Text(x, y, self.lesson.show(row.step), 7.5, align="centre")
            if self.downwards:
                fork = py + _NODE_HEIGHT / 2 + 2.2
                points = (px, py), (px, fork), (x, fork), (x, y)
                labels += backed(cost._replace(y=fork + 3.7))
            else:
                fork = px + self.node / 2 + 2
                points = (px, py), (fork, py), (fork, y), (x, y)
                labels.append(cost._replace(x=fork + 2 + self._cost_width / 2, y=y - 1.9))
            edges.append(Line(points, *((0.9, PATH) if row.number in on_path else (0.25, MUTED))))
        nodes = [
            m for e in self.table for m in self._node(e, self.at[e.number], e.number in on_path)
        ]
        return edges + labels + nodes

    def _node(self, entry: Entry, at: XY, on_path: bool) -> list[Graphic]:
        (x, y), dropped = at, entry.crossed_out or entry.dead_end
        colour = MUTED if dropped else INK
        outline = rounded(at, self.node, _NODE_HEIGHT, 1.8)
        graphics: list[Graphic] = [
            Area((outline,), PATH_TINT if on_path else PAPER, colour, 0.6 if on_path else 0.25)
        ]
        if self.lesson.problem.is_goal(self.lesson.rows[entry.number].point):
            graphics.append(
                Area((rounded(at, self.node + 1.4, _NODE_HEIGHT + 1.4, 2.5),), None, colour, 0.25)
            )
        name = Text(x, y - 1.7, entry.point, 8.5, True, "centre", colour)
        graphics += struck(name) if dropped else [name]
        run = [Word(f"h={entry.h} ", colour=colour), Word(f"f={entry.f[0]}", colour=colour)]
        run += [Word(value, colour=colour) for value in entry.f[1:]]
        run[1:-1] = [word._replace(struck=True) for word in run[1:-1]]
        figures, height = typeset(run, 1000, 7, text_width(" ", 7))
        graphics += moved(
            figures, x - text_width(" ".join(w.text for w in run), 7) / 2, y + 1.9 - height / 2
        )
        if entry.taken:
            graphics += badge(
                (x - self.node / 2 + 1.6, y - _NODE_HEIGHT / 2), ",".join(entry.taken)
            )
        if entry.dead_end:
            graphics += backed(Text(x, y + _NODE_HEIGHT / 2 + 1.6, "dead end", 6.5, True, "centre"))
        return graphics


def add_tree_form(flow: Flow, lesson: Lesson, filled: bool) -> None:
    def scale(tree: Tree, height: float) -> float:
        return min(1, flow.width / tree.width, height / tree.height)

    visited = [Word(f"{row.point} ({lesson.show(row.f)})") for row in lesson.taken]
    listing, height = typeset(visited, flow.width - 4, 8.5, 3)
    height = 6 * (height // 6 + 1) + 1
    whole_page = flow.depth - height - 22
    trees = [Tree(lesson, downwards, flow.width) for downwards in (True, False)]
    tree = max(trees, key=lambda tree: min(scale(tree, whole_page), 0.85))
    if scale(tree, whole_page) < _SMALLEST:
        raise InputError(
            f"a tree of {len(lesson.rows)} nodes this shape does not fit a page; use --layout "
            "table or lists"
        )
    flow.heading("Visited, in order, each with its score f", height)
    flow.add(
        [box((0, 0, flow.width, height), None, INK, 0.3), *moved(listing if filled else [], 2, 1)],
        height,
        2,
    )
    flow.heading("Search tree", 8 + tree.height * min(scale(tree, whole_page), 0.85))
    legend = (
        "Each edge carries its cost, and each node its h and f. The black numbers give the order "
        "of expansion; replaced entries and dead ends are struck through; the final path is bold."
        if filled
        else "Write each edge's cost, and h and f at each node. Number the nodes as you expand "
        "them, strike through replaced entries and dead ends, and mark the final path."
    )
    flow.paragraph(words(legend), 7.5)
    if filled:
        size = scale(tree, flow.room)
        flow.add(
            moved(tree.draw(), (flow.width - size * tree.width) / 2, 0, size), size * tree.height
        )
    else:
        root = Text(flow.width / 2, 6.5, str(lesson.exercise.start), 8.5, True, "centre")
        node = Area((rounded((root.x, 8.5), max(20, root.width + 4), 10, 1.8),), PAPER, INK, 0.25)
        flow.add([box((0, 0, flow.width, flow.room), None, FAINT), node, root], flow.room)
