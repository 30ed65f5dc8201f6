"""Draws one version of a topic's tables, as its `other_data` declarations say."""

import ast
import csv
import gzip
import io
import random
import zlib
from contextlib import chdir, redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.course.datasets import read_table, written_like
from grader.course.layout import Course
from grader.course.names import needed_by
from grader.course.outline import Outline
from grader.files.disk import digest
from grader.model.declaration import OtherData
from grader.model.errors import CourseError, unknown

_TEXT_TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
_SHARES = (0.8, 0.6, 0.7, 0.5)  # of the rows; a maximum changes only if its row is left out


class Drawing:
    def __init__(self, course: Course, outline: Outline) -> None:
        self.course, self.source, roles = course, outline.source, outline.roles
        self.nodes = roles.other_data
        self._needs = needed_by(self.nodes, [node for node in roles.body if node not in roles.declarations])
        self.tables = [self._table(node) for node in self.nodes]  # paths in the course

    def error(self, message: str) -> CourseError:
        return self.source.error(self.nodes[0].lineno, message)

    @property
    def recipe(self) -> str:
        """A digest of all that decides the draws, apart from the libraries."""
        code = [node for node in self._needs if not isinstance(node, ast.Import | ast.ImportFrom)]
        calls = [node.value for node in self.nodes if isinstance(node.value, ast.Call)]
        draws = [part for call in calls for part in (*call.args[1:], *call.keywords)]
        parts = [*(node for node in code if node not in self.nodes), *draws]
        texts = [ast.unparse(part) for part in parts if getattr(part, "arg", "") != "variants"]
        return digest("\n".join(texts + [digest((self.course.root / t).read_bytes()) for t in self.tables]))

    def draw(self, purpose: str, number: int) -> dict[str, bytes]:
        """Return each table's content. Knowing the draws for one purpose tells nothing of another's."""
        import numpy as np

        seed = int(digest(f"{self.course.seed}/{self.source.name}/{purpose}/{number}"), 16)
        drawn = {}
        for node, table, declared in zip(self.nodes, self.tables, self._declared, strict=True):
            random.seed(seed)
            np.random.seed(seed % 2**32)  # a generator may ignore its `rng`
            rng, file = np.random.default_rng([seed, zlib.crc32(table.encode())]), self.course.root / table
            try:
                with chdir(self.course.solutions), redirect_stdout(io.StringIO()):
                    share = _SHARES[number % len(_SHARES) if purpose == "other" else 0]
                    drawn[table] = (
                        _generated(file, declared, rng) if declared.draw else _sample(file, share, rng)
                    )
            except Exception as error:
                raise self._located(error, node) from None
        return drawn

    @cached_property
    def _declared(self) -> list[OtherData]:
        namespace: dict[str, Any] = {"__file__": str(self.course.root / self.source.name)}
        declared = []
        for node in self._needs:
            try:
                with chdir(self.course.solutions), redirect_stdout(io.StringIO()):
                    if isinstance(node, ast.Expr) and node in self.nodes:
                        declared.append(eval(compile(ast.Expression(node.value), "", "eval"), namespace))
                    else:
                        exec(compile(ast.Module([node], []), "", "exec"), namespace)
            except Exception as error:
                raise self._located(error, node) from None
        return declared

    def _located(self, error: Exception, node: ast.stmt) -> CourseError:
        cause = str(error) if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
        return self.source.error(node.lineno, f"other data cannot be drawn: {cause}")

    def _table(self, node: Any) -> str:
        given = [*node.value.args, None][0]
        if not isinstance(given, ast.Constant) or not isinstance(given.value, str):
            raise self.source.error(node.lineno, 'name the file in quotes, as in other_data("people.csv").')
        name, files = given.value.removeprefix("../"), self.course.given_files
        endings = [f"/{name}{ending}" for ending in ("", *_TEXT_TABLES)]
        found = [path for path in files if f"/{path}".endswith(tuple(endings)) and files[path].is_file()]
        if not found:
            names = [Path(path).name for path in files]
            raise self.source.error(
                node.lineno, unknown("file in datasets/ or exercises/ called", name, names)
            )
        if found[1:]:
            raise self.source.error(node.lineno, f"say which file you mean: {' or '.join(found)}.")
        return found[0]


def _sample(file: Path, share: float, rng: Any) -> bytes:
    """Keep some of the rows, as written and in their order. None comes twice, so ids stay unique."""
    if not file.name.endswith(_TEXT_TABLES):
        raise CourseError(f"{file.name} is no CSV table, so pass a function that draws it.")
    is_packed = file.suffix == ".gz"
    content = gzip.decompress(file.read_bytes()) if is_packed else file.read_bytes()
    lines = content.splitlines(keepends=True)
    delimiter = max(",;\t", key=lambda mark: lines[0].count(mark.encode()))
    reader = csv.reader((line.decode("latin-1") for line in lines), delimiter=delimiter)
    ends = [reader.line_num for _ in reader]  # a quoted field may hold several lines
    rows = [b"".join(lines[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
    top = 1 + rows[0].startswith(b"sep=")
    count = len(rows) - top
    kept = sorted(rng.choice(count, max(1, round(count * (share + rng.uniform(-0.05, 0.05)))), replace=False))
    sample = b"".join(rows[:top] + [rows[top + number] for number in kept])
    return gzip.compress(sample, mtime=0) if is_packed else sample


def _generated(file: Path, declared: OtherData, rng: Any) -> bytes:
    assert declared.draw
    content, is_table = file.read_bytes(), file.name.endswith(_TEXT_TABLES)
    drawn = declared.draw(read_table(content, file.name) if is_table else content, rng)
    if isinstance(drawn, str | bytes):
        return drawn.encode() if isinstance(drawn, str) else drawn
    if not (is_table and hasattr(drawn, "to_csv")):
        wanted = "a DataFrame" if is_table else "the file's content, as bytes or text"
        raise CourseError(f"the function must return {wanted}, not {type(drawn).__name__}.")
    return written_like(drawn, content, file.name)
