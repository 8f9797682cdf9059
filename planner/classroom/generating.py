"""Making exercises to order: many quick drafts are searched, and the rare good one is reviewed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from random import Random
from typing import Any

from planner.classroom.close_calls import close_paths, close_totals
from planner.classroom.drafts import DRAFTS, Draft
from planner.classroom.mazes import maze
from planner.classroom.orders import DIFFICULTIES, Order
from planner.classroom.reviewing import findings_of, passes
from planner.errors import InputError, choice, quote
from planner.formats.graphs import number
from planner.problems import Rules, trace
from planner.search import REVISIT, TIES, Search, Trace

KINDS = (*DRAFTS, "maze")
# Drafts are counted, not timed, so that a seed gives the same result on every machine.
_MOST_DRAFTS = 6000
_MOST_DRAFTS_IF_NEAR = 20_000  # once some draft has met the order, if not the review
_MOST_DRAFTS_IF_POSSIBLE = 300_000
_MAZE_SIZES = dict(zip(DIFFICULTIES, [(8, 6), (16, 12), (32, 24)]))


def generate(
    kind: str = "puzzle",
    seed: int | str = 0,
    *,
    difficulty: str | None = None,
    expansions: Any = None,
    rows: Any = None,
    teach: str | Sequence[str] = (),
    revisit: str | None = None,
    ties: str | None = None,
    size: Any = None,
) -> Any:
    """A puzzle, graph or grid that passes `review`, or a maze; the same for the same seed.

    `difficulty` is easy, medium or hard. `expansions` and `rows` are numbers or (low, high).
    `teach` may hold cross-out, reopen and greedy. A maze takes `size`: (columns, rows).
    """
    if choice(kind, KINDS, "kind of exercise") != "maze":
        if size is not None:
            raise InputError("--size is for mazes; use --difficulty, --expansions or --rows")
        return fulfil(Order.of(kind, difficulty, expansions, rows, teach, revisit, ties), seed)
    if expansions or rows or teach or revisit or ties:
        raise InputError(
            "a maze takes only --size or --difficulty; for a lesson, generate a puzzle"
        )
    usual = _MAZE_SIZES[choice(difficulty or "medium", DIFFICULTIES, "difficulty")]
    return maze(Random(f"maze {seed}"), *_cells(usual if size is None else size))


def _cells(size: Any) -> tuple[int, int]:
    text = "x".join(map(str, size)) if isinstance(size, (tuple, list)) else str(size)
    if not (found := re.fullmatch(r"([0-9]{1,9})(?:\s*[xX×,]\s*([0-9]{1,9}))?", text.strip())):
        raise InputError(f"--size is {quote(size)}; write columns by rows, such as 20x15")
    return int(found[1]), int(found[2] or found[1])


def fulfil(order: Order, seed: int | str, patient: bool = False) -> Any:
    """An exercise that meets the order. Be `patient` if the order is known to be possible."""
    random, misses = Random(f"{order.kind} {seed}"), Counter[tuple[str, ...]]()
    rules = {
        key: value
        for key in ("revisit", "ties")
        if (value := getattr(order.rules, key)) != getattr(Rules, key)
    }
    patient, reopens = patient or order.proven, "reopen" in order.teach
    most = _MOST_DRAFTS_IF_POSSIBLE if patient else _MOST_DRAFTS_IF_NEAR
    drafts = DRAFTS[order.kind](random, order.size)
    for count, draft in enumerate(islice(_reopenings(drafts, order) if reopens else drafts, most)):
        if count == _MOST_DRAFTS and not (patient or misses[()]):
            break
        if not (draft and (search := _search(draft, order))):
            continue
        misses[missed := tuple(order.misses(search))] += 1
        dull = len(search.path) < min(4, len(search.taken) - 1)
        if missed or dull or not _is_clear(search, draft):
            continue
        h = {p: number(draft.unit * draft.problem.heuristic(p)) for p in draft.points}
        problem = draft.make(rules=rules | ({"heuristic": h} if reopens else {}))
        lesson = trace(problem)
        if (
            lesson.rules.decimals == lesson.asked_decimals
            and not any(order.misses(lesson))
            and passes(findings_of(lesson))
        ):
            return problem
    raise order.refusal(misses)


def _search(draft: Draft, order: Order) -> Trace | None:
    """None if the search is plainly of no use."""
    rules, events, taken = order.rules, [], 0
    for event in Search(draft.problem, REVISIT[rules.revisit], TIES[rules.ties]).run():
        events.append(event)
        if event.kind == "taken":
            taken += 1
            if event.row.point in draft.doubtful or taken > order.expansions[1] + 2:
                return None
    return (
        Trace(draft.problem, rules.revisit, rules.ties, tuple(events))
        if events[-1].kind == "reached"
        else None
    )


def _is_clear(search: Trace, draft: Draft) -> bool:
    if any(close_totals(search.steps(), draft.margin - 1)):
        return False
    return draft.margin == 1 or not any(close_paths(search.steps(), draft.margin))


def _reopenings(drafts: Iterator[Draft], order: Order) -> Iterator[Draft | None]:
    """Drafts in which a point on the path has as high an h as is safe, and the next a low one.

    A* then puts off the first, closes the second by a worse way, and must go back.
    """
    for draft in drafts:
        yield None  # this search counts as a try too
        if not (search := _search(draft, order)):
            continue
        given = {point: draft.problem.heuristic(point) for point in draft.points}
        spare = draft.margin + len(search.path) * (draft.margin > 1)  # rounded steps may run long
        for row, onward in pairwise(search.path_rows[1:-1]):
            table = given | {row.point: search.cost - row.g - spare, onward.point: onward.h // 2}
            yield draft._replace(problem=replace(draft.problem, heuristic=table.__getitem__))
