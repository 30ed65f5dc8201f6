"""A piece of source text with its syntax tree, edited as text so that the author's layout survives."""

import ast
from collections.abc import Iterable
from itertools import accumulate

Span = tuple[int, int]
Edit = tuple[Span, str]
Located = ast.expr | ast.stmt | ast.keyword


class Snippet:
    def __init__(self, text: str, tree: ast.Module | None = None) -> None:
        self.text = text
        self.tree = tree or ast.parse(text)
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def offset(self, line: int, column: int = 0) -> int:
        # The parser counts columns in UTF-8 bytes.
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

    def span(self, node: Located) -> Span:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self.offset(node.lineno, node.col_offset), self.offset(node.end_lineno, node.end_col_offset)

    def of(self, node: Located) -> str:
        return self.text[slice(*self.span(node))]

    def edited(self, edits: Iterable[Edit]) -> str:
        text = self.text
        for (start, end), replacement in sorted(edits, reverse=True):
            text = text[:start] + replacement + text[end:]
        return text


def docstring_node(node: ast.AST) -> ast.stmt | None:
    if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
        return node.body[0]
    return None
