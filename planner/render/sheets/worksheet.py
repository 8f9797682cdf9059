"""What a worksheet and its key say: one document, blank or filled in."""

from collections.abc import Callable, Iterator

from planner.errors import InputError, choice
from planner.problems import Lesson
from planner.render import wording
from planner.render.diagrams.diagram import View, diagram_for
from planner.render.document import Blanks, Block, Document, Figure, Paragraph, Title
from planner.render.page.flow import PAPERS, Paper, words
from planner.render.sheets.lists_form import lists_form
from planner.render.sheets.table_form import table_form
from planner.render.sheets.tree_form import tree_form

LAYOUTS: dict[str, Callable[[Lesson, bool, Paper], Iterator[Block]]] = {
    "table": table_form,
    "lists": lists_form,
    "tree": tree_form,
}
MAX_ROWS, MAX_STEPS = 1000, 400


def check_length(lesson: Lesson) -> None:
    if len(lesson.rows) > MAX_ROWS or len(lesson.batches) > MAX_STEPS:
        raise InputError(
            f"a search of {len(lesson.rows):,} rows and {len(lesson.taken):,} steps is too long "
            f"to print (the limits are {MAX_ROWS:,} and {MAX_STEPS}); use `planner.solve`"
        )


class Worksheet:
    """The documents for one lesson. Options are those of `worksheet`."""

    def __init__(
        self,
        lesson: Lesson,
        *,
        layout: str | None = None,
        paper: str = "a4",
        distances: str | None = None,
    ) -> None:
        drawing = diagram_for(lesson.exercise)
        check_length(lesson)
        self.lesson = lesson
        self.layout = choice(layout or drawing.usual_layout(lesson), LAYOUTS, "layout")
        self.exhibit = drawing.exhibit(lesson, PAPERS[choice(paper, PAPERS, "paper")], distances)

    def document(
        self, filled: bool, student: str | None = None, code: str | None = None
    ) -> Document:
        lesson, exhibit, diagram = self.lesson, self.exhibit, self.exhibit.diagram
        title = wording.title(lesson) + ": solution" * filled
        view = View(lesson.last_step, None, tuple(lesson.path)) if filled else None
        blocks: list[Block] = [
            Title(title, student or (None if filled else ""), code),
            Figure(diagram.draw(view), diagram.width, diagram.height),
            *exhibit.beneath,
            *(Paragraph(words(heading, True) + words(text), 8) for heading, text in self._rules()),
            *self._answer(filled),
            *exhibit.appendix,
            *LAYOUTS[self.layout](lesson, filled, exhibit.paper),
        ]
        footer = "  ·  ".join(filter(None, [title, student, code and f"Variant {code}"]))
        return Document(exhibit.paper, footer, blocks)

    def _rules(self) -> list[tuple[str, str]]:
        said = dict(wording.instructions(self.lesson))
        if self.layout == "table":
            said["Each step."] += " Number it under Taken."
        if self.exhibit.diagram.legend:
            said["The figure."] = self.exhibit.diagram.legend
        return list(said.items())

    def _answer(self, filled: bool) -> Iterator[Block]:
        if filled:
            yield Paragraph(words(f"Answer: {wording.answer(self.lesson)}", True), 9)
            yield from (Paragraph(words(note)) for note in wording.notes(self.lesson))
        else:
            yield Blanks("Path", "Length" if self.lesson.exercise.measured else "Cost")
