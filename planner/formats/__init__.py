"""Reading and writing files. What a file can get wrong is refused here."""

from planner.formats.examples import examples
from planner.formats.loading import dumps, load, loads, save
from planner.formats.scenes.editing import editable

__all__ = ["dumps", "editable", "examples", "load", "loads", "save"]
