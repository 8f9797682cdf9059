"""Which columns of a table hold coordinates, whatever words stand round `lat` and `lon`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from planner.errors import InputError
from planner.text import listed

_AXES = {
    True: (("longitude", "long", "lng", "lon"), ("latitude", "lat")),
    False: (("easting", "x"), ("northing", "y")),
}
_STARTS = "start", "from", "origin", "source", "src", "depart", "deploy", "pickup", "release", "1"
_FINISHES = "finish", "goal", "end", "to", "dest", "target", "arriv", "recover", "dropoff", "2"


class Pair(NamedTuple):
    """The keys of two headings, and the rest that they have in common."""

    x: str
    y: str
    rest: str
    in_degrees: bool


def pairs_among(keys: Sequence[str]) -> list[Pair]:
    """In the order of the columns."""
    found: dict[str, Pair] = {}
    for key in keys:
        for in_degrees, (across, up) in _AXES.items():
            for word in across:
                for match in re.finditer(word, key[:100]):
                    before, after = key[: match.start()], key[match.end() :]
                    for y in (y for other in up if (y := before + other + after) in keys):
                        found.setdefault(key, Pair(key, y, before + after, in_degrees))
    return list(found.values())


def of_points(pairs: list[Pair]) -> list[Pair]:
    """The pair that gives a point, if the table has one of this kind."""
    plain = [pair for pair in pairs if not pair.rest] or pairs
    if len(plain) > 1:
        raise InputError(
            f"the points could be in the columns {listed([pair.x for pair in plain], 'or')}; head "
            "the right two x and y, or lon and lat"
        )
    return plain


def of_trips(pairs: list[Pair]) -> list[Pair]:
    """The start's pair and the finish's. Of just two that say nothing, the first starts."""
    starts, finishes = (_named(pairs, words) for words in (_STARTS, _FINISHES))
    if starts and finishes and starts[0] != finishes[0]:
        return [starts[0], finishes[0]]
    if len(pairs) != 2:
        return []
    return pairs[::-1] if pairs[1] in starts or pairs[0] in finishes else pairs


def _named(pairs: list[Pair], words: Sequence[str]) -> list[Pair]:
    exactly = [pair for word in words for pair in pairs if pair.rest == word]
    roughly = [pair for pair in pairs if pair.rest.startswith(tuple(words))]
    return exactly or (roughly if len(roughly) == 1 else [])
