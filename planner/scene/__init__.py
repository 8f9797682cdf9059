"""What the user drew, where its ends are placed, and the path between them."""

from planner.scene.path import Path
from planner.scene.scene import Scene

__all__ = ["Path", "Scene"]
