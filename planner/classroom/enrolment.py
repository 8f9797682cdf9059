"""Telling which students of one list are those of another."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from planner.formats.tables.rosters import Student, id_key
from planner.text import bare_words

Test = tuple[Callable[[Student], Iterable[Hashable]], Callable[[Student, Student], bool]]


def _name(student: Student) -> list[Hashable]:
    return [frozenset(bare_words(student.name))]


def _share_a_word(a: Student, b: Student) -> bool:
    return bool(set(bare_words(a.name)) & set(bare_words(b.name)))


def _are_alike(a: str, b: str) -> bool:
    """Whether two ids are of one sort, so that being different makes two people."""
    return bool(a and b) and (a.isdecimal(), "@" in a, len(a)) == (b.isdecimal(), "@" in b, len(b))


# Each gives the keys that two students must share, and what else must hold. The surest is first.
_SURE: list[Test] = [
    (lambda s: [s[:3]] if s.id else [], lambda new, old: True),
    (lambda s: {id_key(s.id)} - {""}, _share_a_word),
    (lambda s: s.keys, _share_a_word),
    (lambda s: {key for key in s.keys if "@" in key}, lambda new, old: True),
]
_LIKELY: list[Test] = [
    (lambda s: [s[:3]], lambda new, old: True),
    (lambda s: {id_key(s.id)} - {""}, lambda new, old: True),
    (_name, lambda new, old: not (new.id and old.id)),
    # The first release lost the surname and the id, where it did not know their headings.
    (
        lambda s: bare_words(s.name)[:1],
        lambda new, old: not old.id and new.name.startswith(f"{old.name} "),
    ),
]


def same_students(
    new: Sequence[Student], old: Sequence[Student], surely: bool = False
) -> dict[int, int]:
    """The place in `old` of each of `new` that is there, by its place in `new`.

    A respelt name or id, or a list that has lost its ids, makes nobody new. To be matched
    `surely`, a pair needs more than a name that others share, or an id under another name.
    """
    pairs: dict[int, int] = {}
    for keys, agree in [*_SURE, _by_a_name_of_their_own(new, old), *_LIKELY * (not surely)]:
        taken, free = set(pairs.values()), defaultdict(list)
        for k, student in enumerate(old):
            for key in keys(student):
                free[key].append(k)
        for i, student in enumerate(new):
            options = (k for key in keys(student) for k in free[key] if k not in taken)
            if i not in pairs and (fits := [k for k in options if agree(student, old[k])]):
                pairs[i] = min(fits)
                taken.add(pairs[i])
    return pairs


def _by_a_name_of_their_own(new: Sequence[Student], old: Sequence[Student]) -> Test:
    """Lists from two sources may have ids of different sorts, and then only a rare name tells."""
    bearers: dict[Hashable, list[int]] = defaultdict(lambda: [0, 0])
    for side, students in enumerate([new, old]):
        for student in students:
            bearers[_name(student)[0]][side] += 1
    return (
        _name,
        lambda a, b: (
            bearers[_name(a)[0]] == [1, 1]
            and not any(
                _are_alike(x, y) and not x.startswith("participant ")
                for x in a.keys
                for y in b.keys
            )
        ),
    )


def with_aliases_of(student: Student, other: Student) -> Student:
    """The same student, also known by whatever another list knows them."""
    return student._replace(
        aliases=tuple(sorted((student.keys | other.keys) - {id_key(student.id)}))
    )
