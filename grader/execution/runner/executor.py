"""Makes one call on loaded code and describes what happened."""

import inspect
import random
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np

from grader.execution import wire
from grader.execution.protocol import Call, Reply, Request
from grader.execution.runner import errors, output, timer
from grader.execution.runner.forbidden import Guard
from grader.execution.runner.trials import Edits, counted
from grader.model import limits
from grader.model.topic import TaskSpec


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


class Executor:
    def __init__(
        self, namespace: dict[str, Any], tasks: list[TaskSpec], sources: errors.Listings, guard: Guard | None
    ) -> None:
        self.namespace, self.sources, self.guard = namespace, sources, guard or Guard([], bool)
        self.tasks = {task.name: task for task in tasks}
        self.kept: dict[int, list[Any]] = {}  # call number -> the live objects in its reply
        self.edits: dict[str, Edits] = {}  # by task
        self.captures = [stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, output.Capture)]
        self.last_error: BaseException | None = None  # kept for a debugger
        self.in_own_process = False  # the student's kernel or pytest, rather than a runner

    def run(self, call: Call) -> Reply:
        reply = Reply()
        task = self.tasks[call.request.task]
        seed_generators(call.seed)
        for capture in self.captures:
            capture.count, capture.kept = 0, []
        started = time.thread_time()
        try:
            try:
                timer.start(call.seconds)
                reply.slip = self.edits_of(task.name).slip(call.edit) if call.edit else None
                trial = counted(call.most_lines, self.sources, reply) if call.most_lines else nullcontext()
                with self.guard.armed(self.namespace), trial:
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
        if self.captures and self.captures[0].count:
            reply.printed = self.captures[0].take()
        return reply

    def solution(self, call: Call) -> Any:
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
        subject = self.kept[request.target[0]][request.target[1]] if request.target else self.solution(call)
        if request.member:
            subject = getattr(subject, request.member)
        if request.arguments is None:
            value = subject
        else:
            args, kwargs = self.arguments(request)
            if task.plot and not request.target:
                from grader.execution.runner.figures import drawn_by

                value, reply.png, reply.figures = drawn_by(
                    lambda: _invoke(subject, args, kwargs, task, request), call.picture
                )
            else:
                value = _invoke(subject, args, kwargs, task, request)
            if task.unchanged:
                reply.changed = self.changed(request, args, kwargs)
        self.kept[request.slot] = []
        classes = tuple(kind for kind in map(self.namespace.get, self.tasks) if isinstance(kind, type))
        reply.value = wire.encode(value, lambda live: self.keep(request.slot, live), classes)
        if len(reply.value) > limits.REPLY_BYTES:
            raise wire.WireError(f"it is over the limit of {limits.REPLY_BYTES // limits.MB} MB")
        return value

    def arguments(self, request: Request) -> Any:
        assert request.arguments is not None
        return wire.decode(request.arguments, lambda live: self.kept[live.slot][live.index])

    def keep(self, slot: int, live: Any) -> wire.Live:
        self.kept[slot].append(live)
        return wire.Live(slot, len(self.kept[slot]) - 1, type(live).__name__)

    def changed(self, request: Request, args: Any, kwargs: Any) -> list[int]:
        def frozen(value: Any) -> bytes:
            return wire.encode(value, lambda _: wire.Live(0, 0))

        if frozen((args, kwargs)) == request.arguments:
            return []
        old_args, old_kwargs = self.arguments(request)
        pairs = zip([*old_args, *old_kwargs.values()], [*args, *kwargs.values()], strict=True)
        return [position for position, (old, new) in enumerate(pairs) if frozen(old) != frozen(new)]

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
            reply.message = str(error) if isinstance(error, WrongSignature) else errors.describe(error)
            if self.in_own_process:
                self.last_error = error


class WrongSignature(TypeError):
    pass


def _invoke(function: Callable[..., Any], args: Any, kwargs: Any, task: TaskSpec, request: Request) -> Any:
    try:
        return function(*args, **kwargs)
    except TypeError:
        if not request.target and not _accepts(function, args, kwargs):
            yours = ", ".join(inspect.signature(function).parameters)
            raise WrongSignature(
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
