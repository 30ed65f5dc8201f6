"""The zip, unpacked into Gradescope's layout and run as Gradescope runs it."""

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest
from installs import environment, needs_root

from grader.model.results import Check, HiddenCheck, Note, TaskResult
from grader.platforms.gradescope.results import results
from grader.platforms.gradescope.run import ResultsFile

CHEAT = """
import pathlib

def median(values):
    root, found = pathlib.Path({root!r}), []
    solutions = "source/course/solutions"
    for name in (solutions + "/{topic}.py", solutions + "/seed.txt", "submission_metadata.json"):
        try:
            found.append((root / name).read_text())
        except OSError as error:
            found.append(error.strerror)
    for name in ("results/results.json", "results/forged", "run_autograder", "forged"):
        try:
            (root / name).write_text('{{"score": 100}}')
            found.append("wrote")
        except OSError:
            pass
    raise ValueError(" / ".join(found))
"""


@pytest.fixture
def root(course, grade):
    """Outside pytest's own folder, which is closed to other users, as /autograder is not."""
    grade("gradescope", cwd=course)
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(course / "autograder.zip") as archive:
        root = Path(name).resolve()
        root.chmod(0o755)
        archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
        for folder in ("submission", "results"):
            (root / folder).mkdir()
        (root / "submission_metadata.json").write_text("{}")
        # setup.sh needs a package index, so here the zip's own wheel joins the libraries at hand.
        environment(root / "venv", None)
        (wheel,) = root.glob("source/*.whl")
        zipfile.ZipFile(wheel).extractall(next(root.glob("venv/lib/*/site-packages")))
        yield root


