"""The least that any grader could do: in a warm fork, run each student's code and make the calls."""

import gc
import json
import os
import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import cases


def cells_of(file: Path) -> list[str]:
    if file.suffix == ".py":
        return [file.read_text()]
    cells = json.loads(file.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def load(file: Path) -> dict[str, object]:
    namespace: dict[str, object] = {}
    for cell in cells_of(file):
        with suppress(Exception):
            exec(cell, namespace)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
    return namespace


def make_calls(folder: str) -> None:
    modules: dict[str, dict[str, object]] = {}
    for task, own in cases.CASES.items():
        topic, _, name = task.partition(".")
        for case in own:
            with suppress(Exception):
                if topic not in modules:
                    modules[topic] = load(next(Path(folder).glob(f"{topic}.*")))
                cases.run_limited(modules[topic][name], case)


def import_libraries(folders: list[str]) -> None:
    texts = (cell for folder in folders for file in Path(folder).glob("*.*") for cell in cells_of(file))
    for name in {name for text in texts for name in re.findall(r"(?m)^ *(?:from|import) ([\w.]+)", text)}:
        with suppress(ImportError):
            import_module(name)


if __name__ == "__main__":
    import_libraries(sys.argv[1:])
    make_calls(sys.argv[1])
    gc.freeze()
    for student in sys.argv[1:]:
        if os.fork() == 0:
            make_calls(student)
            os._exit(0)
        os.wait()
