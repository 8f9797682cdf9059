"""A layer's usual look, with the caller's matplotlib keywords laid over it."""

from collections.abc import Mapping
from typing import Any

from matplotlib import cbook, rcParams
from matplotlib.collections import Collection
from matplotlib.patheffects import withStroke

Style = dict[str, Any]
Layer = bool | Mapping[str, Any]  # left out, as usual, or with these keywords


def style_of(layer: Layer) -> Style | None:
    return dict(layer) if isinstance(layer, Mapping) else {} if layer else None


def styled(artist: type, usual: Style, given: Style) -> Style:
    """Keywords have aliases, such as `lw`, which must not be given twice."""
    return cbook.normalize_kwargs(usual, artist) | cbook.normalize_kwargs(given, artist)


def fill_style(usual: Style, given: Style) -> Style:
    """As in geopandas, `color` is that of the fill."""
    given = cbook.normalize_kwargs(given, Collection)
    return usual | ({"facecolor": given.pop("color")} if "color" in given else {}) | given


def with_halo(style: Style) -> Style:
    halo = withStroke(linewidth=2.5, foreground=rcParams["axes.facecolor"])
    return style | {"path_effects": [halo], "zorder": 5}
