"""A search in sentences: the rules in force, each step, and the answer."""

from collections.abc import Iterator, Mapping, Sequence

from planner.problems import Lesson
from planner.problems.heuristics import HEURISTICS
from planner.problems.numbers import half_up, plain
from planner.search import REVISIT, TIES, Event, Row, Step
from planner.text import chain, counted, listed


def title(lesson: Lesson) -> str:
    return lesson.exercise.title or (
        "Dijkstra's algorithm" if lesson.heuristic == "zero" else "A* search"
    )


def unit(lesson: Lesson) -> str:
    return f" {lesson.exercise.unit}" if lesson.exercise.unit else ""


def instructions(lesson: Lesson) -> list[tuple[str, str]]:
    """The task and the rules in force, each with a short heading.

    Args:
        lesson: What `trace` returns.
    """
    exercise = lesson.exercise
    goal = listed(exercise.goals or ["a goal"], "or")
    tie = TIES[lesson.ties].wording
    if exercise.alphabet() and "alphabetical" in tie:
        tie += f" ({exercise.alphabet()})"
    task = f"Find the shortest path from {exercise.start} to {goal}. {exercise.moves()}"
    return [
        ("Task.", task.strip()),
        ("Numbers.", _numbers(lesson)),
        (
            "Each step.",
            "Take the entry with the smallest total off Open; if totals tie, take "
            f"{tie}. Stop if it is {goal}. Otherwise put it on Closed and add its successors, "
            f"{exercise.successor_order}.",
        ),
        ("Seen before?", REVISIT[lesson.revisit].wording),
    ]


def _numbers(lesson: Lesson) -> str:
    exercise, heuristic, decimals = lesson.exercise, lesson.heuristic, lesson.rules.decimals
    precision = counted(decimals, "decimal") if decimals else "a whole number"
    said = [f"Round each step's length half up to {precision}."] if exercise.measured else []
    if isinstance(heuristic, Mapping) or heuristic not in HEURISTICS:
        said.append("The heuristic h is given.")
    elif heuristic == "zero":
        said.append("The heuristic h is 0 everywhere.")
    else:
        goal = exercise.goals[0] if len(exercise.goals) == 1 else "the nearest goal"
        how = f"The heuristic h is {HEURISTICS[heuristic].wording} to {goal}"
        whole = exercise.is_whole(heuristic)
        how += f", in {exercise.distances_in}" if exercise.distances_in else ""
        how += (
            f", times {plain(exercise.heuristic_weight)}" if exercise.heuristic_weight != 1 else ""
        )
        said.append(
            f"{how}, rounded down to {precision}."
            if lesson.places or exercise.measured or not whole
            else f"{how}."
        )
    said.append("The path length g is the previous g plus the step; the total f is g + h.")
    return " ".join(said)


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
        yield (
            "With this heuristic and these rules the search misses the shortest path, which is "
            f"{chain(row.point for row in best)} at {lesson.show(cost)}{unit(lesson)}."
        )


def explanation(lesson: Lesson, step: Step, before: Step | None) -> str:
    """One step in a sentence or two, with the arithmetic."""
    kind, row, other = step.events[0]
    total = f"f = {lesson.show(row.g)} + {lesson.show(row.h)} = {lesson.show(row.f)}"
    if before is None:
        return f"Put {row.point} on Open, with {total}."
    rivals = [rival.point for rival in before.open[1:] if rival.f == row.f]
    why = "the smallest total on Open" if len(before.open) > 1 else "the only entry on Open"
    if rivals:
        why = f"which ties with {listed(dict.fromkeys(rivals))} and is {TIES[lesson.ties].wording}"
    take = f"Take {row.point} ({total}), {why}."
    if kind == "reached":
        return f"{take} It is a goal, so stop: {answer(lesson)}."
    if other:
        said = f"It is a dead end, as {row.point} was already visited at {lesson.show(other.f)}"
    else:
        said = "; ".join(_changes(lesson, row, step.events[1:])) or "it has no successors"
    ending = "" if step.open else "; Open is now empty, so there is no path"
    return f"{take} {said[0].upper()}{said[1:]}{ending}."


def _changes(lesson: Lesson, parent: Row, events: Sequence[Event]) -> Iterator[str]:
    show = lesson.show

    def sums(row: Row) -> str:
        return f"g = {show(parent.g)} + {show(row.step)} = {show(row.g)}, f = {show(row.f)}"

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
    if kept := [old.point for old, new in of_kind("kept") if old.g <= new.g]:
        yield f"the new path to {listed(kept, 'or')} is no shorter"
    for old, new in of_kind("kept"):
        if new.g < old.g:
            yield f"leave {old.point} closed, although {show(new.g)} beats {show(old.g)}"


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
