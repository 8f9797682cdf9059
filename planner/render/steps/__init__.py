"""A search shown one step at a time."""
