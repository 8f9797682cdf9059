"""Scenes from pictures."""
