"""A search in sentences: its name, each step, and the answer."""

from collections.abc import Iterator, Sequence

from planner.problems import Lesson
from planner.problems.numbers import half_up, plain
from planner.search import REVISIT, TIES, Event, Row, Step
from planner.text import chain, counted, listed

_SCORES = {"f": "total f", "g": "path length g", "h": "heuristic h", "depth": "depth"}


def strategy_name(lesson: Lesson) -> str:
    if lesson.method.strategy == "astar" and lesson.heuristic == "zero":
        return "Dijkstra's algorithm"
    weight = lesson.method.weight
    return lesson.strategy.title if weight == 1 else f"Weighted A* search (W = {plain(weight)})"


def strategy_in_words(lesson: Lesson) -> str:
    """The name as it stands inside a sentence."""
    name = strategy_name(lesson)
    return name if name.startswith(("A*", "Dijkstra")) else name[0].lower() + name[1:]


def title(lesson: Lesson) -> str:
    """The exercise's own, unless that names A* and the strategy is another."""
    own = lesson.exercise.title
    if own and not ("A*" in own and lesson.method.strategy != "astar"):
        return own
    return strategy_name(lesson)


def unit(lesson: Lesson) -> str:
    return f" {lesson.exercise.unit}" if lesson.exercise.unit else ""


def score_name(lesson: Lesson) -> str:
    """What orders Open."""
    return _SCORES[lesson.strategy.columns[-1]]


def first_on_open(lesson: Lesson) -> str:
    return f"the {'greatest' if lesson.strategy.largest_first else 'smallest'} {score_name(lesson)}"


def sum_for_f(lesson: Lesson, g: str, h: str) -> str:
    return (
        f"{g} + {h}" if lesson.method.weight == 1 else f"{g} + {plain(lesson.method.weight)} × {h}"
    )


def score_of(lesson: Lesson, row: Row) -> str:
    """A row's score, with its arithmetic."""
    column, score = lesson.strategy.columns[-1], lesson.show_score(row)
    if column == "f":
        return f"f = {sum_for_f(lesson, lesson.show(row.g), lesson.show(row.h))} = {score}"
    return f"depth {score}" if column == "depth" else f"{column} = {score}"


def answer(lesson: Lesson) -> str:
    if not lesson.path:
        return "There is no path: Open runs empty."
    total = lesson.show(lesson.cost) + unit(lesson)
    if len(lesson.path) > 2:
        total = " + ".join(lesson.show(row.step) for row in lesson.path_rows[1:]) + f" = {total}"
    return f"{chain(lesson.path)}, {'length' if lesson.exercise.measured else 'cost'} {total}"


def notes(lesson: Lesson) -> Iterator[str]:
    """What a reader of the answer must also be told."""
    if lesson.rules.decimals > lesson.asked_decimals:
        yield (
            f"This problem uses {counted(lesson.rules.decimals, 'decimal')}: with "
            f"{lesson.asked_decimals}, rounding would favour a path that is truly longer."
        )
    if lesson.misses_shortest:
        best = lesson.exercise.shortest
        cost = half_up(best[-1].g, lesson.places) if lesson.exercise.measured else best[-1].g
        who = strategy_name(lesson)
        if lesson.method.strategy == "astar":
            who = "With this heuristic and these rules the search"
        yield (
            f"{who} misses the shortest path, which is "
            f"{chain(row.point for row in best)} at {lesson.show(cost)}{unit(lesson)}."
        )


def explanation(lesson: Lesson, step: Step, before: Step | None) -> str:
    """One step in a sentence or two, with the arithmetic."""
    kind, row, other = step.events[0]
    ending = ""
    if step.events[-1].kind == "found":
        ending = f" {step.events[-1].row.point} is a goal, so stop at once: {answer(lesson)}."
    if before is None:
        return f"Put {row.point} on Open, with {score_of(lesson, row)}.{ending}"
    take = (
        f"Take {row.point} ({score_of(lesson, row)}), {_why_taken(lesson, row, before.open[1:])}."
    )
    if kind == "reached":
        return f"{take} It is a goal, so stop: {answer(lesson)}."
    if other:
        said = f"It is a dead end, as {row.point} is on Closed"
        if REVISIT[lesson.revisit].compares_lengths:
            said += f" with g = {lesson.show(other.g)}"
    else:
        said = "; ".join(_changes(lesson, row, step.events[1:])) or "it has no successors"
    said += "" if step.open else "; Open is now empty, so there is no path"
    return f"{take} {said[0].upper()}{said[1:]}.{ending}"


