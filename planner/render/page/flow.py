"""Setting words in lines, and blocks down a run of pages."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from planner.render.page.fonts import MM_PER_POINT, text_width
from planner.render.page.graphics import Graphic, Page, Text, fitted, moved, struck
from planner.render.page.palette import INK, MUTED

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN = 14.0


class Word(NamedTuple):
    """A run of text that is never broken."""

    text: str
    bold: bool = False
    struck: bool = False
    colour: str = INK


def words(text: str, bold: bool = False) -> list[Word]:
    return [Word(word, bold) for word in text.split(" ") if word]


def leading(size: float) -> float:
    return 1.4 * size * MM_PER_POINT


def typeset(
    run: Sequence[Word], width: float, size: float, gap: float | None = None
) -> tuple[list[Graphic], float]:
    """Words set from the top left corner, and their height. `gap` spaces them as a list."""
    space = text_width(" ", size) if gap is None else gap
    pitch = leading(size) * (1 if gap is None else 1.1)
    placed: list[tuple[Text, bool]] = []
    x, y = 0.0, pitch / 2
    for word in run:
        text = fitted(
            Text(0, 0, word.text, size, word.bold, colour=MUTED if word.struck else word.colour),
            width,
        )
        if x and x + text.width > width:
            x, y = 0.0, y + pitch
        last = placed[-1][0] if x and gap is None else None
        if last and last[3:] == text[3:]:  # one text a line, so that it can be searched and copied
            placed[-1] = last._replace(text=f"{last.text} {word.text}"), word.struck
            x = placed[-1][0].left + placed[-1][0].width + space
        else:
            placed.append((text._replace(x=x, y=y), word.struck))
            x += text.width + space
    graphics = [
        graphic for text, cross in placed for graphic in (struck(text) if cross else [text])
    ]
    return graphics, y + pitch / 2


class Flow:
    """Pages filled from the top. `y` is how far the current one is used."""

    def __init__(self, size: tuple[float, float], footer: str) -> None:
        self.size, self.footer = size, footer
        self.width, self.depth = size[0] - 2 * MARGIN, size[1] - 2 * MARGIN - 2
        self._pages: list[list[Graphic]] = [[]]
        self.y = 0.0

    @property
    def room(self) -> float:
        return self.depth - self.y

    def new_page(self) -> None:
        self._pages.append([])
        self.y = 0.0

    def need(self, height: float) -> None:
        if height > self.room + 1e-6 and self.y:
            self.new_page()

    def add(
        self, graphics: Iterable[Graphic], height: float, after: float = 0, x: float = 0
    ) -> None:
        self.need(height)
        self._pages[-1] += moved(graphics, MARGIN + x, MARGIN + self.y)
        self.y += height + after

    def paragraph(self, run: Sequence[Word], size: float = 8.5, after: float = 1) -> None:
        self.add(*typeset(run, self.width, size), after)

    def heading(self, text: str, keep: float = 20) -> None:
        """A heading, kept on one page with `keep` millimetres of what follows."""
        self.need(5.5 + keep)
        self.add([Text(0, 2.4, text, 9.5, True)], 5.5)

    def pages(self) -> Iterator[Page]:
        width, height = self.size
        for number, graphics in enumerate(self._pages, 1):
            foot = Text(MARGIN, height - MARGIN + 2, self.footer, 7, colour=MUTED)
            count = foot._replace(
                x=width - MARGIN, text=f"Page {number} of {len(self._pages)}", align="right"
            )
            yield Page(width, height, [*graphics, fitted(foot, self.width - 25), count])
