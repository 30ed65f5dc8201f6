"""Gives top-level names other spellings in a definition's text."""

import ast
import re
from collections.abc import Iterator, Mapping

from grader.authoring.reference import Definition
from grader.files.snippets import Edit, Snippet


def renamed(definition: Definition, renames: Mapping[str, str]) -> str:
    """Return a definition's text with top-level names replaced, its own among them."""
    changes = {old: new for old, new in renames.items() if old != new}
    if not changes:
        return definition.text
    snippet, node = definition.snippet, definition.node
    edits = list(_renames(snippet, node, changes))
    if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in changes:
        found = re.compile(r"(?:def|class)\s+(\w+)").match(snippet.text, snippet.span(node)[0])
        assert found
        edits.append((found.span(1), changes[node.name]))
    return snippet.edited(edits)


def _renames(snippet: Snippet, node: ast.AST, changes: Mapping[str, str]) -> Iterator[Edit]:
    if isinstance(node, ast.Name) and node.id in changes:
        yield snippet.span(node), changes[node.id]
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        parameters = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        changes = {old: new for old, new in changes.items() if old not in parameters}
    for child in ast.iter_child_nodes(node):
        yield from _renames(snippet, child, changes)
