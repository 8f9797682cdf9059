"""Scenes and paths on matplotlib Axes."""
