"""Making exercises and mazes."""
