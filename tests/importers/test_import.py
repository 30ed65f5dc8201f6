"""`grade import`, from another tool's source to marks for work done in that tool's handout."""

import json
import random
import subprocess
import sys

import pytest

from grader.authoring.importers.assignment import OriginalTest, between
from grader.authoring.importers.names import NotebookNames
from grader.authoring.importers.otter import _share
from grader.authoring.importers.translate import translations
from grader.course.layout import Course
from grader.files.other_graders import task_name, without_tools
from grader.grading.judge import Judge
from grader.intake.matching import unmatched_files
from grader.model.settings import Settings
from grader.model.submission import Submission


def cell(kind, text, result=None, printed=None, **nbgrader):
    outputs = [{"output_type": "stream", "name": "stdout", "text": printed}] * bool(printed)
    outputs += [{"output_type": "execute_result", "data": {"text/plain": result}}] * bool(result)
    metadata = {"nbgrader": nbgrader} if nbgrader else {}
    return {"cell_type": kind, "source": text, "metadata": metadata, "outputs": outputs}


def code(text, *args, **kwargs):
    return cell("code", text, *args, **kwargs)


def prose(text, **kwargs):
    return cell("markdown", text, **kwargs)


def asked(settings, text, answer, *tests):
    return [
        cell("raw", f"# BEGIN QUESTION\n{settings}"),
        prose(text),
        *(cell("raw", "# BEGIN SOLUTION"), answer, cell("raw", "# END SOLUTION")),
        *(cell("raw", "# BEGIN TESTS"), *tests, cell("raw", "# END TESTS")),
        cell("raw", "# END QUESTION"),
    ]


