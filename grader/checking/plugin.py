"""The pytest side of the judge: collects a topic's checks once, and runs any case as often as asked."""

import inspect
import linecache
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest

from grader.checking import questions
from grader.checking.assertions import watch
from grader.checking.case_run import CaseRun
from grader.checking.cases import MARKERS, Case, CheckFunction, case_of, weight_of
from grader.checking.default_checks import hidden_defaults, visible_defaults
from grader.checking.oracle import Oracle
from grader.checking.proxies import Proxy, generator_states
from grader.checking.surroundings import Printed, Surroundings
from grader.course.layout import Course
from grader.course.outline import Outline
from grader.course.source import Source
from grader.course.source_checks import hidden_checks
from grader.execution.redirect import redirect
from grader.model.errors import CourseError, unknown
from grader.model.kinds import kind
from grader.model.topic import TopicSpec

_UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests terminal terminalprogress threadexception unittest "
    "unraisableexception warnings"
).split()


def add_markers(config: pytest.Config) -> None:
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def task_fixtures(names: list[str], proxy: Callable[[str, pytest.FixtureRequest], Proxy]) -> ModuleType:
    """Return a pytest plugin with one fixture for each task."""

    def fixture_for(name: str) -> Any:
        def task(request: pytest.FixtureRequest) -> Any:
            return questions.fixture(proxy(name, request))

        return pytest.fixture(name=name)(task)

    plugin = ModuleType("fairmark_tasks")
    vars(plugin).update({f"task_{name}": fixture_for(name) for name in names})
    return plugin


