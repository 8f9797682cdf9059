"""The mistakes that lie within single rows, once the search has shown what each came from."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from planner.classroom.marking.ledger import Entry, Ledger
from planner.classroom.marking.lines import Line, Terms
from planner.classroom.marking.mistakes import Found, Mistake, Repair, found
from planner.classroom.marking.transcript import Fit
from planner.problems.numbers import ZERO, half_up, plain
from planner.search import Point


def slips(ledger: Ledger, lines: list[Line]) -> Iterator[Found]:
    terms, fit, copied, strays = ledger.terms, Fit(ledger.terms, lines), set(), set[Point]()
    for line in lines:
        entry = ledger.claimed.get(line)
        if terms.step(line.parent, line.point) is None:
            why = terms.lesson.exercise.why_no_step
            message = f"{line.point} is not a successor of {line.parent}: {why}."
            yield found("blocked move", line, message, Repair(line, None), *_sources(fit, line))
        elif entry is None:
            yield from _stray(ledger, fit, line, strays)
        else:
            yield from _count_slips(ledger, fit, entry, line)
        if (line.point, line.h) not in copied:
            copied.add((line.point, line.h))
            yield from _heuristic_slips(terms, line)
        yield from _total_slips(terms, line, entry)
    if terms.rule.one_row_each:
        yield from _wrongly_crossed_out(ledger)


def _wrongly_crossed_out(ledger: Ledger) -> Iterator[Found]:
    for entry in ledger.live.values():
        line, show = entry.line, ledger.terms.show
        kept = [
            x for x in ledger.lines_of[entry.point] if not x.crossed_out and x in ledger.claimed
        ]
        if line and line.crossed_out and not line.turns and kept:
            longer = ledger.claimed[kept[0]].g
            if longer > entry.g + ledger.terms.tolerance:
                message = (
                    f"You crossed out the shorter path to {line.point} ({show(entry.g)}), and kept "
                    f"the longer ({show(longer)})."
                )
                yield found("shorter path not recorded", line, message)


def _sources(fit: Fit, line: Line) -> Iterator[Repair]:
    """A row's numbers may show that it came from another point than it says."""
    for point in list(fit.counts):
        other = replace(line, parent=point)
        if point != line.parent and point is not None and fit.is_borne_out(other):
            message = f"This path to {line.point} comes from {point}, not {line.parent}."
            slip = Mistake("wrong from", line.row, str(line.point), message)
            yield Repair(line, {"parent": point}, slip)


def _stray(ledger: Ledger, fit: Fit, line: Line, blamed: set[Point]) -> Iterator[Found]:
    """A row that no expansion accounts for."""
    repairs = Repair(line, None), *_sources(fit, line)
    if line.parent in ledger.live:
        if not line.crossed_out:
            message = f"The path to {line.point} from {line.parent} is written once too often."
            yield found("needless row", line, message, *repairs)
    elif line.parent not in {*blamed, *ledger.missed} and not ledger.lines_of[line.parent]:
        blamed.add(line.parent)
        message = f"You expanded {line.parent}, which has no row, and so was never on Open."
        yield found("not on open", line, message, *repairs)


def _count_slips(ledger: Ledger, fit: Fit, entry: Entry, line: Line) -> Iterator[Found]:
    terms, source, show = ledger.terms, entry.source, ledger.terms.show_count
    if line.depth is not None and source and source.line and source.line.depth is not None:
        depths = {x.depth + 1 for x in ledger.lines_of[source.point] if x.depth is not None}
        if line.depth not in {entry.depth, *depths}:
            message = f"The depth of {line.point} is {entry.depth}, not {plain(line.depth)}."
            yield found("wrong depth", line, message)
    if line.count is None or (entry.error is not None and abs(entry.error) <= terms.slack):
        return
    if entry.error is None and fit.has_its_count(line):
        return
    increase = terms.increase(line.parent, line.point) or ZERO
    right = ledger.count(entry) if entry.error is None else line.count - entry.error
    way = "0"
    if source:
        sums = f"{show(right - increase)} + {show(increase)} = {show(right)}"
        way = f"that of {line.parent} plus the step: {sums}"
    kind, what = ("wrong depth", "depth of") if terms.counts_steps else ("wrong g", "path to")
    message = f"The {what} {line.point} is {way}, not {show(line.count)}."
    if line.only_total:
        h = terms.method.weight * terms.lesson.problem.heuristic(line.point)
        sums = f"{show(right)} + {show(h)} = {show(right + h)}"
        kind, message = (
            "wrong f",
            f"The total of {line.point} is {sums}, not {show(line.count + h)}.",
        )
    repairs = Repair(line, {"count": None}), Repair(line, {"count": None, "f": None})
    yield found(kind, line, message, *repairs, *_sources(fit, line))


def _heuristic_slips(terms: Terms, line: Line) -> Iterator[Found]:
    lesson = terms.lesson
    if (
        line.h is None
        or abs(line.h - (right := lesson.problem.heuristic(line.point))) <= terms.tolerance
    ):
        return
    kind = "wrong h"
    message = f"h({line.point}) is {terms.show(right)}, not {terms.show(line.h)}."
    decimals = lesson.rules.decimals
    if isinstance(lesson.heuristic, str) and line.h - right == Decimal(1).scaleb(-decimals):
        unrounded = lesson.exercise.estimate(line.point, lesson.heuristic)
        if unrounded > right:
            kind = "rounded up"
            message += (
                f" The distance {half_up(unrounded, decimals + 3)} is rounded down, never up, so "
                "that h cannot overestimate."
            )
    repairs = Repair(line, {"h": right}), Repair(line, {"h": right, "f": None})
    yield found(kind, line, message, *repairs)


def _total_slips(terms: Terms, line: Line, entry: Entry | None) -> Iterator[Found]:
    g = entry.g if entry and line.count is None else line.count
    if line.f is None or line.h is None or g is None:
        return
    weight, show = terms.lesson.method.weight, terms.show
    total, last_digit = g + weight * line.h, Decimal(1).scaleb(-terms.lesson.places)
    # A weight can make more decimals than the table has room for.
    allowed = last_digit / 2 if terms.lesson.exercise.measured and weight != 1 else ZERO
    if abs(line.f - total) > max(allowed, Decimal("1e-9")) + terms.tolerance * (line.count is None):
        times = f"{plain(weight)} × " * (weight != 1)
        sums = f"{show(g)} + {times}{show(line.h)} = {show(total)}"
        message = f"The total of {line.point} is {sums}, not {show(line.f)}."
        yield found("wrong f", line, message, Repair(line, {"f": None}))
