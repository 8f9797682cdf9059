import contextlib
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import groupby

import pytest
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st
from strategies import layouts, mutations, weighted_edges

import planner
from planner.formats.tables.spreadsheets import csv_bytes
from planner.render.tables import csv_table
from planner.search import REVISIT, TIES, Search

HEADER = ("point", "from", "g", "h", "f", "crossed_out")
rules = st.fixed_dictionaries(
    {"revisit": st.sampled_from(list(REVISIT)), "ties": st.sampled_from(list(TIES))}
)


@st.composite
def graphs(draw):
    edges = draw(weighted_edges())
    table = {name: draw(st.integers(0, 14)) * (name != "G") for edge in edges for name in edge[:2]}
    return planner.Graph(edges, "S", "G", directed=draw(st.booleans()), heuristic=table)


@st.composite
def grids(draw):
    cells = "." + "".join(draw(st.lists(st.sampled_from("...#"), min_size=14, max_size=14))) + "."
    rows, weight = [cells[i : i + 4] for i in range(0, 16, 4)], draw(st.sampled_from([10, 13]))
    return planner.Grid(
        rows, "A1", "D4", straight=10, diagonal=14, heuristic="euclidean", heuristic_weight=weight
    )


@st.composite
def lessons(draw, problems=graphs() | grids() | layouts.map(lambda layout: layout.scene())):  # noqa: B008
    try:
        lesson = planner.trace(draw(problems), **draw(rules))
    except planner.InputError:
        reject()
    assume(len(lesson.rows) <= 80)
    return lesson


def table(rows):
    return csv_bytes(
        [HEADER, *((r.point, r.parent, r.g, r.h, r.f, "x" * r.crossed_out) for r in rows)]
    )


def named(lesson, rows, **options):
    return [(m.kind, m.row) for m in planner.mark(lesson, table(rows), **options).mistakes]


@given(lessons())
def test_the_key_scores_one_with_no_mistakes(lesson):
    marks = planner.mark(lesson, csv_table(lesson))
    assert (marks.score, marks.mistakes) == (1, ())


@given(lessons(), st.sampled_from(list(TIES)), st.randoms())
def test_any_choice_in_a_tie_and_any_order_within_a_batch_is_right(lesson, ties, random):
    def shuffled(point):
        steps = list(lesson.problem.successors(point))
        return random.sample(steps, len(steps))

    student = Student(lesson, replace(lesson.problem, successors=cache(shuffled)), ties)
    assert named(lesson, student.work()) == []


class Student(Search):
    """Works a problem by the rules, but for the one slip that a subclass makes."""

    blamed = None

    def __init__(self, lesson, problem=None, ties=None, slip=0):
        super().__init__(
            problem or lesson.problem, REVISIT[lesson.revisit], TIES[ties or lesson.ties]
        )
        self.lesson, self.chances, self.at = lesson, 0, slip

    def slips(self):
        self.chances += 1
        return self.chances == self.at

    def work(self):
        for _ in self.run():
            if len(self.table) > 120:
                reject()
        return self.table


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
            self.blamed = row.parent_row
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
        if children and self.slips():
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
                and not self.visited_as_cheaply(row)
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


class StopsAtFirstSight(Student):
    kind = "stopped early"

    def work(self):
        rows, batches = (
            [],
            [[e.row for e in batch if e.kind == "added"] for batch in self.lesson.batches],
        )
        first = next(
            (
                i
                for i, batch in enumerate(batches)
                if any(self.problem.is_goal(r.point) for r in batch)
            ),
            None,
        )
        if first is None:
            return rows
        total = min(r.f for r in batches[first] if self.problem.is_goal(r.point))
        cut = [
            batch[0].row.f
            for batch, added in zip(self.lesson.batches, batches)
            if added and batch in self.lesson.batches[first + 1 :]
        ]
        if cut and cut[0] < total and self.slips():
            rows = list(list(self.lesson.steps())[first].rows)
            self.blamed = next(r.number for r in rows if self.problem.is_goal(r.point))
        return rows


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
    StopsAtFirstSight,
]


@cache
def generated(kind, seed, revisit):
    """Free of ties, like any exercise that is handed out; the first has a delta to pass on."""
    problem = planner.generate(kind, seed, teach=["reopen"] if seed == 0 else ["cross-out"])
    try:
        lesson = planner.trace(problem, revisit=revisit)
    except planner.InputError:
        return None
    return lesson if len(lesson.rows) <= 100 else None


