"""Makes one call on loaded code and describes what happened."""

import dis
import inspect
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from grader.execution import wire
from grader.execution.in_place import Parts
from grader.execution.protocol import BORROWED, Call, Reply, Request
from grader.execution.remote import OPERATORS
from grader.execution.runner import errors, output, timer
from grader.execution.runner.forbidden import Guard
from grader.execution.runner.inputs import CallInputs
from grader.execution.runner.kept import Kept
from grader.execution.runner.readings import Reading
from grader.execution.runner.trials import Edits, counted
from grader.execution.shared_folder import read_files, save_files, saved_since
from grader.model.topic import TaskSpec

_SEEDERS = (random.seed, np.random.seed)  # kept here, as students write `np.random.seed = 42`


def seed_generators(seed: int) -> None:
    for seeder in _SEEDERS:
        seeder(seed)


def parameters_of(function: Callable[..., Any]) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except ValueError:  # a class that takes its constructor from dict
        return []


class Executor:
    def __init__(
        self, namespace: dict[str, Any], tasks: list[TaskSpec], sources: errors.Listings, guard: Guard | None
    ) -> None:
        self.namespace, self.sources, self.guard = namespace, sources, guard or Guard([], bool)
        self.tasks = {task.name: task for task in tasks}
        self.kept: dict[int, Kept] = {}  # by call number
        self.sent: list[Any] = []  # the arguments of the running call that are no data
        self.temporary: tempfile.TemporaryDirectory[str] | None = None
        self.readings: dict[str, Reading] = {}  # the answers that were read at their places, by task
        self.edits: dict[str, Edits] = {}  # by task
        self.captures = [stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, output.Capture)]
        self.last_error: BaseException | None = None  # kept for a debugger
        self.in_own_process = False  # the student's kernel or pytest, rather than a runner

    def run(self, call: Call) -> Reply:
        reply = Reply()
        task = self.tasks[call.request.task]
        if not task.question:  # whose random numbers go on from call to call
            seed_generators(call.seed)
        for capture in self.captures:
            capture.count, capture.kept = 0, []
        self.lay_out(call.request)
        listens = call.request.listens or not self.captures
        heard = output.Heard(echo=not call.request.listens) if listens else None
        started = time.thread_time()
        try:
            try:
                timer.start(call.seconds)
                reply.slip = self.edits_of(task.name).slip(call.edit) if call.edit else None
                trial = counted(call.most_lines, self.sources, reply) if call.most_lines else nullcontext()
                place = self.solution(call).value.restored(call.request) if task.question else nullcontext()
                with heard or nullcontext(), self.guard.armed(self.namespace), trial, place:
                    self.answer(call, task, reply)
            finally:
                timer.start(0)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and self.in_own_process:
                raise
            self.explain(error, reply)
        reply.seconds = time.thread_time() - started
        if self.guard.used:
            reply.value, reply.obstacle = b"", None
            reply.fault, reply.message = "forbidden", self.guard.used
            reply.trace = errors.lines_at(self.guard.steps, self.sources)
        if self.captures and self.captures[0].count and not heard:
            reply.printed = self.captures[0].take()
        elif heard:
            reply.printed, reply.printed_errors = heard.texts()
        if folder := self.folder(call.request):
            reply.printed = reply.printed.replace(folder, wire.FOLDER)
            reply.message = reply.message.replace(folder, wire.FOLDER)
        return reply

    def solution(self, call: Call) -> Any:
        if call.request.task in self.readings:
            return self.readings[call.request.task]
        if call.request.task not in self.namespace:
            raise NameError(f"`{call.request.task}` is no longer defined")
        task = call.request.task
        return self.edits_of(task).edited(call.edit) if call.edit else self.namespace[task]

    def edits_of(self, task: str) -> Edits:
        if task not in self.edits:
            self.edits[task] = Edits(self.namespace.get(task), self.sources)
        return self.edits[task]

    def answer(self, call: Call, task: TaskSpec, reply: Reply) -> Any:
        request = call.request
        reply.purpose = request.purpose
        subject = self.find(*request.target) if request.target else self.solution(call)
        if isinstance(subject, Reading):
            if subject.problem:
                raise WrongForm(subject.problem)
            subject, reply.png = subject.value, subject.png if call.picture else b""
            subject = subject.names() if task.question else subject
        if request.action == "change":
            subject.apply(self.inputs(request, subject.parts).args[0])
            self.kept[request.target[0]][BORROWED] = Parts(subject.data)  # type: ignore[index]
            subject = None
        elif request.action == "operate":
            subject = partial(_OPERATIONS[request.member], subject)
        elif request.action == "set":
            subject = partial(setattr, subject, request.member)
        elif request.member:
            subject = getattr(subject, request.member)
        if request.action == "look" and inspect.isroutine(subject):
            reply.purpose = ""
            return None

        kept = self.kept[request.slot] = Kept(request.slot, self.classes(), is_exact=task.question)
        value = subject
        if request.arguments is not None and request.action != "change":
            inputs = self.inputs(request)
            value = self.invoke(subject, inputs, call, task, reply)
        if request.action in ("look", "set"):
            kept[BORROWED] = Parts(value if request.arguments is None else inputs.args[0])
        reply.value = kept.encoded(value, request, self.folder(request))
        return value

    def invoke(self, function: Any, inputs: CallInputs, call: Call, task: TaskSpec, reply: Reply) -> Any:
        request, folder = call.request, inputs.folder
        is_procedure = request.action == "stand in" and _is_procedure(function)
        watched = inputs.watched(request.plain or is_procedure)
        self.sent[:] = inputs.objects
        try:
            if task.plot and not request.target:
                from grader.execution.runner.figures import drawn_by

                value, reply.png, reply.figures = drawn_by(
                    lambda: _invoke(function, inputs.args, inputs.kwargs, task, request), call.picture
                )
            else:
                value = _invoke(function, inputs.args, inputs.kwargs, task, request)
        finally:  # a check may ask what a call that raised has left behind
            if watched and (changes := watched.changes()):
                reply.changes = self.kept[request.slot].encoded(changes, request, folder)
            if request.files is not None:
                reply.saved = saved_since(request.files, read_files(Path(folder)))
        if task.unchanged and not request.action:
            reply.changed = list(inputs.changed())
        if value is None and request.mode == "compare":
            reply.in_place = _is_procedure(function)
            if after := inputs.changed():
                reply.after = wire.encode(after, lambda _: wire.Live(0, 0), folder=folder)
        return value

    def inputs(self, request: Request, parts: dict[int, Any] | None = None) -> CallInputs:
        return CallInputs(request, self.find, self.namespace, self.folder(request), parts or {})

    def arguments(self, request: Request) -> Any:
        return self.inputs(request).fresh()

    def find(self, slot: int, index: int) -> Any:
        return self.kept[slot][index]

    def classes(self) -> tuple[type, ...]:
        return tuple(kind for kind in map(self.namespace.get, self.tasks) if isinstance(kind, type))

    def folder(self, request: Request) -> str:
        """Return this process's copy of the check's tmp_path, if the check has one."""
        if request.files is None:
            return ""
        self.temporary = self.temporary or tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        return os.path.realpath(self.temporary.name)

    def lay_out(self, request: Request) -> None:
        if request.files is not None:
            folder = Path(self.folder(request))
            try:
                save_files(folder, saved_since(read_files(folder), request.files))
            except (wire.WireError, OSError):  # an earlier call left too much there
                self.temporary = None
                save_files(Path(self.folder(request)), {**request.files})

    def explain(self, error: BaseException, reply: Reply) -> None:
        reply.value, reply.trace = b"", errors.own_lines(error, self.sources)
        if isinstance(error, timer.OutOfTime):
            reply.fault = "timeout"
        elif isinstance(error, output.OutputFlood):
            reply.fault = "output"
        elif isinstance(error, MemoryError):
            reply.fault = "memory"
        elif isinstance(error, wire.WireError):
            reply.fault, reply.message = "unsendable", str(error)
        else:
            reply.fault, reply.exception = "raised", errors.builtin_class(error)
            reply.obstacle = errors.obstacle(error)
            reply.message = str(error) if isinstance(error, WrongForm) else errors.describe(error)
            if self.in_own_process:
                self.last_error = error


