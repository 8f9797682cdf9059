"""Values that cannot change, so that what is derived from them can be cached."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NoReturn, Self


class FrozenDict(dict[Any, Any]):
    """Unlike MappingProxyType, this can be pickled and written as JSON."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("this table cannot be changed; give `replace` a new one")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def frozen(value: Any) -> Any:
    """A copy of a mapping, and of those inside it, that cannot change."""
    if not isinstance(value, Mapping):
        return value
    return FrozenDict({key: frozen(item) for key, item in value.items()})


class Immutable:
    """Attributes can be set until `_seal` is called. Cached properties still work."""

    def _seal(self) -> None:
        vars(self)["_sealed"] = True

    def _with(self, **changes: Any) -> Self:
        """A copy with other attributes, and nothing cached."""
        other = object.__new__(type(self))
        vars(other).update(self.__getstate__(), **changes)
        return other

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def __setattr__(self, name: str, value: Any) -> None:
        self._check_open(name)
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        self._check_open(name)
        super().__delattr__(name)

    def _check_open(self, name: str) -> None:
        if "_sealed" in vars(self):
            raise AttributeError(
                f"the {name} of a {type(self).__name__} cannot be changed; make another, with "
                "its `replace` method or its constructor"
            )
