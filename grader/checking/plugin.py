"""The pytest side of the judge: collects a topic's checks once, and runs any case as often as asked."""

import inspect
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest

from grader.checking.case_run import CaseRun
from grader.checking.cases import MARKERS, Case, CheckFunction, case_of, weight_of
from grader.checking.proxies import Proxy
from grader.checking.surroundings import Printed, Surroundings
from grader.course.layout import Course
from grader.model.errors import CourseError, unknown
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
        def task(request: pytest.FixtureRequest) -> Proxy:
            return proxy(name, request)

        return pytest.fixture(name=name)(task)

    plugin = ModuleType("fairmark_tasks")
    vars(plugin).update({f"task_{name}": fixture_for(name) for name in names})
    return plugin


class Checks:
    """One pytest session, kept open. It is also the plugin that hears how each case ended."""

    def __init__(self, course: Course, topic: TopicSpec, seed: str | None) -> None:
        """`seed` is the course's secret; without it, only the visible checks are collected."""
        self.course, self.topic, self.seed = course, topic, seed
        self.errors: list[BaseException] = []
        self.running: CaseRun | None = None
        files = [course.visible_checks(topic.name), *([course.hidden_checks(topic.name)] if seed else [])]
        folders = [str(file.parent) for file in files]
        arguments = ["--noconftest", "--assert=plain", "--import-mode=importlib", f"--rootdir={course.root}"]
        arguments += ["-c", str(Path(__file__).with_name("checks.ini")), "--disable-plugin-autoload"]
        arguments += [f"--confcutdir={course.root}"]  # or pytest lists every folder above the course
        arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS]
        earlier = set(sys.modules)
        sys.path[:0] = folders
        try:
            with warnings.catch_warnings(action="ignore"):
                items = self.collect(arguments, [str(file) for file in files if file.exists()])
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
        self.functions = self.group(items)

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

    def group(self, items: list[pytest.Function]) -> list[CheckFunction]:
        tasks = [task.name for task in self.topic.tasks]
        functions: dict[str, CheckFunction] = {}
        counts: Counter[str] = Counter()
        for item in items:
            hidden = item.path.is_relative_to(self.course.solutions)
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
            functions[name].cases.append(case)
        return list(functions.values())

    def run(self, run: CaseRun) -> BaseException | None:
        """Run a case through pytest, and return what it raised."""
        self.running, self.errors, case = run, [], run.case
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            # With the session as the next item, only session-wide fixtures outlive the case.
            case.item.ihook.pytest_runtest_protocol(item=case.item, nextitem=self.session)
        self.running = None
        return self.errors[0] if self.errors else None

    def place(self, case: Case) -> str:
        return f"{self.course.relative(case.item.path)}:{case.item.function.__code__.co_firstlineno}"

    def located(self, error: BaseException, file: Path, line: int) -> str:
        """Describe an error with the innermost line of a check file that it passed through."""
        for frame, number in traceback.walk_tb(error.__traceback__):
            if Path(frame.f_code.co_filename).parent.name == "checks":
                file, line = Path(frame.f_code.co_filename), number
        if isinstance(error, SyntaxError) and error.filename:
            file, line = Path(error.filename), error.lineno or 1
        if isinstance(error, pytest.FixtureLookupError):
            message = unknown(
                "task or fixture", error.argname or "", [task.name for task in self.topic.tasks]
            )
        else:
            message = str(error) if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
        return f"{self.course.relative(file)}:{line}: {message}"

    def proxy(self, name: str, request: pytest.FixtureRequest) -> Proxy:
        assert self.running
        return Proxy(self.running, self.topic.task(name), Surroundings.of(request))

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