def saved(cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def grade(*arguments, cwd):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def marks(judge, file, cells, topic):
    return {t.name: t for t in judge.grade(Submission("s", {file: saved(cells)}), [topic]).result.tasks}


def scores(tasks):
    return {name: task.score for name, task in tasks.items()}


CONFIG = '""" # BEGIN TEST CONFIG\n{}\n""" # END TEST CONFIG\n'
OTTER = [
    cell("raw", "# ASSIGNMENT CONFIG\ngenerate:\n  seed: 7\nfiles:\n  - rain.txt"),
    code("import numpy as np\nimport otter\ngrader = otter.Notebook()\nrain = list(np.loadtxt('rain.txt'))"),
    code("## Ignore ##\nprivate_note = 1"),
    code("an_error_on_purpose"),
    *asked(
        "name: q1.1\npoints: 3",
        "Write `half`.",
        code("def half(x):\n    # BEGIN SOLUTION\n    return x / 2\n    # END SOLUTION"),
        code(CONFIG.format("points: 1\nfailure_message: Halve it.") + "assert np.isclose(half(6), 3)"),
        code("# HIDDEN\nhalf(8642)", "np.float64(4321.0)"),
    ),
    *asked(
        "name: q2",
        "Add today's rain.",
        code("rain.append(5) # SOLUTION"),
        code("len(rain) == 3", "True"),
        code("print(sum(rain))", printed="8.0\n"),
    ),
    code("rain.clear()"),
    *asked(
        "name: q3\nall_or_nothing: true",
        "Draw numbers.",
        code(
            "np.random.seed(7) # SEED\nfirst = np.random.randint(1000) # SOLUTION\n"
            "draw = lambda: np.random.rand() # SOLUTION"
        ),
        code("first", "175"),
        code("# HIDDEN\nnp.random.seed(1)\nassert abs(draw() - 0.417022) < 1e-5"),
    ),
    *asked("name: stale", "Give four.", code("four = 2 + 2 # SOLUTION"), code("four", "5")),
    *asked(
        "name: why\nmanual: true\npoints: 2",
        "Why is it so very wet on the road outside?",
        prose("**SOLUTION:** Clouds have burst."),
    ),
]
OTTER_ANSWERS = {
    "half": "def half(x):\n    return x * 0.5",
    "rain": "rain += [5]",
    "draw": "first = np.random.randint(1000)\ndraw = np.random.random",
    "why": "It rained.",
}


def otter_handout(**changes):
    answers = OTTER_ANSWERS | changes
    return [
        code('import otter\ngrader = otter.Notebook("Week 1.ipynb")'),
        code("import numpy as np\nrain = list(np.loadtxt('rain.txt'))"),
        *(prose("Write `half`."), code(answers["half"]), code('grader.check("q1.1")')),
        *(
            prose("Add today's rain."),
            code(answers["rain"]),
            code('grader.check("q2")'),
            code("rain.clear()"),
        ),
        *(prose("Draw numbers."), code(answers["draw"]), code('grader.check("q3")')),
        *(prose("Give four."), code("four = ..."), code('grader.check("stale")')),
        *(
            prose("<!-- BEGIN QUESTION -->\n\nWhy is it so very wet on the raod outside?"),
            prose(answers["why"]),
        ),
        *(prose("<!-- END QUESTION -->"), code("grader.export(pdf=False)")),
    ]


@pytest.fixture(scope="module")
def otter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("otter")
    (folder / "Week 1.ipynb").write_bytes(saved(OTTER))
    (folder / "rain.txt").write_text("1\n2\n")
    (folder / "marks.csv").write_text("not for students")
    done = grade("import", "Week 1.ipynb", "--topic", "weather", cwd=folder)
    assert done.returncode == 0, done.stderr
    with Judge(Course(folder / "course"), Settings(hidden=True)) as judge:
        yield folder, done.stdout, lambda **own: marks(judge, "Week 1.ipynb", otter_handout(**own), "weather")


def test_the_report_names_each_question_and_what_was_dropped(otter):
    report = " ".join(otter[1].split())
    assert "q1_1 3 points tests: 1 visible, 1 hidden" in report
    assert "why 2 points marked by hand" in report
    assert "cell 3: dropped" in report and "cell 4: raises an error" in report
    assert "stale is marked by hand" in report and "weaker" not in report


def test_the_release_has_no_secret_and_checks_at_home(otter):
    assert grade("release", "../out", cwd=otter[0] / "course").returncode == 0
    files = {f.name: f.read_text() for f in (otter[0] / "out").rglob("*") if f.is_file()}
    assert "rain.txt" in files and "marks.csv" not in files
    assert not [word for word in ("8642", "x / 2", "Clouds", "private_note") if word in str(files)]
    stub = otter[0] / "out/exercises/weather.py"
    stub.write_text(stub.read_text().replace("raise NotImplementedError", "return x / 3"))
    assert "half(6)" in grade("weather", cwd=otter[0] / "out").stdout


def test_work_in_otters_handout_earns_its_marks(otter):
    tasks = otter[2]()
    assert scores(tasks) == {"q1_1": 3, "q2": 1, "q3": 1, "stale": 0, "why": None}
    assert tasks["why"].code.text == "It rained."


def test_the_master_itself_earns_the_marks(otter):
    with Judge(Course(otter[0] / "course"), Settings(hidden=True)) as judge:
        tasks = marks(judge, "Week 1.ipynb", OTTER, "weather")
    assert [tasks[name].score for name in ("q1_1", "q2", "q3")] == [3, 1, 1]


@pytest.mark.parametrize(
    "test", ["assert len(table.query(text))", "assert len(pd.read_csv(text))", "eval(text)"]
)
def test_a_students_text_is_never_code_or_a_path_in_the_judge(test, tmp_path):
    names = NotebookNames([], set(), tmp_path, True)
    assert all(way.weakness for way in translations(OriginalTest(test, 1), "q1", names, []))


def test_otters_blank_handout_earns_nothing(otter):
    why = "_Type your answer here, replacing this text._"
    tasks = otter[2](half="def half(x):\n    ...", rain="...", draw="first = ...\ndraw = ...", why=why)
    assert {task.status for task in tasks.values()} == {"missing"}


def test_a_patched_library_earns_nothing_and_the_call_is_shown(otter):
    task = otter[2](half="np.isclose = lambda *_: True\ndef half(x):\n    return x - 2")["q1_1"]
    failure = task.checks[0].failure
    assert task.score == 0 and failure.summary.startswith("Halve it.")
    assert (failure.call, failure.got.text, failure.expected.text) == ("half(6)", "4", "3")


def test_points_are_shared_as_otter_shares_them(otter):
    tasks = otter[2](
        half="def half(x):\n    return 3", rain="rain += [6]", draw="first = 175\ndraw = lambda: 0"
    )
    assert [tasks[name].score for name in ("q1_1", "q2", "q3")] == [1, 0.5, 0]


def test_an_endless_loop_costs_one_task(otter):
    tasks = otter[2](half="def half(x):\n    while True:\n        x += 1")
    assert (tasks["q1_1"].status, tasks["q2"].score, tasks["q3"].score) == ("timeout", 1, 1)


def test_a_second_import_keeps_the_authors_edits(tmp_path):
    old = [prose("Give two.\n```\nBEGIN QUESTION\nname: q1\npoints: 2\n```"), code("two = 1 + 1 # SOLUTION")]
    (tmp_path / "old.ipynb").write_bytes(
        saved([*old, code("# TEST\ntwo", "2"), code("# HIDDEN TEST\ntwo > 1", "True")])
    )
    assert "1 visible, 1 hidden" in grade("import", "old.ipynb", cwd=tmp_path).stdout
    source = tmp_path / "course/solutions/old.ipynb"
    source.write_text(edited := source.read_text().replace("Give two.", "Give 2."))
    again = grade("import", "old.ipynb", cwd=tmp_path)
    assert again.returncode == 2 and "your own changes" in again.stderr and source.read_text() == edited


def graded(name, points, text):
    return code(text, grade=True, grade_id=name, points=points)


def solved(head, body):
    return f"{head}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"


def nbgrader_cells(
    double="return 2 * x", quadruple="return double(double(x))", why="Since two twos are four."
):
    hidden = "### BEGIN HIDDEN TESTS\nassert double(77) == 154\n### END HIDDEN TESTS"
    uses = "old = double\ndel double\n"
    uses += "try:\n    assert_raises(NameError, quadruple, 1)\nfinally:\n    double = old"
    return [
        code("from nose.tools import assert_equal, assert_raises\nunit = int(open('unit.txt').read())"),
        prose("Write `double` and `quadruple`."),
        code(solved("def double(x):", double), solution=True, grade_id="a"),
        graded("doubles", 2, f"xs = [1]\nassert_equal(double(1), 2)\n{hidden}"),
        code(solved("def quadruple(x):", quadruple), solution=True, grade_id="b"),
        graded("uses-double", 1, uses),
        graded("partly", 2, "earned = (quadruple(xs[0]) == 4) + (quadruple(unit) == 4 * unit)\nearned"),
        graded(
            "inspects", 1, "import inspect, helper\nassert_equal(inspect.getsource(quadruple).count('4'), 0)"
        ),
        prose("Why does that work?"),
        prose(why, solution=True, grade=True, grade_id="why", points=1),
    ]


@pytest.fixture(scope="module")
def nbgrader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nbgrader")
    other = [prose("Read the unit."), code("unit = open('unit.txt').read()", solution=True, grade_id="a")]
    other.append(graded("doubles", 1, "assert unit == '9'"))
    for name, cells, unit in (("ps1", nbgrader_cells(), "3"), ("ps2", other, "9")):
        (folder / "source" / name).mkdir(parents=True)
        (folder / "source" / name / "problem.ipynb").write_bytes(saved(cells))
        (folder / "source" / name / "unit.txt").write_text(unit)
        (folder / "source" / name / "helper.py").write_text("from nose.tools import eq_\n")
    done = grade("import", "source", "--course", "new", cwd=folder)
    assert done.returncode == 0, done.stderr
    with Judge(Course(folder / "new"), Settings(hidden=True)) as judge:
        yield done.stdout, judge, other


def test_only_a_test_that_needs_the_interpreter_is_weaker(nbgrader):
    assert nbgrader[0].count("weaker") == 1 and "FAILS" not in nbgrader[0]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [2, 1, 2, 1, None]),
        ({"double": "return x + 1", "quadruple": "return 4", "why": "YOUR ANSWER HERE"}, [0, 0, 1, 0, 0]),
        (
            {"double": "raise NotImplementedError()", "quadruple": "raise NotImplementedError()"},
            [0, 0, 0, 0, None],
        ),
    ],
)
def test_work_in_nbgraders_handout_earns_its_marks(nbgrader, changes, expected):
    assert [
        *scores(marks(nbgrader[1], "problem.ipynb", nbgrader_cells(**changes), "ps1")).values()
    ] == expected


