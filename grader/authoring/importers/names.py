"""Says where each name in an imported test comes from: a library, the student, or an earlier test."""

import ast
import builtins
import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from grader.course.names import binds, reads, writes


class NotebookNames:
    """What the notebook has defined so far. It is told each cell and each test in order."""

    def __init__(
        self, whole: list[ast.stmt], answers: set[ast.stmt], folder: Path, tests_share_names: bool
    ) -> None:
        self.whole, self.answers, self.folder = whole, answers, folder
        self.tests_share_names = tests_share_names
        self.makers: dict[str, ast.stmt] = {}  # name -> the statement that bound it last
        self.in_tests: list[ast.stmt] = []  # the statements of the earlier tests
        self.shown: set[str] = set()  # the statements of visible tests, which may stay in the handout
        self.dated: set[ast.stmt] = set()  # those that keep a value which the notebook has changed since
        self.asked: list[ast.stmt] = []  # the imports that are all of the last answer
        self.stars: list[str] = []
        self.anywhere = {name for node in whole for name in binds(node)}
        # A test that sets one of these changes what the student's functions do.
        definitions = (node for node in whole if isinstance(node, ast.FunctionDef | ast.ClassDef))
        self.used_by_functions = {name for node in definitions for name in reads(node)}

    def add(self, nodes: list[ast.stmt], from_test: bool = False) -> None:
        overrides = self.tests_share_names or not from_test
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                self.stars.append(node.module or "")
            else:
                self.makers |= {name: node for name in binds(node) if overrides or name not in self.makers}
        self.in_tests += nodes * from_test
        if own := [node for node in nodes if node in self.answers]:
            self.asked = own * all(isinstance(node, ast.Import | ast.ImportFrom) for node in own)
        changed = {name for node in nodes for name in writes(node) if not (from_test or self.imported(name))}
        kept = (node for node in self.in_tests if isinstance(node, ast.Assign) and reads(node) & changed)
        self.dated |= {node for node in kept if self.tests_share_names and ast.unparse(node) in self.shown}

    def imported(self, name: str) -> str:
        """Return the import that gives the judge its own copy of a name, or ""."""
        if (maker := self.makers.get(name)) in self.asked:
            return ""
        for node in ast.walk(maker) if isinstance(maker, ast.Import | ast.ImportFrom | ast.Try) else ():
            if isinstance(node, ast.Import | ast.ImportFrom) and (
                own := [a for a in node.names if (a.asname or a.name.partition(".")[0]) == name]
            ):
                whole = (
                    ast.Import(own) if isinstance(node, ast.Import) else ast.ImportFrom(node.module, own, 0)
                )
                return ast.unparse(whole)
        if maker:
            return ""
        if module := next((module for module in self.stars[::-1] if self._exports(module, name)), ""):
            return f"from {module} import {name}"
        return f"from builtins import {name}" if hasattr(builtins, name) and name in self.anywhere else ""

    def with_helpers(self, code: str) -> str:
        """Return the code with that of the course's own modules which it imports."""
        files: list[Path] = []
        for _ in range(3):  # and which those import
            modules = re.findall(r"(?m)^\s*(?:from|import) (\w+)", code)
            near = (
                f for m in modules for f in (*self.folder.glob(f"{m}.py"), *self.folder.glob(f"{m}/**/*.py"))
            )
            for file in (file for file in near if file not in files):
                files.append(file)
                code += f"\n{file.read_text(errors='replace')}"
        return code

    def borrowed(self, wanted: set[str], copies_helpers: bool, in_place: bool = False) -> list[ast.stmt]:
        """Return the statements, from earlier tests or from provided code, that a test must run itself.

        With `in_place`, return those that must run where they stood.
        """
        found: list[ast.stmt] = []
        waiting = sorted(wanted)
        for name in waiting:  # grows as it goes
            maker = self.makers.get(name)
            if not maker or self.imported(name) and copies_helpers or maker in self.dated and not in_place:
                continue
            if maker in self.in_tests:
                own = [n for n in self.in_tests[self.in_tests.index(maker) :] if name in writes(n)]
                own = self._with_earlier_binding(name, own)
            else:
                own = [maker] if copies_helpers and self._is_only_for_tests(maker) else []
            found += [node for node in own if node not in found]
            waiting += sorted({used for node in own for used in reads(node)} - set(waiting))
        return sorted(found, key=[*self.whole, *self.in_tests].index)

    def _with_earlier_binding(self, name: str, nodes: list[ast.stmt]) -> list[ast.stmt]:
        """`x = x + 1` needs the `x` before it."""
        earlier = [n for n in self.in_tests[: self.in_tests.index(nodes[0])] if name in binds(n)]
        needs_it = earlier and name in reads(nodes[0]) and not isinstance(nodes[0], ast.FunctionDef)
        return self._with_earlier_binding(name, [earlier[-1], *nodes]) if needs_it else nodes

    def _is_only_for_tests(self, node: ast.stmt) -> bool:
        """Tell whether this is a provided helper or constant that a student should not be able to replace."""
        is_constant = isinstance(node, ast.Assign) and not any(
            isinstance(n, ast.Call) for n in ast.walk(node)
        )
        if node in self.answers or not (is_constant or isinstance(node, ast.FunctionDef)):
            return False
        others = [other for other in self.whole if other is not node]
        if any(
            binds(node) & writes(other) or other in self.answers and binds(node) & reads(other)
            for other in others
        ):
            return False
        needs = (
            name for name in reads(node) - binds(node) if name in self.makers and not self.imported(name)
        )
        return not is_constant or not any(needs)

    def _exports(self, module: str, name: str) -> bool:
        if (file := self.folder / f"{module.replace('.', '/')}.py").is_file():
            return bool(
                re.search(
                    rf"(?m)^(def |class |import .*\b|from .*\b)?{name}\b", file.read_text(errors="replace")
                )
            )
        with suppress(Exception):  # the run of the notebook reports a library that is missing
            library = import_module(module)
            return name in getattr(library, "__all__", [own for own in vars(library) if own[0] != "_"])
        return False


def free_names(nodes: list[ast.stmt]) -> set[str]:
    """Return the names that these statements may read before they bind them."""
    free, bound = set[str](), set[str]()
    for node in nodes:
        parts = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
        deleted = {part.id for part in parts if isinstance(part.ctx, ast.Del)}
        is_simple = isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign)
        free |= (reads(node) - (set() if is_simple else binds(node)) | deleted) - bound
        bound |= binds(node)
    late = {
        name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef) for name in binds(node)
    }
    return free - late
