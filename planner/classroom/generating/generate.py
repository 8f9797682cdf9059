"""Making exercises: many quick candidates are searched, and the rare good one is reviewed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from random import Random
from typing import Any

from planner.classroom.close_calls import close_paths, close_totals
from planner.classroom.generating.candidates import CANDIDATES, Candidate
from planner.classroom.generating.mazes import maze
from planner.classroom.generating.specification import DIFFICULTIES, Specification
from planner.classroom.reviewing import findings_of, passes
from planner.errors import InputError, choice, quote
from planner.formats.graphs import number
from planner.problems import Rules, trace
from planner.search import REVISIT, TIES, Search, Trace

KINDS = (*CANDIDATES, "maze")
# Candidates are counted, not timed, so that a seed gives the same result on every machine.
_MOST_CANDIDATES = 6000
_MOST_CANDIDATES_IF_NEAR = (
    20_000  # once some candidate has met the specification, if not the review
)
_MOST_CANDIDATES_IF_POSSIBLE = 300_000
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
        return fulfil(
            Specification.of(kind, difficulty, expansions, rows, teach, revisit, ties), seed
        )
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


def fulfil(specification: Specification, seed: int | str, patient: bool = False) -> Any:
    """An exercise that meets the specification. Be `patient` if that is known to be possible."""
    random, misses = Random(f"{specification.kind} {seed}"), Counter[tuple[str, ...]]()
    rules = {
        key: value
        for key in ("revisit", "ties")
        if (value := getattr(specification.rules, key)) != getattr(Rules, key)
    }
    patient, reopens = patient or specification.proven, "reopen" in specification.teach
    most = _MOST_CANDIDATES_IF_POSSIBLE if patient else _MOST_CANDIDATES_IF_NEAR
    candidates = CANDIDATES[specification.kind](random, specification.size)
    for count, candidate in enumerate(
        islice(_reopenings(candidates, specification) if reopens else candidates, most)
    ):
        if count == _MOST_CANDIDATES and not (patient or misses[()]):
            break
        if not (candidate and (search := _search(candidate, specification))):
            continue
        misses[missed := tuple(specification.misses(search))] += 1
        dull = len(search.path) < min(4, len(search.taken) - 1)
        if missed or dull or not _is_clear(search, candidate):
            continue
        h = {p: number(candidate.unit * candidate.problem.heuristic(p)) for p in candidate.points}
        problem = candidate.make(rules=rules | ({"heuristic": h} if reopens else {}))
        lesson = trace(problem)
        if (
            lesson.rules.decimals == lesson.asked_decimals
            and not any(specification.misses(lesson))
            and passes(findings_of(lesson))
        ):
            return problem
    raise specification.refusal(misses)


def _search(candidate: Candidate, specification: Specification) -> Trace | None:
    """None if the search is plainly of no use."""
    rules, events, taken = specification.rules, [], 0
    for event in Search(candidate.problem, REVISIT[rules.revisit], TIES[rules.ties]).run():
        events.append(event)
        if event.kind == "taken":
            taken += 1
            if event.row.point in candidate.doubtful or taken > specification.expansions[1] + 2:
                return None
    return (
        Trace(candidate.problem, rules.revisit, rules.ties, tuple(events))
        if events[-1].kind == "reached"
        else None
    )


def _is_clear(search: Trace, candidate: Candidate) -> bool:
    if any(close_totals(search.steps(), candidate.margin - 1)):
        return False
    return candidate.margin == 1 or not any(close_paths(search.steps(), candidate.margin))


def _reopenings(
    candidates: Iterator[Candidate], specification: Specification
) -> Iterator[Candidate | None]:
    """Candidates in which a point on the path has as high an h as is safe, and the next a low one.

    A* then puts off the first, closes the second by a worse way, and must go back.
    """
    for candidate in candidates:
        yield None  # this search counts as a try too
        if not (search := _search(candidate, specification)):
            continue
        given = {point: candidate.problem.heuristic(point) for point in candidate.points}
        spare = candidate.margin + len(search.path) * (
            candidate.margin > 1
        )  # rounded steps may run long
        for row, onward in pairwise(search.path_rows[1:-1]):
            table = given | {row.point: search.cost - row.g - spare, onward.point: onward.h // 2}
            yield candidate._replace(
                problem=replace(candidate.problem, heuristic=table.__getitem__)
            )
