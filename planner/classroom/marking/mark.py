"""Marking one table. An error is carried forward, so that one wrong number is one mistake."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Any, Unpack

from planner.classroom.marking.ledger import Ledger
from planner.classroom.marking.mistakes import KINDS, Found, Line, Mistake
from planner.classroom.marking.replay import Replay
from planner.classroom.marking.transcript import transcribe, with_parents_checked
from planner.errors import InputError, about
from planner.formats.files import FilePath, read_bytes
from planner.formats.tables.answers import MAX_BYTES, MAX_ROWS, Written, read_answer
from planner.problems import AnyProblem, Lesson, TraceOptions, trace
from planner.problems.numbers import EXACT, ZERO, amount, exact
from planner.search import Point

_MOST_REPAIRS = 30
_SHORT = Decimal("0.8")  # a slip may shorten a search to this share of the key at no further cost


@dataclass(frozen=True)
class Marks:
    score: float  # from 0 to 1
    mistakes: tuple[Mistake, ...]
    tolerance: Decimal  # what was allowed on each measured length

    def document(self) -> dict[str, Any]:
        """The marks as JSON."""
        return {
            "score": self.score,
            "mistakes": [m._asdict() for m in self.mistakes],
            "tolerance": float(self.tolerance),
        }


def mark(
    problem: AnyProblem,
    answer: FilePath | bytes,
    *,
    tolerance: float | None = None,
    **options: Unpack[TraceOptions],
) -> Marks:
    """Mark a student's table.

    Args:
        problem: Anything that `trace` takes, or what it returns.
        answer: A CSV or xlsx file, or its contents.
        tolerance: The error allowed on each length. By default it is a millimetre if a ruler was
            used, and otherwise 0.
        options: As for `trace`.
    """
    lesson = trace(problem, **options)
    if isinstance(answer, bytes):
        return mark_rows(lesson, read_answer(answer), tolerance)
    with about(answer):
        rows = read_answer(read_bytes(answer, MAX_BYTES))
    return mark_rows(lesson, rows, tolerance)


def mark_rows(lesson: Lesson, rows: list[Written], tolerance: float | None) -> Marks:
    if len(lesson.rows) > MAX_ROWS:
        raise InputError(f"the key has more rows than the limit of {MAX_ROWS:,} for marking")
    with localcontext(EXACT):
        lines, mistakes = transcribe(lesson, rows)
        allowed = _ruler(lesson, lines) if tolerance is None else amount(tolerance, "the tolerance")
        lines, misplaced = with_parents_checked(lesson, lines, allowed)
        # The order within a batch is free, but can decide which row a saving reaches in time.
        orders = (
            [lines] if (in_order := _in_label_order(lesson, lines)) == lines else [lines, in_order]
        )
        mistakes = (
            mistakes
            + misplaced
            + min([_judge(lesson, order, allowed) for order in orders], key=len)
        )
    mistakes = sorted(mistakes, key=lambda mistake: mistake.row)
    return Marks(_score(lesson, lines, mistakes), tuple(mistakes), allowed)


def _ruler(lesson: Lesson, lines: list[Line]) -> Decimal:
    """A table that is nearly all right to the hundredth was calculated, not measured."""
    if not lesson.exercise.fits_a_ruler:
        return ZERO
    millimetre, last_digit = (
        exact(round(lesson.exercise.millimetre, 3)),
        Decimal(1).scaleb(-lesson.rules.decimals),
    )
    calculated = last_digit < millimetre / 2 and Ledger(lesson, lines, ZERO).exact_share() >= 0.6
    return ZERO if calculated else millimetre + min(last_digit, millimetre / 10)


def _in_label_order(lesson: Lesson, lines: list[Line]) -> list[Line]:
    ordered = lines[:1]
    for batch in Ledger(lesson, lines, ZERO).batches[1:]:
        places = {
            point: i
            for i, (point, _) in enumerate(lesson.problem.successors(lines[batch.start].parent))
        }
        ordered += sorted((lines[i] for i in batch), key=lambda line: places.get(line.point, 0))
    return ordered


def _find(lesson: Lesson, lines: list[Line], tolerance: Decimal) -> list[Found]:
    ledger = Ledger(lesson, lines, tolerance)
    replay = Replay(ledger)
    return [*ledger.slips(), *replay.mistakes(), *_orphans(ledger, replay.missed)]


def _orphans(ledger: Ledger, missed: Collection[Point]) -> Iterator[Found]:
    """Expanding a point whose row was blamed as missing is not a second mistake."""
    for batch in ledger.batches[1:]:
        line = ledger.lines[batch.start]
        if ledger.source[batch.start] is None and line.parent not in missed:
            message = (
                f"You expanded {line.parent}, which had no row yet. Only a point on Open can be "
                "expanded."
            )
            yield Found(Mistake("not on open", line.row, str(line.parent), message))


def _judge(lesson: Lesson, lines: list[Line], tolerance: Decimal) -> list[Mistake]:
    """The fewest mistakes that explain a table.

    A slip of the pen is not carried forward: the student went on with the right value. So each
    mistake is also tried as one, and stays one if that leaves less to explain.
    """
    slips, found, tried = list[Mistake](), _find(lesson, lines, tolerance), set[Mistake]()
    while len(found) > 1 and len(tried) < (most := min(_MOST_REPAIRS, 3000 // len(lines))):
        options = []
        for mistake, repairs in found:
            if repairs and mistake not in tried and len(tried) < most:
                tried.add(mistake)
                repaired = (repair(lines) for repair in repairs)
                options += [(_find(lesson, table, tolerance), table, mistake) for table in repaired]
        better = [option for option in options if len(option[0]) + 1 < len(found)]
        if not better:
            break
        found, lines, mistake = min(better, key=lambda option: len(option[0]))
        tried -= {other for _, _, other in better if other != mistake}
        slips.append(mistake)
    return slips + [item.mistake for item in found]


def _score(lesson: Lesson, lines: list[Line], mistakes: list[Mistake]) -> float:
    """The share of the key's rows left after the penalties, times the share of the work done."""
    if not mistakes:
        return 1.0
    wanted = max(len(lesson.rows) - 1, 1)
    idle = {m.row for m in mistakes if m.kind in ("blocked move", "needless row")}
    done = sum(line.row not in idle and line.g is not None for line in lines[1:])
    cut_short = any(
        mistake.kind in ("unfinished", "stopped early", "not the smallest") for mistake in mistakes
    )
    share = min(1, done / float(wanted if cut_short else _SHORT * wanted))
    counts = Counter(mistake.kind for mistake in mistakes)
    counts["rounded up"] = min(counts["rounded up"], 1)  # a habit, however often it shows
    penalty = sum(KINDS[kind][0] * count for kind, count in counts.items()) / (wanted + 1)
    return min(round(max(0, 1 - penalty) * share, 3), 0.999)
