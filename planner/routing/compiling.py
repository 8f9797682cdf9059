"""How kernels are compiled, cached and announced.

Kernels allocate nothing, so they are built without reference counting, which would otherwise
cost more than the geometry. They release the GIL, and never use fastmath.
"""

import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])
njit: Any = numba.njit  # its stubs leave out the options used here
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> str:
    """A folder named after all the sources, as numba does not notice that a callee has changed."""
    here = Path(__file__).parent
    sources = [*sorted(here.rglob("*.py")), here.parent / "geometry" / "earth" / "geodesic.py"]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()[:16]
    return str(Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("planner"), digest))  # type: ignore[attr-defined]


_CACHE = _cache_folder()
# Wraps a literal such as 0, for which numba would compile every callee a second time.
integer = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    config: Any = numba.config
    theirs, config.CACHE_DIR = config.CACHE_DIR, _CACHE
    try:
        return cast(Function, njit(function, cache=True, _nrt=False, **_OPTIONS))
    except RuntimeError:  # no folder is writable
        return cast(Function, njit(function, _nrt=False, **_OPTIONS))
    finally:
        config.CACHE_DIR = theirs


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
