"""One topic as a judge holds it: its tasks, its checks and its reference."""

from functools import cached_property
from itertools import takewhile
from pathlib import Path

from grader.checking.case_run import Answer
from grader.checking.oracle import LiveOracle, Oracle, RecordedOracle
from grader.checking.suite import Suite
from grader.checking.task_run import TaskRun
from grader.course.layout import Course
from grader.execution import wire
from grader.execution.launch.server import Server
from grader.execution.launch.session import Allowance
from grader.execution.programs import ReferenceProgram
from grader.execution.protocol import Call, Reply, Request
from grader.model import limits
from grader.model.errors import CourseError
from grader.model.kinds import kind
from grader.model.settings import Settings
from grader.model.topic import TaskSpec

_SMALL_BYTES = 200


class Topic:
    def __init__(
        self,
        course: Course,
        name: str,
        settings: Settings,
        server: Server,
        kept: dict[str, bytes] | None = None,
    ) -> None:
        """`kept` gives some tasks fixed answers, on which the rest of the reference then builds."""
        self._kept = kept
        self._answers: dict[str, Answer] = {}
        self._prerequisites: dict[str, list[str]] = {}
        # (other version, task) -> its answer is wrong here
        self.exposed: dict[tuple[Path | None, str], bool] = {}
        self.course, self.name, self.settings, self.server = course, name, settings, server
        self._suite: Suite | CourseError | None = None
        self._programs: list[ReferenceProgram] = []
        self._oracle: Oracle
        if settings.hidden:
            self.key = course.recorded_key(name)
            server.preload(self.key.topic.libraries if self.key else ())
            program = self._reference(confine=False)
            loaded = program.load()
            if not {*server.preloaded, "numpy"}.issuperset(loaded.topic.libraries_of(loaded.lines)):
                program.close()  # the next one is forked with the topic's libraries loaded
            self.spec, self.lines, self._load_seconds = loaded.topic, loaded.lines, loaded.seconds
            self.guides, self.tolerated = loaded.guides, loaded.tolerated
            self._oracle = LiveOracle(program, self.spec, self.guides)
        else:
            self.key = key = course.key(name)
            self.spec, self.lines, self._load_seconds = key.topic, {}, 0.0
            self.guides = key.guides
            self._oracle = RecordedOracle(key)

    @property
    def suite(self) -> Suite:
        if self._suite is None:
            seed = (self.settings.seed or self.course.seed) if self.settings.hidden else None
            try:
                self._suite = Suite(self.course, self.spec, self._oracle, seed)
            except CourseError as error:
                self._suite = error
        if isinstance(self._suite, CourseError):
            raise CourseError(str(self._suite))
        return self._suite

    @cached_property
    def stand_in(self) -> ReferenceProgram:
        """The reference that answers students' calls: confined, as they choose its arguments."""
        return self._reference(confine=True)

    def hidden_checks(self, task: str) -> int:
        """Return how many hidden checks the task had at the last build."""
        return self.key.hidden_checks.get(task, 0) if self.key else 0

    def fault(self, task: str) -> str:
        """Return why a task cannot be graded, or ""."""
        if kind(spec := self.spec.task(task)).is_prose(spec):
            return ""
        try:
            checks = self.suite.checks_of(task)
        except CourseError as error:
            return str(error)
        found, built = sum(check.hidden for check in checks), self.hidden_checks(task)
        if (
            self.settings.hidden
            and spec.computed
            and not self.course.other_data(self.name)
            and not self.course.version
        ):
            return f"{self.course.relative(self.course.drawn(self.name))} is missing; run `grade build`."
        if self.settings.hidden and found < built and not self.course.is_on_other_data:
            return (
                f"{self.course.relative(self.course.hidden_checks(self.name))}: `{task}` had {built} hidden "
                f"checks at the last build, and now has {found}. Restore them, or run `grade build`."
            )
        return "" if checks else f"{self.name}.{task} has no checks."

    def rehearse(self) -> None:
        """Run every check on the reference, and raise CourseError for the first fault."""
        for task in self.spec.tasks:
            self.suite.functions(task.name)

    def prerequisites(self, task: str) -> list[str]:
        """Return the tasks that it may call, and those that its checks call beside it."""
        if task not in self._prerequisites:
            names = [*self.spec.prerequisites(task), *self.above(task), *self.checked_with(task)]
            self._prerequisites[task] = list(dict.fromkeys(names))
        return self._prerequisites[task]

    def above(self, task: str) -> list[str]:
        """A student may compute a value from any answer above it, whichever of them the reference uses."""
        spec = self.spec.task(task)
        if kind(spec).is_called or not kind(spec).builds_on_others:
            return []
        earlier = takewhile(lambda other: other is not spec, self._in_order)
        return [other.name for other in earlier if kind(other).can_stand_in(other)]

    @cached_property
    def _in_order(self) -> list[TaskSpec]:
        names = (
            name for task in self.spec.tasks for name in (*self.spec.prerequisites(task.name), task.name)
        )
        return list(map(self.spec.task, dict.fromkeys(names)))

    def checked_with(self, task: str) -> list[str]:
        return [] if self.fault(task) else [name for c in self.suite.checks_of(task) for name in c.others]

    def answer(self, task: str) -> Answer:
        """Return the reference's answer to a task that is read, not called."""
        if task not in self._answers:
            self._answers[task] = Answer(
                self._oracle.reply("", "", 0, [Request(task, 0, None, mode="compare")])
            )
        return self._answers[task]

    def tried(self, task: str, source: "Topic") -> TaskRun:
        """Run a task's checks on the answer of the reference of `source`, as if a student had typed it in."""

        def ask(call: Call, allowance: Allowance) -> Reply:
            asked = call.request
            if asked.task == task and not wire.has_objects(value := source.answer(task).reply.value):
                return Reply(value)  # which needs no runner
            return source._programs[0].call(call, allowance)

        run = TaskRun(self.suite, self.spec.task(task), ask, limits.REFERENCE_SECONDS, draws=False)
        run.run(hidden=False)
        run.run(hidden=True)
        return run

    @cached_property
    def typeable(self) -> dict[str, bytes]:
        """The small answers that a student may fairly type in, such as a `k` that they read off a plot."""
        tasks = [task.name for task in self.spec.tasks if task.variables and not task.computed]
        values = {name: self.answer(name).reply.value for name in tasks}
        return {n: v for n, v in values.items() if 0 < len(v) < _SMALL_BYTES and not wire.has_objects(v)}

    def measured_seconds(self) -> float:
        """Return the CPU time that the reference took here for what students do at top level."""
        values = [t.name for t in self.spec.tasks if not kind(t).is_called and not self.fault(t.name)]
        cases = (case for task in values for check in self.suite.checks_of(task) for case in check.cases)
        calls = (call for case in cases for call in self.suite.scripts[case].calls)
        return self._load_seconds + sum(call.answer.reply.seconds for call in calls)

    @cached_property
    def top_level_seconds(self) -> float:
        """The same, but no less than at the build, which is the figure that students have at home."""
        return max(self.measured_seconds(), self.key.top_level_seconds if self.key else 0)

    def forget_answers(self) -> None:
        self._suite = None
        self._answers.clear()
        self._prerequisites.clear()
        self.exposed.clear()

    def close(self) -> None:
        for program in self._programs:
            program.close()

    def _reference(self, *, confine: bool) -> ReferenceProgram:
        self._programs.append(
            ReferenceProgram(self.server, self.course, self.name, confine=confine, kept=self._kept)
        )
        return self._programs[-1]
