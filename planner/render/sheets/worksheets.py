"""A worksheet and its key: one layout, blank or filled in."""

from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from planner.errors import InputError, choice
from planner.formats.files import FilePath, check_outputs, write_files
from planner.problems import Graph, Grid, Lesson, LetteredScene, exercise_of, trace
from planner.render import wording
from planner.render.diagrams.choosing import check_printable, diagram_of, natural_height
from planner.render.diagrams.diagram import Diagram, View
from planner.render.diagrams.scene import SceneDiagram, true_size
from planner.render.page.flow import PAPERS, Flow, words
from planner.render.page.graphics import Graphic, Page, Text, fitted, rule
from planner.render.page.printing import page_files
from planner.render.sheets import distances as given
from planner.render.sheets.lists_form import add_lists_form
from planner.render.sheets.table_form import add_table_form
from planner.render.sheets.tree_form import add_tree_form

LAYOUTS: dict[str, Callable[[Flow, Lesson, bool], None]] = {
    "table": add_table_form,
    "lists": add_lists_form,
    "tree": add_tree_form,
}
MAX_ROWS, MAX_STEPS = 1000, 400
_HEADER = 12.0


def check_length(lesson: Lesson) -> None:
    if len(lesson.rows) > MAX_ROWS or len(lesson.batches) > MAX_STEPS:
        raise InputError(
            f"a search of {len(lesson.rows):,} rows and {len(lesson.taken):,} steps is too long "
            f"to print (the limits are {MAX_ROWS:,} and {MAX_STEPS}); use `planner solve`"
        )


class Worksheet:
    """The pages for one lesson. Options are those of `worksheet`."""

    def __init__(
        self,
        lesson: Lesson,
        *,
        layout: str | None = None,
        paper: str = "a4",
        distances: str | None = None,
    ) -> None:
        check_printable(lesson.exercise)
        check_length(lesson)
        self.lesson, exercise = lesson, lesson.exercise
        self.layout = choice(layout or self._usual_layout(), LAYOUTS, "layout")
        self.size = PAPERS[choice(paper, PAPERS, "paper")]
        self.distances = distances and choice(distances, given.WAYS, "way to give distances")
        self.diagram: Diagram
        if isinstance(exercise, LetteredScene) and self._settle_scale(exercise):
            self.diagram = SceneDiagram(lesson, exercise, Flow(self.size, "").width, 1000, True)
        else:
            self.diagram = diagram_of(lesson, Flow(self.size, "").width, natural_height(exercise))

    def _usual_layout(self) -> str:
        if isinstance(self.lesson.exercise, Graph) and self.lesson.revisit in ("visited", "tree"):
            return "tree"
        return "lists" if isinstance(self.lesson.exercise, Grid) else "table"

    def _settle_scale(self, lettered: LetteredScene) -> bool:
        """Decide how distances are given, and whether the scene is at true scale."""
        needed = true_size(lettered)
        sizes = (
            [self.size]
            if self.distances in ("coordinates", "table")
            else [self.size, self.size[::-1]]
        )
        for size in sizes if needed else ():
            flow = Flow(size, "")
            if needed and needed[0] <= flow.width + 8 and needed[1] <= flow.depth - _HEADER - 6:
                # A scene the size of a stamp cannot be measured, or even lettered.
                if max(needed) < 45 and self.distances != "ruler":
                    break
                self.size, self.distances = size, self.distances or "ruler"
                return self.distances == "ruler"
        if self.distances == "ruler":
            raise InputError(
                'a ruler needs a scene whose "unit" is cm, mm or in, and that fits the paper; '
                "use --distances coordinates or table"
            )
        if self.distances == "coordinates" and not lettered.domain.flat:
            raise InputError(
                "lengths on the Earth do not follow from coordinates by hand; use --distances table"
            )
        self.distances = self.distances or (
            "coordinates" if given.has_short_coordinates(lettered) else "table"
        )
        return False

    def pages(
        self, filled: bool, student: str | None = None, code: str | None = None
    ) -> list[Page]:
        lesson, exercise = self.lesson, self.lesson.exercise
        title = wording.title(lesson) + (": solution" if filled else "")
        flow = Flow(
            self.size, "  ·  ".join(filter(None, [title, student, code and f"Variant {code}"]))
        )
        flow.add(_header(flow.width, title, student, code, filled), _HEADER - 2, 2)
        last = deque(lesson.steps(), maxlen=1)[0]
        flow.add(
            self.diagram.draw(View(last, None, tuple(lesson.path)) if filled else None),
            self.diagram.height,
            1,
        )
        if isinstance(exercise, LetteredScene):
            if self.distances == "ruler":
                given.add_check_bar(flow, exercise)
            elif self.distances == "coordinates":
                given.add_coordinates(flow, exercise)
            given.add_given_heuristic(flow, lesson, exercise)
        for heading, text in self._instructions():
            flow.paragraph(words(heading, True) + words(text), 8, 0.3)
        self._add_answer(flow, filled)
        if isinstance(exercise, LetteredScene) and self.distances == "table":
            given.add_distance_table(flow, lesson, exercise)
        LAYOUTS[self.layout](flow, lesson, filled)
        return list(flow.pages())

    def _instructions(self) -> list[tuple[str, str]]:
        said = wording.instructions(self.lesson)
        if self.layout == "table":
            said[2] = said[2][0], f"{said[2][1]} Number it under Taken."
        if isinstance(self.lesson.exercise, Grid):
            said.append(
                (
                    "Cells.",
                    "g goes at the top left, h at the top right and f at the bottom right, with "
                    "an arrow to the parent. S is the start and G a goal.",
                )
            )
        return said

    def _add_answer(self, flow: Flow, filled: bool) -> None:
        flow.y += 2
        if filled:
            flow.paragraph(words(f"Answer: {wording.answer(self.lesson)}", True), 9, 0.5)
            for note in wording.notes(self.lesson):
                flow.paragraph(words(note), 8.5, 0.5)
            flow.y += 2
            return
        split = flow.width - 48
        total = Text(split + 3, 2.5, "Length" if self.lesson.exercise.measured else "Cost", 9, True)
        blanks = [rule(10, 4, split, 4), rule(total.bounds(1.5)[2], 4, flow.width, 4)]
        flow.add([Text(0, 2.5, "Path", 9, True), total, *blanks], 4.5, 2.4)


