"""A student's own numbers at each moment of their search, and the slips in them.

A table holds only final values. So each row is kept as a *step* from its parent, which is the
step that its final g implies. Adding steps along the parents at any moment gives the g that the
row had then, with every slip carried forward. Moment t is just before row t is written.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from planner.classroom.marking.mistakes import Found, Line, changing, dropping, found
from planner.problems import Lesson
from planner.problems.numbers import ZERO, half_up
from planner.search import REVISIT, Point


class Ledger:
    def __init__(self, lesson: Lesson, lines: list[Line], tolerance: Decimal) -> None:
        self.lesson, self.lines, self.tolerance = lesson, lines, tolerance
        self.rule, self.end = REVISIT[lesson.revisit], len(lines)
        self.rows_of: dict[Point, list[int]] = defaultdict(list)  # leaving out the asides
        self.source: list[int | None] = []  # the row that was being expanded
        self.batches: list[range] = []
        self.replaced: dict[int, int] = {}  # the old row, by the new one
        self.asides: set[int] = set()  # rows that lost to an earlier one, and so never counted
        self._steps = [self.true_step(line) or ZERO for line in lines]
        self._frozen = [self.end if self.rule.propagates else i for i in range(self.end)]
        self._missed_saving: dict[int, int] = {}  # the row that brought it, by the row lacking it
        self._lay_out()
        self._crossed = list(self._frozen)
        # A second pass sees the measured steps that the first had yet to find.
        for _ in range(2 if self.rule.propagates else 0):
            self._missed_saving.clear()
            # Each row's step is found after those of its ancestors.
            for i in sorted(
                range(self.end), key=lambda i: (-self._crossed[i], len(self._chain(i, self.end)))
            ):
                self._frozen[i] = self._crossed[i]
                self._settle(i)

    def true_step(self, line: Line) -> Decimal | None:
        """None for a move that does not exist."""
        if line.parent is None:
            return ZERO
        return dict(self.lesson.problem.successors(line.parent)).get(line.point)

    def live(self, point: Point, moment: int) -> int | None:
        """A point's latest row."""
        before = bisect_left(self.rows_of[point], moment)
        return self.rows_of[point][before - 1] if before else None

    def _chain(self, i: int, moment: int) -> list[int]:
        chain = {i: None}
        while (source := self.source[i]) is not None:
            moment = min(moment, self._frozen[i])
            latest = self.live(self.lines[i].parent, moment) if self.rule.propagates else None
            # Wrong numbers can make a point its own ancestor.
            i = source if latest is None or latest in chain else latest
            if i in chain:
                break
            chain[i] = None
        return list(chain)

    def g(self, i: int, moment: int) -> Decimal:
        return sum((self._steps[k] for k in self._chain(i, moment)), ZERO)

    def h(self, i: int) -> Decimal:
        line = self.lines[i]
        return self.lesson.problem.heuristic(line.point) if line.h is None else line.h

    def f(self, i: int, moment: int) -> Decimal:
        written = self.lines[i].f
        if written is None:
            return self.g(i, moment) + self.h(i)
        return self.g(i, moment) + written - self.g(i, self.end)

    def _lay_out(self) -> None:
        """Split the rows into batches, and find what each came from and what it replaced."""
        for i, line in enumerate(self.lines):
            if not self.batches or i not in self.batches[-1]:
                self.batches.append(self._batch_from(i))
                source = self._expanded(self.batches[-1])
            self.source.append(source)
            old = self.live(line.point, i) if self.rule.one_row_each else None
            if old is not None and not self._replaces(i, old):
                self.asides.add(i)
                self._frozen[i] = i
                continue
            if old is not None:
                self.replaced[i], self._frozen[old] = old, min(i, self._frozen[old])
            self.rows_of[line.point].append(i)
            if not self.rule.propagates:
                self._settle(i)

    def _batch_from(self, first: int) -> range:
        stop, parent, seen = first + 1, self.lines[first].parent, {self.lines[first].point}
        while stop < self.end and parent is not None and self.lines[stop].parent == parent:
            if self.lines[stop].point in seen and not self.rule.one_row_each:
                # Two rows for one point were expanded in turn. The g values show where they part.
                bases = [
                    x.g and x.g - step
                    for x, step in zip(self.lines[first : stop + 1], self._steps[first : stop + 1])
                ]
                while (
                    self.rule.visited_list and len(bases) > 2 and bases[0] != bases[-2] == bases[-1]
                ):
                    stop, bases = stop - 1, bases[:-1]
                break
            seen.add(self.lines[stop].point)
            stop += 1
        return range(first, stop)

    def _expanded(self, batch: range) -> int | None:
        """Where a point has several rows at once, the one that best explains the batch."""
        parent = self.lines[batch.start].parent
        if self.rule.one_row_each or parent is None:
            return self.live(parent, batch.start)

        def misfit(row: int) -> tuple[bool, int, Decimal]:
            g = self.g(row, batch.start)
            off = [abs(x - g - self._steps[i]) for i in batch if (x := self.lines[i].g) is not None]
            return (
                row in self.source,
                sum(gap > self.tolerance for gap in off),
                self.f(row, batch.start),
            )

        return min(self.rows_of[parent], key=misfit, default=None)

    def _replaces(self, i: int, old: int) -> bool:
        new, earlier = self.lines[i], self.lines[old]
        if new.g is None or earlier.g is None or new.g < earlier.g:
            return True
        if not (earlier.crossed_out and new.crossed_out):
            return earlier.crossed_out
        return abs(self.g(i, i) - new.g) > self.tolerance

    def _settle(self, i: int) -> None:
        line, true = self.lines[i], self.true_step(self.lines[i])
        if line.g is None:
            return

        def implied(moment: int) -> Decimal:
            return (line.g or ZERO) - self.g(i, moment) + self._steps[i]

        if true is not None and abs(implied(self.end) - true) > self.tolerance:
            for moment in sorted(
                (k for k in self.replaced if i < k < self._frozen[i]), reverse=True
            ):
                if abs(implied(moment) - true) <= self.tolerance:
                    self._frozen[i] = self._missed_saving[i] = moment
                    break
        self._steps[i] = implied(self.end)

    def exact_share(self) -> float:
        """The share of steps that are right to the last digit."""
        right = [
            self._steps[i] == self.true_step(line)
            for i, line in enumerate(self.lines)
            if line.parent is not None
        ]
        return sum(right) / max(len(right), 1)

    def slips(self) -> Iterator[Found]:
        """The mistakes that lie within single rows."""
        copied = set()
        for i, line in enumerate(self.lines):
            yield from self._path_slips(i, line)
            if (line.point, line.h) not in copied:
                copied.add((line.point, line.h))
                yield from self._heuristic_slips(line)
            total = self.g(i, self.end) + self.h(i)
            if line.f is not None and line.f != total and None not in (line.g, line.h):
                sums = (
                    f"{self.show(total - self.h(i))} + {self.show(self.h(i))} = {self.show(total)}"
                )
                yield found(
                    "wrong f",
                    line,
                    f"The total of {line.point} is g + h = {sums}, not {self.show(line.f)}.",
                    changing(line, f=None),
                )
        for cause in sorted(set(self._missed_saving.values())):
            yield from self._saving_slips(cause)

    def show(self, number: Decimal) -> str:
        return self.lesson.show(half_up(number, self.lesson.places + 6))

    def _path_slips(self, i: int, line: Line) -> Iterator[Found]:
        true, exercise = self.true_step(line), self.lesson.exercise
        if true is None:
            yield found(
                "blocked move",
                line,
                f"{line.point} is not a successor of {line.parent}: {exercise.why_no_step}.",
                dropping(line),
            )
        elif line.g is not None and abs(self._steps[i] - true) > self.tolerance:
            before = line.g - self._steps[i]
            sums = f"{self.show(before)} + {self.show(true)} = {self.show(before + true)}"
            way = (
                f"your g for {line.parent} plus the step: {sums}"
                if line.parent is not None
                else "0"
            )
            message = f"The path to {line.point} is {way}, not {self.show(line.g)}."
            if self.source[i] is not None or line.parent is None:
                yield found(
                    "wrong g", line, message, changing(line, g=None), changing(line, g=None, f=None)
                )

    def _heuristic_slips(self, line: Line) -> Iterator[Found]:
        right, lesson = self.lesson.problem.heuristic(line.point), self.lesson
        if line.h is None or abs(line.h - right) <= self.tolerance:
            return
        kind, message = (
            "wrong h",
            f"h({line.point}) is {self.show(right)}, not {self.show(line.h)}.",
        )
        if isinstance(lesson.heuristic, str) and line.h - right == Decimal(1).scaleb(
            -lesson.rules.decimals
        ):
            unrounded = lesson.exercise.estimate(line.point, lesson.heuristic)
            if unrounded > right:
                kind = "rounded up"
                message += (
                    f" The distance {half_up(unrounded, lesson.rules.decimals + 3)} is rounded "
                    "down, never up, so that h cannot overestimate."
                )
        yield found(kind, line, message, changing(line, h=None), changing(line, h=None, f=None))

    def _saving_slips(self, cause: int) -> Iterator[Found]:
        batch = next(batch for batch in self.batches if cause in batch)
        # A row crossed out in the same batch may fairly have gone before the saving came.
        rows = [
            i
            for i, k in sorted(self._missed_saving.items())
            if k == cause and self._crossed[i] not in batch
        ]
        if rows:
            lines, saving = (
                [self.lines[i] for i in rows],
                self.g(self.replaced[cause], cause) - self.g(cause, cause + 1),
            )
            message = (
                f"The shorter path to {self.lines[cause].point} saves {self.show(saving)}. "
                "Subtract that delta from g and f in every row that came through it, "
                f"including {', '.join(str(line.point) for line in lines)}."
            )
            yield found(
                "delta not passed on",
                lines[0],
                message,
                lambda table: [x._replace(g=None, f=None) if x in lines else x for x in table],
            )
