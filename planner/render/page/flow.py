"""Setting words in lines, and blocks down a run of pages."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from planner.render.page.fonts import MM_PER_POINT, text_width
from planner.render.page.graphics import Graphic, Page, Text, fitted, moved, struck
from planner.render.page.palette import INK, MUTED

MARGIN = 14.0


class Paper(NamedTuple):
    width: float
    height: float

    @property
    def line(self) -> float:
        """The width between the margins."""
        return self.width - 2 * MARGIN

    @property
    def depth(self) -> float:
        """The height between the top margin and the footer."""
        return self.height - 2 * MARGIN - 2

    @property
    def turned(self) -> "Paper":
        return Paper(self.height, self.width)


PAPERS = {"a4": Paper(210.0, 297.0), "letter": Paper(215.9, 279.4)}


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

    def __init__(self, size: Paper, footer: str) -> None:
        self.size, self.footer = size, footer
        self.width, self.depth = size.line, size.depth
        self._pages: list[list[Graphic]] = [[]]
        self._held: list[Graphic] = []
        self.y = self.held_height = 0.0

    @property
    def room(self) -> float:
        return self.depth - self.y - self.held_height

    def new_page(self) -> None:
        self._pages.append([])
        self.y = 0.0

    def need(self, height: float) -> None:
        if height > self.room + 1e-6 and self.y:
            self.new_page()

    def hold(self, graphics: Iterable[Graphic], height: float) -> None:
        """Keep something back, to go on the same page as what is added next."""
        self._held += moved(graphics, 0, self.held_height)
        self.held_height += height

    def add(self, graphics: Iterable[Graphic], height: float, after: float = 0) -> None:
        self.need(height)
        self.hold(graphics, height)
        self._pages[-1] += moved(self._held, MARGIN, MARGIN + self.y)
        self.y += self.held_height + after
        self._held, self.held_height = [], 0.0

    def pages(self) -> Iterator[Page]:
        width, height = self.size
        for number, graphics in enumerate(self._pages, 1):
            foot = Text(MARGIN, height - MARGIN + 2, self.footer, 7, colour=MUTED)
            count = foot._replace(
                x=width - MARGIN, text=f"Page {number} of {len(self._pages)}", align="right"
            )
            yield Page(width, height, [*graphics, fitted(foot, self.width - 25), count])
