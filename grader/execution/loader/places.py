"""Reads answers at their own places while a file runs once, and puts stand-ins in those places."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from grader.execution.loader.changes import fingerprint
from grader.execution.loader.module import Module
from grader.execution.loader.own_code import StatementRange, find_spans, is_given
from grader.execution.loader.questions import question_spans, without_gaps
from grader.execution.loader.statements import Statement
from grader.execution.protocol import LoadStudent
from grader.execution.runner import readings
from grader.execution.runner.readings import Position, Reading, Recorder
from grader.execution.runner.saved_names import seed_cell
from grader.model.kinds import kind
from grader.model.topic import TaskSpec


class Places:
    def __init__(self, order: LoadStudent, module: Module, folder: Path, right: Callable[[str], Any]) -> None:
        """`right` gives the answer of a stand-in."""
        self.order, self.module, self.folder, self.right = order, module, folder, right
        self.tasks = [task for task in order.tasks if kind(task).has_place(task)]
        self.stand_ins = [task for task in order.stand_ins if kind(task).has_place(task)]
        self.spans = find_spans(order.placed, module.statements, order.cells) if order.placed else {}
        self.spans |= without_gaps(order.placed, self.spans)
        self.spans |= question_spans(order.placed, module.statements, self.spans)
        self.readings: dict[str, Reading] = {}  # by task; none for a task that is not started
        self.changed_below: set[str] = set()
        self.recorder = Recorder(lambda _: order.draws)
        self._starts: dict[str, Position] = {}
        self._fingerprints: dict[str, object] = {}
        self._files_before = {task.name: self._written(task) for task in self.tasks if task.file}

    def around(self, statements: Iterable[Statement]) -> Iterator[Statement]:
        """Pass the statements on to be run, and act in the gaps between them."""
        events = sorted(self._events(), key=lambda event: event[:2])
        seed, cell = next((task.seed for task in self.order.placed if task.seed is not None), None), None
        questions = {task.name for task in self.order.placed if task.question or task.code}
        for statement in statements:
            while events and events[0][0] <= statement.position:
                events.pop(0)[2]()
            if cell is not (cell := statement.cell):
                seed_cell(seed, self.module.namespace)
            if statement.checked not in questions:  # another tool's handout has not imported `check`
                yield statement
        for _, _, act in events:
            act()

    def _events(self) -> Iterator[tuple[int, int, Callable[[], None]]]:
        """Yield each action with the statement before which it is due, and its turn there."""
        for task in self.tasks:
            if (span := self.spans.get(task.name)) and span.own:
                yield span.positions.start, 2, partial(self._start, task)
                yield span.positions.stop, 0, partial(self._step, task, partial(self._read, task, span))
        for task in self.stand_ins:
            positions = span.positions if (span := self.spans.get(task.name)) else range(0)
            names = set(kind(task).variables(task))
            inside = self.module.statements[positions.start : positions.stop]
            # Code that shares the answer's cell may already use it.
            writers = [s.position + 1 for s in inside if names & (s.binds | s.updates)]
            for position in {*writers[-1:], positions.stop}:
                yield position, 1, partial(self._step, task, partial(self._stand_in, task))

    def _step(self, task: TaskSpec, action: Callable[[], None]) -> None:
        """Looking at a student's object may run their code, so it has a time limit."""
        steps = self.module.context.steps
        steps.run(f"looking at {task.name}", steps.order.statement_seconds, action)

    def _start(self, task: TaskSpec) -> None:
        self._starts[task.name] = self.recorder.start(task)

    def _read(self, task: TaskSpec, span: StatementRange) -> None:
        inside = self.module.statements[span.positions.start : span.positions.stop]
        named = {name for statement in inside for name in statement.reads}
        if task.file:
            reading = self._file(task, written_first=True)
        else:
            reading = self.recorder.read(task, self._starts[task.name], self.module.namespace, named)
        self.readings[task.name] = readings.frozen(reading)
        if self._is_read_again(task):
            self._fingerprints[task.name] = fingerprint(reading.value)

    def _stand_in(self, task: TaskSpec) -> None:
        with suppress(ValueError):  # a value that the judge could not give
            if task.file:
                readings.save(self.folder / task.file, self.right(task.name))
            else:
                self.module.namespace.update(readings.as_variables(task, self.right(task.name)))

    def finish(self) -> None:
        """Read at the end of the file what was not there at its place, and see what has changed since."""
        for task in self.tasks:
            if task.name in self.readings or self._may_be_elsewhere(task):
                self._step(task, partial(self._read_at_end, task))
            elif task.name in self.order.handed_in:
                self.readings[task.name] = readings.of_file(task.file, self.order.handed_in[task.name])

    def _read_at_end(self, task: TaskSpec) -> None:
        own = self.readings.get(task.name)
        if task.plot or task.printed or own and not own.problem and not self._is_read_again(task):
            return
        is_late = bool(own) or self.order.at_end
        late = (
            self._file(task, not is_late) if task.file else readings.of_variables(task, self.module.namespace)
        )
        if late.problem and not (task.file and (self._is_written(task) or task.name in self.order.handed_in)):
            return
        if not own or own.problem or self.order.at_end:
            self.readings[task.name] = late
        elif fingerprint(late.value) != self._fingerprints.get(task.name):
            self.changed_below.add(task.name)
        if task.file and not own and self._is_written(task) and task.name in self.order.handed_in:
            self.changed_below.add(task.name)

    def _is_read_again(self, task: TaskSpec) -> bool:
        return kind(task).has_second_chance and not (task.plot or task.printed)

    def _may_be_elsewhere(self, task: TaskSpec) -> bool:
        """Tell whether what the file leaves behind would be the student's work, and not the handout's."""
        if task.question or task.code:
            return False
        given = [s for s in self.module.statements if task.given and is_given(s, task) and not s.is_stub]
        if task.file:
            return not any(Path(task.file).name in s.piece.text for s in given)
        names = set(kind(task).variables(task))
        return task.name not in self.spans if task.reused else not any(names & s.binds for s in given)

    def _file(self, task: TaskSpec, written_first: bool) -> Reading:
        """The code may write a file that was handed in too. Each of them gets its chance."""
        written = readings.content_of(self.folder / task.file) if self._is_written(task) else None
        both = [written, self.order.handed_in.get(task.name)][:: 1 if written_first else -1]
        return readings.of_file(task.file, next((each for each in both if each is not None), None))

    def _written(self, task: TaskSpec) -> int:
        file = self.folder / task.file
        return file.stat().st_mtime_ns if file.is_file() else 0

    def _is_written(self, task: TaskSpec) -> bool:
        return self._written(task) not in (0, self._files_before[task.name])
