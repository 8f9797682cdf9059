"""What a student is told: the task, the numbers, and those rules that can come into play."""

from collections import Counter
from collections.abc import Mapping

from planner.problems import Lesson
from planner.problems.audit import MAX_POINTS, Audit
from planner.problems.heuristics import HEURISTICS
from planner.problems.numbers import plain
from planner.render.wording import first_on_open, strategy_in_words, sum_for_f
from planner.search import REVISIT, TIES
from planner.text import counted, listed

# For each unit: what a ruler can tell, and the decimals that this needs.
_RULERS = {
    "cm": ("centimetres, to the nearest millimetre (1 decimal)", 1),
    "mm": ("whole millimetres", 0),
    "in": ("inches, to the nearest 0.05", 2),
}


def instructions(lesson: Lesson) -> list[tuple[str, str]]:
    """The task, how to get the numbers, and the steps, each with a short heading or its number.

    Args:
        lesson: What `trace` returns.
    """
    said = [("Task.", task([lesson])), ("Numbers.", numbers(lesson))]
    said += [(f"{number}.", step) for number, step in enumerate(steps(lesson), 1)]
    return [(heading, text) for heading, text in said if text]


def _goal(lesson: Lesson) -> str:
    return listed(lesson.exercise.goals or ["a goal"], "or")


def task(parts: list[Lesson]) -> str:
    lesson, exercise = parts[0], parts[0].exercise
    ends = f"from {exercise.start} to {_goal(lesson)}"
    if len(parts) > 1:
        return f"Search for a path {ends} in each of the ways below. {exercise.moves()}".strip()
    wanted = "the shortest path" if lesson.promises_the_shortest else "a path"
    return f"Find {wanted} {ends} by {strategy_in_words(lesson)}. {exercise.moves()}".strip()


def numbers(lesson: Lesson, by_ruler: bool = False) -> str:
    exercise, decimals = lesson.exercise, lesson.rules.decimals
    precision = counted(decimals, "decimal") if decimals else "a whole number"
    in_unit = f", in {exercise.unit}," if exercise.unit else ""
    said = [f"Round each step's length{in_unit} half up to {precision}."] * exercise.measured
    rounding = f", rounded down to {precision}"
    if by_ruler and (ruler := _RULERS[str(exercise.unit)])[1] <= decimals:
        said, rounding = [f"Measure each step with a ruler, in {ruler[0]}."], ", rounded down"
    if lesson.strategy.informed:
        said.append(_heuristic(lesson, rounding))
    return " ".join(said)


def ruler_note(lesson: Lesson) -> str:
    """For the key: how near a measured answer must be."""
    unit, legs = lesson.exercise.unit, max(len(lesson.path) - 1, 1)
    each = round(lesson.exercise.millimetre, 2)
    return (
        f"These lengths are calculated. By ruler, each step and each h is right within {each:g} "
        f"{unit}, and the whole path within {legs * each:g} {unit}."
    )


def _heuristic(lesson: Lesson, rounding: str) -> str:
    exercise, heuristic = lesson.exercise, lesson.heuristic
    if heuristic == "zero":
        return "The heuristic h is 0 everywhere."
    if isinstance(heuristic, Mapping) or heuristic not in HEURISTICS or exercise.shows_estimates:
        return "The heuristic h is given."
    goal = exercise.goals[0] if len(exercise.goals) == 1 else "the nearest goal"
    how = f"The heuristic h is {HEURISTICS[heuristic].wording} to {goal}"
    how += f", in {exercise.distances_in}" if exercise.distances_in else ""
    how += f", times {plain(exercise.heuristic_weight)}" if exercise.heuristic_weight != 1 else ""
    return f"{how}." if exercise.is_whole(heuristic) else f"{how}{rounding}."


def tie_rule(lesson: Lesson) -> str:
    tie, alphabet = TIES[lesson.ties].wording, lesson.exercise.alphabet()
    return f"{tie} ({alphabet})" if alphabet and "alphabetical" in tie else tie


def _successor_order(lesson: Lesson) -> str:
    given = lesson.rules.successors == "given" or not lesson.exercise.finite
    return "in the order given" if given else lesson.exercise.successor_order


def steps(lesson: Lesson, has_taken_column: bool = False) -> list[str]:
    goal, early = _goal(lesson), lesson.method.goal_test == "added"
    close = "put it on Closed, and number it under Taken"
    close = close if has_taken_column else "and put it on Closed"
    sums = {
        "g": "g is the parent's g plus the step",
        "depth": "its depth is one more than the parent's",
        "f": f"f = {sum_for_f(lesson, 'g', 'h')}",
    }
    worked = [sums[column] for column in lesson.columns if column in sums]
    write = f"Put each successor on Open, {_successor_order(lesson)}"
    said = [
        f"Put {lesson.exercise.start} on Open.",
        f"Take the entry with {first_on_open(lesson)} off Open, {close}. "
        f"In a tie, take {tie_rule(lesson)}.",
        *[f"If it is {goal}, stop."] * (not early),
        write
        + (f": {listed(worked)}." if worked else ".")
        + f" Stop once {goal} is written." * early,
        *_on_meeting_again(lesson),
    ]
    return [*said[:-1], f"{said[-1]} Repeat from step 2."]


def _on_meeting_again(lesson: Lesson) -> list[str]:
    rule = REVISIT[lesson.revisit]
    if not _can_meet_again(lesson):
        return []
    return [rule.wording, *[rule.from_closed] * bool(rule.from_closed and _can_beat_closed(lesson))]


def _is_small(lesson: Lesson) -> bool:
    return lesson.exercise.finite and len(lesson.exercise.points) <= MAX_POINTS


def _can_meet_again(lesson: Lesson) -> bool:
    exercise = lesson.exercise
    if exercise.measured or not _is_small(lesson):
        return True
    ways_in = Counter(b for a in exercise.points for b, _ in exercise.steps(a))
    return exercise.start in ways_in or max(ways_in.values(), default=0) > 1


def _can_beat_closed(lesson: Lesson) -> bool:
    """Whether a shorter path can reach a closed point. It cannot if f never falls along a path."""
    if not (lesson.strategy.optimal and lesson.method.weight <= 1 and _is_small(lesson)):
        return True
    if any(event.kind == "reopened" for event in lesson.events):
        return True
    if not lesson.strategy.informed or (
        lesson.exercise.measured and lesson.heuristic == "euclidean"
    ):
        return False
    return bool(Audit(lesson).inconsistent())


def in_brief(lesson: Lesson) -> str:
    """The rules that differ between courses, for students who know the method."""
    said = [f"In a tie, take {tie_rule(lesson)}."]
    if lesson.rules.successors == "given":
        said.append("Add successors in the order given.")
    if lesson.method.goal_test == "added":
        said.append(f"Stop once {_goal(lesson)} is written.")
    if lesson.method.weight != 1:
        said.append(f"Use f = {sum_for_f(lesson, 'g', 'h')}.")
    if _can_meet_again(lesson) and (
        not REVISIT[lesson.revisit].one_row_each or _can_beat_closed(lesson)
    ):
        said.append(REVISIT[lesson.revisit].in_brief)
    return " ".join(said)
