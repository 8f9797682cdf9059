"""The `planner` member, which holds a file's version and settings."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from planner.errors import InputError, choice, quote
from planner.problems import Rules
from planner.problems.numbers import amount, stored
from planner.text import text_of

VERSION = 1
_KEYS = ("version", "coordinates", "unit", "title", "y_axis", "clearance", "rules")


def members(value: Mapping[Any, Any], known: Iterable[str], where: str) -> dict[str, Any]:
    """The known members, in any letter case. Others are ignored, unless they look like slips."""
    known, found = list(known), {}
    for key, member in value.items():
        word = str(key).strip().lower()
        if word in known and member is not None:
            found[word] = member
        elif word not in known and (meant := get_close_matches(word[:50], known, 1, 0.8)):
            raise InputError(f"{where} has an unknown key {quote(key)}; did you mean {meant[0]!r}?")
    return found


def read_settings(document: Mapping[str, Any]) -> dict[str, Any]:
    given = document.get("planner") or {}
    if not isinstance(given, Mapping):
        raise InputError('"planner" must be an object such as {"unit": "cm"}')
    if (version := given.get("version", VERSION)) not in (VERSION, str(VERSION), None):
        raise InputError(
            f"this is format version {quote(version)}, and this planner reads version {VERSION}; "
            "upgrade it"
        )
    settings = members(given, _KEYS, 'the "planner" member')
    for key in "unit", "title":
        if key in settings:
            settings[key] = text_of(settings[key], f"the {key}") or None
    if "coordinates" in settings:
        settings["coordinates"] = choice(
            settings["coordinates"], ("planar", "lonlat"), "coordinates"
        )
    settings["y_axis"] = choice(settings.get("y_axis", "up"), ("up", "down"), "y_axis")
    if not isinstance(settings.setdefault("rules", {}), Mapping):
        raise InputError('"rules" must be an object such as {"ties": "first-in"}')
    settings["clearance"] = float(amount(settings.get("clearance", 0), "the clearance", 0))
    Rules.of(settings["rules"])
    return settings


def rules_member(rules: Mapping[str, Any]) -> dict[str, Any]:
    """A problem's rules as JSON. They are checked, as a file with bad ones could not be read."""
    if callable(Rules.of(rules).heuristic):
        raise InputError("a function among the rules cannot be saved; give a table of its values")
    return {
        key: heuristic_member(value)
        if isinstance(value, Mapping)
        else stored(value)
        if isinstance(value, Decimal)
        else value
        for key, value in rules.items()
    }


def heuristic_member(table: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(name): stored(amount(h, f"the heuristic of {name}")) for name, h in table.items()}


def settings_member(**settings: Any) -> dict[str, Any]:
    return {"version": VERSION, **{key: value for key, value in settings.items() if value}}
