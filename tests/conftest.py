import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from grader.authoring.build import build
from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.model.submission import Submission

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ["FAIRMARK_CONTAINER_ENGINE"] = "no-engine"  # no test may start this machine's Docker by accident
if sys.platform != "linux":  # these test the kernel's confinement, or what runs on a service's Linux machines
    collect_ignore = ["execution/test_confinement.py", "platforms/test_gradescope.py"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Outside Linux, skip a test that has asked for confinement."""
    report = yield
    if sys.platform != "linux" and report.failed and "cannot be confined on this" in report.longreprtext:
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, "needs confinement")
    return report


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    """A built copy of tests/small_course."""
    root = tmp_path_factory.mktemp("small") / "course"
    shutil.copytree(Path(__file__).with_name("small_course"), root)
    course = Course(root)
    assert not any(outcome.is_problem for outcome in build(course))
    return course


@pytest.fixture(scope="session")
def small_judge(small_course):
    with Judge(small_course, Settings(hidden=True, confined=sys.platform == "linux")) as judge:
        yield judge


@pytest.fixture
def mark(small_judge):
    """Grade files, given as {name: text or bytes}, on a topic of the small course."""

    def mark(files, topic="trees", **options):
        contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        return small_judge.grade(Submission("ada", contents), [topic], **options)

    return mark
