"""Takes the steps of a load, each under a limit, so that one that fails or never ends costs only itself."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from grader.execution.protocol import LoadStudent, Running
from grader.execution.runner import errors, output, timer
from grader.model import limits
from grader.model.graded import Obstacle


class StepFailure(NamedTuple):
    cause: str
    kind: type[BaseException] | None = None  # of the error, if the code itself raised one
    name: str = ""  # what was not defined
    obstacle: Obstacle | None = None
    is_excused: bool = False  # only this runner lacks what it needs

    @property
    def may_pass_at_home(self) -> bool:
        return self.is_excused or bool(self.kind and issubclass(self.kind, ImportError | OSError | EOFError))


class Steps:
    def __init__(self, order: LoadStudent, announce: Callable[[Running], None]) -> None:
        self.order, self.announce = order, announce
        self.stopped = dict(order.stopped)
        self.seconds_used = 0.0
        self.is_memory_full = False
        self.current: Running | None = None

    def run_code(self, key: str, action: Callable[[], None], *, is_definition: bool) -> StepFailure | None:
        """Run a statement in the time that the file has left. Earlier ones cannot take all of it."""
        order, used = self.order, self.seconds_used
        most = limits.LOAD_OVERRUN * order.seconds
        if not is_definition and (order.definitions_only or used > most):
            return StepFailure("the code above it took too long, or ended the program too often")
        started = time.process_time()
        failure = self.run(key, max(order.seconds - used, order.statement_seconds), action)
        self.seconds_used = used + time.process_time() - started
        return failure

    def import_ahead(self, name: str) -> None:
        """Import a library, so that its start-up never counts against the student's time."""
        parent, _, last = name.rpartition(".")
        if name in sys.modules or last in getattr(sys.modules.get(parent), "__dict__", ()):
            return

        def load() -> None:
            for module in filter(None, (parent, name)):
                with suppress(Exception):
                    import_module(module)

        self.run(name, limits.IMPORT_SECONDS, load)

    def run(self, key: str, seconds: float, action: Callable[[], None]) -> StepFailure | None:
        if key in self.stopped:
            return StepFailure(self.stopped[key])
        outer, failure = self.current, None
        self.current = Running(key, seconds)
        self.announce(self.current)
        with timer.paused():
            try:
                try:
                    timer.start(seconds)
                    action()
                finally:
                    timer.start(0)
            except timer.OutOfTime:
                self.stopped[key] = "it did not finish within its time limit"
            except output.OutputFlood:
                self.stopped[key] = "it printed more than the limit"
            except MemoryError:
                failure = StepFailure("it used more than the memory limit")
                if not self.is_memory_full:  # the statements after it may only suffer from it
                    self.stopped[key], self.is_memory_full = failure.cause, True
            except SystemExit:
                failure = StepFailure("it tried to end the program")
            except BaseException as error:
                name = str(error.name) if isinstance(error, NameError) else ""
                excused = errors.is_excused(error)
                obstacle = None if excused else errors.obstacle(error)
                failure = StepFailure(errors.describe(error), type(error), name, obstacle, excused)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, output.Capture):
                stream.count = 0
        self.current = outer
        if outer:
            self.announce(outer)
        return StepFailure(self.stopped[key]) if key in self.stopped else failure
