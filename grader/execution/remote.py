"""An object that lives in another process, and the operators that can be applied to it from here."""

import operator
from collections.abc import Callable
from functools import partialmethod
from typing import Any

_BINARY = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split()
_OTHERS = "eq ne lt le gt ge neg pos abs invert contains getitem setitem delitem".split()
_BUILT_IN = (len, iter, next, reversed, bool, str, repr, format, int, float, round)


def _reflected(name: str) -> Callable[[Any, Any], Any]:
    return lambda own, other: getattr(operator, f"__{name}__")(other, own)


# Special method -> what to do with the real object. These keep Python's own fallbacks, as for `in`.
OPERATORS: dict[str, Callable[..., Any]] = {
    **{f"__{name}__": getattr(operator, f"__{name}__") for name in _BINARY + _OTHERS},
    **{f"__i{name}__": getattr(operator, f"__i{name}__") for name in _BINARY},
    **{f"__r{name}__": _reflected(name) for name in _BINARY},
    **{f"__{function.__name__}__": function for function in _BUILT_IN},
    "__hash__": hash,
    "__enter__": lambda own: own.__enter__(),
    "__exit__": lambda own: own.__exit__(None, None, None),
}


class Remote:
    """Passes every operator on to `_operate`."""

    __slots__ = ()

    def _operate(self, name: str, /, *args: Any) -> Any:
        raise NotImplementedError

    def __iter__(self) -> Any:
        return iter(items) if type(items := self._operate("__iter__")) is list else items

    def __exit__(self, *_: object) -> None:
        self._operate("__exit__")


for _name in OPERATORS.keys() - vars(Remote).keys():
    setattr(Remote, _name, partialmethod(lambda self, name, *args: self._operate(name, *args), _name))
