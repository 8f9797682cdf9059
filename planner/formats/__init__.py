"""Reading and writing files. What a file can get wrong is refused here."""

from planner.formats.examples import examples
from planner.formats.loading import dumps, load, loads, save

__all__ = ["dumps", "examples", "load", "loads", "save"]