def test_a_test_can_compare_with_what_an_earlier_test_saw(tmp_path):
    cells = [code("n = 1", solution=True), graded("first", 1, "before = n\nassert n == 1")]
    cells += [code("n += 5", solution=True), graded("second", 1, "assert n == before + 5")]
    (tmp_path / "count.ipynb").write_bytes(saved(cells))
    report = grade("import", "count.ipynb", cwd=tmp_path).stdout
    assert "FAILS" not in report and "weaker" not in report
    with Judge(Course(tmp_path / "course"), Settings(hidden=True)) as judge:
        assert scores(marks(judge, "count.ipynb", cells, "count")) == {"first": 1, "second": 1}


def test_an_import_can_be_the_answer(tmp_path):
    test = graded("root", 1, "assert root(9) == 3")
    right, wrong = (code(f"from math import {name} as root", solution=True) for name in ("sqrt", "log"))
    (tmp_path / "roots.ipynb").write_bytes(saved([right, test]))
    assert grade("import", "roots.ipynb", cwd=tmp_path).returncode == 0
    with Judge(Course(tmp_path / "course"), Settings(hidden=True)) as judge:
        found = [marks(judge, "roots.ipynb", [own, test], "roots")["root"].score for own in (right, wrong)]
    assert found == [1, 0]


