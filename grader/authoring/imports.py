"""The import block of a generated file, merged and sorted as isort and ruff want it."""

import ast
import sys
from collections.abc import Collection, Iterable

from grader.authoring.reference import Import

LINE_LENGTH = 110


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
    lines: dict[tuple[int, bool, str], set[str]] = {}
    for statement in imports:
        source = statement.module or "" if isinstance(statement, ast.ImportFrom) else None
        for alias in statement.names:
            module = source or alias.name
            lines.setdefault((_section(module), source is not None, module), set()).add(ast.unparse(alias))
    sections: dict[int, list[str]] = {}
    for key in sorted(lines, key=lambda key: (*key[:2], key[2].lower())):
        section, is_from, module = key
        members = sorted(lines[key], key=_member_order)
        written = _from_lines(module, members) if is_from else [f"import {member}" for member in members]
        sections.setdefault(section, []).extend(written)
    return "\n\n".join("\n".join(section) for section in sections.values())


def _section(module: str) -> int:
    package = module.partition(".")[0]
    return {"__future__": 0, "grader": 3}.get(package, 1 if package in sys.stdlib_module_names else 2)


def _member_order(member: str) -> tuple[int, str]:
    name = member.split()[0]
    return (0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2), member.lower()


def _from_lines(module: str, members: list[str]) -> list[str]:
    plain = [member for member in members if " as " not in member and member != "*"]
    line = f"from {module} import {', '.join(plain)}"
    if len(line) > LINE_LENGTH:
        line = f"from {module} import (\n{''.join(f'    {member},{chr(10)}' for member in plain)})"
    renamed = [f"from {module} import {member}" for member in members if member not in plain]
    return ([line] if plain else []) + renamed
