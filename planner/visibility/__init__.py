"""Which corners of a free space see each other."""

from planner.visibility.graph import VisibilityGraph

__all__ = ["VisibilityGraph"]