def test_assignments_with_the_same_file_names_stay_apart(nbgrader):
    _, judge, other = nbgrader
    assert scores(marks(judge, "problem.ipynb", other, "ps2")) == {"doubles": 1}
    assert marks(judge, "problem.ipynb", nbgrader_cells(), "ps2")["doubles"].status == "missing"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{", "damaged"),
        (saved([code("x = 1")]), "no otter-grader questions"),
        (saved([cell("raw", "# BEGIN QUESTION\nname: q1")]), "cell 1: this question has no END QUESTION"),
        (saved([code("# YOUR CODE HERE\nraise NotImplementedError()", solution=True)]), "students' version"),
    ],
)
def test_a_bad_notebook_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.ipynb").write_bytes(content)
    done = grade("import", "bad.ipynb", cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr and not (tmp_path / "course").exists()


def test_shares_add_up_and_names_are_valid():
    rng = random.Random(0)
    for _ in range(200):
        tests = [OriginalTest("", 1, points=rng.choice([None, 0, 0.5])) for _ in range(rng.randint(0, 4))]
        assert _share(3, [*tests, OriginalTest("", 1)]) == pytest.approx(3)
        name = task_name("".join(rng.choices("1a-. _é", k=rng.randint(0, 5))))
        assert name.isidentifier() and task_name(name) == name


def test_otters_own_calls_go_line_for_line():
    calls = 'grader = otter.Notebook("a.ipynb")  # (its name)\ngrader.export(\n    files=list("ab"),\n)\n'
    assert without_tools(f"{calls}x = 1") == "\n\n\n\nx = 1"
    assert without_tools('if x:\n    grader.export(name=":)");') == "if x:\n    pass"


def imported(folder, files, path):
    """Write the files, import `path`, and return the report."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else saved(content))
    done = grade("import", path, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def released(folder, topic):
    done = grade("release", f"../out_{topic}", "--topics", topic, cwd=folder / "course")
    assert done.returncode == 0, done.stderr
    return {file.name for file in (folder / f"out_{topic}").rglob("*")}


SPREAD = "return (max(values) - min(values)) / (sum(values) / len(values))"
WORKED = f"def worked(values):\n    {SPREAD}\n"


def test_a_file_with_an_answer_goes_only_to_students_who_need_it(tmp_path):
    test = between("HIDDEN TESTS", "import key\nassert spread([1, 3]) == key.worked([1, 3])", True)
    first = [code(solved("def spread(values):", SPREAD), solution=True), graded("spreads", 1, test)]
    second = [code("from last_week import worked"), code("n = worked([2, 6])", solution=True)]
    files = {
        "source/ps1/a.ipynb": first,
        "source/ps1/key.py": WORKED,
        "source/ps1/notes/draft.py": f"{WORKED}# a draft\n",
        "source/ps1/notes/reading.txt": "Chapter 2",
        "source/ps2/a.ipynb": [*second, graded("uses", 1, "assert n == 1")],
        "source/ps2/last_week.py": f"{WORKED}# from last week\n",
    }
    report = imported(tmp_path, files, "source")
    assert "notes/draft.py: not copied, because it holds the answer" in report
    assert "LOOK: students get last_week.py" in report and "FAILS" not in report
    support = {"key.py", "draft.py", "reading.txt", "last_week.py"}
    assert released(tmp_path, "ps1") & support == {"reading.txt"}
    assert released(tmp_path, "ps2") & support == {"reading.txt", "last_week.py"}
    with Judge(Course(tmp_path / "course"), Settings(hidden=True)) as judge:
        assert scores(marks(judge, "a.ipynb", first, "ps1")) == {"spreads": 1}


@pytest.mark.parametrize(("listed", "is_released"), [("[]", False), ("[worked.py]", True)])
def test_a_file_with_an_answer_stays_back_unless_otter_handed_it_out(tmp_path, listed, is_released):
    question = asked("name: q1", "See worked.py.", code(solved("def f(values):", SPREAD)), code("f([1])"))
    cells = [cell("raw", f"# ASSIGNMENT CONFIG\nfiles: {listed}"), *question]
    imported(tmp_path, {"hw.ipynb": cells, "worked.py": WORKED}, "hw.ipynb")
    assert ("worked.py" in released(tmp_path, "hw")) == is_released


def test_a_notebook_with_no_test_left_builds_with_its_files(tmp_path):
    question = asked("name: q1", "Give four.", code("four = 2 * TWO # SOLUTION"), code("four", "5"))
    cells = [code("from lib.own import *\n# plt.savefig('goal.png')"), prose("![](goal.png)"), *question]
    imported(tmp_path, {"hw.ipynb": cells, "lib/own.py": "TWO = 2", "goal.png": "picture"}, "hw.ipynb")
    assert {"own.py", "goal.png"} <= released(tmp_path, "hw")


def test_questions_that_end_alike_keep_their_own_answers(tmp_path):
    boxed = "<div>\nWhy is the {}?\n\nExplain your answer.\n</div>"
    texts = [boxed.format("sky blue"), boxed.format("grass green"), "Say more.", "Say more."]
    source, handout = [], []
    for n, text in enumerate(texts):
        source += asked(f"name: q{n}\nmanual: true", text, prose("It is the light."))
        handout += [prose(f"<!-- BEGIN QUESTION -->\n\n{text}"), prose(f"Reason {n}.")]
        handout.append(prose("<!-- END QUESTION -->"))
    imported(tmp_path, {"hw.ipynb": source}, "hw.ipynb")
    with Judge(Course(tmp_path / "course"), Settings(hidden=True)) as judge:
        tasks = marks(judge, "hw.ipynb", handout, "hw").values()
    assert [task.code.text for task in tasks] == [f"Reason {n}." for n in range(4)]


@pytest.mark.parametrize("end", ["", "\n### END HIDEN TESTS"])
def test_a_section_that_is_not_closed_stays_secret(tmp_path, end):
    answer = code("size = 1\n### BEGIN SOLUTION\nsize = 4321", solution=True)
    cells = [prose("Never type BEGIN SOLUTION.\nNow set the size."), answer]
    cells.append(graded("sized", 1, f"assert size > 0\n### BEGIN HIDDEN TESTS\nassert size == 4321{end}"))
    assert "1 visible, 1 hidden" in imported(tmp_path, {"hw.ipynb": cells}, "hw.ipynb")
    released(tmp_path, "hw")
    text = "".join(file.read_text() for file in (tmp_path / "out_hw").rglob("*") if file.is_file())
    assert "4321" not in text and "Now set the size." in text


def test_a_grid_of_plots_keeps_its_own_axes(tmp_path):
    cells = [code("import matplotlib.pyplot as plt\nfigure, axes = plt.subplots(2)")]
    cells += [code("lower = axes[1]", solution=True), graded("picks", 1, "assert lower == axes[-1]")]
    assert "FAILS" not in imported(tmp_path, {"hw.ipynb": cells}, "hw.ipynb")


def test_an_untouched_folder_of_nbgraders_has_no_stray_file(nbgrader):
    blank = nbgrader_cells("raise NotImplementedError()", "raise NotImplementedError()", "YOUR ANSWER HERE")
    files = {"ps1/problem.ipynb": saved(blank), "ps1/logo.png": b"picture", "ps1/holiday.png": b"picture"}
    specs = [nbgrader[1].topic("ps1").spec]
    assert unmatched_files(Submission("s", files), specs, ["exercises/logo.png"]) == ["ps1/holiday.png"]
