"""The same answers as the visibility graph, compiled, for large scenes and many queries."""

from planner.routing.router import Router

__all__ = ["Router"]
