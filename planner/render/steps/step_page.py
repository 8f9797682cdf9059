"""One HTML file that steps through a search. Every step is drawn here; the page only shows them."""

import base64
import hashlib
import json
from collections.abc import Iterable
from html import escape
from importlib import resources
from string import Template

from planner.problems import Lesson
from planner.render import wording
from planner.render.diagrams.diagram import View, diagram_for
from planner.render.instructions import instructions
from planner.render.page.svg import element, path_data
from planner.render.sheets.worksheet import check_length
from planner.render.tables import marked_up
from planner.search import Entry

_STRUCK = '<del><span class="unseen">was </span>%s</del>'


def step_page(lesson: Lesson) -> bytes:
    check_length(lesson)
    diagram = diagram_for(lesson.exercise).magnified(lesson, 182, 150)[0]
    pieces: dict[str, int] = {}

    def shared(fragments: Iterable[str]) -> list[int]:
        """Most of a step is the same as in the last, so each fragment is stored once."""
        return [pieces.setdefault(fragment, len(pieces)) for fragment in fragments]

    steps = []
    for step, told in wording.captions(lesson):
        changed, taken = step.changed, step.taken and step.taken.number
        rows = [
            _row(lesson, entry, number in changed, number == taken)
            for number, entry in enumerate(step.table)
        ]
        steps.append(
            {
                "figure": shared(map(element, diagram.draw(View.at(lesson, step)))),
                "rows": shared(rows),
                "open": shared(
                    f"<li>{escape(str(row.point))} <span>{lesson.show_score(row)}</span></li>"
                    for row in step.open
                ),
                "closed": shared(f"<li>{escape(str(row.point))}</li>" for row in step.closed),
                "told": told,
            }
        )
    edges = [
        "" if row.parent is None else path_data(diagram.route(row.parent, row.point))
        for row in lesson.rows
    ]
    record = json.dumps(
        {"pieces": list(pieces), "steps": steps, "edges": edges}, separators=(",", ":")
    )
    page, style, script = (
        resources.files(__package__).joinpath("player", name).read_text("utf-8")
        for name in ("page.html", "style.css", "script.js")
    )
    return (
        Template(page)
        .substitute(
            title=escape(wording.title(lesson)),
            rules="".join(
                f"<p><b>{escape(heading)}</b> {escape(text)}</p>"
                for heading, text in instructions(lesson)
            ),
            score=wording.score_name(lesson),
            box=f"0 0 {diagram.width:.2f} {diagram.height:.2f}",
            headings="".join(
                f'<th scope="col">{heading}</th>' for heading in lesson.columns.values()
            ),
            rows="".join(_row(lesson, entry, False, False) for entry in lesson.table),
            last=len(steps) - 1,
            record=record.replace("<", "\\u003c"),
            style=style,
            script=script,
            digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        .encode()
    )


def _row(lesson: Lesson, entry: Entry, changed: bool, taken: bool) -> str:
    point, *cells = marked_up(lesson, entry, escape, _STRUCK)
    point += '<span class="unseen">, crossed out</span>' * entry.row.crossed_out
    kind = "taken" if taken else "changed" * changed
    return (
        f'<tr tabindex="0" data-row="{entry.row.number}" data-batch="{entry.step}" '
        f'class="{kind}"><th scope="row">{point}</th>'
        + "".join(f"<td>{cell}</td>" for cell in cells)
        + "</tr>"
    )
