"""What a class handed in: a folder, or the zip that a course system gives. Nothing is unpacked."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from planner.errors import InputError, about
from planner.formats.files import read_bytes
from planner.formats.tables.answers import MAX_BYTES

MAX_FILES = 10_000
_MAX_UNPACKED = 2_000_000_000
_HIDDEN = re.compile(r"(^|/)(\.|~\$|__MACOSX|Thumbs\.db|desktop\.ini)")
_RECEIPT = re.compile(r"_[0-9]{4}(-[0-9]{2}){5}\.txt$")  # Blackboard adds one to each attempt

Reader = Callable[[], bytes]


@contextmanager
def handed_in(answers: Path, ours: Collection[Path]) -> Iterator[dict[str, Reader]]:
    """A way to read each file, by its name within the download. Those under `ours` are left out."""
    if answers.is_dir():
        ours = [path.resolve() for path in ours]
        files = {
            file.relative_to(answers).as_posix(): partial(read_bytes, file, MAX_BYTES)
            for file in answers.rglob("*")
            if file.is_file() and not any(map(file.resolve().is_relative_to, ours))
        }
        yield _students_own(files)
        return
    with about(answers):
        archive = _opened(answers)
    with archive:
        parts = [part for part in archive.infolist() if not part.is_dir()]
        yield _students_own({part.filename: partial(_member, archive, part) for part in parts})


def _students_own(files: dict[str, "partial[bytes]"]) -> dict[str, Reader]:
    labels = {name.replace("\\", "/").encode(errors="replace").decode(): name for name in files}
    return {
        label: files[name]
        for label, name in sorted(labels.items())
        if not (_HIDDEN.search(label) or _RECEIPT.search(label))
    }


def _opened(file: Path) -> zipfile.ZipFile:
    if file.suffix.lower() != ".zip" or not file.is_file():
        raise InputError("this is not a folder or a zip; name one that holds the students' tables")
    try:
        archive = zipfile.ZipFile(file)
    except Exception:  # the library raises whatever its parsers do
        raise InputError("the zip is damaged; download it again") from None
    parts = archive.infolist()
    read = sum(part.file_size for part in parts if part.file_size <= MAX_BYTES)
    if len(parts) > MAX_FILES or read > _MAX_UNPACKED:
        archive.close()
        raise InputError(
            f"the zip is past the limit of {MAX_FILES:,} files and {_MAX_UNPACKED // 10**9} GB; "
            "download one assignment at a time"
        )
    return archive


def _member(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    if part.file_size > MAX_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        with archive.open(part) as stream:
            return stream.read(MAX_BYTES)
    except Exception:  # each way of packing has errors of its own
        raise InputError("the file is damaged in the zip, or needs a password") from None
