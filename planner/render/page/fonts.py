"""Finding a font for any text, and measuring it."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import TextToPath

from planner.errors import InputError, quote

MM_PER_POINT = 25.4 / 72
FAMILY = "DejaVu Sans"
_FONT_PACKAGES = (
    "noto-cjk-sans-jp-regular",
    *(f"fontpkg-noto-sans-{s}" for s in ("devanagari", "khmer", "tamil", "telugu", "thai")),
)


def _house_file(bold: bool) -> str:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return str(Path(matplotlib.get_data_path(), "fonts", "ttf", name))


@cache
def _characters(file: str) -> frozenset[int]:
    try:
        face = FT2Font(file)
    except (OSError, RuntimeError):
        return frozenset()
    drawable = face.scalable and "last resort" not in face.family_name.lower().replace("tr", "t r")
    return frozenset(face.get_charmap() if drawable else ())


def _other_files() -> Iterator[str]:
    """The fonts installed with planner, then the system's, plain faces first."""
    for package in _FONT_PACKAGES:
        files = metadata.files(package) or []
        yield from (str(file.locate()) for file in files if file.suffix in (".ttf", ".otf"))
    system = font_manager.findSystemFonts()
    yield from sorted(system, key=lambda file: ("Regular" not in file, "Sans" not in file, file))


@cache
def _family_for(character: str) -> str | None:
    for file in _other_files():
        if ord(character) in _characters(file):
            font_manager.fontManager.addfont(file)
            return FT2Font(file).family_name
    return None


def families(text: str, bold: bool = False) -> tuple[str, ...]:
    """The font families that a text needs beyond the usual one. Refused if no font has a letter."""
    if text.isascii():
        return ()
    found = []
    for character in text:
        if (
            ord(character) in _characters(_house_file(bold))
            or unicodedata.category(character) == "Cf"
        ):
            continue
        if (family := _family_for(character)) is None:
            name = unicodedata.name(character, f"U+{ord(character):04X}")
            raise InputError(
                f"no installed font has the character {name} in {quote(text)}; install a font "
                "for that script, such as Noto Sans, or respell the text"
            )
        found.append(family)
    return tuple(dict.fromkeys(found))


@cache
def font(size: float, bold: bool, extra: tuple[str, ...]) -> FontProperties:
    if extra:
        return FontProperties(family=[FAMILY, *extra], size=size)
    return FontProperties(fname=_house_file(bold), size=size)


@lru_cache(maxsize=50_000)
def _width_per_point(text: str, bold: bool) -> float:
    if " " in text.strip():  # words recur far more often than lines do
        words = text.split(" ")
        return sum(_width_per_point(word, bold) for word in words) + (
            len(words) - 1
        ) * _width_per_point(" ", bold)
    # The bars make the measure include side bearings and outer spaces.
    return _ink_width(f"|{text}|", bold) - _ink_width("||", bold)


@lru_cache(maxsize=4)
def _ink_width(text: str, bold: bool) -> float:
    return TextToPath().get_text_width_height_descent(
        text, font(1, bold, families(text, bold)), False
    )[0]


def text_width(text: str, size: float, bold: bool = False) -> float:
    """The width in millimetres of a text set at `size` points."""
    return _width_per_point(text, bold) * size * MM_PER_POINT
