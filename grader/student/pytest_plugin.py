"""Lets plain `pytest` run a workspace's checks, with the student's code in pytest's own process.

That way `--pdb` and an editor's debugger work. There are no limits here, and no marks.
"""

import sys
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import chdir
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from grader.checking.case_run import Answer, CaseFailed, CaseRun, StudentRaised
from grader.checking.cases import Case, case_of
from grader.checking.default_checks import visible_defaults
from grader.checking.oracle import RecordedOracle, call_seed
from grader.checking.plugin import add_markers, task_fixtures
from grader.checking.proxies import Proxy
from grader.checking.surroundings import Surroundings
from grader.course.layout import Course
from grader.execution.loader.program import load_program
from grader.execution.protocol import Call, Reply, Request
from grader.execution.redirect import redirect
from grader.execution.runner.executor import Executor, WrongForm
from grader.feedback import failures
from grader.grading.extract import load_order
from grader.intake.matching import Sources
from grader.intake.student_id import entered_id, variant_of
from grader.intake.workspace import workspace_submission
from grader.model.errors import FairmarkError
from grader.model.kinds import kind

__all__ = [
    "pytest_configure",
    "pytest_pycollect_makeitem",
    "pytest_pycollect_makemodule",
    "pytest_pyfunc_call",
    "pytest_runtest_setup",
]

_CASE = pytest.StashKey[Case]()
_RUN = pytest.StashKey[CaseRun]()


class _Topic:
    """The student's work on one topic, loaded when first called."""

    def __init__(self, checks: Path) -> None:
        self.course = Course.find(checks.parent)
        self.key = self.course.key(name := checks.stem.removeprefix("test_"))
        if (spec := self.key.topic).variants:
            entered = entered_id(Sources(workspace_submission(self.course), self.course.topics), spec)
            self.course = self.course.on(self.course.variant(name, variant_of(entered, spec)))
            self.key = self.course.key(name)
        self.executors: dict[str, Executor] = {}
        self.problems: dict[str, str] | None = None

    def executor(self, task: str) -> Executor:
        if self.problems is None:
            self.problems = {}
            self.load(self.problems)
        if task not in self.executors:
            pytest.fail(self.problems.get(task) or f"`{task}` is not started yet.", pytrace=False)
        return self.executors[task]

    def load(self, problems: dict[str, str]) -> None:
        topic = self.key.topic
        submission = workspace_submission(self.course)
        tasks = [task for task in topic.tasks if not kind(task).is_prose(task)]
        for source, _ in Sources(submission, self.course.topics).with_work(topic):
            order = load_order(topic, source, tasks, submission)
            folder = (self.course.root / source.file).parent
            with chdir(folder):
                program, loaded = load_program(order, lambda _: None, folder)
            executor = Executor(program.namespace, topic.tasks, program.sources, None)
            executor.in_own_process, executor.readings = True, program.places.readings
            for name, definition in loaded.tasks.items():
                if definition.broken_rule:
                    problems.setdefault(name, definition.broken_rule)
                elif definition.state == "ready" and name not in problems:
                    self.executors.setdefault(name, executor)
                elif definition.state == "broken":
                    problems.setdefault(name, definition.reason)


_topic = cache(_Topic)


def pytest_configure(config: pytest.Config) -> None:
    add_markers(config)


class _ChecksFile(pytest.Module):
    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        key = _topic(self.path).key
        redirect(_topic(self.path).course.replacements)
        checked = {t.name for t in key.topic.tasks if kind(t).takes_checks and t.name not in key.forms}
        vars(self.obj).update(visible_defaults(key.topic, RecordedOracle(key), checked))
        return super().collect()


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    if module_path.parent.name != "checks":
        return None
    try:
        tasks = _topic(module_path).key.topic.tasks
    except FairmarkError as error:
        raise pytest.UsageError(str(error)) from None
    sys.path.append(str(module_path.parent))  # for the helpers that checks share
    plugin = task_fixtures([task.name for task in tasks], _proxy)
    if not parent.config.pluginmanager.has_plugin(str(module_path)):
        parent.config.pluginmanager.register(plugin, str(module_path))
    return _ChecksFile.from_parent(parent, path=module_path)


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem() -> Generator[None, Any, Any]:
    """Number a function's cases before any selection, as the answer key does."""
    made = yield
    if not isinstance(made, list):
        return made
    counts: Counter[str] = Counter()
    for item in made:
        if isinstance(item, pytest.Function):
            item.stash[_CASE] = case_of(item, counts, None)
            item.extra_keyword_matches.update(item.fixturenames)  # so that `-k TASK` selects its checks
    return [item for item in made if not item.get_closest_marker("picture")]


def pytest_runtest_setup(item: pytest.Item) -> None:
    redirect(_topic(item.path).course.replacements if item.path.parent.name == "checks" else {})


def _proxy(name: str, request: pytest.FixtureRequest) -> Proxy:
    item = request.node
    topic, case = _topic(item.path), item.stash[_CASE]

    def ask(asked: Request) -> Reply:
        executor = topic.executor(asked.task)
        executor.last_error = None
        with chdir(topic.course.exercises):
            return executor.run(Call(asked, call_seed(case.seed, asked), 0))

    def reference(requests: list[Request]) -> Answer:
        return Answer(RecordedOracle(topic.key).reply("", case.id, case.seed, requests))

    run = item.stash.setdefault(_RUN, CaseRun(case, ask, reference, case.id in topic.key.plain))
    return Proxy(run, topic.key.topic.task(name), Surroundings.of(request, topic.key.topic))


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, Any, Any]:
    try:
        return (yield)
    except (CaseFailed, StudentRaised) as error:
        run = pyfuncitem.stash[_RUN]
        run.error = error
    topic = _topic(pyfuncitem.path)
    raised = topic.executor(run.own_calls[-1].request.task).last_error if run.fault else None
    if raised and not isinstance(raised, WrongForm):
        raise raised  # with its own frames, for the debugger
    failure = failures.describe(run, topic.key.topic)
    shown = [
        f"{label}: {value.text}"
        for label, value in (("got", failure.got), ("expected", failure.expected))
        if value
    ]
    pytest.fail("\n".join([failure.summary, failure.call, *shown]), pytrace=False)
