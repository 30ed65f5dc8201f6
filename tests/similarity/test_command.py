"""`grade similar` on a real batch."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from classroom.samples import write, write_course
from courses import make_course
from homework import FILES, RIGHT, filled, saved
from similarity.programs import program, renamed

from grader import InputError, find_similar, grade_batch

HOSTILE = "# </pre><script>alert(1)</script><img src=//example.org/x>\n"


def work(seed):
    """The substance is in helpers, so the tasks' own definitions are the same for everyone."""
    helpers = program("first", seed) + program("second", seed)
    return f"{helpers}def double(x):\n    return first([x])\ndef negate(x):\n    return second([x])\n"


def notebook(text):
    cells = [{"cell_type": "code", "source": f"def {part}"} for part in text.split("def ")[1:]]
    return json.dumps({"cells": cells})


def batch(course, submissions="in", out="out", **options):
    return grade_batch(course / submissions, course / out, course=course, jobs=1, sandbox=False, **options)


def pairs(found):
    return [(pair.student_a, pair.student_b) for pair in found.pairs if pair.is_strong]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = write_course(tmp_path_factory.mktemp("course"))
    copy = renamed(work("ada")).replace("first", "one").replace("    acc = 0\n", f"    acc = 0  {HOSTILE}")
    files = {f"{id}/sums.py": work(id) for id in ("ada", "cy", "di", "ed")}
    write(root / "in", files | {"=bo/sums.ipynb": notebook(copy.replace("in data:", "in data", 1))})
    batch(root)
    return root


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def test_the_command_finds_a_notebook_that_copies_a_module_and_changes_nothing_else(course):
    out = course / "out"
    before = {file: file.read_bytes() for file in out.rglob("*.*") if file.parent.name != "state"}
    for folder in ("in", "solutions", "exercises"):
        shutil.rmtree(course / folder)
    done = subprocess.run([sys.executable, "-m", "grader", "similar", out], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "=bo and ada" in done.stdout
    headings, first, *_ = csv.reader((out / "similarity.csv").read_text("utf-8-sig").splitlines())
    assert (headings[:3], first[:2]) == (["student_a", "student_b", "score"], ["'=bo", "ada"])
    page = (out / "similarity.html").read_text("utf-8")
    assert "2 of 5 students" in page and "&lt;script&gt;" in page
    assert "<script" not in page and "<img" not in page
    assert all(file.read_bytes() == content for file, content in before.items())
    assert sys.platform == "win32" or out.stat().st_mode & 0o077 == 0


def test_a_later_batch_moves_the_results_only_if_the_work_changed(course):
    found = find_similar(course / "out")
    batch(course)
    assert found.report.exists()
    write(course / "in", {"cy/sums.py": work("new")})
    assert any("grade similar" in note for note in batch(course).warnings)
    assert not found.report.exists() and (course / "out/earlier/similarity/similarity.csv").exists()


def test_notes_typed_into_the_table_are_kept(course):
    assert not find_similar(course / "out").warnings and not find_similar(course / "out").warnings
    write(course, {"out/similarity.csv": "spoke to both"})
    assert find_similar(course / "out").warnings
    assert (course / "out/earlier/similarity/similarity.csv").read_text() == "spoke to both"


def test_an_earlier_class_is_compared_but_not_with_itself(course):
    write(course / "new", {"flo/sums.py": renamed(work("cy")), "gus/sums.py": work("gus")})
    batch(course, "new", "now")
    assert pairs(find_similar(course / "now", earlier=course / "out")) == [("flo", "out/cy")]
    with pytest.raises(InputError, match="itself"):
        find_similar(course / "now", earlier=[course / "now"])


def test_a_gradescope_group_is_no_pair(course):
    people = {"submission_1": ["ada", "bo"], "submission_2": ["cy"], "submission_3": ["di"]}
    listing = {
        name: {":submitters": [{":name": id, ":sid": id} for id in ids]} for name, ids in people.items()
    }
    files = {f"submission_{n}/sums.py": work(n == 3) for n in (1, 2, 3)}
    write(course / "export", files | {"submission_metadata.yml": json.dumps(listing)})
    batch(course, "export", "groups")
    assert pairs(find_similar(course / "groups")) == [("ada", "cy")]


def test_a_policys_group_is_no_pair(course):
    roster = "id,name\n" + "".join(f"{id},{id}\n" for id in ("ada", "cy", "di", "ed", "flo"))
    write(course, {"roster.csv": roster, "policy.toml": '[groups]\nowls = ["cy", "flo"]\n'})
    batch(course, roster=course / "roster.csv", policy=course / "policy.toml")
    found = find_similar(course / "out")
    assert (found.compared, pairs(found)) == (5, [("=bo", "ada")])


def test_values_and_written_answers_in_notebooks_are_compared(tmp_path):
    course = make_course(tmp_path, FILES)
    said = "a straight line misses the weekend rush, when the shop sells far more than its prices suggest."
    slope = "top = 0\nfor a, b in zip(x, y):\n    top += (a - x.mean()) * b\nslope = top / x.var() / 7"
    answers = {
        "ada": {"discussion": f"I think that {said} <b>Sadly</b>.", "slope": slope},
        "bo": {"discussion": f"No: {said}", "slope": slope.replace("top", "num")},
        "cy": {"discussion": "It fits well enough for planning."},
        "di": {"discussion": "Too few days were measured to say."},
        "ed": {},
    }
    write(
        tmp_path / "in",
        {f"{id}/sales.ipynb": saved(filled(course, RIGHT | own)) for id, own in answers.items()},
    )
    batch(tmp_path)
    found = find_similar(tmp_path / "out")
    assert pairs(found) == [("ada", "bo")]
    assert {"sales.discussion", "sales.slope"} <= set(found.pairs[0].tasks)
    assert f">{said[:-1]}</mark>" in found.report.read_text("utf-8")


def test_a_folder_without_stored_files_is_refused_and_left_alone(tmp_path):
    old = shutil.copytree(Path(__file__).parent.parent / "classroom/format_1/out", tmp_path / "old")
    before = sorted(old.rglob("*"))
    with pytest.raises(InputError, match="did not keep the students' files"):
        find_similar(old)
    with pytest.raises(InputError, match="holds no finished batch"):
        find_similar(tmp_path / "absent")
    assert sorted(old.rglob("*")) == before and not (tmp_path / "absent").exists()


def test_a_cell_that_answers_two_questions_is_one_piece_of_evidence(tmp_path):
    declared = "".join(
        f'grader.question("{name}")\ndef test_{name}({name}):\n    assert {name}.total == 3\n'
        for name in ("one", "two")
    )
    cells = ["import grader", "total = 1 + 2  # SOLUTION", declared]
    source = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    make_course(tmp_path, {"solutions/sums.ipynb": json.dumps(source)})
    for id, seed in {"ada": "same", "bo": "same", "cy": "cy", "di": "di", "ed": "ed"}.items():
        answer = f"# Answer to one\n# Answer to two\n{program('first', seed)}total = 3\n"
        write(
            tmp_path / "in",
            {f"{id}/sums.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": answer}]})},
        )
    batch(tmp_path)
    pair = find_similar(tmp_path / "out").pairs[0]
    assert (pair.student_a, pair.student_b, list(pair.tasks)) == ("ada", "bo", ["sums.one"])