def _header(
    width: float, title: str, student: str | None, code: str | None, filled: bool
) -> list[Graphic]:
    named = bool(student or not filled)
    graphics: list[Graphic] = [
        fitted(Text(0, 4, title, 15, True), width - 84 * named),
        rule(0, 9.5, width, 9.5, 0.5),
    ]
    if named:
        graphics += [Text(width - 80, 5, "Name", 9), rule(width - 69, 7, width, 7)]
        graphics.append(fitted(Text(width - 68, 4.4, student or "", 11), 68))
    if code:
        graphics.append(Text(width, -1.2, f"Variant {code}", 7.5, align="right"))
    return graphics


def worksheet(
    problem: Any,
    sheet: FilePath | None = None,
    solution: FilePath | None = None,
    *,
    layout: str | None = None,
    paper: str = "a4",
    distances: str | None = None,
    protect: Iterable[FilePath] = (),
    **rules: Any,
) -> list[Path]:
    """Write a blank sheet and its solution as PDF, PNG or SVG, and return the files.

    `problem` is anything that `trace` takes, with its `rules`, or what it returns. `layout` is
    table, lists or tree; `paper` is a4 or letter; `distances` is ruler, coordinates or table.
    Files in `protect` are never written over.
    """
    wanted = [(file, filled) for file, filled in ((sheet, False), (solution, True)) if file]
    check_outputs([file for file, _ in wanted], protect)
    if not isinstance(problem, Lesson):
        exercise = exercise_of(problem, rules.pop("start", None), rules.pop("finish", None))
        check_printable(exercise)
        problem = trace(exercise, **rules)
    pages = Worksheet(problem, layout=layout, paper=paper, distances=distances)
    files = [
        item for file, filled in wanted for item in page_files(pages.pages(filled), file).items()
    ]
    check_outputs([file for file, _ in files], protect)
    write_files(dict(files))
    return [file for file, _ in files]
