"""Figures, tables and pages. Computes no result.

Nothing is imported here: `wording` and `tables` must load without matplotlib.
"""
