"""A, B, ... Z, AA, AB, ...: the names of vertices and of a grid's rows."""


def letters(number: int) -> str:
    """The name at a place in that order, counting from 0."""
    before, last = divmod(number, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)
