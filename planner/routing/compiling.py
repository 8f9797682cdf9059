"""How kernels are compiled, cached and announced.

Kernels allocate nothing, so they are built without reference counting, which would otherwise
cost more than the geometry. They release the GIL, and never use fastmath. With
NUMBA_DISABLE_JIT=1 they run as plain Python, for a debugger.
"""

import hashlib
import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import caching, event

Function = TypeVar("Function", bound=Callable[..., Any])
njit: Any = numba.njit  # its stubs leave out the options used here
_CONFIG: Any = numba.config
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> str:
    """A folder named after all the sources, as numba does not notice that a callee has changed."""
    here = Path(__file__).parent
    sources = [*sorted(here.rglob("*.py")), here.parent / "geometry" / "earth" / "geodesic.py"]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()[:16]
    name = f"{digest}-checked" if _CONFIG.BOUNDSCHECK else digest
    return str(Path(_CONFIG.CACHE_DIR or platformdirs.user_cache_dir("planner"), name))


_NumbaCache: Any = caching.FunctionCache  # it has no types


class _Cache(_NumbaCache):  # type: ignore[misc]
    """The cache only saves time, so a full disk or a damaged file must not stop the work."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return super().load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(sig, data)


_CACHE = _cache_folder()
# Wraps a literal such as 0, for which numba would compile every callee a second time.
integer = cast(Callable[[Any], int], np.int64)


def record(**fields: str) -> np.dtype[Any]:
    """A dtype whose fields read as attributes, compiled or not."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    compiled = njit(function, _nrt=False, **_OPTIONS)
    theirs, _CONFIG.CACHE_DIR = _CONFIG.CACHE_DIR, _CACHE
    try:
        with suppress(RuntimeError):  # no folder is writable
            compiled._cache = _Cache(function)
    finally:
        _CONFIG.CACHE_DIR = theirs
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, njit(function, _nrt=False, no_cpython_wrapper=True, **_OPTIONS))


def inline(function: Function) -> Function:
    """Like `inner`, for the few lines of a hot loop."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
    return cast(Function, njit(function, **options))


class _Announcer(event.Listener):
    told = False

    def on_start(self, started: Any) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith("planner."):
            self.told = True
            logging.getLogger("planner").warning(
                "Compiling the router. This happens once, and takes some seconds."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
