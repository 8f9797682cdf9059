"""Exact geometry: shapes merged into one clean free space, flat or on the Earth."""
