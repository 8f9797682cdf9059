"""A document as a Word file: text and tables that can be edited, and figures as sharp pictures."""

import io
import zipfile
from collections.abc import Callable
from datetime import datetime
from typing import Any

import docx
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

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
from planner.render.page import printing
from planner.render.page.flow import MARGIN, Word
from planner.render.page.palette import INK, MUTED, SHADE
from planner.render.writers.figures import cropped
from planner.render.writers.table_layout import fitted_widths, heading_size, side_by_side

_FONT = "Arial"
_LARGER = 0.5  # points; Arial is narrower than the type that the sizes were chosen for
_DPI = 450
_EPOCH = (2000, 1, 1, 0, 0, 0)  # so that the same sheet gives the same bytes


def word_bytes(document: Document) -> bytes:
    writer = _Writer(document)
    for block in document.blocks:
        _SETTERS[type(block)](writer, block)
    writer.file.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(dated := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name, _EPOCH), source.read(name), zipfile.ZIP_DEFLATED)
    return dated.getvalue()


class _Writer:
    def __init__(self, document: Document) -> None:
        self.file: Any = docx.Document()
        self.line = document.paper.line
        section, about = self.file.sections[0], self.file.core_properties
        section.page_width, section.page_height = map(Mm, document.paper)
        section.left_margin = section.right_margin = section.top_margin = Mm(MARGIN)
        section.bottom_margin, section.footer_distance = Mm(MARGIN + 2), Mm(MARGIN - 5)
        about.title, about.author, about.comments = document.footer, "", ""
        about.created = about.modified = datetime(*_EPOCH)
        self._style("Normal", 9, 0, 2)
        self._style("List Number", 8.5, 0, 0)
        self._style("Footer", 7, 0, 0, colour=MUTED)
        self._style("Title", 16, 0, 4, bold=True)
        self._style("Heading 1", 12, 10, 3, bold=True)
        self._style("Heading 2", 10, 7, 2, bold=True)
        section.footer.paragraphs[0].text = document.footer

    def _style(
        self,
        name: str,
        size: float,
        before: float,
        after: float,
        bold: bool = False,
        colour: str = INK,
    ) -> None:
        style = self.file.styles[name]
        for themed in style.element.xpath(".//w:rFonts | .//w:rPr/w:spacing"):
            themed.getparent().remove(themed)
        style.font.name, style.font.size, style.font.bold = _FONT, Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour[1:])
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1

    def title(self, title: Title) -> None:
        paragraph = self.file.add_paragraph(title.text, "Title")
        if title.name is not None:
            stops = paragraph.paragraph_format.tab_stops
            stops.add_tab_stop(Mm(self.line - 80))
            stops.add_tab_stop(Mm(self.line), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.LINES)
            code = f"  (variant {title.code})" if title.code else ""
            run = paragraph.add_run(f"\tName {title.name}{code}\t")
            run.font.size, run.bold = Pt(10), False

    def heading(self, heading: Heading) -> None:
        self.file.add_heading(heading.text, 1 if heading.major else 2)

    def paragraph(self, paragraph: Paragraph) -> None:
        _write(self.file.add_paragraph(), paragraph.words, paragraph.size, paragraph.is_list)

    def steps(self, steps: Steps) -> None:
        numbering = self.file.part.numbering_part.element
        usual = numbering.num_having_numId(
            self.file.styles["List Number"].element.pPr.numPr.numId.val
        )
        own = numbering.add_num(usual.abstractNumId.val)  # each list counts from 1
        own.add_lvlOverride(0).add_startOverride(1)
        for step in steps.items:
            paragraph = self.file.add_paragraph(style="List Number")
            paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = own.numId
            paragraph.paragraph_format.keep_with_next = True
            _write(paragraph, step, steps.size)

    def figure(self, figure: Figure) -> None:
        page, paragraph = cropped(figure), self.file.add_paragraph()
        shrink = 1 if figure.true_scale else min(1, self.line / page.width)
        overhang = Mm(-max(0, shrink * page.width - self.line) / 2)
        paragraph.paragraph_format.left_indent = paragraph.paragraph_format.right_indent = overhang
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        picture = io.BytesIO(printing.picture(page, "png", _DPI))
        paragraph.add_run().add_picture(picture, Mm(shrink * page.width), Mm(shrink * page.height))

    def blanks(self, blanks: Blanks) -> None:
        paragraph = self.file.add_paragraph()
        paragraph.paragraph_format.space_before, paragraph.paragraph_format.space_after = (
            Pt(10),
            Pt(6),
        )
        for x in self.line - 52, self.line:
            stops = paragraph.paragraph_format.tab_stops
            stops.add_tab_stop(Mm(x), WD_TAB_ALIGNMENT.LEFT, WD_TAB_LEADER.LINES)
        paragraph.add_run(f"{blanks.long} \t  {blanks.short} \t").bold = True

    def boxes(self, boxes: Boxes) -> None:
        table = self._grid([self.line / len(boxes.boxes)] * len(boxes.boxes))
        for cell, (caption, items) in zip(
            _new_row(table, boxes.least_height + 3).cells, boxes.boxes
        ):
            _write(cell.paragraphs[0], [Word(caption, True)], 7.5)
            _write(cell.add_paragraph(), items, 8.5, True)
        self._gap()

    def table(self, table: Table) -> None:
        table = side_by_side(table, self.line)
        grid = self._grid(fitted_widths(table, self.line))
        head = _new_row(grid, 5)
        head._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for cell, column in zip(head.cells, table.columns):
            shading = {qn("w:val"): "clear", qn("w:fill"): SHADE[1:]}
            cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shading))
            _fill(
                cell, [Word(column.heading, True)], heading_size(table), WD_ALIGN_PARAGRAPH.CENTER
            )
            cell.paragraphs[0].paragraph_format.keep_with_next = True
        for row in table.rows:
            for cell, content, column in zip(
                _new_row(grid, table.row_height).cells, row.cells, table.columns
            ):
                side = (
                    WD_ALIGN_PARAGRAPH.LEFT if column.align == "left" else WD_ALIGN_PARAGRAPH.RIGHT
                )
                _fill(cell, content, table.size, side)
        self._gap()

    def _grid(self, widths: list[float]) -> Any:
        table = self.file.add_table(0, len(widths), "Table Grid")
        table.autofit, margins = False, OxmlElement("w:tblCellMar")
        for side in "left", "right":
            margins.append(OxmlElement(f"w:{side}", {qn("w:w"): "45", qn("w:type"): "dxa"}))
        table._tbl.tblPr.insert_element_before(margins, "w:tblLook")
        for column, width in zip(table.columns, widths):
            column.width = Mm(width)
        return table

    def _gap(self) -> None:
        """Word would join two tables that have nothing between them."""
        spacing = self.file.add_paragraph().paragraph_format
        spacing.line_spacing, spacing.space_after = Pt(6), Pt(0)