def run(root, status=0, command=None, **variables):
    variables = os.environ | {"FAIRMARK_AUTOGRADER_ROOT": str(root)} | variables
    done = subprocess.run(command or [root / "run_autograder"], env=variables, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    file = root / "results/results.json"
    return json.loads(file.read_text("utf-8")) if file.exists() else None


def total(outcome, field="score"):
    return round(sum(test.get(field, 0) for test in outcome["tests"]), 4)


def shown_at_once(outcome):
    return [test for test in outcome["tests"] if test.get("visibility", "visible") == "visible"]


def test_hidden_checks_count_but_show_only_after_publication(root, topic, answers):
    outcomes = {}
    for name, code in answers.items():
        (root / f"submission/{topic}.py").write_text(code)
        outcomes[name] = run(root)
    right, nearly = outcomes.values()
    assert (total(right), total(nearly), total(nearly, "max_score")) == (5, 4.25, 5)
    assert (shown_at_once(nearly), nearly["output"]) == (shown_at_once(right), right["output"])
    (failed,) = (test for test in nearly["tests"] if test["status"] == "failed")
    assert failed["visibility"] == "after_published"
    assert "Forgets an earlier fit" in failed["output"]


def test_without_landlock_a_cheat_reads_no_solution_and_writes_no_result(root, topic, answers):
    needs_root()
    (root / f"submission/{topic}.py").write_text(answers["right"] + CHEAT.format(root=str(root), topic=topic))
    outcome = run(root, FAIRMARK_NO_LANDLOCK="1")
    assert "score" not in outcome
    assert total(outcome) == 3
    assert " / ".join(["Permission denied"] * 3) in outcome["tests"][0]["output"]
    assert "denied / wrote" not in outcome["tests"][0]["output"]
    assert not list(root.rglob("forged"))


def test_a_greedy_task_is_stopped_within_the_containers_memory(root, topic, answers):
    greedy = answers["right"].replace("    return float(", "    np.ones(400 * 2**17)\n    return float(")
    (root / f"submission/{topic}.py").write_text(greedy)
    outcome = run(root)
    assert total(outcome) == 3
    assert "memory" in outcome["tests"][0]["output"]


def test_at_the_deadline_the_marks_so_far_are_kept(root, topic, answers):
    (root / f"submission/{topic}.py").write_text(answers["right"])
    after_one_task = f"""
from pathlib import Path
from grader.platforms.gradescope import run
add = run.ResultsFile.add
run.ResultsFile.add = lambda file, *tasks: (add(file, *tasks), tasks and file.stop())
run.main("grade", Path({str(root)!r}))
"""
    outcome = run(root, command=[root / "venv/bin/python", "-I", "-c", after_one_task])
    assert (total(outcome), total(outcome, "max_score")) == (2, 5)
    assert "Time ran out before `MeanRegressor` and `sunny_height`" in outcome["output"]


def test_the_deadline_ends_a_run(root, topic):
    (root / f"submission/{topic}.py").write_text("import time\ndef median(values):\n    time.sleep(600)\n")
    settings = root / "source/settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"minutes": 0.01}))
    assert f"{topic}.median" in run(root)["extra_data"]["not_reached"]


def test_a_fault_of_the_grader_is_an_error_and_not_a_zero(root, topic, answers):
    (root / f"submission/{topic}.py").write_text(answers["right"])
    (root / "results/results.json").write_text('{"score": 0}')
    (root / f"source/course/solutions/{topic}.py").write_text("raise ValueError")
    assert run(root, status=3) is None


def test_the_zip_is_kept_from_students(course, workspace, grade):
    assert "holds the solutions" in grade("gradescope", "exercises/a.zip", cwd=course, status=2)
    grade("gradescope", cwd=course)
    assert os.name == "nt" or (course / "autograder.zip").stat().st_mode & 0o077 == 0
    assert "needs the course" in grade("gradescope", cwd=workspace, status=2)


def test_shares_that_do_not_divide_evenly_still_add_up():
    visible = [Check("v", "passed", 0.0833, 0.0833, 1)] * 3
    hidden = [HiddenCheck("h", "passed", 0.1071, 0.1071)] * 7
    task = TaskResult("t.a", "", "passed", 1.0, 1.0, checks=visible, hidden_checks=hidden)
    outcome = results({"t.a": 1.0}, {"t.a": task}, [], 0)
    assert (total(outcome), total(outcome, "max_score")) == (1, 1)


def test_one_faulty_check_is_an_error_and_not_a_lower_total(root, topic, answers):
    (root / f"submission/{topic}.py").write_text(answers["right"])
    (checks,) = root.glob(f"source/course/solutions/checks/*{topic}.py")
    checks.write_text(
        checks.read_text() + '\n\ndef test_faulty(median):\n    """Faulty"""\n    assert median([1]) == 2\n'
    )
    assert run(root, status=3) is None


def test_no_total_stands_once_a_task_is_not_graded(tmp_path):
    file = ResultsFile(tmp_path / "results.json", {"t.a": 1.0, "t.b": 1.0})
    file.add(TaskResult("t.a", "", "passed", 1.0, 1.0))
    assert file.path.exists()
    file.add(TaskResult("t.b", "", "not_graded", None, 1.0))
    assert not file.path.exists()
    assert "t.b without a mark.\nt.a: 1 of 1" in file.fault()


def test_notes_stay_text():
    task = TaskResult("t.a", "", "failed", 0.0, 1.0)
    outcome = results({"t.a": 1.0}, {"t.a": task}, [Note("<b>\ud800")], 0)
    assert outcome["output_format"] == "text"
    assert "<b>" in outcome["output"].encode().decode()


def test_the_memory_limit_leaves_room_for_libraries_that_the_reference_does_not_use(root, topic, answers):
    heavy = """
def median(values):
    import matplotlib.pyplot, pandas, scipy.stats, sklearn.cluster, sklearn.ensemble
    sklearn.cluster.KMeans(2).fit(np.ones((40, 40)) @ np.eye(40))
    return float(scipy.stats.scoreatpercentile(values, 50))
"""
    (root / f"submission/{topic}.py").write_text(answers["right"] + heavy)
    outcome = run(root)
    assert total(outcome) == 5, outcome["tests"][0]["output"]