@pytest.mark.parametrize("student", STUDENTS)
def test_one_planted_mistake_is_named_once_at_its_row(student):
    planted = Counter()

    @settings(max_examples=settings().max_examples // 2)
    @given(
        st.sampled_from(["puzzle", "graph", "grid"]),
        st.integers(0, 2),
        st.sampled_from(list(REVISIT)),
        st.integers(1, 8),
    )
    def check(kind, seed, revisit, chance):
        if lesson := generated(kind, seed, "propagate" if student is ForgetsTheDelta else revisit):
            probe = student(lesson)
            probe.work()
            worker = student(lesson, slip=chance % max(probe.chances, 1) + 1)
            rows = worker.work()
            if worker.blamed is not None:
                planted[kind] += 1
                assert named(lesson, rows) == [(student.kind, worker.blamed + 1)]

    check()
    assert planted["puzzle"] and planted["graph"] + planted["grid"]


@given(
    st.sampled_from(["puzzle", "graph", "grid"]),
    st.integers(0, 2),
    st.sampled_from(list(REVISIT)),
    st.sampled_from("ghf"),
    st.data(),
)
def test_one_miscopied_cell_is_one_mistake(kind, seed, revisit, column, data):
    assume(lesson := generated(kind, seed, revisit))
    rows = list(lesson.rows)
    i = data.draw(st.integers(1, len(rows) - 1))
    rows[i] = rows[i]._replace(
        **{column: getattr(rows[i], column) + data.draw(st.sampled_from([Decimal("0.5"), 7, -1]))}
    )
    assert [row for _, row in named(lesson, rows)] == [i + 1]


PUZZLE = planner.trace(planner.load("example:puzzle"))


def test_lengths_measured_with_a_ruler_are_right():
    def measured(length):
        return Decimal(length).quantize(Decimal("0.1"))

    problem = PUZZLE.problem
    by_ruler = replace(
        problem,
        successors=lambda p: [(q, measured(step)) for q, step in problem.successors(p)],
        heuristic=lambda p: measured(problem.heuristic(p)),
    )
    rows = Student(PUZZLE, by_ruler).work()
    assert named(PUZZLE, rows) == []
    assert len(named(PUZZLE, rows, tolerance=0)) > 10


def test_an_empty_or_trivially_short_table_scores_badly():
    start, *rest = PUZZLE.rows
    first_batch = list(next(groupby(rest, lambda row: row.parent))[1])
    leap = start._replace(point="Finish", parent="Start", g=start.h, h=0)
    for rows in (
        [],
        [start],
        [start, leap],
        [start, *first_batch],
        [start, *first_batch, leap],
        PUZZLE.path_rows,
    ):
        assert planner.mark(PUZZLE, table(rows)).score < 0.35


def test_a_table_as_a_student_types_it_is_read():
    typed = (
        csv_table(PUZZLE)
        .decode()
        .lower()
        .replace(",", ";")
        .replace(".", ",")
        .replace("point;from;g", "Point;From;Path g")
    )
    assert planner.mark(PUZZLE, f"My homework\n\n{typed}".encode("utf-16")).score == 1


@given(mutations(csv_table(PUZZLE)))
def test_a_damaged_table_is_marked_or_refused(data):
    with contextlib.suppress(planner.InputError):
        marks = planner.mark(PUZZLE, data)
        assert (marks.score == 1) == (not marks.mistakes) and 0 <= marks.score <= 1


@given(lessons(graphs()), st.data())
def test_nonsense_is_marked_without_a_crash(lesson, data):
    points, numbers = st.sampled_from(lesson.exercise.points), st.integers(0, 9) | st.none()
    rows = data.draw(
        st.lists(
            st.tuples(points, points, numbers, numbers, numbers, st.sampled_from(["", "x"])),
            max_size=12,
        )
    )
    marks = planner.mark(lesson, csv_bytes([HEADER, *rows]))
    assert (marks.score == 1) == (not marks.mistakes) and 0 <= marks.score <= 1


@pytest.mark.parametrize("column", ["point", "parent"])
def test_a_misspelt_name_is_one_mistake(column):
    for i in range(1, len(PUZZLE.rows)):
        rows = list(PUZZLE.rows)
        rows[i] = rows[i]._replace(**{column: "ZZ"})
        assert named(PUZZLE, rows) == [("unknown point", i + 1)]


def test_notes_under_the_table_and_numbers_with_exponents_cost_nothing():
    data = (
        csv_table(PUZZLE).replace(b"6.89", b"6.89E+00") + b"Path,Start B O I Finish\nLength,15.80\n"
    )
    assert planner.mark(PUZZLE, data).score == 1


def test_a_habit_of_rounding_up_is_named_each_time_and_charged_once():
    rows = [
        r._replace(h=r.h + Decimal("0.01"), f=r.f + Decimal("0.01")) if r.point in "ACD" else r
        for r in PUZZLE.rows
    ]
    marks = planner.mark(PUZZLE, table(rows))
    assert ([m.kind for m in marks.mistakes], marks.score) == (
        ["rounded up"] * 3,
        round(20 / 21, 3),
    )
