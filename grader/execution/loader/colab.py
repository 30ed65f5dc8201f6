"""Stands for `google.colab.files`: what a student uploaded there is among the files that they hand in."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType, SimpleNamespace

from grader.files.notebooks import code_suffix


class _Uploads(Mapping[str, bytes]):
    def __init__(self) -> None:
        files = (path.name for path in Path.cwd().glob("[!.]*") if path.is_file())
        self._names = sorted(name for name in files if not code_suffix(name) and name != "requirements.txt")

    def __getitem__(self, name: str) -> bytes:
        try:
            with open(name, "rb") as stream:  # noqa: PTH123 (it also finds a file that lies elsewhere)
                return stream.read()
        except OSError:
            raise KeyError(name) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


COLAB = ModuleType("google.colab")
vars(COLAB)["files"] = SimpleNamespace(upload=lambda *_, **__: _Uploads(), download=lambda _: None)
