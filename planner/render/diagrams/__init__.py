"""The picture of an exercise: one module for each kind, named after it."""
