"""A document as LaTeX. It needs no package but TikZ, and a fragment follows the line's width."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from planner.render.document import (
    Blanks,
    Boxes,
    Document,
    Figure,
    Heading,
    Paragraph,
    Steps,
    Table,
    Title,
    Words,
)
from planner.render.page.flow import MARGIN
from planner.render.writers.figures import cropped
from planner.render.writers.latex_text import latex
from planner.render.writers.table_layout import (
    TableLayout,
    fitted_widths,
    natural_widths,
    side_by_side,
)
from planner.render.writers.tikz import tikz_picture

_STRUCK = (
    r"\providecommand{\struck}[1]{{\sbox0{#1}\makebox[0pt][l]{\rule[0.55ex]{\wd0}{0.4pt}}\usebox0}}"
)
_NARROW_LINE = 120  # millimetres, as in the standard classes
_TALLEST = 78  # a plain tabular cannot break, so a long table is cut into several


def latex_bytes(document: Document, fragment: bool = False) -> bytes:
    """A fragment has no preamble, and leaves the title and the name to the paper that it is in."""
    line = _NARROW_LINE if fragment else document.paper.line
    body = [
        text
        for block in document.blocks
        if not (fragment and isinstance(block, Title))
        for text in [*_SETTERS[type(block)](block, line), ""]
    ]
    needs = [r"\usepackage{tikz}"] * any("tikz" in text for text in body)
    body = [
        r"\begingroup\setlength{\parindent}{0pt}\setlength{\parskip}{2pt}",
        _STRUCK,
        *body,
        r"\endgroup",
    ]
    if fragment:
        notes = [f"% The preamble needs {need}" for need in needs]
        return "\n".join([*notes, r"\par", *body, ""]).encode()
    width, height = document.paper
    preamble = [
        r"\documentclass{article}",
        rf"\usepackage[paperwidth={width}mm,paperheight={height}mm,margin={MARGIN}mm,"
        r"bottom=16mm,footskip=7mm]{geometry}",
        *needs,
        r"\raggedbottom",
    ]
    return "\n".join([*preamble, r"\begin{document}", *body, r"\end{document}", ""]).encode()


def _text(content: Words, is_list: bool = False) -> str:
    gap, parts = r"\quad " if is_list else " ", []
    for (bold, struck), run in groupby(content, lambda word: (word.bold, word.struck)):
        texts = [latex(word.text.replace(" ", "\xa0")) for word in run]
        texts = [rf"\struck{{{text}}}" for text in texts] if struck else texts
        parts.append(rf"\textbf{{{gap.join(texts)}}}" if bold else gap.join(texts))
    return gap.join(parts)


def _size(points: float) -> str:
    return r"\scriptsize" if points < 7 else r"\footnotesize" if points < 8 else r"\small"


def _title(title: Title, line: float) -> Iterator[str]:
    name = ""
    if title.name is not None:
        name = (
            rf"\hfill Name~\rlap{{\raisebox{{2pt}}{{{latex(title.name)}}}}}\rule{{65mm}}{{0.4pt}}"
        )
    yield rf"{{\Large\bfseries {latex(title.text)}}}{name}\par\smallskip\hrule\smallskip"


def _heading(heading: Heading, line: float) -> Iterator[str]:
    style = r"\bigskip{\large" if heading.major else r"\medskip{\normalsize"
    yield rf"\pagebreak[2]{style}\bfseries {latex(heading.text)}\par}}\nopagebreak"


def _paragraph(paragraph: Paragraph, line: float) -> Iterator[str]:
    ragged = r"\raggedright" * paragraph.is_list
    yield rf"{{{_size(paragraph.size)}{ragged} {_text(paragraph.words, paragraph.is_list)}\par}}"


def _steps(steps: Steps, line: float) -> Iterator[str]:
    yield rf"{{{_size(steps.size)}\setlength{{\parskip}}{{0pt}}"
    for number, step in enumerate(steps.items, 1):
        yield rf"\hangindent=1.5em\makebox[1.5em][l]{{{number}.}}{_text(step)}\par\nopagebreak"
    yield "}"


def _figure(figure: Figure, line: float) -> Iterator[str]:
    page = cropped(figure)
    fitting = r"\ifdim\width>\linewidth\linewidth\else\width\fi"
    yield r"\makebox[\linewidth]{" + (
        "{%" if figure.true_scale else rf"\resizebox{{{fitting}}}{{!}}{{%"
    )
    *picture, end = tikz_picture(page)
    yield from picture
    yield end + r"}}\par"


def _blanks(blanks: Blanks, line: float) -> Iterator[str]:
    long, short = (rf"\textbf{{{latex(label)}}}" for label in blanks)
    yield rf"\medskip{long}~\hrulefill\quad{short}~\rule{{25mm}}{{0.4pt}}\par\smallskip"


def _boxes(boxes: Boxes, line: float) -> Iterator[str]:
    count = len(boxes.boxes)
    width = rf"\dimexpr{1 / count - 0.01 * (count > 1):.2f}\linewidth-2\fboxsep-2\fboxrule\relax"
    frames = [
        rf"\fbox{{\rule[-{boxes.least_height:.0f}mm]{{0pt}}{{1mm}}\parbox[t]{{{width}}}"
        rf"{{\small\raggedright\textbf{{{latex(caption)}}}\par {_text(items, True)}}}}}"
        for caption, items in boxes.boxes
    ]
    yield "\\hfill\n".join(frames) + r"\par\smallskip"


def _table(table: Table, line: float) -> Iterator[str]:
    table = side_by_side(table, line)
    widths = fitted_widths(table, line)
    layout = TableLayout(table, natural_widths(table, line), sum(widths))
    paddings = (
        rf"\dimexpr\linewidth-{2 * len(widths)}\tabcolsep-{len(widths) + 1}\arrayrulewidth\relax"
    )
    columns = "".join(rf"p{{{0.999 * width / line:.4f}{paddings}}}|" for width in widths)
    first_line = min(table.row_height, 6)
    strut = rf"\rule[-{0.3 * first_line:.1f}mm]{{0pt}}{{{0.93 * first_line:.1f}mm}}"
    deep = rf"\rule[-{table.row_height - 4:.1f}mm]{{0pt}}{{1mm}}" * (table.row_height > 7)
    headings = " & ".join(
        rf"\centering\footnotesize\textbf{{{latex(c.heading)}}}" for c in table.columns
    )
    for numbers in _lengths(layout, len(table.rows)):
        yield rf"{{{_size(table.size)}\setlength{{\tabcolsep}}{{2pt}}%"
        yield rf"\begin{{tabular}}{{|{columns}}}\hline"
        yield headings + r" \tabularnewline\hline"
        for row in (table.rows[number] for number in numbers):
            cells = [
                (r"\raggedleft " if column.align == "right" else r"\raggedright ")
                + _text(cell, sum(" " in word.text for word in cell) > 1)
                for cell, column in zip(row.cells, table.columns)
            ]
            yield " & ".join([cells[0] + strut + deep, *cells[1:]]) + r" \tabularnewline\hline"
        yield r"\end{tabular}}\par\smallskip"


def _lengths(layout: TableLayout, count: int) -> Iterator[range]:
    first, height = 0, 0.0
    for number in range(count):
        if (height := height + layout.height_of(number)) > _TALLEST and number > first:
            yield range(first, number)
            first, height = number, layout.height_of(number)
    yield range(first, count)


_SETTERS: dict[type, Callable[[Any, float], Iterator[str]]] = {
    Title: _title,
    Heading: _heading,
    Paragraph: _paragraph,
    Steps: _steps,
    Figure: _figure,
    Blanks: _blanks,
    Boxes: _boxes,
    Table: _table,
}
