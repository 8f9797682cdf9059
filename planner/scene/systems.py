"""The names of coordinate reference systems, and the system that a caller's data is in."""

from collections.abc import Iterable
from typing import Any

from planner.errors import InputError, quote
from planner.geometry.earth.maps import LONLAT, read_crs


def crs_name(crs: Any) -> str:
    """A system's code if it has one. Longitude and latitude has one name, however it is spelt."""
    authority = crs.to_authority() if hasattr(crs, "to_authority") else None
    name, spellings = ":".join(authority or [str(crs)]), ("CRS84", "EPSG::4326", "EPSG:4326")
    return LONLAT if name.upper().endswith((*spellings, "EPSG/0/4326")) else name


def crs_in(data: Iterable[Any], given: str | None) -> str | None:
    """The one system of what was given and of any GeoDataFrames or GeoSeries among the data."""
    items = [x for d in data for x in (d if isinstance(d, (list, tuple)) else [d])]
    own = [getattr(item, "crs", None) for item in items]
    on_earth = [crs for crs in own if getattr(crs, "geodetic_crs", None) is not None]
    names = list(dict.fromkeys([*filter(None, [given]), *map(crs_name, on_earth)]))
    if len(names) > 1:
        raise InputError(
            f"the data is in both {quote(names[0])} and {quote(names[1])}; bring it into one "
            "system with to_crs"
        )
    return names[0] if names else None


def title_of(crs: str) -> str:
    """A system's code, or the name within its definition."""
    return crs.split('"')[1] if crs.count('"') > 1 else crs


def is_geographic(crs: str | None) -> bool:
    """Whether x is a longitude in degrees."""
    return crs is not None and read_crs(crs) == (None, 1)
