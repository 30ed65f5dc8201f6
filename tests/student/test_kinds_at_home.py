"""Every kind of task through the commands, a real kernel and plain pytest."""

import re
import shutil
import sys

import nbclient
import nbformat
import pytest
from courses import make_course
from homework import FILES, RIGHT, filled, saved
from student.commands import run

from grader.classroom.output.folder import Output
from grader.classroom.store.migration import open_store
from grader.model.topic import MarkingGuide


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("homework") / "course", FILES)
    assert run(course.root, "release", "../workspace")[0] == 0
    return course


@pytest.fixture
def workspace(course, tmp_path):
    return shutil.copytree(course.root.with_name("workspace"), tmp_path / "workspace")


def answer(course, workspace, answers):
    (workspace / "exercises/sales.ipynb").write_bytes(saved(filled(course, answers)))


def checks_in_a_kernel(workspace):
    notebook = nbformat.read(workspace / "exercises/sales.ipynb", 4)
    nbclient.execute(notebook, cwd=str(workspace / "exercises"), timeout=120, allow_errors=True)
    return {
        cell.id.removeprefix("check-"): cell.outputs[0].get("data", cell.outputs[0])["text/plain"]
        for cell in notebook.cells
        if cell.id.startswith("check-")
    }


def test_a_waiting_answer_is_no_failure_and_a_missing_one_is(course, workspace):
    answer(course, workspace, RIGHT)
    status, said = run(workspace, "sales", "--pass-mark", "100")
    assert status == 0
    assert re.search(r"… complete .* only marking shows if it is right", said)
    answer(course, workspace, RIGHT | {"discussion": ""})
    assert run(workspace, "sales")[0] == 1
    assert run(workspace, "sales", "--pass-mark", "85")[0] == 0  # 19 of 22


def test_check_in_a_kernel(course, workspace):
    loop = "residuals = y - intercept - slope * x\nmse = sum(r * r for r in residuals)"
    answer(course, workspace, RIGHT | {"errors": loop, "linear": 'linear = "B"'})
    shown = checks_in_a_kernel(workspace)
    assert "without loops" in shown.pop("errors")
    assert "A tree has steps." in shown.pop("linear")
    assert "waits for a marker" in shown.pop("discussion")
    assert "waits for a marker" in shown.pop("trend")
    assert [name for name, text in shown.items() if "[passed]" not in text or "[failed]" in text] == []


def test_check_in_a_kernel_on_the_untouched_handout(workspace):
    shown = checks_in_a_kernel(workspace)
    assert [name for name, text in shown.items() if "not started" not in text] == []


def test_plain_pytest_has_the_default_checks(course, workspace):
    answer(course, workspace, RIGHT | {"metric": "metric = 2"})
    status, said = run(workspace, "-m", "pytest", "-q", program=[sys.executable])
    assert status == 1
    assert "1 failed, 13 passed" in said
    assert "The options are A, B, C" in said


def test_a_batch_keeps_what_markers_need(course, tmp_path):
    (tmp_path / "in/ada").mkdir(parents=True)
    (tmp_path / "in/ada/sales.ipynb").write_bytes(saved(filled(course, RIGHT)))
    assert run(course.root, "batch", str(tmp_path / "in"), "--out", str(tmp_path / "out"))[0] == 0
    with open_store(Output(tmp_path / "out")) as store:
        assert store.get(MarkingGuide, "sales.discussion").rubric["Concludes"] == 1
    pages = [file.read_text("utf-8") for file in (tmp_path / "out/students").rglob("*.*")]
    assert pages and not any("no pattern remains" in page for page in pages)
