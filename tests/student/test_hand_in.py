import zipfile

import pytest
from answers import GINI, HEAD, RIGHT, SIGMOID, WEIGHTED, scores
from courses import make_course
from homework import FILES, filled, saved
from homework import RIGHT as RIGHT_SALES
from student.commands import run, write

from grader.authoring.release import release
from grader.files.disk import write_atomically
from grader.intake.archive import read_submission


@pytest.fixture
def workspace(small_course, tmp_path):
    release(small_course, tmp_path / "my work", small_course.topics)
    return tmp_path / "my work"


def packed(workspace):
    with zipfile.ZipFile(workspace / "hand-in.zip") as archive:
        return set(archive.namelist())


def test_the_zip_holds_what_the_work_uses_and_earns_its_marks(workspace, small_judge):
    write(workspace, HEAD + "from tools.impurity import gini\n" + WEIGHTED + SIGMOID)
    reads = "from grader import load_dataset\nONE = int(open('one.txt').read()) * load_dataset('mine').x[0]\n"
    own = {
        "exercises/tools/impurity.py": reads + GINI.replace("return 1", "return ONE"),
        "exercises/one.txt": "1",
        "datasets/mine.csv": "x\n1\n",
    }
    for name, text in (own | {"exercises/diary.txt": "private", "exercises/scratch.py": "x = 1"}).items():
        write_atomically(workspace / name, text)
    for _ in range(2):  # its own zip is replaced, and is no part of the next one
        status, shown = run(workspace / "exercises", "hand-in")
        assert status == 0, shown
        assert packed(workspace) == {"exercises/trees.py", *own}
    assert "exercises/diary.txt" in shown.partition("Left out")[2]
    assert "Topics that are not in the zip:\n  models" in shown
    assert scores(small_judge.grade(read_submission("ada", workspace / "hand-in.zip"), ["trees"])) == [
        4,
        4,
        4,
    ]


def test_what_is_unanswered_or_missing_is_named(workspace, tmp_path):
    (tmp_path / "table.csv").write_text("x\n1\n")
    rare = (
        f"def rare():\n    import my_tools\n    open({str(tmp_path / 'table.csv')!r}), np.load('gone.npy')\n"
    )
    write(workspace, HEAD + GINI + rare)
    status, shown = run(workspace, "hand-in")
    assert status == 1
    assert "Not answered:\n  trees.weighted_gini\n  trees.sigmoid\n" in shown
    missing = shown.partition("Missing at marking")[2]
    assert all(name in missing for name in ("`my_tools`", str(tmp_path / "table.csv"), "gone.npy"))
    shown = run(workspace, "hand-in", "--add", tmp_path / "table.csv")[1]
    assert packed(workspace) == {"exercises/trees.py", "exercises/table.csv"}
    assert "table.csv" not in shown.partition("Missing at marking")[2]


def test_a_named_file_is_handed_in_alone(workspace, tmp_path):
    write(workspace, HEAD + GINI)
    (tmp_path / "final.py").write_text(RIGHT)
    assert run(workspace, "hand-in", tmp_path / "final.py")[0] == 0
    assert packed(workspace) == {"exercises/final.py"}


def test_nothing_is_written_without_work_or_over_another_file(workspace):
    status, shown = run(workspace, "hand-in")
    assert status == 2 and "nothing to hand in" in shown
    write(workspace, RIGHT)
    (workspace / "hand-in.zip").write_text("mine")
    assert run(workspace, "hand-in")[0] == 2
    assert (workspace / "hand-in.zip").read_text() == "mine"


def test_prose_and_files_are_answers_too(tmp_path):
    course, workspace = make_course(tmp_path / "course", FILES), tmp_path / "work"
    release(course, workspace, ["sales"])
    answers = {name: text for name, text in RIGHT_SALES.items() if name not in ("discussion", "predictions")}
    (workspace / "exercises/sales.ipynb").write_bytes(saved(filled(course, answers)))
    assert "Not answered:\n  sales.discussion\n  sales.predictions\n" in run(workspace, "hand-in")[1]
    (workspace / "predictions.csv").write_text("units\n40\n44\n45\n")
    assert "Not answered:\n  sales.discussion\n\n" in run(workspace, "hand-in")[1]
    assert packed(workspace) == {"exercises/sales.ipynb", "predictions.csv"}
