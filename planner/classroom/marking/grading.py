"""Marking a whole class: grades, feedback for each student, and the commonest mistakes."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from planner.classroom.marking.mark import Marks, mark_rows
from planner.classroom.marking.mistakes import KINDS
from planner.errors import InputError, about
from planner.formats import load
from planner.formats.class_folders import CODE, TOPIC, ClassFolder, Variant, captions
from planner.formats.files import FilePath, read_bytes
from planner.formats.outputs import KEPT, changed_files, write_folder
from planner.formats.tables.answers import MAX_BYTES, read_answer
from planner.formats.tables.spreadsheets import csv_bytes
from planner.problems import trace

RESULTS = _GRADES, _COMMONEST, _FEEDBACK = "grades.csv", "commonest-mistakes.csv", "feedback"


class Grade(NamedTuple):
    name: str
    id: str
    variant: str
    status: str  # marked, missing, blank, unreadable, several files, or unmatched
    marks: Marks | None = None
    file: str = ""
    note: str = ""


def mark_class(
    folder: FilePath,
    answers: FilePath,
    output: FilePath | None = None,
    *,
    tolerance: float | None = None,
    progress: Callable[[str, float], None] | None = None,
) -> list[Grade]:
    """Mark a class, and write its grades and feedback. A file that fits no student is listed last.

    Args:
        folder: The class set.
        answers: The folder of the students' tables.
        output: The folder for the results; `marks` in the set's folder by default.
        tolerance: As for `mark`.
        progress: Called with a task's name and the fraction done.
    """
    place = ClassFolder(folder)
    settings, variants = place.read()
    if place.sheets in changed_files(place.root, TOPIC):
        logging.getLogger("planner").warning(
            f"{place.sheets} is not as it was made with this set. Marking goes by the problems in "
            f"{place.record.parent}, so check that the students had those."
        )
    target = Path(output or place.root / "marks")
    if tolerance is None and settings["sheet"]["distances"] not in (None, "ruler"):
        tolerance = 0
    handed_in = _handed_in(Path(answers), target)
    owners = {label: _owner(label, variants) for label in handed_in}
    grades, files = [], {}
    for i, (variant, caption) in enumerate(zip(variants, captions(variants))):
        if progress:
            progress("Marking", i / len(variants))
        own = {label: file for label, file in handed_in.items() if owners[label] == variant}
        grade = Grade(
            variant.student.name, variant.student.id, variant.code, "missing", file="; ".join(own)
        )
        problem = place.problem(variant, settings["order"]["kind"])
        grade = _graded(grade, problem, list(own.values()), tolerance)
        grades.append(grade)
        told = (
            feedback(grade.marks) if grade.marks else [f"Not marked: {grade.status}.", grade.note]
        )
        files[target / _FEEDBACK / f"{variant.stem}.txt"] = "\n".join(
            [f"{caption}  Variant {variant.code}".strip(), "", *told, ""]
        ).encode()
    note = "its name must hold one student's variant code, and no other student's name"
    grades += [
        Grade("", "", "", "unmatched", None, label, note)
        for label, owner in owners.items()
        if not owner
    ]
    files[target / _GRADES] = csv_bytes(
        [
            ("name", "id", "variant", "score", "status", "mistakes", "file", "note"),
            *map(_row, grades),
        ]
    )
    files[target / _COMMONEST] = csv_bytes([("mistake", "students", "times"), *commonest(grades)])
    write_folder(target, files, handed_in.values(), topic="marks")
    return grades


def _handed_in(answers: Path, target: Path) -> dict[str, Path]:
    """The files, by their names within the folder."""
    if not answers.is_dir():
        with about(answers):
            raise InputError(
                "this is not a folder; unpack the students' tables into one, and name that"
            )
    ours = [(target / name).resolve() for name in (*RESULTS, KEPT)]
    found = {}
    for file in sorted(answers.rglob("*")):
        label = file.relative_to(answers).as_posix()
        hidden = re.search(r"(^|/)(\.|~\$|__MACOSX|Thumbs\.db|desktop\.ini)", label)
        if file.is_file() and not hidden and not any(map(file.resolve().is_relative_to, ours)):
            found[label.encode(errors="replace").decode()] = file
    return found


@lru_cache(maxsize=10_000)
def _words(text: str) -> list[str]:
    plain = (
        c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W_]+", "".join(plain))


def _owner(label: str, variants: Sequence[Variant]) -> Variant | None:
    """The one student whose code, or else whose name or id, is in a file's name."""
    words = _words(label.rpartition(".")[0] or label)
    named = _named(words, variants)
    if any(re.fullmatch(CODE, word.upper()) for word in words):
        coded = [variant for variant in variants if variant.code.casefold() in words]
        # One student's name with another's code is for the teacher to look into.
        others = {frozenset(_words(v.student.name)) for v in named} - {
            frozenset(_words(v.student.name)) for v in coded
        }
        return coded[0] if len(coded) == 1 and not others else None
    numbered = [
        v
        for v in named or variants
        if (own := _words(v.student.id)) and (own == words or (named and set(own) <= set(words)))
    ]
    in_order = [
        v for v in named if f" {' '.join(_words(v.student.name))} " in f" {' '.join(words)} "
    ]
    return next((found[0] for found in (numbered, named, in_order) if len(found) == 1), None)


