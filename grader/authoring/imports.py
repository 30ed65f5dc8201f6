"""The import block of a generated file."""

import ast
import json
import re
from collections.abc import Collection, Iterable

from grader.authoring.reference import Import

_IMPORT = re.compile(r"^(?:from (\S+) )?import (\([^)]*\)|.+)\n+", re.MULTILINE)


def providing(imports: Iterable[Import], names: Collection[str]) -> list[Import]:
    """Return the parts of `imports` that bind one of `names`, and those that cannot be left out."""
    chosen: list[Import] = []
    for statement in imports:
        for alias in statement.names:
            wanted = (alias.asname or alias.name.partition(".")[0]) in names
            if isinstance(statement, ast.Import):
                chosen += [ast.Import([alias])] if wanted else []
            elif wanted or statement.module == "__future__" or alias.name == "*":
                chosen.append(ast.ImportFrom(statement.module, [alias], statement.level))
    return chosen


def import_block(imports: Iterable[Import]) -> str:
    """Write each import once, in the author's order. Python wants those from __future__ first."""
    lines: dict[str, list[str]] = {"from __future__ import ": []}
    for statement in imports:
        for alias in map(ast.unparse, statement.names):
            if isinstance(statement, ast.Import):
                lines[f"import {alias}"] = [""]
            else:
                lines.setdefault(f"from {statement.module} import {'*' * (alias == '*')}", []).append(
                    alias.strip("*")
                )
    return "\n".join(start + ", ".join(dict.fromkeys(names)) for start, names in lines.items() if names)


def differ_only_in_import_order(one: str, other: str, is_notebook: bool) -> bool:
    def split(text: str) -> tuple[set[tuple[str, str]], str]:
        if is_notebook:
            saved = json.loads(text)
            sources = ["".join(cell.pop("source")) for cell in saved["cells"]]
            text = "\n# %%\n".join([*sources, json.dumps(saved)])
        found = {
            (module, name.strip("()\n "))
            for module, names in _IMPORT.findall(text)
            for name in names.split(",")
        }
        return {pair for pair in found if pair[1]}, _IMPORT.sub("", text)

    return split(one) == split(other)
