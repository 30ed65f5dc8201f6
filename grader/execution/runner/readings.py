"""Reads an answer that no check calls: variables, a plot, printed text or a file."""

import copy
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from grader.course.datasets import read_table
from grader.execution.runner import errors, output
from grader.execution.runner.saved_names import SavedNames
from grader.files.text import decoded
from grader.model import limits
from grader.model.kinds import kind
from grader.model.topic import TaskSpec

_TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
_TEXTS = (".txt", ".md")


class Reading(NamedTuple):
    value: Any = None
    problem: str = ""  # why there is nothing to judge
    png: bytes = b""


class Position(NamedTuple):
    """How much had been printed and drawn at some moment."""

    printed: int = 0
    figures: int = 0


class Recorder:
    """Keeps what top-level code prints and draws, if a task asks for that."""

    def __init__(self, draws: Callable[[TaskSpec], bool]) -> None:
        """`draws` tells whether someone may see a picture of a task's plot."""
        self.draws = draws
        self.printed = io.StringIO()
        self.figures: list[Any] = []

    @contextmanager
    def recording(self, tasks: Iterable[TaskSpec]) -> Iterator[None]:
        placed = [task for task in tasks if kind(task).has_place(task)]
        with ExitStack() as stack:
            if any(task.printed for task in placed):
                stack.enter_context(redirect_stdout(_Transcript(self.printed)))
            if any(task.plot for task in placed):
                from grader.execution.runner.figures import new_figures

                self.figures = stack.enter_context(new_figures())
            yield

    def start(self, task: TaskSpec) -> Position:
        """Note that a task's answer begins. Its plot must not go into the figure of the answer before."""
        if task.plot:
            close_figures()
        return Position(self.printed.tell(), len(self.figures))

    def read(self, task: TaskSpec, since: Position, namespace: dict[str, Any], named: set[str]) -> Reading:
        """`named` holds the names in the answer's code, which may draw on axes that were made above it."""
        if task.question:
            return Reading(SavedNames(namespace, task.reads))
        if task.printed:
            return of_printed(self.printed.getvalue()[since.printed :])
        if task.plot:
            made = self.figures[since.figures :][::-1]
            reading = of_figures([*made, *map(namespace.get, sorted(named))], self.draws(task))
            return Reading() if reading.problem and task.code else reading
        return of_variables(task, namespace)


class _Transcript(output.Capture):
    def __init__(self, printed: io.StringIO) -> None:
        super().__init__()
        self.printed = printed

    def write(self, text: str) -> int:
        if self.count < limits.REPLY_BYTES // 8:  # of one statement
            self.printed.write(text)
        return super().write(text)


def close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        with suppress(Exception):
            pyplot.close("all")


def of_variables(task: TaskSpec, namespace: Mapping[str, Any]) -> Reading:
    """One variable is read as itself, and several as a dict."""
    values = {name: namespace.get(name, ...) for name in kind(task).variables(task)}
    if unset := [f"`{name}`" for name, value in values.items() if value is ...]:
        return Reading(problem=f"Your code does not set {' or '.join(unset)}.")
    return Reading(values if len(values) != 1 else values.popitem()[1])


def as_variables(task: TaskSpec, value: Any) -> dict[str, Any]:
    names = kind(task).variables(task)
    return dict(value) if len(names) > 1 else dict.fromkeys(names, value)


def frozen(reading: Reading) -> Reading:
    """Return a copy that the code below cannot change."""
    try:
        return reading._replace(value=copy.deepcopy(reading.value))
    except Exception:  # such as a generator, or a connection
        return reading


def of_printed(text: str) -> Reading:
    """Space at the end of a line, and empty lines around the text, cannot be seen, so they do not count."""
    lines = "\n".join(line.rstrip() for line in output.printable(text).splitlines()).strip("\n")
    return Reading(lines) if lines else Reading(problem="Your answer prints nothing.")


def of_figures(candidates: list[Any], picture: bool = True) -> Reading:
    """Read the first of these figures or axes that shows data."""
    from grader.execution.runner.figures import describe, figures_in

    holders = [part for each in candidates for part in _axes_or_itself(each)]
    figure, png = describe(list(figures_in(tuple(holders)))[:1], picture)
    return Reading(figure, png=png) if figure else Reading(problem="Your answer draws no plot.")


def _axes_or_itself(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray):  # as plt.subplots returns its axes
        return list(value.flat[:1]) if value.dtype == object else []
    return [value] if type(value).__module__.startswith(("matplotlib", "mpl_toolkits", "seaborn")) else []


def of_file(name: str, content: bytes | None) -> Reading:
    """A table, JSON or a NumPy array is read as its data, so that the way of saving it does not count."""
    if content is None:
        return Reading(problem=f"There is no file {name}. Let your code write it, or hand it in.")
    try:
        if name.endswith(_TABLES):
            return Reading(read_table(content, name))
        if name.endswith(".json"):
            return Reading(json.loads(content))
        if name.endswith(".npy"):
            return Reading(np.load(io.BytesIO(content), allow_pickle=False))
        if name.endswith(_TEXTS):
            return Reading(of_printed(decoded(content)).value or "")
        return Reading(content)
    except Exception as error:
        return Reading(problem=f"{name} cannot be read: {errors.describe(error)}")


def content_of(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def save(file: Path, value: Any) -> None:
    """Write a file that `of_file` reads as `value`."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.name.endswith(_TABLES):
        value.to_csv(file, index=False, sep="\t" if ".tsv" in PurePosixPath(file.name).suffixes else ",")
    elif file.suffix == ".npy":
        np.save(file, value)
    else:
        text = json.dumps(value) if file.suffix == ".json" else value
        file.write_bytes(text.encode() if isinstance(text, str) else text)
