"""Marking one table. An error is carried forward, so that one wrong number is one mistake."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal, localcontext
from typing import Any, Unpack

from planner.classroom.marking.explaining import Explanation, explain
from planner.classroom.marking.lines import Line, Terms, Unclear
from planner.classroom.marking.listed_steps import transcribe_lists
from planner.classroom.marking.mistakes import Mistake, losses
from planner.classroom.marking.statements import wrong_answers
from planner.classroom.marking.transcript import Fit, transcribe
from planner.errors import InputError, TooLong, about
from planner.formats.files import FilePath, read_bytes
from planner.formats.tables.answers import MAX_BYTES, MAX_ROWS, Answer, read_answer
from planner.problems import AnyProblem, Lesson, TraceOptions, trace
from planner.problems.numbers import EXACT, ZERO, amount, exact
from planner.problems.scheme import Scheme, SchemeLike
from planner.search import Trace, record

_ENOUGH = 0.7  # of the rows; a mistake may shorten a search this far at no further cost
_SHORTENING = {"missed successor", "blocked move", "not the smallest", "stopped early"}


@dataclass(frozen=True)
class Marks:
    """What a table scored, and why. One that must be checked by hand has no score."""

    score: float | None  # from 0 to 1
    mistakes: tuple[Mistake, ...]
    tolerance: Decimal  # what was allowed on each measured length
    parts: Mapping[str, float] = field(default_factory=dict)  # each from 0 to 1
    scheme: Scheme = field(default_factory=Scheme)
    check_by_hand: str = ""  # the reason, if there is no score
    work: float = 1  # the share of the search that was done, by which the parts were multiplied

    def document(self) -> dict[str, Any]:
        """The marks as JSON."""
        return {
            "score": self.score,
            "parts": dict(self.parts),
            "scheme": self.scheme._asdict(),
            "mistakes": [m._asdict() for m in self.mistakes],
            "tolerance": float(self.tolerance),
            "check_by_hand": self.check_by_hand or None,
        }


def mark(
    problem: AnyProblem,
    answer: FilePath | bytes,
    *,
    tolerance: float | None = None,
    scheme: SchemeLike | None = None,
    encoding: str | None = None,
    **options: Unpack[TraceOptions],
) -> Marks:
    """Mark a student's table.

    Args:
        problem: Anything that `trace` takes, or what it returns.
        answer: A CSV or xlsx file, or its contents.
        tolerance: The error allowed on each length. By default it is a millimetre if a ruler was
            used, and otherwise 0.
        scheme: The weights of order, arithmetic and answer; 50, 35 and 15 by default.
        encoding: That of a CSV file which is not Unicode, such as cp1250.
        options: As for `trace`.
    """
    lesson, weights = trace(problem, **options), Scheme.of(scheme)
    with nullcontext() if isinstance(answer, bytes) else about(answer):
        data = answer if isinstance(answer, bytes) else read_bytes(answer, MAX_BYTES)
        table = read_answer(data, lesson.number_columns, encoding)
        return mark_answer(lesson, table, tolerance, weights)


def mark_answer(lesson: Lesson, answer: Answer, tolerance: float | None, scheme: Scheme) -> Marks:
    if len(lesson.rows) > MAX_ROWS:
        raise InputError(f"the key has more rows than the limit of {MAX_ROWS:,} for marking")
    allowed = _by_ruler(lesson) if tolerance is None else amount(tolerance, "the tolerance")
    terms = Terms(lesson, lesson.method, allowed)
    with localcontext(EXACT):
        try:
            # Understanding is generous; only the judging is held to a tighter tolerance.
            reading = replace(terms, tolerance=max(allowed, _by_ruler(lesson), _last_digit(lesson)))
            transcript = (transcribe_lists if answer.is_lists else transcribe)(reading, answer)
        except Unclear as doubt:
            return Marks(None, (), allowed, scheme=scheme, check_by_hand=str(doubt))
        lines, terms = transcript.lines, replace(terms, scale=transcript.scale)
        if tolerance is None and _was_calculated(terms, lines):
            terms = replace(terms, tolerance=ZERO)
        explanation = explain(terms, lines)
        goal = explanation.replay.goal
        stated = wrong_answers(transcript.statements, terms, lines, goal)
        mistakes = [*transcript.mistakes, *explanation.mistakes, *stated]
        work = _share_of_the_work(explanation, lines)
    parts = _parts(mistakes, has_answer=bool(goal) or not lesson.path, work=work)
    score = round(sum(weight * parts[part] for part, weight in scheme._asdict().items()), 3)
    mistakes.sort(key=lambda mistake: mistake.row)
    return Marks(score, tuple(mistakes), terms.tolerance, parts, scheme, work=round(work, 3))


def _last_digit(lesson: Lesson) -> Decimal:
    """How far a rounded number may stray; typed costs and estimates cannot."""
    rounds = lesson.exercise.measured or lesson.places > 0
    return Decimal(1).scaleb(-lesson.rules.decimals) if rounds else ZERO


def _by_ruler(lesson: Lesson) -> Decimal:
    if not lesson.exercise.fits_a_ruler:
        return ZERO
    millimetre = exact(round(lesson.exercise.millimetre, 3))
    return millimetre + min(_last_digit(lesson), millimetre / 10)


def _was_calculated(terms: Terms, lines: list[Line]) -> bool:
    """A table that is mostly right to a finer digit than a ruler gives was not measured."""
    if terms.counts_steps or 2 * _last_digit(terms.lesson) >= terms.tolerance:
        return False
    fit = Fit(replace(terms, tolerance=ZERO), lines)
    right = [fit.has_its_h(x) if x.count is None else fit.has_its_count(x) for x in lines[1:]]
    return sum(right) >= 0.6 * len(right) > 0


def _parts(mistakes: list[Mistake], has_answer: bool, work: float) -> dict[str, float]:
    lost = losses(mistakes)
    lost["answer"] += not has_answer
    return {part: round(max(0, 1 - lost[part]) * work, 3) for part in Scheme._fields}


def _share_of_the_work(explanation: Explanation, lines: list[Line]) -> float:
    """A table cannot earn marks by being too short to hold mistakes."""
    kinds, terms = {mistake.kind for mistake in explanation.mistakes}, explanation.replay.terms
    if not kinds & {"unfinished", *_SHORTENING}:
        return 1
    method, problem = terms.method, terms.lesson.problem
    method = method._replace(goal_test="added") if "stopped early" in kinds else method
    wanted = len(terms.lesson.rows)
    with suppress(TooLong):
        wanted = min(wanted, len(Trace(problem, method, record(problem, method)).rows))
    done = sum(terms.step(line.parent, line.point) is not None for line in lines[1:])
    return min(1, done / (max(wanted - 1, 1) * (1 if "unfinished" in kinds else _ENOUGH)))
