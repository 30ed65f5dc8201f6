"""`grade` as a student runs it: real processes in a real workspace."""

import json
import os
import select
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import nbclient
import nbformat
import pytest
from answers import GINI, HEAD, RIGHT, SIGMOID, WEIGHTED, notebook
from student.commands import GRADE, run, write

from grader.cli import COMMANDS
from grader.course.layout import Course
from grader.student.run import Practice
from grader.student.targets import Target

TWO_CLASSES = GINI.replace("set(labels)", "(0, 1)")


@pytest.fixture
def workspace(small_course, tmp_path):
    folder = tmp_path / "my wörk"
    shutil.copytree(small_course.root, folder, ignore=shutil.ignore_patterns("solutions"))
    return folder


@pytest.mark.parametrize("variables", [{}, {"FAIRMARK_PORTABLE": "1"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}])
def test_a_student_learns_what_is_wrong_and_fixes_it(workspace, variables):
    write(workspace, TWO_CLASSES + WEIGHTED)
    status, output = run(workspace, "trees", "--json", "out.json", **variables)
    assert status == 1
    assert "gini([0, 1, 2, 2, 2, 1, 0])" in output and "Only two classes are counted." in output
    assert "Only two classes are counted." in (workspace / "feedback.html").read_text("utf-8")
    tasks = json.loads((workspace / "out.json").read_bytes())["tasks"]
    assert [(task["id"], task["status"]) for task in tasks] == [
        ("trees.gini", "failed"),
        ("trees.weighted_gini", "failed"),
        ("trees.sigmoid", "missing"),
    ]
    write(workspace, RIGHT)
    assert run(workspace / "exercises", "trees", **variables)[0] == 0


def test_tasks_and_files_can_be_named(workspace):
    write(workspace, GINI)
    (workspace / "hw 1.ipynb").write_text(notebook(RIGHT))
    assert [run(workspace, name)[0] for name in ("trees.gini", "exercises/trees.py", "hw 1.ipynb")] == [
        0,
        1,
        0,
    ]


def test_hints_come_one_at_a_time(workspace):
    first, second = run(workspace, "hint", "trees.gini")[1], run(workspace, "hint", "trees.gini")[1]
    assert "Count each class." in first and "Square the shares." not in first
    assert "Square the shares." in second


@pytest.mark.parametrize(
    ("argument", "words"),
    [("tres", "did you mean 'trees'"), ("trees.gni", "did you mean 'trees.gini'"), ("x.py", "no file")],
)
def test_a_slip_gets_one_sentence(workspace, argument, words):
    status, output = run(workspace, argument)
    assert (status, output.count("\n")) == (2, 1) and words in output


def test_a_wrong_folder_gets_one_sentence(tmp_path):
    status, output = run(tmp_path)
    assert (status, output.count("\n")) == (2, 1) and "grade start" in output


def test_an_edited_check_is_noticed(workspace):
    (workspace / "exercises/checks/test_trees.py").write_text("")
    status, output = run(workspace, "trees")
    assert status == 3 and "grade update" in output


def test_every_command_has_an_example():
    from click.testing import CliRunner

    from grader.cli import grade

    for command in COMMANDS:
        assert "Example" in CliRunner().invoke(grade, [command, "--help"]).output, command


def test_output_for_ci(workspace):
    write(
        workspace,
        RIGHT + "def sigmoid(z):\n    print('\\n::error::forged\\0')\n    raise ValueError('\\n::error::x')",
    )
    summary = workspace / "summary.md"
    options = ["trees", "--junit", "junit.xml", "--pass-mark", "60"]
    status, output = run(workspace, *options, GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY=str(summary))
    commands = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert status == 0 and "sigmoid" in summary.read_text("utf-8")
    assert len(commands) == 1 and commands[0].startswith("::error file=exercises/trees.py,")
    assert len(ElementTree.parse(workspace / "junit.xml").findall(".//testcase")) == 3
    assert run(workspace, "trees", "--pass-mark", "70")[0] == 1


def test_a_topic_without_heavy_libraries_imports_none(workspace):
    spy = "import sys\n    assert not {'sklearn', 'pandas'} & set(sys.modules)\n    n = len"
    write(workspace, GINI.replace("n = len", spy))
    status, output = run(workspace, "trees.gini", program=[sys.executable, "-X", "importtime", *GRADE[1:]])
    assert status == 0 and "numpy" in output and "sklearn" not in output and "pandas" not in output