def _new_row(table: Any, height: float) -> Any:
    row = table.add_row()
    row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
    row.height, row.height_rule = Mm(height), WD_ROW_HEIGHT_RULE.AT_LEAST
    return row


def _fill(cell: Any, content: Words, size: float, alignment: Any) -> None:
    paragraph = cell.paragraphs[0]
    cell.vertical_alignment, paragraph.alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER, alignment
    paragraph.paragraph_format.space_after = Pt(0)
    _write(paragraph, content, size - _LARGER, sum(" " in word.text for word in content) > 1)


def _write(paragraph: Any, content: Words, size: float, is_list: bool = False) -> None:
    """Words of one style make one run, so that they can be searched and edited together."""
    run, style, gap = None, None, "   " if is_list else " "
    for word in content:
        text = word.text.replace(" ", "\xa0") if is_list else word.text
        if run and word[1:] == style and not word.struck:
            run.text += gap + text
            continue
        if run:
            paragraph.add_run(gap).font.size = Pt(size + _LARGER)
        run, style = paragraph.add_run(text), word[1:]
        run.font.size, run.bold, run.font.strike = Pt(size + _LARGER), word.bold, word.struck


_SETTERS: dict[type, Callable[[_Writer, Any], None]] = {
    Title: _Writer.title,
    Heading: _Writer.heading,
    Paragraph: _Writer.paragraph,
    Steps: _Writer.steps,
    Figure: _Writer.figure,
    Blanks: _Writer.blanks,
    Boxes: _Writer.boxes,
    Table: _Writer.table,
}
