"""How results show themselves in a notebook."""

from importlib import import_module
from typing import Any


class Displayed:
    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, Any]:
        # Drawing is a layer above all that it draws, and matplotlib is slow to import.
        return import_module("planner.render.displays").bundle(self)
