"""The least that any grader could do: fork a warm process for each student, and make the calls."""

import gc
import os
import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import cases


def make_calls(folder: str) -> None:
    modules: dict[str, dict[str, object]] = {}
    for task, own in cases.CASES.items():
        topic, _, name = task.partition(".")
        for case in own:
            with suppress(Exception):
                if topic not in modules:
                    exec(Path(folder, f"{topic}.py").read_text(), modules.setdefault(topic, {}))
                cases.run_limited(modules[topic][name], case)


def import_libraries(folders: list[str]) -> None:
    texts = (file.read_text() for folder in folders for file in Path(folder).glob("*.py"))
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
