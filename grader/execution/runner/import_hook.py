"""Acts on modules as they are imported, so that none has to be imported only to be adjusted."""

import sys
from collections.abc import Callable
from typing import Any

_machinery: Any = sys.modules["_frozen_importlib"]  # every way of importing passes through it


def for_each_module(action: Callable[[str, Any], None]) -> Callable[[], None]:
    """Call `action` with the name of each module and the module, now and later. Return how to stop."""
    load = _machinery._find_and_load

    def load_and_act(name: str, importer: Any) -> Any:
        is_new = name not in sys.modules
        module = load(name, importer)
        if is_new:
            action(name, module)
        return module

    for name, module in list(sys.modules.items()):
        action(name, module)
    _machinery._find_and_load = load_and_act
    return lambda: setattr(_machinery, "_find_and_load", load)
