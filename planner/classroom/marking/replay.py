"""Following a student's search to judge its order.

The order is the one that their turns give. Where those say nothing, it is the one that the rules
give, as far as the table's rows allow.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from planner.classroom.marking.ledger import Entry, Ledger
from planner.classroom.marking.lines import Line, Terms
from planner.classroom.marking.mistakes import found
from planner.problems.numbers import plain
from planner.search import STRATEGIES, Point

GUESSES = ("by fit", "as in the key", "by place")
_NEVER = 10**9
_SCORES = {"f": "total", "g": "path length", "h": "heuristic", "depth": "depth"}


class Turn(NamedTuple):
    number: int
    point: Point
    line: Line | None = None


class Replay:
    """`complete` says that whatever was taken has one of the turns.

    Where nothing says which of several tied entries went first, `guess` is one of `GUESSES`.
    """

    def __init__(
        self,
        terms: Terms,
        lines: list[Line],
        turns: Sequence[Turn] = (),
        complete: bool = False,
        guess: str = GUESSES[0],
    ) -> None:
        self.terms, self.ledger, self.lines = terms, Ledger(terms, lines), lines
        self.turns, self.complete = list(turns), complete
        self.found, self._is_goal = self.ledger.found, terms.lesson.problem.is_goal
        self.taken: list[Entry] = []
        self.goal: Entry | None = None
        self._passed: set[Entry] = set()
        self.met_a_tie = self._went_on = False
        self._guess = guess
        key = reversed(list(enumerate(terms.lesson.taken))) if guess == "as in the key" else ()
        self._key_order = {(row.point, row.parent): turn for turn, row in key}
        self._notice_an_early_goal()
        while entry := self._next():
            self._take(entry)
        if self.goal is None:
            self._check_that_nothing_is_left()

    def score(self, entry: Entry) -> Decimal:
        """What places an entry on Open, with any error that its line has."""
        line, method = entry.line, self.terms.method
        h = self.terms.lesson.problem.heuristic(entry.point)
        h = h if line is None or line.h is None else line.h
        if line and line.f is not None and line.count is not None and method.strategy == "astar":
            return line.f + entry.g - line.count
        return method.score(entry.g, h, entry.depth)  # type: ignore[arg-type]

    def _rank(self, entry: Entry) -> Decimal:
        return self.terms.method.rank(self.score(entry))

    def _turn(self, entry: Entry) -> int:
        """Its next number under Taken."""
        turns = entry.line.turns[entry.times_taken :] if entry.line else ()
        return turns[0] if turns else _NEVER

    def _next(self) -> Entry | None:
        while True:
            numbered, shown = self._numbered(), self._first_shown()
            if numbered and not (shown and self._rank(shown) < self._rank(numbered)):
                self.turns.pop(0)
                return numbered
            if shown or not self.turns:
                return self._goal_before(shown) or shown
            self._skip_turn(self.turns.pop(0))

    def _numbered(self) -> Entry | None:
        """The entry on Open that the next turn names."""
        if not self.turns:
            return None
        _, point, line = self.turns[0]
        named = [entry for entry in self.ledger.open if entry.point == point]
        if line is None:
            named = [entry for entry in named if self.ledger.claims(entry)]
        else:  # a row that was overwritten may have kept its number
            named = [entry for entry in named if entry.line is line or entry.line is None]
        return min(named, key=self._rank, default=None)

    def _skip_turn(self, turn: Turn) -> None:
        entry = self.ledger.claimed.get(turn.line) if turn.line else None
        if turn.line and not (entry and (entry is self.goal or self.ledger.is_dead_end(entry))):
            is_replaced = entry and not entry.times_taken and self.terms.rule.one_row_each
            why = "a shorter path had replaced that row" if is_replaced else "was not on Open then"
            message = f"{turn.point} is number {turn.number} under Taken, but {why}."
            self.found.append(found("wrong taken", turn.line, message))

    def _has_a_turn(self, entry: Entry) -> bool:
        by_point = self.terms.rule.one_row_each
        return any(
            turn.point == entry.point and (by_point or turn.line in (None, entry.line))
            for turn in self.turns
        )

    def _first_shown(self) -> Entry | None:
        """The best entry that has no turn to come, although the table shows that it was taken."""
        ledger, tied = self.ledger, list[Entry]()
        for entry in sorted(ledger.open, key=self._rank):
            if tied and self._rank(entry) > self._rank(tied[0]):
                break
            is_ticked = entry.line and entry.line.ticked and not entry.times_taken
            is_shown = ledger.claims(entry) or (is_ticked and not self._is_goal(entry.point))
            if is_shown and not self._has_a_turn(entry):
                tied.append(entry)
        self.met_a_tie |= len(tied) > 1
        return min(tied, key=self._unlikelihood, default=None)

    def _unlikelihood(self, entry: Entry) -> tuple[int, ...]:
        claims, due = self.ledger.claims(entry), {point for point, _ in self.ledger.due(entry)}
        oddities = len(due ^ {line.point for line in claims})
        in_the_key = self._key_order.get((entry.point, entry.source and entry.source.point), _NEVER)
        place = min(map(_row, claims), default=0)
        return in_the_key, oddities * (self._guess != "by place"), self._turn(entry), place

    def _goal_before(self, shown: Entry | None) -> Entry | None:
        goals = [e for e in self.ledger.open if self._is_goal(e.point) and not self._has_a_turn(e)]
        goal = min(goals, key=lambda entry: (self._rank(entry), self._turn(entry)), default=None)
        if self.goal or not goal or (shown and (self.turns or not self._beats(goal, shown))):
            return None
        return goal

    def _beats(self, entry: Entry, other: Entry) -> bool:
        # By ruler, a step that a saving has overwritten is not known to the last digit.
        unknown = not (entry.settled and other.settled and other.line)
        return self._rank(entry) + 2 * unknown * self.terms.tolerance < self._rank(other)

    def _take(self, entry: Entry) -> None:
        ledger, is_goal = self.ledger, self._is_goal(entry.point)
        if self.goal is None:
            self._judge(entry, self._passed_over(entry))
            self.goal = entry if is_goal else None
        if self.goal and not self._went_on and (entry is not self.goal or ledger.claims(entry)):
            self._went_on = True
            message = f"The search ends at {self.goal.point}; nothing more is expanded."
            self.found.append(found("went on", ledger.line_of(self.goal), message))
        self.taken.append(entry)
        ledger.expand(entry)
        self._notice_an_early_goal()

    def _notice_an_early_goal(self) -> None:
        if self.goal is None and self.terms.method.goal_test == "added":
            self.goal = next((e for e in self.ledger.open if self._is_goal(e.point)), None)

    def _passed_over(self, chosen: Entry) -> list[Entry]:
        """Take the entries ahead of one that would leave no trace, and return the rest."""
        ledger, passed = self.ledger, []
        for entry in sorted(ledger.open, key=lambda entry: (self._rank(entry), self._turn(entry))):
            if self._rank(entry) > self._rank(chosen):
                break
            if entry is chosen:
                continue
            is_ahead = self._beats(entry, chosen)
            if not self._leaves_no_trace(entry):
                passed += [entry] * (is_ahead and not entry.excused)
            elif is_ahead or self._turn(entry) < self._turn(chosen) < _NEVER:
                self.taken.append(entry)
                ledger.close(entry)
            else:
                entry.perhaps_closed = True
        return passed

    def _leaves_no_trace(self, entry: Entry) -> bool:
        if self.ledger.is_dead_end(entry):
            return True
        needs_a_number = self.complete and entry.line and entry.line.row and not entry.times_taken
        if self._is_goal(entry.point) or needs_a_number or self._has_a_turn(entry):
            return False
        return not (self.ledger.claims(entry) or self.ledger.must_show(entry))

    def _judge(self, entry: Entry, passed: list[Entry]) -> None:
        line, name = self.ledger.line_of(entry), entry.point
        is_last = self._is_goal(name) and not self.turns and not self._has_more_rows(entry)
        self._passed.update(passed)
        for other in passed:
            other.excused = True
        if passed and is_last:
            message = (
                f"You stopped at {name}, but {self._comparison(passed[0], entry)}. Stop only when "
                "the goal comes first on Open."
            )
            self.found.append(found("stopped early", line, message))
        elif passed:
            message = f"You took {name} off Open, but {self._comparison(passed[0], entry)}."
            self.found.append(found("not the smallest", line, message))
        elif is_last and self.complete and not line.turns and self._was_only_just_seen(entry):
            message = (
                f"Your table stops where {name} is first written, and {name} has no number under "
                "Taken. The search ends only when the goal is taken off Open."
            )
            self.found.append(found("stopped early", line, message))

    def _has_more_rows(self, goal: Entry) -> bool:
        return any(self.ledger.claims(entry) for entry in self.ledger.open if entry is not goal)

    def _was_only_just_seen(self, goal: Entry) -> bool:
        first = next(entry for entry in self.ledger.entries if self._is_goal(entry.point))
        return first is goal and goal.source is self.taken[-1] if self.taken else False

    def _comparison(self, better: Entry, entry: Entry) -> str:
        strategy = STRATEGIES[self.terms.method.strategy]
        column = strategy.columns[-1]
        show = plain if column == "depth" else self.terms.show
        twin = better.point == entry.point and better.source
        name = f"its row from {twin.point}" if twin else better.point
        return (
            f"{name} had a {'greater' if strategy.largest_first else 'smaller'} "
            f"{_SCORES[column]} ({show(self.score(better))} against {show(self.score(entry))})"
        )

    def _check_that_nothing_is_left(self) -> None:
        waiting = ""
        for entry in sorted(self.ledger.open, key=self._rank):
            if (entry in self._passed or not entry.excused) and any(self.ledger.due(entry)):
                waiting = f", and {entry.point} is still on Open"
                break
            self.taken.append(entry)
            self.ledger.close(entry)
        if waiting or any(map(self._is_goal, self.ledger.missed)):
            message = f"The table stops, but no goal has been reached{waiting}."
            self.found.append(found("unfinished", max(self.lines, key=_row), message))


def _row(line: Line) -> int:
    return line.row
