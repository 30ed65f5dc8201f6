"""What students get of each line of a source: no answers, and nothing of how they are graded."""

import ast
import re
from functools import cached_property

from grader.course.decorators import decorator_role
from grader.course.markers import YOUR_CODE, Block
from grader.course.names import binds, lines_of, reads
from grader.course.roles import DECLARING, Roles

Replacements = dict[int, str | None]  # line -> what stands there instead; None for nothing


class Redaction:
    def __init__(self, roles: Roles, blocks: list[Block], variables: set[str]) -> None:
        """`variables` names what the tasks ask for."""
        self._roles, self._source, self._blocks, self._variables = roles, roles.source, blocks, variables

    def of(self, lines: range, instead: Replacements | None = None) -> str:
        return self._text(lines, self._replacements | (instead or {}))

    def question(self, declaration: ast.stmt) -> str:
        """Return the comment right above a declaration. A module has no other prose to ask with."""
        above = self._source.lines[: declaration.lineno - 1]
        is_marked = {line for block in self._blocks for line in block.lines}
        start = len(above)
        while start and above[start - 1].startswith("#") and start not in is_marked:
            start -= 1
        return "\n".join(above[start:])

    def _text(self, lines: range, replacements: Replacements) -> str:
        kept = (replacements.get(line, self._source.lines[line - 1]) for line in lines)
        return re.sub(r"\A\s*\n|\s+\Z", "", "\n".join(line for line in kept if line is not None))

    @cached_property
    def _replacements(self) -> Replacements:
        roles = self._roles
        found: Replacements = {}
        for block in self._blocks:
            holds_task = any(node.lineno in block.lines for node in roles.definitions)
            found |= dict.fromkeys(block.lines) | {
                block.lines.start: None if holds_task else block.prompt or None
            }
            found |= self._blanks(block) if block.prompt == YOUR_CODE else {}
        for node in roles.grading:
            found = dict.fromkeys(self._with_comments(node)) | found | dict.fromkeys(lines_of(node))
        for node in roles.definitions:
            found |= dict.fromkeys(self._not_provided(node))
        for node in roles.work:
            if isinstance(node, ast.Import | ast.ImportFrom) and node.lineno not in found:
                found |= self._import(node)
        return dict.fromkeys(self._private_helpers(found)) | found

    def _blanks(self, block: Block) -> Replacements:
        """Show the names of the variables that a block of top-level code is to set."""
        blanks: Replacements = {}
        known = {name for node in self._roles.work if node.lineno < block.lines.start for name in binds(node)}
        for node in (node for node in self._roles.work if node.lineno in block.lines):
            if names := sorted(binds(node) & self._variables - known):
                blanks[node.lineno] = "\n".join(f"{name} = ..." for name in names)
            known |= binds(node)
        return blanks

    def _not_provided(self, node: ast.stmt) -> list[int]:
        """Of a skeleton, only fairmark's decorators are left out."""
        tree, decorators = self._source.tree, getattr(node, "decorator_list", [])
        ours = {d: role for d in decorators if (role := decorator_role(d, tree)[0])}
        if "value" in ours.values() or not self._roles.is_skeleton(node):
            return list(lines_of(node))
        return [line for d in ours for line in range(d.lineno, d.end_lineno + 1)]

    def _with_comments(self, node: ast.stmt) -> range:
        """A comment goes with the statement below it, or with the last one of its cell."""
        cell, own = self._source.cell_at(node.lineno).lines, lines_of(node)
        others = [lines_of(other) for other in self._roles.body]
        start = max([cell.start, *(other.stop for other in others if other.stop <= own.start)])
        is_last = not any(own.stop <= other.start < cell.stop for other in others)
        return range(start, cell.stop if is_last else own.stop)

    def _import(self, node: ast.Import | ast.ImportFrom) -> Replacements:
        unwanted = self._read_only_for_grading | (
            set(DECLARING) if getattr(node, "module", "") == "grader" else set()
        )
        kept = [a for a in node.names if not {a.name, a.asname or a.name.partition(".")[0]} & unwanted]
        if kept == node.names:
            return {}
        rest = (
            ast.Import(kept)
            if isinstance(node, ast.Import)
            else ast.ImportFrom(node.module, kept, node.level)
        )
        return dict.fromkeys(lines_of(node)) | ({node.lineno: ast.unparse(rest)} if kept else {})

    @cached_property
    def _read_only_for_grading(self) -> set[str]:
        roles = self._roles
        used = {name for node in roles.work if node not in roles.definitions for name in reads(node)}
        for node in roles.definitions:
            assert isinstance(node, ast.FunctionDef | ast.ClassDef)
            ours = [d for d in node.decorator_list if decorator_role(d, self._source.tree)[0]]
            in_ours = {part for d in ours for part in ast.walk(d)}
            used |= {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and part not in in_ours}
        return {name for node in (*roles.grading, *roles.definitions) for name in reads(node)} - used

    def _private_helpers(self, found: Replacements) -> list[int]:
        """Return the lines of each `_helper` that no provided code names."""
        private = [
            node
            for node in self._roles.work
            if binds(node)
            and all(re.match(r"_[^_]", name) for name in binds(node))
            and not self._roles.is_answer(node)
        ]
        code = [lines_of(node) for node in self._roles.work if node not in private]
        for lines in code:  # grows as it goes
            words = set(re.findall(r"\w+", self._text(lines, found)))
            code += [lines_of(node) for node in private if binds(node) & words and lines_of(node) not in code]
        return [line for node in private if lines_of(node) not in code for line in self._with_comments(node)]
