"""The editor: a local page and its server. Uses only what `planner` itself exports."""

from planner.web.server import create_app, serve

__all__ = ["create_app", "serve"]
