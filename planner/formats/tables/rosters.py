"""Class lists, as spreadsheets and course systems export them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from planner.errors import InputError, about
from planner.formats.files import FilePath, read_bytes
from planner.formats.tables.spreadsheets import Table, read_table
from planner.text import text_of

MAX_STUDENTS = 2000
_COLUMNS = {
    "name": (
        "fullname",
        "studentname",
        "name",
        "student",
        "displayname",
        "names",
        "students",
        "pupil",
        "姓名",
        "氏名",
        "名前",
        "이름",
        "фио",
    ),
    "first": (
        "firstname",
        "first",
        "givenname",
        "forename",
        "vorname",
        "prénom",
        "nombre",
        "nome",
        "имя",
    ),
    "last": (
        "lastname",
        "last",
        "surname",
        "familyname",
        "nachname",
        "nom",
        "apellidos",
        "apellido",
        "cognome",
        "фамилия",
    ),
    "id": (
        "studentid",
        "studentnumber",
        "idnumber",
        "id",
        "sisuserid",
        "orgdefinedid",
        "matrikelnummer",
    ),
    "login": ("username", "email", "emailaddress"),
}
_NOT_STUDENTS = ("points possible", "student, test")  # rows that Canvas adds


class Student(NamedTuple):
    name: str
    id: str = ""
    namesakes: int = 0  # how many before this one have the same name and id


def read_roster(file: FilePath) -> list[Student]:
    with about(file):
        data = read_bytes(file, 5_000_000)
        expected = 'a column headed "name", or "first name" and "last name"'
        table = read_table(
            data, _COLUMNS, lambda found: bool(set(found) & {"name", "first", "last"}), expected
        )
        rows = []
        for line, cells in table.lines:
            name, known_as = (
                _name(table, cells),
                table.cell(cells, "id") or table.cell(cells, "login"),
            )
            if name.casefold() not in _NOT_STUDENTS and (name or known_as):
                rows.append(
                    (
                        text_of(name or known_as, f"line {line}: the name"),
                        text_of(known_as, f"line {line}: the id"),
                    )
                )
        return enrol(rows)


def _name(table: Table, cells: list[str]) -> str:
    name, first, last = (table.cell(cells, column) for column in ("name", "first", "last"))
    # Beside a first name alone, "Name" is the family name.
    if name and not last and first and first not in name:
        return f"{first} {name}"
    return name or f"{first} {last}".strip()


def enrol(names_and_ids: Iterable[tuple[str, str]]) -> list[Student]:
    students, seen = [], Counter[tuple[str, str]]()
    for name, known_as in names_and_ids:
        key = unicodedata.normalize("NFC", name), known_as
        students.append(Student(*key, seen[key]))
        seen[key] += 1
        if len(students) > MAX_STUDENTS:
            raise InputError(
                f"there are more students than the limit of {MAX_STUDENTS:,}; split the class"
            )
    if not students:
        raise InputError("there are no students")
    return students