def _why_taken(lesson: Lesson, row: Row, others: Sequence[Row]) -> str:
    rivals = [other for other in others if other.f == row.f]
    if not rivals:
        return f"which has {first_on_open(lesson)} on Open" if others else "the only entry on Open"
    names = list(dict.fromkeys(rival.point for rival in rivals if rival.point != row.point))
    twin = any(rival.point == row.point for rival in rivals)
    tied = listed([*names, *[f"another entry for {row.point}"] * twin])
    return f"which ties with {tied} and {_tie_break(lesson, row, rivals, bool(names), twin)}"


def _tie_break(lesson: Lesson, row: Row, rivals: Sequence[Row], named: bool, twin: bool) -> str:
    """The part of the tie rule that decided."""
    if "alphabetical" not in TIES[lesson.ties].wording:
        return f"is {TIES[lesson.ties].wording}"
    reasons = []
    if lesson.ties == "lowest-h" and any(rival.h > row.h for rival in rivals):
        reasons.append("has the lowest h")
        named = any(rival.h == row.h and rival.point != row.point for rival in rivals)
    if named:
        reasons.append(lesson.exercise.why_first(row.point))
    return listed(reasons + ["is the older entry"] * twin)


def _changes(lesson: Lesson, parent: Row, events: Sequence[Event]) -> Iterator[str]:
    show = lesson.show

    def sums(row: Row) -> str:
        worked = {
            "g": f"g = {show(parent.g)} + {show(row.step)} = {show(row.g)}",
            "h": "" if "f" in lesson.columns else f"h = {show(row.h)}",
            "f": f"f = {show(row.f)}",
            "depth": f"depth {row.depth}",
        }
        return ", ".join(filter(None, map(worked.get, lesson.columns)))

    def of_kind(kind: str) -> list[tuple[Row, Row]]:
        return [(e.row, e.other or e.row) for e in events if e.kind == kind]

    replaced = {new.number for _, new in of_kind("crossed out")}
    if added := [f"{r.point} ({sums(r)})" for r, _ in of_kind("added") if r.number not in replaced]:
        yield f"add {listed(added)}"
    for old, new in of_kind("crossed out"):
        yield (
            f"replace {new.point} ({sums(new)}), which saves {show(old.g - new.g)} on {show(old.g)}"
        )
    if lowered := [
        f"{new.point} (g = {show(old.g)} − {show(old.g - new.g)} = {show(new.g)})"
        for new, old in of_kind("lowered")
    ]:
        yield f"pass the saving on to {listed(lowered)}"
    if reopened := [row.point for row, _ in of_kind("reopened")]:
        yield f"move {listed(reopened)} from Closed back to Open"
    yield from _left_out(lesson, of_kind("kept"))


def _left_out(lesson: Lesson, kept: list[tuple[Row, Row]]) -> Iterator[str]:
    if kept and not REVISIT[lesson.revisit].compares_lengths:
        yield f"leave out {listed(old.point for old, _ in kept)}, already on Closed"
        return
    if longer := [old.point for old, new in kept if old.g <= new.g]:
        yield f"the new path to {listed(longer, 'or')} is no shorter"
    for old, new in kept:
        if new.g < old.g:
            beats = f"{lesson.show(new.g)} beats {lesson.show(old.g)}"
            yield f"leave {old.point} closed, although {beats}"


def explanations(lesson: Lesson) -> Iterator[tuple[Step, str]]:
    before = None
    for step in lesson.steps():
        yield step, explanation(lesson, step, before)
        before = step


def captions(lesson: Lesson) -> Iterator[tuple[Step, str]]:
    """The explanations, for steps shown one at a time: the last carries the notes too."""
    for step, told in explanations(lesson):
        is_last = step.number == len(lesson.batches) - 1
        yield step, " ".join([told, *notes(lesson)]) if is_last else told