class WrongForm(TypeError):
    """The answer cannot be checked as it is. The message says why, in full."""


_OPERATIONS: dict[str, Callable[..., Any]] = {**OPERATORS, "isinstance": isinstance, "data": lambda own: own}


def _is_procedure(function: Any) -> bool:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is not None and _returns_only_none(code)


@lru_cache
def _returns_only_none(code: CodeType) -> bool:
    return all(
        not step.is_jump_target and (before.opname, before.argval) == ("LOAD_CONST", None)
        if step.opname == "RETURN_VALUE"
        else step.opname != "RETURN_CONST" or step.argval is None
        for before, step in pairwise(dis.get_instructions(code))
    )


def _invoke(function: Callable[..., Any], args: Any, kwargs: Any, task: TaskSpec, request: Request) -> Any:
    try:
        return function(*args, **kwargs)
    except TypeError:
        if not (request.target or request.member) and not _accepts(function, args, kwargs):
            yours = ", ".join(inspect.signature(function).parameters)
            raise WrongForm(
                f"Your `{task.name}` takes ({yours}), but the task's parameters are "
                f"({', '.join(task.parameters)}). Restore the `def` line of the stub."
            ) from None
        raise


def _accepts(function: Callable[..., Any], args: Any, kwargs: Any) -> bool:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return True
    try:
        signature.bind(*args, **kwargs)
    except TypeError:
        return False
    return True
