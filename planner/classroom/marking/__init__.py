"""Marking students' tables."""