class Checks:
    """One pytest session, kept open. It is also the plugin that hears how each case ended."""

    def __init__(self, course: Course, topic: TopicSpec, oracle: Oracle, seed: str | None) -> None:
        """`seed` is the course's secret; without it, only the visible checks are collected."""
        self.course, self.topic, self.seed = course, topic, seed
        self.errors: list[BaseException] = []
        self.hidden: set[pytest.Function] = set()
        self.running: CaseRun | None = None
        files = [course.visible_checks(topic.name), *([course.hidden_checks(topic.name)] if seed else [])]
        folders = [str(file.parent) for file in files]
        arguments = ["--noconftest", "--assert=plain", "--import-mode=importlib", f"--rootdir={course.root}"]
        arguments += ["-c", str(Path(__file__).with_name("checks.ini")), "--disable-plugin-autoload"]
        arguments += [f"--confcutdir={course.root}"]  # or pytest lists every folder above the course
        arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS]
        folders += [str(course.solutions)] if seed else []  # for the helpers of checks in the source
        earlier = set(sys.modules)
        sys.path[:0] = folders
        try:
            with warnings.catch_warnings(action="ignore"), self._on_its_data():
                items = self.collect(arguments, [str(file) for file in files if file.exists()])
                items += self.collect_from_source() if seed else []
        finally:
            sys.path[:] = [entry for entry in sys.path if entry not in folders]
            # Another course, or this one after an edit, may have modules of the same names.
            for name in set(sys.modules) - earlier:
                module = vars(sys.modules[name]) if isinstance(sys.modules[name], ModuleType) else {}
                origin = module.get("__file__") or ""
                if origin.startswith(tuple(folders)) or name.partition(".")[0] in ("exercises", "solutions"):
                    del sys.modules[name]
        if self.errors:
            raise CourseError(self.located(self.errors[0].__cause__ or self.errors[0], files[-1], 1))
        self.hidden.update(item for item in items if item.path.is_relative_to(course.solutions))
        self.functions = self.group(items)
        visible, hidden = (
            {f.task for f in self.functions if f.hidden == h and not f.is_picture} for h in (0, 1)
        )
        shown = self.collect_from(visible_defaults(topic, oracle, visible))
        kept_back = self.collect_from(hidden_defaults(topic, oracle, visible, hidden) if seed else {})
        self.hidden.update(kept_back)
        self.functions += self.group(shown + kept_back)
        self.with_default = [function.task for function in self.group(shown)]

    def collect(self, arguments: list[str], files: list[str]) -> list[pytest.Function]:
        self.config = config = pytest.Config.fromdictargs({}, arguments)
        config.pluginmanager.register(self)
        fixtures = task_fixtures([task.name for task in self.topic.tasks], self.proxy)
        config.pluginmanager.register(fixtures)
        add_markers(config)
        config.hook.pytest_configure.call_historic(kwargs={"config": config})
        self.session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=self.session)
        try:
            items = self.session.perform_collect(files) if files else []
        except pytest.UsageError:
            if not self.errors:
                raise
            items = []
        return [item for item in items if isinstance(item, pytest.Function)]

    def collect_from_source(self) -> list[pytest.Function]:
        """Read the hidden checks in the author's source afresh, so that mending one needs no build."""
        file = self.course.reference(self.topic.name)
        if not (code := hidden_checks(self.source)):
            return []
        namespace: dict[str, Any] = {"__name__": f"solutions.{self.topic.name}", "__file__": str(file)}
        linecache.cache[str(file)] = (len(code), None, code.splitlines(keepends=True), str(file))
        try:
            with chdir(file.parent):  # where the author's notebook runs
                exec(compile(code, str(file), "exec"), namespace)
        except Exception as error:
            self.errors.append(error)
            return []
        return self.collect_from(namespace)

    def collect_from(self, namespace: dict[str, Any]) -> list[pytest.Function]:
        """Collect tests that are in no file of their own."""
        if not namespace:
            return []
        module = ModuleType(self.topic.name)
        vars(module).update(namespace)
        node = pytest.Module.from_parent(self.session, path=self.course.reference(self.topic.name))
        node.obj = module
        return [item for item in self.session.genitems(node) if isinstance(item, pytest.Function)]

    @cached_property
    def source(self) -> Source:
        return Source(self.course.reference(self.topic.name))

    def group(self, items: list[pytest.Function]) -> list[CheckFunction]:
        tasks = [task.name for task in self.topic.tasks]
        functions: dict[str, CheckFunction] = {}
        counts: Counter[str] = Counter()
        for item in items:
            hidden = item in self.hidden
            case = case_of(item, counts, self.seed if hidden else None)
            name = case.id.rpartition("/")[0]
            if name not in functions:
                parameters = list(inspect.signature(item.function).parameters)
                taken = [name for name in dict.fromkeys((*parameters, *item.fixturenames)) if name in tasks]
                if not taken:
                    given = getattr(getattr(item, "callspec", None), "params", {})
                    meant = next((name for name in parameters if name not in (*given, "rng", "self")), "")
                    problem = (
                        unknown("task", meant, tasks) if meant else "its first parameter must name a task."
                    )
                    raise CourseError(f"{self.place(case)}: {item.originalname} checks no task. {problem}")
                for task in () if hasattr(item.function, "default_of") else map(self.topic.task, taken):
                    if not kind(task).takes_checks:
                        problem = "A choice or a written task takes no checks; remove this one."
                        raise CourseError(f"{self.place(case)}: it checks `{task.name}`. {problem}")
                words = item.originalname.removeprefix("test_").replace("_", " ").capitalize()
                title = (inspect.getdoc(item.function) or words).partition("\n")[0]
                functions[name] = CheckFunction(
                    taken[0], title, hidden, bool(item.get_closest_marker("picture")), taken[1:], []
                )
            if (weight := weight_of(item)) is None:
                advice = "Put it above the check, with one number from 0 up: @pytest.mark.weight(2)."
                raise CourseError(f"{self.place(case)}: the weight of {item.originalname} is wrong. {advice}")
            functions[name].weight = weight
            functions[name].per_case |= bool(item.get_closest_marker("per_case"))
            functions[name].says = dict(getattr(item.get_closest_marker("says"), "kwargs", {}))
            functions[name].cases.append(case)
        return list(functions.values())

    def run(self, run: CaseRun) -> BaseException | None:
        """Run a case through pytest, and return what it raised."""
        self.running, self.errors, case = run, [], run.case
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            self._on_its_data(),
            self.setting(run),
        ):
            # With the session as the next item, only session-wide fixtures outlive the case.
            case.item.ihook.pytest_runtest_protocol(item=case.item, nextitem=self.session)
        self.running = None
        return self.errors[0] if self.errors else None

    @contextmanager
    def _on_its_data(self) -> Iterator[None]:
        """A check that reads a table gets the same version as the code that it checks."""
        before = redirect(self.course.replacements)
        try:
            yield
        finally:
            redirect(before)

    def question_of(self, item: pytest.Function) -> str:
        return next(
            (task.name for task in self.topic.tasks if task.question and task.name in item.fixturenames), ""
        )

    @contextmanager
    def setting(self, run: CaseRun) -> Iterator[None]:
        """The check of a question runs as a cell of the notebook would."""
        if not (question := self.question_of(run.case.item)):
            yield
            return
        watch(run.case.item.function, question, run.claim)
        folders = [self.course.exercises, *[self.course.solutions / "checks"] * run.case.hidden]
        with questions.as_in_notebook(folders, run.case.seed):
            run.generators = generator_states()
            yield

    def place(self, case: Case) -> str:
        return self.named(*self.origin(case))

    def origin(self, case: Case) -> tuple[Path, int]:
        """Return where a check is written. That of a default check is where its task is declared."""
        task = getattr(case.item.function, "default_of", "")
        if task and self.seed:
            return case.item.path, Outline(self.source).tasks[task].line
        return case.item.path, case.item.function.__code__.co_firstlineno

    def named(self, file: Path, line: int) -> str:
        is_source = self.seed and file == self.course.reference(self.topic.name)
        return self.source.place(line) if is_source else f"{self.course.relative(file)}:{line}"

    def located(self, error: BaseException, file: Path, line: int) -> str:
        """Describe an error with the innermost line of a check file that it passed through."""
        for frame, number in traceback.walk_tb(error.__traceback__):
            path = Path(frame.f_code.co_filename)
            if path.parent.name == "checks" or path == self.course.reference(self.topic.name):
                file, line = path, number
        if isinstance(error, SyntaxError) and error.filename:
            file, line = Path(error.filename), error.lineno or 1
        if isinstance(error, pytest.FixtureLookupError):
            message = unknown(
                "task or fixture", error.argname or "", [task.name for task in self.topic.tasks]
            )
        else:
            message = str(error) if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
        return f"{self.named(file, line)}: {message}"

    def proxy(self, name: str, request: pytest.FixtureRequest) -> Proxy:
        assert self.running
        return Proxy(self.running, self.topic.task(name), Surroundings.of(request, self.topic))

    @pytest.fixture
    def tmp_path(self) -> Iterator[Path]:
        """pytest's own would keep a folder for each case of each student."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield Path(folder).resolve()

    @pytest.fixture
    def capsys(self) -> Iterator[Printed]:
        """pytest's own needs its whole capturing to be on."""
        printed = Printed()
        with redirect_stdout(printed.out), redirect_stderr(printed.err):
            yield printed

    @pytest.fixture
    def rng(self) -> np.random.Generator:
        assert self.running
        case = self.running.case
        if not case.hidden:
            raise CourseError("`rng` is for hidden checks; visible inputs must be the same on every machine.")
        secret = "" if case.is_public else self.seed
        return np.random.default_rng([case.seed, *f"{secret}/{self.topic.name}".encode()])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Keep the exception, and spare pytest the slow work of formatting it."""
        if call.excinfo:
            self.errors.append(call.excinfo.value)
        outcome: Any = "failed" if call.excinfo else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, when)

    def pytest_exception_interact(
        self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[Any]
    ) -> None:
        if call.excinfo and isinstance(node, pytest.Collector):
            self.errors.append(call.excinfo.value)
