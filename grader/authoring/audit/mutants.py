"""Small wrong edits of a reference, each of which the checks should catch."""

import ast
import difflib
import warnings
from dataclasses import dataclass

from grader.authoring.reference import Definition
from grader.execution.mutation.operators import mutations


@dataclass(frozen=True)
class Mutant:
    definition: Definition
    text: str
    line: int  # in the reference file
    before: str  # the changed lines, with spaces collapsed
    after: str

    @property
    def function(self) -> str:
        return self.definition.names[0]

    def diff(self) -> str:
        lines = difflib.unified_diff(
            self.definition.text.split("\n"), self.text.split("\n"), n=1, lineterm=""
        )
        return "\n".join(list(lines)[3:])


def mutants(definition: Definition) -> list[Mutant]:
    snippet = definition.snippet
    found: dict[str, Mutant | None] = {ast.dump(snippet.tree): None}
    for _, edit in mutations(snippet, definition.node):
        (start, end), replacement = edit
        text = snippet.edited([edit])
        try:
            with warnings.catch_warnings(action="ignore"):
                shape = ast.dump(ast.parse(text))
        except SyntaxError:
            continue
        head = snippet.text[:start].rpartition("\n")[2]
        tail = snippet.text[end:].partition("\n")[0].partition("  #")[0]
        before, after = (
            " ".join(f"{head}{part}{tail}".split()) for part in (snippet.text[start:end], replacement)
        )
        line = definition.line + snippet.text.count("\n", 0, start)
        found.setdefault(shape, Mutant(definition, text, line, before, after))
    return sorted(filter(None, found.values()), key=lambda mutant: mutant.line)
