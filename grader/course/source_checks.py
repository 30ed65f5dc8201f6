"""The checks that an author wrote in a source, with the code that they need."""

import ast
import re

from grader.course.decorators import decorator_role
from grader.course.names import binds, lines_of, needed_by, parameters
from grader.course.outline import Outline
from grader.course.roles import Roles
from grader.course.source import Source


def hidden_checks(source: Source) -> str:
    """Return a module with the source's own line numbers, or "" if it has no hidden checks."""
    if not re.search(r"^(def test|async def test|class Test)", source.python, re.MULTILINE):
        return ""
    roles, lines = Outline(source).roles, source.python.split("\n")
    kept = {line for node in checks_with_needs(roles, visible=False) for line in own_lines(roles, node)}
    return "".join(f"{line}\n" if n in kept else "\n" for n, line in enumerate(lines, 1)) if kept else ""


def checks_with_needs(roles: Roles, visible: bool) -> list[ast.stmt]:
    wanted = [node for node in roles.checks if roles.is_visible(node) == visible]
    body = [node for node in roles.body if node not in roles.declarations]
    for node in wanted:  # grows by the fixtures that it takes
        takes = parameters(node)
        for fixture in roles.fixtures:
            if fixture not in wanted and (binds(fixture) & takes or "autouse" in ast.unparse(fixture)):
                wanted.append(fixture)
    everywhere = [
        node
        for node in body
        if "pytestmark" in binds(node) or isinstance(node, ast.ImportFrom) and _is_for_all(node)
    ]
    if roles.questions:  # the checks of a question import what they use
        everywhere = [node for node in everywhere if not isinstance(node, ast.ImportFrom)]
    return needed_by(wanted + everywhere, body) if wanted else []


def own_lines(roles: Roles, node: ast.stmt) -> list[int]:
    """Return the numbers of a statement's lines, without those of fairmark's decorators."""
    decorators = getattr(node, "decorator_list", ())
    ours = [d for d in decorators if roles.called(d) or decorator_role(d, roles.source.tree)[0]]
    return [line for line in lines_of(node) if not any(d.lineno <= line <= d.end_lineno for d in ours)]


def _is_for_all(node: ast.ImportFrom) -> bool:
    return node.module == "__future__" or node.names[0].name == "*"
