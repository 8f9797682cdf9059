"""Scripted students, each of whom makes one kind of mistake, and the tables that they write."""

from decimal import Decimal

from hypothesis import reject

from planner.formats.tables.spreadsheets import csv_bytes
from planner.search import Search, Trace


def written(lesson, trace=None):
    columns = [column for column in lesson.columns if column in ("g", "h", "f", "depth")]
    return [
        {"point": row.point, "from": row.parent}
        | {column: getattr(row, column) for column in columns}
        | {"crossed_out": "x" * row.crossed_out, "taken": " ".join(map(str, entry.taken))}
        for entry in (trace or lesson).table
        for row in [entry.row]
    ]


def typed(rows, *notes):
    return csv_bytes([list(rows[0]), *(row.values() for row in rows), *notes])


class Student(Search):
    """Works a problem by the rules, but for the one slip that a subclass makes."""

    blamed = left_out = None

    def __init__(self, lesson, problem=None, slip=0, **method):
        super().__init__(problem or lesson.problem, lesson.method._replace(**method))
        self.lesson, self.chances, self.at = lesson, 0, slip

    def slips(self):
        self.chances += 1
        return self.chances == self.at

    def work(self):
        """The table, as a dict for each row."""
        events = []
        for event in self.run():
            events.append(event)
            if len(self.table) > 120:
                reject()
        return written(self.lesson, Trace(self.problem, self.method, tuple(events)))


class WrongNumber(Student):
    column, kind = "g", "wrong g"

    def write(self, row):
        if row.number and self.may(row) and self.slips():
            row, self.blamed = (
                row._replace(**{c: getattr(row, c) + self.error() for c in {self.column, "f"}}),
                row.number,
            )
        return super().write(row)

    def may(self, row):
        return not self.row_of(row.point)

    def error(self):
        return Decimal("0.37")


class WrongH(WrongNumber):
    column, kind = "h", "wrong h"


class WrongTotal(WrongNumber):
    column, kind = "f", "wrong f"


class RoundsUp(WrongNumber):
    column, kind = "h", "rounded up"

    def may(self, row):
        name = self.lesson.heuristic
        return isinstance(name, str) and self.lesson.exercise.estimate(row.point, name) > row.h

    def error(self):
        return Decimal(1).scaleb(-self.lesson.rules.decimals)


class MissesASuccessor(Student):
    kind = "missed successor"

    def write(self, row):
        # With nothing else in its batch, a missed row would hide the whole expansion.
        if (
            row.number
            and self.table[-1].parent_row == row.parent_row
            and not self.row_of(row.point)
            and self.slips()
        ):
            self.blamed, self.left_out = row.parent_row, row.point
            return iter(())
        return super().write(row)


class MissesAShorterPath(Student):
    kind = "shorter path not recorded"

    def write(self, row):
        if (
            (old := self.row_of(row.point))
            and self.table[-1].parent_row == row.parent_row
            and self.slips()
        ):
            self.blamed = old.number
            self.left_out = (
                row.point
                if any(r.point == row.point and r.g < row.g for r in self.lesson.rows)
                else None
            )
            return iter(())
        return super().write(row)


class WalksThroughAWall(Student):
    kind = "blocked move"

    def write(self, row):
        yield from super().write(row)
        if row.number:
            seen = {
                row.parent,
                *dict(self.problem.successors(row.parent)),
                *(r.point for r in self.table),
            }
            for point in [p for p in self.lesson.exercise.points if p not in seen][:1]:
                if self.slips():
                    self.blamed = len(self.table)
                    yield from super().write(
                        self.new_row(point, self.table[row.parent_row], Decimal(3))
                    )


class ForgetsTheDelta(Student):
    kind = "delta not passed on"

    def propagate(self, improved, delta):
        children = [
            r.number for r in self.table if r.parent == improved.point and not r.crossed_out
        ]
        replaced = dict(self.problem.successors(improved.parent))
        if children and self.table[children[0]].point not in replaced and self.slips():
            self.blamed = children[0]
            return iter(())
        return super().propagate(improved, delta)


class TakesTheSecond(Student):
    kind = "not the smallest"

    def run(self):
        take = self.open.take

        def adds_rows(row):
            steps = [
                self.new_row(point, row, step) for point, step in self.problem.successors(row.point)
            ]
            return (
                not self.problem.is_goal(row.point)
                and not self.visited_before(row)
                and sum(not self.as_good_as(s) and s.point != row.point for s in steps) > 1
            )

        def choose():
            rows = [self.table[i] for i in self.open.numbers()[:2]]
            if (
                len(rows) == 2
                and rows[0].f < rows[1].f
                and all(map(adds_rows, rows))
                and self.slips()
            ):
                self.open.discard(rows[1])
                self.blamed = rows[1].number
                return self.blamed
            return take()

        self.open.take = choose
        return super().run()


STUDENTS = [
    WrongNumber,
    WrongH,
    WrongTotal,
    RoundsUp,
    MissesASuccessor,
    MissesAShorterPath,
    WalksThroughAWall,
    ForgetsTheDelta,
    TakesTheSecond,
]
