"""Of several files, the one that does best on the visible checks is graded."""

import shutil

import pytest
from answers import GINI, HEAD, RIGHT, SIGMOID, STUB, WEIGHTED, notebook, notes, scores, task
from courses import submission

from grader.authoring.build import build
from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.model.settings import Settings

HALF = HEAD + "def gini(labels):\n    return len(labels)\ndef sigmoid(z):\n    return z"
# Passes the visible checks alone.
LUCKY = GINI.replace("    n =", "    assert len(labels) < 10\n    n =")


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ("trees.py", "trees.ipynb"),
        ("trees.ipynb", "trees.py"),
        ("trees_v1.py", "trees_final.py"),
        ("trees_final.py", "trees_v1.py"),
        ("backup/trees.py", "exercises/trees.py"),
        ("trees.ipynb", "trees (1).ipynb"),
        ("trees (1).ipynb", "trees.ipynb"),
    ],
)
@pytest.mark.parametrize("draft", [HALF, LUCKY, "def gini(labels:\n    return 1"])
def test_the_better_file_is_graded_and_both_are_told(mark, worse, better, draft):
    files = {worse: draft, better: RIGHT}
    graded = mark({name: notebook(text) if name.endswith("nb") else text for name, text in files.items()})
    assert (scores(graded), graded.files) == ([4, 4, 4], [better])
    assert f"The work in {better} is graded" in notes(graded)
    assert worse in graded.attention[0] and better in graded.attention[0]


@pytest.mark.parametrize(
    ("old", "new"), [("backup/trees.py", "exercises/trees.py"), ("a_v1.py", "a_final.py")]
)
def test_of_equal_files_the_name_decides_and_never_the_hidden_checks(mark, old, new):
    assert task(mark({old: GINI, new: LUCKY}), "gini").score < 4
    assert task(mark({old: LUCKY, new: GINI}), "gini").score == 4


def test_each_task_comes_from_the_file_that_does_it_best(mark):
    graded = mark(
        {"trees.py": HALF + SIGMOID, "trees.ipynb": notebook(GINI, WEIGHTED, "def sigmoid(z):\n    return z")}
    )
    assert scores(graded) == [4, 4, 4]


def test_a_copy_is_no_reason_to_look(mark):
    graded = mark({"trees.py": RIGHT, "backup/trees.py": RIGHT, "trees.ipynb": notebook(RIGHT)})
    assert (scores(graded), graded.attention) == ([4, 4, 4], [])


OTHER_TOPIC = "class Mean:\n    pass\ndef a():\n    pass\ndef b():\n    pass\n"


def test_an_answer_in_another_topics_file_is_graded(mark):
    assert scores(mark({"models.py": OTHER_TOPIC + GINI, "trees.py": STUB})) == [4, 0, 0]


def test_a_helper_that_borrows_a_tasks_name_is_no_answer(mark):
    gini = task(mark({"models.py": OTHER_TOPIC + "def gini(incomes, weights):\n    return 1"}), "gini")
    assert gini.status == "missing" and "models.py" in gini.reason


@pytest.mark.parametrize("damage", ["deleted", "misnamed", "one renamed"])
def test_a_task_that_lost_hidden_checks_is_not_graded(small_course, tmp_path, damage):
    course = Course(shutil.copytree(small_course.root, tmp_path / "course"))
    file = course.hidden_checks("trees")
    if damage == "one renamed":
        file.write_text(file.read_text().replace("def test_words", "def tst_words"))
    else:
        file.rename(file.with_name("test_tree.py") if damage == "misnamed" else tmp_path / "gone")

    def gini():
        with Judge(course, Settings(hidden=True)) as judge:
            return task(judge.grade(submission({"trees.py": LUCKY}), ["trees"]), "gini")

    assert (gini().status, gini().score) == ("not_graded", None)
    list(build(course))  # a build accepts fewer checks, but not a file that is misnamed
    assert (gini().score is None) == (damage == "misnamed")


@pytest.mark.parametrize("name", ["test_1.ipynb", "test_trees.py"])
def test_an_answer_sheet_may_be_named_like_a_test(mark, name):
    assert scores(mark({name: notebook(RIGHT) if name.endswith("nb") else RIGHT})) == [4, 4, 4]
