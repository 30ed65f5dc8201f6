"""Looks for solutions, hidden checks, the seed and private data in the files that students will receive."""

import ast
import builtins
import html
import keyword
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from grader.course.decorators import is_task
from grader.course.key_sources import check_files
from grader.course.layout import Course
from grader.course.outline import Outline
from grader.course.source import Source, authored
from grader.files.disk import digest, files_in
from grader.files.zips import unpacked
from grader.model.errors import CourseError

# Code counts as copied when this much of it is found. Very short code could be there by chance.
_COPIED_SHARE = 0.8
_FEWEST_CHARACTERS = 30
_FEWEST_SHAPES, _SHAPE_WORDS = 3, 10
_FEWEST_ROWS = 5
_SHORTEST_SEED = 12

# Leaves out what a formatter, a notebook, a quoted CSV field or commenting out would add or change.
_WORD = re.compile(r"""\\+[nrt]?|\breturn\b|(\.?\w+|[^\w\s'"(),;#])""")
_SIGN_OF_CODE = re.compile(r"def \w+\(|return [^\n(\[]{0,80}[(\[]|\.matches_reference\(")
_GAP = "\N{HORIZONTAL ELLIPSIS}"  # stands for lines that were left out
_FIXED_NAMES = {*keyword.kwlist, *vars(builtins)}


