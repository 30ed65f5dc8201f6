"""What otter-grader and nbgrader put into a notebook, and what it means here. Neither is imported."""

import ast
import builtins
import keyword
import re
from typing import Any

PLACEHOLDERS = r"YOUR ANSWER HERE|[*_]*(?:Type|Write) your answer here, replacing this text\.[*_]*"
_TAKEN = {*keyword.kwlist, *vars(builtins), "rng", "request", "tmp_path", "capsys", "grader", "pytest"}
_CHECK = re.compile(
    r"""(?m)^(?:_ = )?(?:grader\.check|ok\.grade)\(\s*["'](?:tests/)?(.+?)(?:\.py)?["']\s*\);?"""
)
_ARGUMENTS = r"\((?:(?:[^()]++|\([^()]*+\))*+|.*)\)"  # they may take several lines
_TOOL = re.compile(
    r"(?m)^([ \t]*)(?:import otter\b.*|from (?:otter|client\.api|jassign)[\w.]* import .*|[!%]pip .*otter.*"
    rf"|(?:grader|ok) *= *(?:otter\.)?Notebook{_ARGUMENTS}"
    r"|(?:_ = )?(?:grader\.(?:check_all|export|to_pdf|run_plugin|add_plugin_files)"
    rf"|ok\.(?:auth|submit|backup)){_ARGUMENTS})[ \t;]*+(?:#.*)?$"
)
_NOSE = {
    r"from nose\.tools import": "from grader.asserts import",
    r"from nose import tools as": "from grader import asserts as",
    r"from nose import tools": "from grader import asserts as tools",
    r"import nose(\.tools)? as": "import grader.asserts as",
    r"import nose(\.tools)?": "import grader.asserts as nose",
}


def task_name(theirs: object) -> str:
    """Return the name that a question or a graded cell has as a task."""
    name = re.sub(r"\W+", "_", str(theirs)).strip("_")
    return name if name.isidentifier() and name not in _TAKEN else f"q_{name}".rstrip("_")


def without_nose(code: str) -> str:
    for old, new in _NOSE.items() if "nose" in code else ():
        code = re.sub(rf"(?m)^([ \t]*){old}\b", rf"\1{new}", code)
    return code


def without_tools(code: str, check: bool = False) -> str:
    """Return code that needs neither tool, line for line. With `check`, their checks become ours."""
    code = _CHECK.sub(lambda found: f'check("{task_name(found[1])}")' * check, code)
    code = _TOOL.sub(lambda found: (found[1] and f"{found[1]}pass") + "\n" * found[0].count("\n"), code)
    return without_nose(code)


def nbgrader_role(metadata: Any) -> tuple[str, str]:
    """Return "test", "manual", "task", "answer" or "" for a cell, and the name that it has as a task."""
    own = metadata.get("nbgrader") if isinstance(metadata, dict) else None
    if not isinstance(own, dict):
        return "", ""
    graded = "manual" if own.get("solution") else "test"
    role = "task" if own.get("task") else graded if own.get("grade") else "answer" * bool(own.get("solution"))
    return role, task_name(own.get("grade_id", ""))


def otter_checks(metadata: Any) -> list[str]:
    """Return the tasks that otter checks after a cell, where it shows students no check."""
    own = metadata.get("otter") if isinstance(metadata, dict) else None
    tests = own.get("tests") if isinstance(own, dict) else None
    return [*map(task_name, tests)] if isinstance(tests, list) else []


def set_up_of(test: str) -> str:
    """Return the imports, definitions and assignments of a test cell, which the cells below it may use."""
    kinds = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
    try:
        return "\n".join(ast.unparse(node) for node in ast.parse(test).body if isinstance(node, kinds))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