def _named(words: list[str], variants: Sequence[Variant]) -> list[Variant]:
    """Those whose whole name is among the words, or is run together as one of them."""
    names, given = {}, set(words)
    for variant in variants:
        name = _words(variant.student.name)
        if name and (
            set(name) <= given
            or any("".join(name[i:] + name[:i]) in given for i in range(len(name)))
        ):
            names[variant] = set(name)
    return [v for v, name in names.items() if not any(name < other for other in names.values())]


def _graded(grade: Grade, problem: Path, files: list[Path], tolerance: float | None) -> Grade:
    tables, trouble = [], []
    for file in files:
        try:
            tables.append(read_answer(read_bytes(file, MAX_BYTES)))
        except InputError as error:
            trouble.append(error.args[0])
    filled = [rows for i, rows in enumerate(tables) if len(rows) > 1 and rows not in tables[:i]]
    if len(filled) > 1:
        return grade._replace(status="several files", note="they differ; keep the one to be marked")
    if filled:
        return grade._replace(
            status="marked",
            marks=mark_rows(trace(load(problem)), filled[0], tolerance),
            note="another file was unreadable" * bool(trouble),
        )
    if trouble:
        return grade._replace(status="unreadable", note=trouble[0])
    return grade._replace(status="blank", note="the table was not filled in") if tables else grade


def _row(grade: Grade) -> Sequence[object]:
    score, count = (grade.marks.score, len(grade.marks.mistakes)) if grade.marks else ("", "")
    return grade.name, grade.id, grade.variant, score, grade.status, count, grade.file, grade.note


def feedback(marks: Marks) -> list[str]:
    told = [f"Score: {100 * marks.score:.3g}%"]
    told += [f"Row {m.row}: {m.message}" if m.row else m.message for m in marks.mistakes] or [
        "No mistakes."
    ]
    if marks.tolerance:
        told.append(f"Measured lengths were allowed to be off by {marks.tolerance.normalize():f}.")
    return told


def commonest(grades: Iterable[Grade]) -> list[tuple[str, int, int]]:
    """Each kind of mistake, with how many students made it and how often."""
    students, times = Counter[str](), Counter[str]()
    for grade in grades:
        kinds = [mistake.kind for mistake in (grade.marks.mistakes if grade.marks else ())]
        students.update(sorted(set(kinds)))
        times.update(kinds)
    return [(KINDS[kind][1], count, times[kind]) for kind, count in students.most_common()]
