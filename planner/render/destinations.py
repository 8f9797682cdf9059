"""Where a page or a table goes: to a file, or to a binary stream."""

import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, TypeGuard, cast

from planner.errors import InputError, about, choice
from planner.formats.files import FilePath, format_of
from planner.formats.outputs import Outputs, check_outputs

Destination = FilePath | IO[bytes]


def _is_file(destination: Destination) -> TypeGuard[FilePath]:
    return isinstance(destination, (str, os.PathLike))


def format_for(
    destination: Destination, asked: str | None, known: Sequence[str], usual: str | None = None
) -> str:
    """The format asked for, or the file's extension; for a stream, else the `usual` one."""
    asked = asked and choice(asked.removeprefix("."), known, "format")
    if not _is_file(destination):
        if isinstance(destination, io.TextIOBase) or not hasattr(destination, "write"):
            raise TypeError("expected a file's name, or a binary stream such as io.BytesIO()")
        if not (kind := asked or usual):
            raise InputError(
                f"a stream has no extension; give format= as one of {', '.join(known)}"
            )
        return kind
    extension = Path(destination).suffix.lower()[1:]
    if asked and extension in known and extension != asked:
        with about(destination):
            raise InputError(f"its extension contradicts format={asked!r}; change one")
    return asked or format_of(destination, known)


def check_destinations(destinations: Sequence[Destination], protect: Iterable[FilePath]) -> None:
    streams = [id(to) for to in destinations if not _is_file(to)]
    if len(set(streams)) < len(streams):
        raise InputError("two outputs go to one stream; give each its own")
    check_outputs([to for to in destinations if _is_file(to)], protect)


def deliver(
    parts: Sequence[tuple[Destination, Sequence[bytes]]], protect: Iterable[FilePath]
) -> list[Path]:
    """Write each destination's pages, and return the files. key.png goes on in key-2.png."""
    outputs, files, streams = Outputs(protect), [], []
    for to, (first, *rest) in parts:
        if _is_file(to):
            file = Path(to)
            more = {file.with_stem(f"{file.stem}-{n}"): page for n, page in enumerate(rest, 2)}
            outputs.add(file, first)
            outputs.add_derived(file.parent, file.name, more)
            files += [file, *more]
        elif rest:
            raise InputError(
                f"{len(rest) + 1} pages do not fit one picture; write a PDF, or a file"
            )
        else:
            streams.append((cast(IO[bytes], to), first))
    outputs.write()
    for stream, data in streams:
        stream.write(data)
    return files
