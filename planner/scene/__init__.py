"""What the user drew, and the one clean free space derived from it."""

from planner.scene.path import Path
from planner.scene.scene import Scene

__all__ = ["Path", "Scene"]
