"""Turns a comment on wrong code into a known mistake that the author can paste into the solution."""

import ast
import json
import re
from contextlib import suppress
from textwrap import dedent, indent

from grader.files.notebooks import Unreadable, read_cells
from grader.model.kinds import CHOICE, FILE, kind
from grader.model.topic import TaskSpec

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def known_mistake(spec: TaskSpec, code: str, comment: str, file: tuple[str, bytes], others: set[str]) -> str:
    """Return "" where the answer cannot be one. `others` are the topic's tasks, which the solution has."""
    body, task_kind = _statements(code), kind(spec)
    message = json.dumps(" ".join(comment.split()), ensure_ascii=False)
    if task_kind is CHOICE:
        options = CHOICE.letters(spec)
        chosen = [
            options[letter] for letter in re.findall(r"""["'](\w)["']""", code.upper()) if letter in options
        ]
        return "\n".join(f"{json.dumps(option, ensure_ascii=False)}: {message}," for option in chosen)
    if not body or task_kind is FILE or task_kind.by_person:
        return ""
    name = "_".join([spec.name, *re.findall(r"[a-z]{3,}", comment.lower())[:3], "wrongly"][:4])
    if task_kind.has_place(spec):
        return _of_value(spec, name, message, body)
    wrong = next((n for n in reversed(body) if isinstance(n, _DEFINITIONS) and n.name == spec.name), None)
    if not wrong:
        return ""
    wrong.name, wrong.decorator_list = name, []
    wrong.body = wrong.body[ast.get_docstring(wrong) is not None :] or [ast.Pass()]
    for node in ast.walk(wrong):
        if isinstance(node, ast.Name) and node.id == spec.name:
            node.id = name  # it calls itself
    helpers = _helpers(wrong, file, others)
    if isinstance(wrong, ast.FunctionDef):  # inside it, they cannot replace a name of the solution's
        wrong.body, helpers = helpers + wrong.body, []
    above = "".join(f"{ast.unparse(helper)}\n\n\n" for helper in helpers)
    return f"{above}@{spec.name}.mistake({message})\n{ast.unparse(wrong)}\n"


def _of_value(spec: TaskSpec, name: str, message: str, body: list[ast.stmt]) -> str:
    variables = kind(spec).variables(spec)
    result = variables[0] if len(variables) == 1 else f"dict({', '.join(f'{v}={v}' for v in variables)})"
    code = indent("\n".join([*map(ast.unparse, body), *[f"return {result}"] * bool(variables)]), "    ")
    # In a function, a variable that the answer changes would hide the one that it starts from.
    names = [node for statement in body for node in ast.walk(statement) if isinstance(node, ast.Name)]
    read, written = ({n.id for n in names if isinstance(n.ctx, use)} for use in (ast.Load, ast.Store))
    note = f"# It must start from the earlier value of: {', '.join(sorted(read & written & {*variables}))}\n"
    return (
        f"# Name the declaration first: {spec.name}_task = value(...)\n"
        + note * bool(spec.reused and read & written & {*variables})
        + f"@{spec.name}_task.mistake({message})\ndef {name}():\n{code}\n"
    )


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(re.sub(r"(?m)^[%!].*", "", dedent(code))).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _helpers(wrong: ast.AST, file: tuple[str, bytes], others: set[str]) -> list[ast.stmt]:
    """Return the student's own imports, helpers and constants that the wrong answer needs."""
    made: dict[str, ast.stmt] = {}
    with suppress(Unreadable):
        for node in (node for cell in read_cells(*file) if cell.is_code for node in _statements(cell.text)):
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                    made[name] = node
                case ast.Import(names) | ast.ImportFrom(_, names):
                    made |= {(each.asname or each.name).partition(".")[0]: node for each in names}
    needed, waiting = set[ast.stmt](), [wrong]
    while waiting:
        nodes = list(ast.walk(waiting.pop()))
        local = {n.arg for n in nodes if isinstance(n, ast.arg)}
        local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        read = {n.id for n in nodes if isinstance(n, ast.Name)} - local - others
        found = {made[name] for name in read & made.keys()} - needed
        needed |= found
        waiting += found
    return [node for node in dict.fromkeys(made.values()) if node in needed]
