"""Following a student's search on their own numbers, to judge what they took and what they wrote.

An expansion that adds no row leaves no trace in a table, so it is taken to have happened.
"""

from collections.abc import Iterator
from decimal import Decimal

from planner.classroom.marking.ledger import Ledger
from planner.classroom.marking.mistakes import Found, Line, adding, dropping, found
from planner.search import Point


class Replay:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.lines, self.rule = ledger, ledger.lines, ledger.rule
        self.problem = ledger.lesson.problem
        self.open: set[int] = set()
        self.closed: set[int] = set()
        self._passed_over: set[int] = set()  # blamed once already
        self.missed: dict[Point, Decimal] = {}  # the same, with the g that was missed
        self._went_on = False

    def mistakes(self) -> Iterator[Found]:
        for batch in self.ledger.batches:
            if (row := self.ledger.source[batch.start]) is not None:
                again = row in self.closed and row in self.ledger.source[: batch.start]
                if not again:
                    yield from self._take(row, batch.start)
                yield from self._needless(row, batch)
                if not again:
                    written = {self.lines[i].point for i in batch}
                    yield from self._omitted(
                        row, batch, [s for s in self._due(row, batch) if s[0] not in written]
                    )
            for i in batch:
                self._write(i)
        yield from self._ending()

    def _write(self, i: int) -> None:
        ledger = self.ledger
        if i in ledger.asides:
            return
        self.open.add(i)
        if (old := ledger.replaced.get(i)) is not None:
            self.open.discard(old)
            self.closed.discard(old)
            lowered = {k for k in self.closed if ledger.g(k, i + 1) < ledger.g(k, i)}
            self.open, self.closed = self.open | lowered, self.closed - lowered

    def _due(self, row: int, batch: range) -> list[tuple[Point, Decimal, int | None]]:
        """What expanding a row must write: each point, its g, and the row that it replaces."""
        ledger, moment = self.ledger, batch.start
        if self.rule.visited_list and self._visited(
            self.lines[row].point, ledger.g(row, moment), self.closed - {row}, moment
        ):
            return []
        # Rows that tie with this one, or were passed over, may or may not have been taken.
        total = ledger.f(row, moment)
        perhaps_closed = (
            self.closed | {row} | {k for k in self.open if ledger.f(k, moment) <= total}
        )
        due = []
        for point, step in self.problem.successors(self.lines[row].point):
            g, old = (
                ledger.g(row, moment) + step,
                ledger.live(point, moment) if self.rule.one_row_each else None,
            )
            if old is not None and (
                g + ledger.tolerance >= ledger.g(old, batch.stop)
                or (old in perhaps_closed and not self.rule.reopens)
            ):
                continue
            if self.rule.visited_list and self._visited(
                point, g + ledger.tolerance, perhaps_closed, moment
            ):
                continue
            if g + ledger.tolerance < self.missed.get(point, Decimal("inf")):
                due.append((point, g, old))
        return due

    def _visited(self, point: Point, g: Decimal, among: set[int], moment: int) -> bool:
        return any(k in among and self.ledger.g(k, moment) <= g for k in self.ledger.rows_of[point])

    def _ahead(self, total: Decimal, moment: int) -> Iterator[int]:
        """The rows on Open, below a total, that cannot have been taken without a trace."""
        for f, row in sorted((self.ledger.f(k, moment), k) for k in self.open - self._passed_over):
            if f >= total:
                return
            due = self._due(row, range(moment, moment))
            if due or self.problem.is_goal(self.lines[row].point):
                yield row
            else:
                self._close(row)

    def _close(self, row: int) -> None:
        self.open.discard(row)
        self.closed.add(row)

    def _was_expanded(self, row: int, moment: int) -> bool:
        """Whether a row with no batch was more likely expanded carelessly than passed over."""
        if self.problem.is_goal(self.lines[row].point) or row in self.ledger.source[moment:]:
            return False
        if any(line.taken for line in self.lines):
            return self.lines[row].taken
        return moment < self.ledger.end and len(self._due(row, range(moment, moment))) == 1

    def _skipped(self, total: Decimal, moment: int, skipped: list[int]) -> Iterator[Found]:
        """Blame the empty expansions below a total, and list the rows that were passed over."""
        for row in self._ahead(total, moment):
            if self._was_expanded(row, moment):
                nothing = range(moment, moment)
                yield from self._omitted(row, nothing, self._due(row, nothing))
                self._close(row)
            else:
                skipped.append(row)
                self._passed_over.add(row)

    def _take(self, row: int, moment: int) -> Iterator[Found]:
        ledger, line, skipped = self.ledger, self.lines[row], list[int]()
        total = ledger.f(row, moment)
        yield from self._skipped(total, moment, skipped)
        first = self.lines[skipped[0]] if skipped else line
        if self.problem.is_goal(first.point):
            if not self._went_on:
                yield found(
                    "went on",
                    first,
                    f"{first.point} had the smallest total on Open, so the search was over; "
                    "nothing more is expanded.",
                )
            self._went_on = True
        elif skipped and not self._went_on:
            totals = (
                f"{first.point} had a smaller total ({ledger.show(ledger.f(skipped[0], moment))} "
                f"against {ledger.show(total)})"
            )
            yield found(
                "not the smallest",
                line,
                f"You took {line.point} off Open, but {totals}. Always take the smallest total.",
            )
        self._close(row)

    def _needless(self, row: int, batch: range) -> Iterator[Found]:
        ledger = self.ledger
        for i in batch:
            line, why = self.lines[i], ""
            if i in ledger.asides:  # writing a longer path and crossing it out at once is harmless
                why = (
                    ""
                    if line.crossed_out
                    else "it is no shorter than the row that you already have"
                )
            elif (old := ledger.replaced.get(i)) is not None:
                if ledger.g(i, i + 1) >= ledger.g(old, batch.start):
                    why = "only a strictly shorter path replaces a row"
                elif old in self.closed and not self.rule.reopens:
                    why = "under these rules, a point on Closed stays closed"
            elif self.rule.visited_list and self._visited(
                line.point, ledger.g(i, i + 1), self.closed, i
            ):
                why = "that point was already visited with an equal or lower total"
            if why and ledger.true_step(line) is not None:
                yield found(
                    "needless row",
                    line,
                    f"The path to {line.point} from {line.parent} is not written down: {why}.",
                    dropping(line),
                )

    def _omitted(
        self, row: int, batch: range, due: list[tuple[Point, Decimal, int | None]]
    ) -> Iterator[Found]:
        ledger, parent = self.ledger, self.lines[row]
        for point, g, old in due:
            repair = adding(Line(0, point, parent.point), batch.stop)
            if self.rule.one_row_each:
                self.missed[point] = g
            if old is None:
                how = ledger.lesson.exercise.successor_of
                message = (
                    f"{point} is {how} {parent.point}, so it needs a row when {parent.point} is "
                    "expanded; you missed it."
                )
                yield found("missed successor", parent, message, repair)
            else:
                paths = (
                    f"From {parent.point}, the path to {point} is {ledger.show(g)}, shorter than "
                    f"your {ledger.show(ledger.g(old, batch.stop))}"
                )
                yield found(
                    "shorter path not recorded",
                    self.lines[old],
                    f"{paths}. Cross out the old row and write the new one.",
                    repair,
                )

    def _ending(self) -> Iterator[Found]:
        ledger, end, skipped = self.ledger, self.ledger.end, list[int]()
        goals = [k for k in self.open if self.problem.is_goal(self.lines[k].point)]
        goal = min(goals, key=lambda k: ledger.f(k, end), default=None)
        total = Decimal("inf") if goal is None else ledger.f(goal, end)
        waiting = sorted(k for k in self.open - self._passed_over if ledger.f(k, end) < total)
        if self._went_on:
            return
        yield from self._skipped(total, end, skipped)
        if goal is not None and goal in ledger.batches[-1] and self.lines[goal].taken:
            skipped += [k for k in waiting if self.lines[k].row and not self.lines[k].taken]
        if skipped and goal is None:
            yield found(
                "unfinished",
                self.lines[-1],
                "The table stops, but no goal has been reached and "
                f"{self.lines[skipped[0]].point} is still on Open.",
            )
        elif skipped and goal is not None:
            name, rival = self.lines[goal].point, self.lines[skipped[0]].point
            totals = (
                f"{rival} still had a smaller total ({ledger.show(ledger.f(skipped[0], end))} "
                f"against {ledger.show(total)})"
            )
            yield found(
                "stopped early",
                self.lines[goal],
                f"You stopped once {name} was seen, but {totals}. Stop only when {name} is "
                "taken off Open.",
            )
