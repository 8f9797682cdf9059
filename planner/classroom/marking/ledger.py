"""A student's Open and Closed, kept on their own numbers so that errors are carried forward.

Expanding an entry claims the lines that came from it. A table holds only final values, so a line
may show less than it did when written, and a path that was overwritten has no line at all.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from planner.classroom.marking.lines import Line, Terms
from planner.classroom.marking.mistakes import Found, Repair, found
from planner.problems.numbers import ZERO
from planner.search import Point

_FAR = Decimal("inf")


@dataclass(eq=False)
class Entry:
    point: Point
    source: "Entry | None"
    line: Line | None  # None for a path that the student overwrote
    g: Decimal
    depth: Decimal
    step: Decimal
    settled: bool = True  # False while its line awaits a saving
    error: Decimal | None = None  # in its line's count, once that is known
    times_taken: int = 0
    excused: bool = False  # nobody is blamed, or blamed again, for leaving it on Open
    perhaps_closed: bool = False  # it tied for first place, and taking it would leave no trace


class Ledger:
    def __init__(self, terms: Terms, lines: list[Line]) -> None:
        self.terms, self.rule = terms, terms.rule
        self.open: list[Entry] = []
        self.closed: dict[Point, Entry] = {}
        self.live: dict[Point, Entry] = {}
        self.entries: list[Entry] = []
        self.found: list[Found] = []
        self.unclaimed: dict[Point, list[Line]] = defaultdict(list)  # by parent
        self.lines_of: dict[Point, list[Line]] = defaultdict(list)
        self.claimed: dict[Line, Entry] = {}
        self.missed: dict[Point, Decimal] = {}
        self.overwritten = False
        for line in lines:
            self.unclaimed[line.parent].append(line)
            self.lines_of[line.point].append(line)
        self._put(self._claim(None, lines[0]))

    def count(self, entry: Entry | None) -> Decimal:
        return ZERO if entry is None else entry.depth if self.terms.counts_steps else entry.g

    def line_of(self, entry: Entry) -> Line:
        """The row that a message about an entry belongs to."""
        return entry.line or next(iter(self.lines_of[entry.point]), Line(0, entry.point, None))

    def is_dead_end(self, entry: Entry) -> bool:
        earlier = self.closed.get(entry.point) if self.rule.visited_list else None
        return bool(earlier and (self.rule.expands_once or earlier.g <= entry.g))

    def claims(self, entry: Entry) -> list[Line]:
        """The lines that expanding an entry now would account for, one for each successor."""
        best: dict[Point, Line] = {}
        lines = self.unclaimed[entry.point]
        for line in sorted(lines, key=lambda x: (self.misfit(entry, x), not x.crossed_out)):
            if line.point not in best and not self._comes_later(entry, line):
                best[line.point] = line
        return [line for line in lines if best.get(line.point) is line]

    def misfit(self, source: Entry | None, line: Line) -> Decimal:
        increase = self.terms.increase(line.parent, line.point)
        if line.count is None or increase is None:
            return ZERO
        return abs(line.count - self.count(source) - increase)

    def _comes_later(self, entry: Entry, line: Line) -> bool:
        """Whether a line belongs to another expansion of the same point."""
        increase, slack = self.terms.increase(line.parent, line.point), self.terms.slack
        others = [
            other
            for other in self.lines_of[entry.point]
            if other is not entry.line
            and not (other in self.claimed and self.claimed[other] not in self.open)
        ]
        if increase is None or not (others or self._may_improve(entry)):
            return False
        is_due = self._is_due(entry, line.point, self.terms.step(line.parent, line.point) or ZERO)
        if line.count is None:
            return not is_due and not self.rule.expands_once
        if (gap := self.misfit(entry, line)) <= slack and is_due:
            return False
        if self.rule.propagates and self._may_improve(entry) and gap > slack:
            return not is_due and line.count < self.count(entry) + increase
        gaps = (abs(line.count - x.count - increase) for x in others if x.count is not None)
        return any(other <= slack and (other < gap or not is_due) for other in gaps)

    def _may_improve(self, entry: Entry | None) -> bool:
        """Whether the table holds a shorter path to this entry than it has had so far."""
        if entry is None or not self.rule.reopens:
            return False
        return not entry.settled or any(x not in self.claimed for x in self.lines_of[entry.point])

    def due(self, entry: Entry) -> Iterator[tuple[Point, Decimal]]:
        """The successors that expanding an entry must surely write."""
        for point, step in () if self.is_dead_end(entry) else self.terms.steps(entry.point).items():
            if self._is_due(entry, point, step + self.terms.tolerance):
                yield point, step

    def must_show(self, entry: Entry) -> bool:
        """Whether expanding an entry would write a row that nothing overwrites."""
        due = list(self.due(entry))
        hidden = [self._is_overwritten(point, entry.g + step) for point, step in due]
        self.overwritten |= bool(due) and all(hidden)
        return not all(hidden)

    def _is_overwritten(self, point: Point, g: Decimal) -> bool:
        """Whether the table has a shorter path still to come."""
        return self.rule.one_row_each and any(
            line not in self.claimed
            and self.terms.step(line.parent, point) is not None
            and (line.count is None or line.count < g + self.terms.tolerance)
            for line in self.lines_of[point]
        )

    def _is_due(self, entry: Entry, point: Point, step: Decimal) -> bool:
        g = entry.g + step
        if self.rule.one_row_each:
            old = self.live.get(point)
            if old and not self.rule.reopens and (old.times_taken or old.perhaps_closed):
                return False
            return point != entry.point and (old is None or g < old.g)
        if not self.rule.visited_list:
            return True
        perhaps = (e for e in self.open if e.point == point and (e.perhaps_closed or e is entry))
        visits = [*filter(None, [self.closed.get(point)]), *perhaps]
        return not any(self.rule.expands_once or visit.g <= g for visit in visits)

    def close(self, entry: Entry) -> None:
        self.open.remove(entry)
        if not self.is_dead_end(entry):
            self.closed[entry.point] = entry
        entry.times_taken += 1

    def expand(self, entry: Entry) -> None:
        lines, wanted = self.claims(entry), not self.is_dead_end(entry)
        self.close(entry)
        written = [self._claim(entry, line) for line in lines]
        # Savings follow the whole batch, as its rows may have been written in any order.
        for new, old in [(new, self._write(new)) for new in written]:
            self._pass_on(new, old)
        stops = self.terms.method.goal_test == "added" and any(
            self.terms.lesson.problem.is_goal(line.point) for line in lines
        )
        if wanted and not stops and not self.terms.lesson.problem.is_goal(entry.point):
            for point, step in self.terms.steps(entry.point).items():
                is_written = any(line.point == point for line in lines)
                if not is_written and self._is_due(entry, point, step + self.terms.tolerance):
                    self._supply(entry, point, step)

    def _claim(self, source: Entry | None, line: Line) -> Entry:
        self.unclaimed[line.parent].remove(line)
        step = self.terms.step(line.parent, line.point) or ZERO
        g, depth = (source.g + step, source.depth + 1) if source else (ZERO, ZERO)
        entry = self.claimed[line] = Entry(line.point, source, line, g, depth, step)
        self.entries.append(entry)
        awaits = self.rule.propagates and self._may_improve(source)
        is_lower = self.terms.counts_steps or (line.count or ZERO) < g
        if (
            awaits
            and is_lower
            and (line.count is None or self.misfit(source, line) > self.terms.slack)
        ):
            entry.settled = False
        else:
            self._settle(entry, line)
        return entry

    def _settle(self, entry: Entry, line: Line) -> None:
        """Go on with the line's own numbers."""
        entry.settled = True
        entry.error = None if line.count is None else line.count - self.count(entry)
        if line.count is not None and self.terms.counts_steps:
            entry.depth = line.count
        elif line.count is not None:
            entry.g, entry.step = line.count, entry.step + line.count - entry.g

    def _write(self, new: Entry) -> Entry | None:
        """Put a claimed entry on Open. Returns the entry that it replaces."""
        line, old = self.line_of(new), self.live.get(new.point) if self.rule.one_row_each else None
        why = self._why_needless(new, old)
        is_harmless = line.crossed_out and not line.turns and self.rule.one_row_each
        if why and not is_harmless and self.terms.step(line.parent, line.point) is not None:
            message = f"The path to {line.point} from {line.parent} is not written down: {why}."
            self.found.append(found("needless row", line, message, Repair(line, None)))
        if why and not (old and old.line and old.line.crossed_out and not line.crossed_out):
            new.excused = True
            self.open += [new] * (not is_harmless and (old is None or bool(line.turns)))
            return None
        self._put(new)
        return old

    def _why_needless(self, new: Entry, old: Entry | None) -> str:
        if new.source and new.point not in self.terms.steps(new.source.point):
            is_return = self.terms.step(new.source.point, new.point) is not None
            return f"no path goes back to {new.point}" * is_return
        if old and new.g >= old.g and ((new.settled and old.settled) or not self.terms.tolerance):
            return f"it is no shorter than the path that you already had to {new.point}"
        if old and old.times_taken and not self.rule.reopens:
            return "under these rules, a point on Closed stays closed"
        return f"{new.point} had been taken already" * self.is_dead_end(new)

    def _put(self, new: Entry) -> None:
        if self.rule.one_row_each and (old := self.live.get(new.point)):
            self.closed.pop(new.point, None)
            self.open = [entry for entry in self.open if entry is not old]
            if old.line and not old.settled:
                self._release(old, old.line, new)
        self.live[new.point] = new
        self.open.append(new)

    def _release(self, old: Entry, line: Line, new: Entry) -> None:
        """A line whose saving never came is of a later expansion, or got it in this very batch."""
        if line.count is not None and line.count < self.count(new) and not line.crossed_out:
            del self.claimed[line]
            self.unclaimed[line.parent].append(line)
            old.line = None
        elif line.count is None or line.count >= self.count(new) or self.terms.counts_steps:
            old.error = ZERO

    def _supply(self, source: Entry, point: Point, step: Decimal) -> None:
        """A successor with no line was overwritten by a shorter path, or else was missed."""
        new = Entry(point, source, None, source.g + step, source.depth + 1, step, excused=True)
        old = self.live.get(point) if self.rule.one_row_each else None
        if self._is_overwritten(point, new.g):
            self.overwritten = True
            self._put(new)
            self._pass_on(new, old)
        elif not self.rule.one_row_each or new.g + self.terms.tolerance < self.missed.get(
            point, _FAR
        ):
            self.missed[point] = new.g
            self.found.append(self._omission(source, new, old))
            if self.unclaimed[point] and not (self.lines_of[point] or point in self.live):
                self._put(new)  # it was expanded, so only its row is missing

    def _omission(self, source: Entry, new: Entry, old: Entry | None) -> Found:
        point, parent, show = new.point, source.point, self.terms.show
        # A student may go on as if a row were there, but cannot finish without the goal's.
        is_goal = self.terms.lesson.problem.is_goal(point)
        repairs = [Repair(Line(0, point, parent), {})] * (not is_goal)
        if old and old.line:
            message = (
                f"From {parent}, the path to {point} is {show(new.g)}, shorter than your "
                f"{show(old.g)}. It should have replaced that row."
            )
            return found("shorter path not recorded", old.line, message, *repairs)
        if not self.rule.one_row_each and any(entry.point == point for entry in self.open):
            message = (
                f"Under these rules {point} gets a row from {parent} too, although it is on Open."
            )
            return found("path not repeated", self.line_of(source), message, *repairs)
        how = self.terms.lesson.exercise.successor_of
        message = f"{point} is {how} {parent}, but your table has no row for it from {parent}."
        return found("missed successor", self.line_of(source), message, *repairs)

    def _pass_on(self, improved: Entry, old: Entry | None) -> None:
        if not (old and self.rule.propagates and improved.g < old.g):
            return
        waiting, done, unchanged = deque([improved]), {improved}, []
        while waiting:
            parent = waiting.popleft()
            for child in list(self.live.values()):
                if child.source and child.source.point == parent.point and child not in done:
                    done.add(child)
                    if self._lower(child, parent):
                        waiting.append(child)
                    elif parent.g + child.step + self.terms.tolerance < child.g:
                        unchanged.append(self.line_of(child))
        if unchanged:
            message = (
                f"The shorter path to {improved.point} saves {self.terms.show(old.g - improved.g)}."
                " Subtract that delta in every row that came through it, including "
                f"{', '.join(str(line.point) for line in unchanged)}."
            )
            repair = Repair(unchanged[0], {"count": None, "f": None})
            self.found.append(found("delta not passed on", unchanged[0], message, repair))

    def _lower(self, child: Entry, parent: Entry) -> bool:
        """Give an entry its parent's saving, if its line shows that the student did."""
        line, g, depth = child.line, parent.g + child.step, parent.depth + 1
        if g >= child.g or (line and child.settled and line.count is not None):
            return False
        child.source, child.g, child.depth, child.error = parent, g, depth, None
        if line and (
            not self._may_improve(parent)
            or (line.count is not None and self.misfit(parent, line) <= self.terms.slack)
        ):
            self._settle(child, line)
        if self.closed.pop(child.point, None):
            self.open.append(child)
        child.perhaps_closed = False
        return True
