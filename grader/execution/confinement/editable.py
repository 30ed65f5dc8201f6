"""Libraries installed with `pip install -e`. A runner may read their code, but not the checkout around it."""

import sys
from contextlib import suppress
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from grader.execution.confinement import grants


class EditableLibraries(MetaPathFinder):
    """Finds them from memory, as a runner cannot list the folder that holds them."""

    def __init__(self, secrets: list[Path]) -> None:
        self._specs: dict[str, ModuleSpec] = {}
        self.paths: list[Path] = []
        closed = [secret.resolve() for secret in secrets]
        for name in _names():
            spec = find_spec(name) if name.isidentifier() and name not in sys.modules else None
            if spec and spec.origin and spec.has_location:
                file = Path(spec.origin).resolve()
                path = file.parent if spec.submodule_search_locations else file
                if not any(path.is_relative_to(secret) or secret.is_relative_to(path) for secret in closed):
                    self._specs[name] = spec
                    self.paths.append(path)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return self._specs.get(name)


def _names() -> set[str]:
    names = set()
    for folder in grants.library_folders():
        for record in folder.glob("*.dist-info/direct_url.json"):
            with suppress(OSError):
                if b'"editable":true' in record.read_bytes().replace(b" ", b""):
                    names.add(record.parent.name.partition("-")[0].lower())
                    names.update(record.with_name("top_level.txt").read_text("utf-8").split())
    return names - {"test", "tests"}  # setuptools may list them, and they may hold answers