def test_plain_pytest_runs_the_code_in_its_own_process(workspace):
    write(workspace, TWO_CLASSES + WEIGHTED + "def sigmoid(z):\n    return 1 / 0")
    status, output = run(workspace, "-q", "-k", "trees", program=[sys.executable, "-m", "pytest"])
    assert status == 1 and "5 failed, 4 passed" in output
    assert "expected 0.653061" in output and ">       return 1 / 0" in output
    assert (
        "2 failed, 10 deselected"
        in run(workspace, "-k", "sigmoid", program=[sys.executable, "-m", "pytest"])[1]
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("variables", [{}, {"FAIRMARK_PORTABLE": "1"}])
def test_watch_in_a_terminal(workspace, variables):
    ours, theirs = os.openpty()
    environment = {**os.environ, "COLUMNS": "120", **variables}
    watch = subprocess.Popen(
        [*GRADE, "watch", "trees"], cwd=workspace, stdin=theirs, stdout=theirs, env=environment
    )

    def shows(text):
        screen = b""
        while text.encode() not in screen and select.select([ours], [], [], 120)[0]:
            screen += os.read(ours, 4096)
        return text.encode() in screen

    try:
        assert shows("q quit")
        write(workspace, TWO_CLASSES)
        assert shows("Only two classes")
        os.write(ours, b"h")
        assert shows("Count each class.")
        write(workspace, "")
        (workspace / "exercises/trees.ipynb").write_text(notebook(RIGHT))
        assert shows("12/12")
        os.write(ours, b"l")
        assert shows("weighted_gini")
        os.write(ours, b"q")
        assert watch.wait(120) == 0
    finally:
        watch.kill()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("saved", ["py", "ipynb"])
def test_a_preview_checks_the_edited_task_and_keeps_the_other_results(workspace, saved):
    def save(gini, sigmoid=SIGMOID):
        cells = HEAD, gini, WEIGHTED, sigmoid
        text = notebook(*cells) if saved == "ipynb" else "".join(cells)
        (workspace / f"exercises/trees.{saved}").write_text(text)

    def passed(result):
        return [task.status == "passed" for task in result.tasks]

    save(GINI)
    with Practice(Course(workspace), [Target("trees")]) as practice:
        assert passed(practice.check()) == [True, True, True]
        assert practice.preview(None) is None
        save(TWO_CLASSES)
        preview = practice.preview(None)
        assert passed(preview) == [False, True, True] and preview.score < 12
        assert "Only two classes" in preview.tasks[0].mistake.message
        assert passed(practice.check()) == [False, False, True]
        save(GINI, SIGMOID + "    # most tasks are edited\n")
        assert practice.preview(None) is None


def test_check_in_a_real_kernel(workspace):
    lesson = nbformat.read(workspace / "exercises/trees.ipynb", 4)
    cells = [
        TWO_CLASSES + "check(gini)",
        WEIGHTED + "check(weighted_gini)",
        GINI + "np.random.seed(1)\ncheck(gini)\nprint(np.random.randint(1000))",
        "def gini(y):\n    while True: pass\ncheck(gini)",
        "from scipy.special import expit\ndef sigmoid(z):\n    return expit(z)\ncheck(sigmoid)",
        "def sigmoid(z):\n    return z[99]\ncheck(sigmoid)",
        "total = 7\ncheck('total', 'models')",
        "check('gni')",
        "def gini(y):\n    return input('Labels?')\ncheck(gini)",
    ]
    lesson.cells += map(nbformat.v4.new_code_cell, cells)
    nbclient.execute(lesson, cwd=str(workspace / "exercises"), timeout=120)
    shown = [
        "".join(output.get("text") or output.data["text/html"] for output in cell.outputs)
        for cell in lesson.cells
        if cell.get("outputs")
    ]
    untouched, (wrong, dependent, right, endless, library, raising, value, slip, asking) = (
        shown[:3],
        shown[3:],
    )
    assert all("not started" in html for html in untouched)
    assert "Only two classes are counted." in wrong and "first" in dependent
    assert "passed" in right and right.endswith("37\n")
    assert "time limit" in endless and "from scratch" in library and "return z[99]" in raising
    assert "passed" in value and "did you mean 'gini'" in slip and "no keyboard" in asking
