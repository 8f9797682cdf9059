"""Checking an exercise before it is handed out."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from itertools import groupby, pairwise
from typing import Any, NamedTuple, Unpack

from planner.classroom.close_calls import close_paths, close_totals
from planner.errors import InputError, TooLong
from planner.problems import AnyProblem, Lesson, TraceOptions, exercise_of, trace
from planner.problems.heuristics import Heuristic
from planner.problems.numbers import EXACT, ZERO, exact, half_up, plain
from planner.problems.tracing import SAME_LENGTH
from planner.render.wording import notes
from planner.search import REVISIT, TIES, Cost, Point, Problem, Search
from planner.text import chain, listed

MAX_POINTS = 2500
Edges = Sequence[tuple[Point, Point, Cost]]


class Finding(NamedTuple):
    kind: str
    message: str
    points: tuple[Point, ...] = ()


class Effort(NamedTuple):
    """The work done under one heuristic. The numbers are None if the search hit its limit."""

    heuristic: str
    expanded: int | None
    rows: int | None
    cost: Decimal | None
    shortest: bool


@dataclass(frozen=True)
class Review:
    lesson: Lesson
    findings: tuple[Finding, ...]
    efforts: tuple[Effort, ...]

    @property
    def passed(self) -> bool:
        return passes(self.findings)

    def document(self) -> dict[str, Any]:
        """The review as JSON."""
        efforts = [
            e._asdict() | {"cost": None if e.cost is None else float(e.cost)} for e in self.efforts
        ]
        return {
            "passed": self.passed,
            "findings": [f._asdict() for f in self.findings],
            "efforts": efforts,
        }


def review(
    problem: AnyProblem,
    *,
    compare: Mapping[str, Heuristic] | None = None,
    **options: Unpack[TraceOptions],
) -> Review:
    """Find what would trouble a class, and compare the work under several heuristics.

    Args:
        problem: Anything that `trace` takes, or what it returns.
        compare: Further heuristics, by caption.
        options: As for `trace`.
    """
    if isinstance(problem, Lesson):
        problem, options = trace(problem, **options), {}
    exercise = exercise_of(problem, options.pop("start", None), options.pop("finish", None))
    if len(exercise.points) > MAX_POINTS:
        raise InputError(
            f"{len(exercise.points):,} points are too many to review (the limit is "
            f"{MAX_POINTS:,}); use `planner.solve` for the shortest path"
        )
    lesson = problem if isinstance(problem, Lesson) else trace(exercise, **options)
    with localcontext(EXACT):
        printed = [
            (a, b, cost) for a in exercise.points for b, cost in lesson.problem.successors(a)
        ]
        # A point from which no goal can be reached is as far off as can be.
        beyond = sum((cost for _, _, cost in printed), Decimal(1))
        perfect = dict.fromkeys(exercise.points, beyond) | distances_to(exercise.goals, printed)
    heuristics = [
        ("none", "zero"),
        ("given", lesson.heuristic),
        *(compare or {}).items(),
        ("perfect", perfect),
    ]
    return Review(
        lesson, tuple(findings_of(lesson)), tuple(_effort(lesson, *item) for item in heuristics)
    )


def findings_of(lesson: Lesson) -> list[Finding]:
    exercise = lesson.exercise
    with localcontext(EXACT):
        edges = [(a, b, cost) for a in exercise.points for b, cost in exercise.steps(a)]
        to_goal = distances_to(exercise.goals, edges)
        findings = [
            *_heuristic(lesson, edges, to_goal),
            *_paths(lesson, edges, to_goal),
            *_ties(lesson),
        ]
        return findings + list(_ruler(lesson) if exercise.measured else ())


def passes(findings: Sequence[Finding]) -> bool:
    """An inconsistent heuristic does not fail an exercise: it is how reopening is taught."""
    return all(finding.kind in ("inconsistent", "note") for finding in findings)


def distances_to(goals: Sequence[Point], edges: Edges) -> dict[Point, Cost]:
    """The true distance to the nearest goal, from each point that can reach one."""
    source = object()
    arriving: dict[Point, list[tuple[Point, Cost]]] = defaultdict(list)
    arriving[source] = [(goal, 0) for goal in goals]
    for a, b, cost in edges:
        arriving[b].append((a, cost))
    backwards = Problem(source, lambda point: False, arriving.__getitem__, order=id)
    events = Search(backwards, REVISIT["never"], TIES["first-in"]).run()
    return {row.point: row.g for kind, row, _ in events if kind == "taken" and row.number}


def _effort(lesson: Lesson, caption: str, heuristic: Any) -> Effort:
    if isinstance(heuristic, Mapping):
        lesson.exercise.table(heuristic)  # a bad table is refused
    try:
        other = trace(lesson, heuristic=heuristic)
    except TooLong:
        return Effort(caption, None, None, None, False)
    return Effort(
        caption,
        len(other.taken),
        len(other.rows),
        other.cost,
        bool(other.path) and not other.misses_shortest,
    )


def _slack(lesson: Lesson, length: Cost) -> Cost:
    return SAME_LENGTH * length if lesson.exercise.measured else ZERO


def _figure(lesson: Lesson, length: Cost) -> str:
    return plain(half_up(exact(length), lesson.places + 2))


def _heuristic(lesson: Lesson, edges: Edges, to_goal: Mapping[Point, Cost]) -> Iterator[Finding]:
    exercise, name = lesson.exercise, lesson.heuristic
    h = {point: lesson.problem.heuristic(point) for point in exercise.points}
    for point in exercise.points:
        if point in to_goal and h[point] > to_goal[point] + _slack(lesson, h[point]):
            true = _figure(lesson, to_goal[point])
            yield Finding(
                "overestimate",
                f"h({point}) = {plain(h[point])} overestimates: the true distance is {true}.",
                (point,),
            )
    if exercise.measured and isinstance(name, str):  # rounding alone is not inconsistency
        h = {point: exercise.estimate(point, name) for point in exercise.points}
    for a, b, cost in edges:
        if h[a] > cost + h[b] + _slack(lesson, h[a]):
            drop = f"h falls from {_figure(lesson, h[a])} to {_figure(lesson, h[b])}"
            yield Finding(
                "inconsistent",
                f"{a} → {b} is inconsistent: {drop} over a step of {_figure(lesson, cost)}.",
                (a, b),
            )


def _paths(lesson: Lesson, edges: Edges, to_goal: Mapping[Point, Cost]) -> Iterator[Finding]:
    exercise = lesson.exercise
    if not lesson.path:
        yield Finding("no path", "No path joins the start to a goal.")
        return
    for note in notes(lesson):
        yield Finding("misses the shortest" if lesson.misses_shortest else "note", note)
    tight = defaultdict(list)
    for a, b, cost in edges:
        if b in to_goal and cost + to_goal[b] <= to_goal[a] + _slack(lesson, to_goal[a]):
            tight[a].append(b)
    best = [row.point for row in exercise.shortest]
    # Any other shortest path must do without some step of this one.
    for banned in pairwise(best):
        routes, waiting = {exercise.start: [exercise.start]}, deque([exercise.start])
        while waiting:
            if exercise.is_goal(point := waiting.popleft()):
                message = (
                    f"There are several shortest paths, such as {chain(best)} and "
                    f"{chain(routes[point])}."
                )
                yield Finding("several shortest paths", message, tuple(routes[point]))
                return
            for other in tight[point]:
                if other not in routes and (point, other) != banned:
                    routes[other] = [*routes[point], other]
                    waiting.append(other)


def _ties(lesson: Lesson) -> Iterator[Finding]:
    for number, group in groupby(close_totals(lesson.steps(), 0), lambda tie: tie[0].number):
        ties = list(group)
        first = ties[0][1]
        points = first.point, *(rival.point for _, _, rival in ties)
        message = (
            f"Step {number}: {listed(points)} tie at {lesson.show(first.f)}, so the tie rule "
            "decides the order."
        )
        yield Finding("tie", message, points)


def _ruler(lesson: Lesson) -> Iterator[Finding]:
    exercise = lesson.exercise
    margin, show = exercise.millimetre, lesson.show
    for step, row, rival in close_totals(lesson.steps(), exact(margin)):
        if 0 < rival.f - row.f < exact(margin):
            totals = f"{row.point} ({show(row.f)}) and {rival.point} ({show(rival.f)})"
            yield Finding(
                "close totals",
                f"Step {step.number}: the totals of {totals} are too close to call with a ruler.",
                (row.point, rival.point),
            )
    for step, old, new in close_paths(lesson.steps(), exact(margin)):
        paths = f"from {old.parent} ({show(old.g)}) and from {new.parent} ({show(new.g)})"
        yield Finding(
            "close totals",
            f"Step {step.number}: the paths to {old.point} {paths} are too close to call with a "
            "ruler.",
            (old.point,),
        )

    seen = set()
    for point in dict.fromkeys(p for p in lesson.expanded if not exercise.is_goal(p)):
        for target in exercise.grazed_from(point):
            if (target, point) not in seen:
                seen.add((point, target))
                state = "clear" if target in dict(exercise.steps(point)) else "blocked"
                message = (
                    f"The line from {point} to {target} is {state}, but passes within a "
                    "millimetre of a corner."
                )
                yield Finding("close sight line", message, (point, target))
