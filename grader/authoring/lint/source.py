"""A topic's files of checks, read as text."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from grader.course.key_sources import check_files
from grader.course.layout import Course
from grader.course.outline import Outline
from grader.course.source import Source
from grader.course.source_checks import hidden_checks

Function = ast.FunctionDef | ast.AsyncFunctionDef


class CheckSource:
    def __init__(self, course: Course, topic: str) -> None:
        self.files = check_files(course, topic)
        self.trees: dict[str, ast.Module] = {}
        for file in self.files:
            with suppress(SyntaxError, ValueError):  # pytest reports it
                self.trees[course.relative(file)] = ast.parse(file.read_bytes())
        self.source = Source(course.reference(topic))
        if written_there := hidden_checks(self.source):
            self.trees[self.source.name] = ast.parse(written_there)
        if questions := Outline(self.source).roles.questions:
            for tree in self.trees.values():  # these are kept as their author wrote them for another tool
                tree.body = [
                    n
                    for n in tree.body
                    if not (isinstance(n, Function) and questions & {a.arg for a in n.args.args})
                ]
        self.functions = [
            (file, node)
            for file, tree in self.trees.items()
            for scope in scopes(tree)
            for node in scope
            if isinstance(node, Function)
        ]

    def running(self) -> list[tuple[str, Function]]:
        """Return the checks, the fixtures, and the functions that they name. Others run only on import."""
        found = [pair for pair in self.functions if is_check(pair[1]) or _is_set_up(pair[1])]
        for file, function in found:  # grows as it goes
            nodes = [node for statement in function.body for node in ast.walk(statement)]
            named = {node.id for node in nodes if isinstance(node, ast.Name)}
            members = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
            for pair in self.functions:
                is_member = pair[1].col_offset > 0 or pair[0] != file
                if pair not in found and (pair[1].name in named or is_member and pair[1].name in members):
                    found.append(pair)
        return found


def scopes(tree: ast.Module) -> list[list[ast.stmt]]:
    return [tree.body, *(node.body for node in own_nodes(tree) if isinstance(node, ast.ClassDef))]


def is_check(function: Function) -> bool:
    return function.name.startswith("test") and not _is_set_up(function)


def _is_set_up(function: Function) -> bool:
    is_fixture = any("fixture" in ast.unparse(d).partition("(")[0] for d in function.decorator_list)
    return is_fixture or function.name.startswith(("setup_", "teardown_"))


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a function, but not the functions inside it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, Function | ast.Lambda):
            yield child
            yield from own_nodes(child)


def called(node: ast.AST) -> str:
    """Return the last name in a call, such as "allclose" for np.allclose(a, b)."""
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""