class _Code:
    """Some lines of code, as words, and as a shape in which the names of variables play no part."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    @cached_property
    def words(self) -> list[str]:
        return [words for line in self.lines if (words := " ".join(filter(None, _WORD.findall(line))))]

    @cached_property
    def text(self) -> str:
        return " ".join(self.words)

    @cached_property
    def shape(self) -> str:
        return " ".join("x" if w.isidentifier() and w not in _FIXED_NAMES else w for w in self.text.split())

    def is_in(self, file: "_Code", public: str = "") -> bool:
        pieces = [words for words in self.words if words != _GAP and words not in public]
        return sum(map(len, pieces)) - "".join(pieces).count(" ") >= _FEWEST_CHARACTERS and _mostly_in(
            pieces, file.text
        )

    def is_renamed_in(self, file: "_Code", public: str = "") -> bool:
        shapes = [run.split() for run in self.shape.split(_GAP)]
        pieces = [
            " ".join(shape[end - _SHAPE_WORDS : end])
            for shape in shapes
            for end in range(_SHAPE_WORDS, len(shape) + 1, _SHAPE_WORDS // 2)
        ]
        pieces = [piece for piece in pieces if piece.strip("x ") and piece not in public]
        return len(pieces) >= _FEWEST_SHAPES and _mostly_in(pieces, file.shape)


def leaks(course: Course, files: dict[str, bytes]) -> Iterator[tuple[str, str]]:
    """Yield each of `files` that holds something from solutions/, with the rest of a sentence."""
    secrets = _Secrets(course, files)
    shared = course.shared_secrets()
    for name, content in files.items():
        if (course.root / name).resolve().is_relative_to(course.solutions.resolve()):
            yield name, "is a link into solutions/; remove it."
            continue
        if digest(content) in shared:
            continue
        for inner, data in unpacked(name, content):
            if found := secrets.found_in(inner, data):
                yield name, found if inner == name else f"holds {inner.removeprefix(name)[1:]}, which {found}"
                break


class _Secrets:
    def __init__(self, course: Course, handed_out: dict[str, bytes]) -> None:
        private = files_in(course.solutions, "solutions") | {
            course.relative(file): file.read_bytes() for file in course.datasets.glob("generators/*.py")
        }
        code = {name: _text(name, content) for name, content in private.items() if name.endswith(".py")}
        data = {name: content for name, content in private.items() if name.startswith("solutions/datasets/")}
        self.seed = course.seed if course.seed_file.exists() else ""
        self.copies = {
            digest(content): name
            for name, content in private.items()
            if content.strip() and (name in code or name in data or name == "solutions/seed.txt")
        }
        # A small table may by chance be drawn twice, so the files that build hands out are not suspected.
        self.drawn = {
            digest(content): name for name, content in private.items() if name.startswith("solutions/drawn/")
        }
        self.tables = {
            name: {row for inner in unpacked(name, content) for row in _rows(_text(*inner))}
            for name, content in data.items()
        }
        self.tasks: dict[str, str] = {}  # name -> topic
        self.whole: dict[str, _Code] = {}  # what no file may hold
        self.parts: dict[str, _Code] = {}  # what a lesson or a visible check may share with a secret file
        self.answers: dict[str, _Code] = {}  # marked ones; the build itself looks for them in the handouts
        self.checks: dict[str, _Code] = {}  # hidden checks, which a visible one may resemble
        for file in (*course.solutions.glob("*.ipynb"), *course.solutions.glob("*.py")):
            if self._read_marked(file):
                code[course.relative(file)] = authored(file).decode(errors="replace")
                self.copies[digest(file.read_bytes())] = course.relative(file)
            elif file.suffix == ".py" and course.relative(file) in code:
                self._read(course.relative(file), code[course.relative(file)])
        for name, text in code.items():
            if not re.fullmatch("solutions/[^/]+", name):
                self._read(name, text)
        self.generated = {
            course.relative(file)
            for topic in course.topics
            for file in (course.stub(topic), course.notebook(topic), course.key_file(topic))
        } | {name for name in handed_out if re.fullmatch(r"exercises/keys/\w+/\d+/key.json", name)}
        checks = (file for topic in course.topics for file in check_files(course, topic, hidden=False))
        self.meant = self.generated | set(map(course.relative, checks))
        self.public_text = "\n".join(
            _text(name, content)
            for name, content in handed_out.items()
            if name in self.meant and not name.endswith(".json")
        )
        self.public = _Code(self.public_text.split("\n"))
        self.mentions = "\n".join([self.public_text, *code.values()])

    def _read_marked(self, file: Path) -> bool:
        """Of a source that provides code, only the marked answers and the unmarked tasks are secret."""
        try:
            outline = Outline(Source(file))
        except CourseError:
            return False
        if not outline.provides or not outline.tasks:
            return False
        source, roles = outline.source, outline.roles
        lines = [line.partition("#")[0] for line in source.lines]
        answers = [outline.text_of(block).split("\n") for block in outline.blocks if block.is_answer]
        self.parts[f"holds the answers of {source.name}"] = _Code([line for own in answers for line in own])
        for node in (node for node in roles.checks if not roles.is_visible(node)):
            # The check of a question may repeat the notebook's own set-up.
            secrets = self.parts if roles.questions else self.checks
            secrets[f"holds code from {source.place(node.lineno)}"] = _code_of([node], lines)
        for name, task in outline.tasks.items():
            own = [lines[n - 1] if n in outline.answers else _GAP for n in task.answer]
            if task.node in roles.definitions:
                self.tasks[name] = file.stem
                own = own or _code_of([task.node], lines, False).lines
            # An imported test may work the answer out for itself, as it did in its own tool.
            secrets = self.parts if roles.questions else self.answers
            secrets[f"holds the answer to {file.stem}.{name}"] = _Code(own)
        return True

    def _read(self, name: str, text: str) -> None:
        lines = [line.partition("#")[0] for line in text.split("\n")]
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError):  # a topic that is half written must not hold back the others
            self.parts[f"is a near copy of {name}"] = _Code(lines)
            return
        is_hidden = name.startswith("solutions/checks/")
        everything = _code_of(tree.body, lines)
        (self.whole if is_hidden else self.parts)[f"is a near copy of {name}"] = everything
        for node in tree.body:
            own = getattr(node, "name", "")
            if is_task(node, tree):
                self.tasks[own] = Path(name).stem
                self.whole[f"holds the code of {Path(name).stem}.{own}"] = _code_of([node], lines, False)
            elif is_hidden or own and (own.startswith("_") or name.startswith("solutions/alternatives/")):
                for part in node.body if is_hidden and isinstance(node, ast.ClassDef) else [node]:
                    what, code = f"holds code from {name}:{part.lineno}", _code_of([part], lines, is_hidden)
                    if is_hidden and getattr(part, "name", "").startswith("test"):
                        self.checks[what] = code
                    elif is_hidden or len(code.words) > 1:  # a helper of one line is anybody's
                        self.parts[what] = code

    def found_in(self, name: str, content: bytes) -> str:
        if copied := self.copies.get(own := digest(content)) or "/keys/" not in name and self.drawn.get(own):
            return f"is a copy of {copied}; remove it from {name.partition('/')[0]}/."
        text = _text(name, content)
        if len(self.seed) >= _SHORTEST_SEED and self.seed in text:
            return "holds the seed of the hidden checks; remove it."
        if table := self._table_in(name, text):
            return f"holds the rows of {table}; remove it."
        if name in self.generated and name.endswith(".json"):
            return ""
        if found := self._code_in(name, text):
            return f"{found}; remove it, or put it another way."
        for task in [] if name in self.generated else re.findall(r"^(?:def|class) (\w+)", text, re.MULTILINE):
            if topic := self.tasks.get(task):
                return f"defines {task}, which is a task of {topic}; move the file, or rename {task} there."
        return ""

    def _code_in(self, name: str, text: str) -> str:
        if len(text) > 10_000 and not name.endswith((".py", ".ipynb")):  # data: read only what may be code
            signs = {found.start() // 2000 for found in _SIGN_OF_CODE.finditer(text)}
            blocks = sorted({block + step for block in signs for step in (-1, 0, 1)} - {-1})
            text = "".join(text[block * 2000 : (block + 1) * 2000] for block in blocks)
        lines = text.split("\n")
        if name in self.meant:
            file = _Code(lines)
            secret = self.whole | (self.checks if name in self.generated else self.answers)
            return next((what for what, code in secret.items() if code.is_in(file)), "")
        # With comments, which may hold the code, and without them, as they may interrupt it.
        file = _Code(lines + [line.partition("#")[0] for line in lines if "#" in text])
        for what, code in (self.whole | self.answers | self.checks | self.parts).items() if text else ():
            # The second look leaves out what students are meant to have.
            if code.is_in(file) and code.is_in(file, self.public.text):
                return what
            if code.is_renamed_in(file) and code.is_renamed_in(file, self.public.shape):
                return what
        return ""

    def _table_in(self, name: str, text: str) -> str:
        if not self.tables:
            return ""
        # Public data that the course names may well be a part of a private table.
        stem = re.escape(Path(name).name.partition(".")[0])
        is_used = re.search(rf"""["'`/]{stem}\\?["'`.]""", self.mentions)
        for rows in (_rows(text), _rows(text, first=1)):  # pandas saves its index as a first column
            for table, private in self.tables.items():
                shared = len(rows & private)
                compared = len(private) if is_used else min(len(private), len(rows))
                if shared >= _FEWEST_ROWS and shared >= 0.98 * compared - 2:  # a heading or a note may differ
                    return table
        return ""


def _code_of(nodes: list[ast.stmt], lines: list[str], decorators: bool = True) -> _Code:
    """Return the lines of `nodes` without headers, docstrings and imports, which are no secret."""
    numbers: set[int] = set()
    waiting: list[ast.stmt | ast.expr] = list(nodes)
    for node in waiting:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            is_class = isinstance(node, ast.ClassDef)  # whose fields are in the stub
            waiting += [part for part in node.body if not (is_class and isinstance(part, ast.AnnAssign))]
            waiting += node.decorator_list if decorators else []
        elif not is_docstring and not isinstance(node, ast.Import | ast.ImportFrom):
            numbers.update(range(node.lineno - 1, node.end_lineno or 0))
    span = range(min(numbers, default=0), max(numbers, default=-1) + 1)
    return _Code([lines[n] if n in numbers or not lines[n].strip() else _GAP for n in span])


def _mostly_in(pieces: list[str], text: str) -> bool:
    spare = (1 - _COPIED_SHARE) * sum(map(len, pieces))
    for piece in pieces:
        spare -= 0 if piece in text else len(piece)
        if spare < 0:
            return False
    return True


def _text(name: str, content: bytes) -> str:
    # Without its zero bytes, UTF-16 reads as ASCII.
    text = content.replace(b"\0", b"").decode("utf-8-sig", "ignore").replace("\r\n", "\n").replace("\r", "\n")
    if name.lower().endswith((".html", ".htm", ".xml")):
        return html.unescape(
            re.sub(r"</?[a-zA-Z][^<>]*>", "", re.sub(r"</(w:p|p|div)>|<br ?/?>", "\n", text))
        )
    return re.sub(r'(?m)^\s*"(?=(def|class) )', "", text) if name.endswith(".ipynb") else text


def _rows(text: str, first: int = 0) -> set[frozenset[object]]:
    """Return a table's rows, whatever its separator, quoting, order of columns and way to write numbers."""
    return {frozenset(map(_field, re.findall(r"[\w.+-]+", line)[first:])) for line in text.split("\n")}


def _field(text: str) -> object:
    with suppress(ValueError):
        return f"{float(text):.6g}"
    return text
