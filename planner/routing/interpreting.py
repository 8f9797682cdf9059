"""The kernels' arrays as Python lists, on which they run uncompiled many times faster."""

import time
from dataclasses import make_dataclass
from functools import cache
from typing import Any

import numpy as np


def as_lists(value: Any) -> Any:
    """An array, or a named tuple of arrays, with each record an object."""
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(as_lists, value))
    if not isinstance(value, np.ndarray):
        return value
    if not (fields := value.dtype.names):
        return value.tolist()
    return list(map(_class_with(fields), *(value[field].tolist() for field in fields)))


@cache
def _class_with(fields: tuple[str, ...]) -> type:
    return make_dataclass("Record", fields, slots=True)


class Deadline:
    """Stands for a kernel's `stop` flag, which it sets when the time is up."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def __getitem__(self, _: int) -> bool:
        return time.monotonic() > self._end
