"""The example problems that ship with planner."""

from pathlib import Path

from planner.errors import InputError, quote, suggest

PREFIX = "example:"


def examples() -> dict[str, Path]:
    """Each example's name and file. Any reader of problems takes `example:NAME`."""
    package = Path(__file__).parents[1]
    # A wheel carries the folder inside the package; a checkout has it alongside.
    folder = package / "scenes" if (package / "scenes").is_dir() else package.parent / "scenes"
    return {file.stem: file for file in sorted(folder.iterdir()) if file.is_file()}


def example(name: str) -> Path:
    known = examples()
    if name not in known:
        raise InputError(f"there is no example {quote(name)}; {suggest(name, known)}")
    return known[name]
