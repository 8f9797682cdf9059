"""Compiling the kernels with numba, once for the plane and once for the sphere, and caching them.

They are built without reference counting, which would cost more than the geometry. They release
the GIL, and never use fastmath. With NUMBA_DISABLE_JIT=1 nothing is compiled, for a debugger.
"""

import logging
import pickle
import threading
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import caching, cgutils, event

from planner.routing.caching import cache_folder
from planner.routing.compiling import OPTIONS, integer, point, prefetch, unsigned

_NUMBA: Any = numba  # its stubs leave out what is used here
_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_making = threading.RLock()


def _point(field: Any) -> Any:
    if field.shape == (2,):
        return lambda field: (field[0], field[1])
    return lambda field: (field[0], field[1], field[2])


_NUMBA.extending.overload(point, {"_nrt": False, "forceinline": True}, strict=False)(_point)


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = context.make_array(array)(context, builder, arguments[0]).data
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(builder.gep(items, [arguments[1]]), byte)
        builder.call(function, [address, word(0), word(3), word(1)])  # to read, keep, as data

    return _NUMBA.void(array, _NUMBA.int64), build


_CASTS: dict[Any, Any] = {
    integer: np.int64,
    unsigned: np.uint64,
    prefetch: _NUMBA.extending.intrinsic(_prefetch),
}


def twin(function: Any) -> Any:
    """A function's compiled copy, which calls the compiled copies of others."""
    with _making:
        return function if _NUMBA.config.DISABLE_JIT else _twin(function)


@cache
def _twin(function: Any) -> Any:
    scope = dict(function.__globals__)
    for name in set(function.__code__.co_names) & set(scope):
        if isinstance(callee := scope[name], FunctionType):
            scope[name] = _twin(callee) if callee in OPTIONS else _CASTS.get(callee, callee)
    copy = FunctionType(function.__code__, scope, function.__name__)
    dispatcher = _NUMBA.njit(copy, **_COMMON | OPTIONS[function])
    if not OPTIONS[function]:
        _keep_on_disk(dispatcher)
    return dispatcher


def entry_point(function: Any, *like: Any) -> Any:
    """A kernel for arguments of these very types. It spares numba finding them at every call."""
    if _NUMBA.config.DISABLE_JIT:
        return function
    return twin(function).compile(tuple(map(_NUMBA.typeof, like)))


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


def _keep_on_disk(dispatcher: Any) -> None:
    theirs, _NUMBA.config.CACHE_DIR = _NUMBA.config.CACHE_DIR, str(cache_folder())
    try:
        with suppress(RuntimeError):  # no folder is writable
            dispatcher._cache = _Cache(dispatcher.py_func)
    finally:
        _NUMBA.config.CACHE_DIR = theirs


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
