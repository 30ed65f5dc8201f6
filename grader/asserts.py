"""The assertions of `nose.tools`, which no longer runs on today's Python. Imported courses use these."""

import functools
import re
import sys
import unittest
from collections.abc import Callable
from typing import Any

_CASE = unittest.TestCase()
_OWN: dict[str, Any] = {
    re.sub(r"[A-Z]", lambda letter: f"_{letter[0].lower()}", name): getattr(_CASE, name)
    for name in dir(_CASE)
    if re.fullmatch(r"assert[A-Za-z]+", name)
}
_OLD_SPELLINGS = {
    "eq_": "assert_equal",
    "ok_": "assert_true",
    "assert_equals": "assert_equal",
    "assert_not_equals": "assert_not_equal",
    "assert_almost_equals": "assert_almost_equal",
    "assert_not_almost_equals": "assert_not_almost_equal",
    "assert_items_equal": "assert_count_equal",
    "assert_raises_regexp": "assert_raises_regex",
    "assert_regexp_matches": "assert_regex",
}
globals().update(_OWN, **{old: _OWN[new] for old, new in _OLD_SPELLINGS.items()})
tools = sys.modules[__name__]  # for `nose.tools.eq_` after `import grader.asserts as nose`
__all__ = [*_OWN, *_OLD_SPELLINGS, "raises"]  # noqa: PLE0604


def raises(*errors: type[BaseException]) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """Decorate a function that must raise one of these errors."""

    def decorate(function: Callable[..., Any]) -> Callable[..., None]:
        @functools.wraps(function)
        def checked(*args: Any, **kwargs: Any) -> None:
            _CASE.assertRaises(errors, function, *args, **kwargs)

        return checked

    return decorate
