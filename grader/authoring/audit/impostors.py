"""Submissions that know the visible answers and nothing else.

A spy, run on the visible checks, leaves a file for each call that it sees. The look-up table answers just
those calls, and the constant repeats the spy's first answer. Only runners read these files.
"""

import ast
import textwrap
from pathlib import Path

from grader.authoring.compose import compose
from grader.authoring.reference import Definition, Reference

FIRST_ANSWER = "first-answer"
_CALL_FILE = """\
import hashlib, pathlib, pickle
inputs = (args, kwargs) if args or kwargs else getattr(locals().get("self"), "__dict__", None)
try:
    call = pickle.dumps(({name!r}, inputs))
except Exception:
    call = repr(({name!r}, inputs)).encode()
seen = pathlib.Path({folder!r}, hashlib.sha256(call).hexdigest())
"""
_SPY = (
    _CALL_FILE
    + """\
seen.touch()
answer = {right}(*args, **kwargs)
first = seen.with_name({first!r})
if type(answer).__module__.partition(".")[0] in ("builtins", "numpy", "pandas") and not first.exists():
    try:
        content = pickle.dumps(answer)
        if b"sklearn" not in content:
            first.write_bytes(content)
    except Exception:
        pass
return answer
"""
)
_LOOK_UP = _CALL_FILE + "return {right}(*args, **kwargs) if seen.exists() else None\n"
_REPEAT = "import pathlib, pickle\nreturn pickle.loads(pathlib.Path({folder!r}, {first!r}).read_bytes())\n"


def spy(reference: Reference, task: str, folder: Path) -> str:
    return _impostor(reference, task, folder, _SPY)


def look_up_table(reference: Reference, task: str, folder: Path) -> str:
    return _impostor(reference, task, folder, _LOOK_UP)


def constants(reference: Reference, task: str, folder: Path) -> dict[str, str]:
    """Return submissions that give one answer to every call, by a description of that answer."""
    if isinstance(reference.tasks[task].node, ast.ClassDef):
        return {"None": _impostor(reference, task, folder, "return None\n")}
    found = {"0": _impostor(reference, task, folder, "return 0\n")}
    if (folder / FIRST_ANSWER).exists():
        found["the first visible answer"] = _impostor(reference, task, folder, _REPEAT)
    return found


def _impostor(reference: Reference, task: str, folder: Path, body: str) -> str:
    def function(name: str, parameters: str, right: str) -> str:
        filled = body.format(name=name, folder=str(folder), right=right, first=FIRST_ANSWER)
        return f"def {name}({parameters}*args, **kwargs):\n{textwrap.indent(filled, '    ')}"

    node = reference.tasks[task].node
    if isinstance(node, ast.ClassDef):
        methods = [
            part for part in node.body if isinstance(part, ast.FunctionDef) and not part.decorator_list
        ]
        names = [method.name for method in methods if not method.name.startswith("_")]
        members = "".join(function(name, "self, ", f"super().{name}") for name in names) or "pass"
        text = f"class impostor({task}):\n{textwrap.indent(members, '    ')}"
    else:
        text = function("impostor", "", task)
    return compose(reference, [task], {task: Definition(("impostor",), text.rstrip(), 0)})
