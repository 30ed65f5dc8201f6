"""A released notebook on a real kernel, in an empty folder, where fairmark is not installed.

.ci/colab names in COLAB_PYTHON an environment that has Colab's versions, and lacks what Colab lacks.
"""

import base64
import io
import json
import lzma
import os
import random
import re
import tomllib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from courses import make_course, submission
from homework import FILES, RIGHT, filled, saved
from hypothesis import given
from hypothesis import strategies as st
from installs import CHECKOUT, environment
from jupyter_client import KernelManager
from nbclient import NotebookClient
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.course.leaks import leaks
from grader.files.set_up_cell import set_up_cell, without_set_up
from grader.grading.judge import Judge
from grader.model.errors import InputError
from grader.model.settings import Settings
from grader.platforms import standalone
from grader.reports.notebook import notebook_document


@pytest.fixture(scope="module")
def sales(tmp_path_factory):
    given = {"exercises/tools.py": "UNIT = 'kg'\n", "exercises/rates.csv": "rate\n7\n"}
    return make_course(tmp_path_factory.mktemp("sales"), FILES | given)


@pytest.fixture(scope="module")
def released(sales, tmp_path_factory, grade):
    file = tmp_path_factory.mktemp("released") / "week 1.ipynb"
    assert "Released sales" in grade("release", file, cwd=sales.root)
    nbformat.validate(nbformat.read(file, 4))
    return file


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return os.environ.get("COLAB_PYTHON") or environment(tmp_path_factory.mktemp("kernel"), None)


@pytest.fixture
def run(python, tmp_path):
    """Run cells in an empty folder. Return the notebook, and the text that each cell showed."""

    def run(notebook):
        notebook = nbformat.reads(json.dumps(notebook), 4)
        for folder in ("content", "home"):
            (tmp_path / folder).mkdir(exist_ok=True)
        manager = KernelManager()
        manager.kernel_spec.argv[0] = str(python)
        client = NotebookClient(notebook, manager, timeout=200)
        variables = os.environ | {"HOME": str(tmp_path / "home")}
        client.execute(cwd=str(tmp_path / "content"), env=variables, cleanup_kc=True)
        return notebook, {
            cell.id: "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)
            for cell in notebook.cells
            if cell.cell_type == "code"
        }

    return run


def answered(released, answers):
    return filled(SimpleNamespace(notebook=lambda _: released), answers)


def code(name, text):
    return nbformat.v4.new_code_cell(text, id=name)


def carried(file):
    packed = re.search(r'fairmark\(\\"([^"]+)\\"', file.read_text("utf-8"))[1]
    with zipfile.ZipFile(io.BytesIO(lzma.decompress(base64.b64decode(packed)))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_checks_and_then_grades_like_any_other(sales, released, run, tmp_path):
    notebook = answered(released, RIGHT)
    cells = notebook["cells"]
    cells.insert(0, code("before", "import importlib.util as u; print(u.find_spec('grader'))"))
    cells += [
        code("given", "import tools; print(tools.UNIT, pd.read_csv('rates.csv').rate[0])"),
        code("wrong", "def centred(values):\n    return values\ncheck(centred)"),
        code("again", "".join(cells[2]["source"])),
    ]
    done, shown = run(notebook)
    assert (shown["before"], shown["given"]) == ("None\n", "kg 7\n")
    for task in RIGHT.keys() - {"discussion", "trend"}:
        assert "passed" in shown[f"check-{task}"], shown[f"check-{task}"]
    assert "failed" in shown["wrong"] and "[1, 2, 6]" in shown["wrong"]
    assert shown["again"].startswith("Ready")
    assert re.match(r"(Installing msgspec\S+ \.\.\.\n)?Ready", shown["fairmark-set-up"])
    assert "A person marks this" in shown.get("check-discussion", "A person marks this")
    left = {file.name for file in (tmp_path / "content").iterdir()} - {"__pycache__"}
    assert left == {"datasets", "tools.py", "rates.csv", "clean.csv", "predictions.csv"}

    done.cells = [cell for cell in done.cells if cell.id not in ("before", "wrong")]
    with Judge(sales, Settings(hidden=True, confined=True)) as judge:
        ordinary = judge.grade(submission({"sales.ipynb": saved(filled(sales, RIGHT))}), ["sales"])
        alone = judge.grade(submission({"Copy of week 1.ipynb": saved(done)}), ["sales"])
    assert [(t.status, t.score) for t in alone.result.tasks] == [
        (t.status, t.score) for t in ordinary.result.tasks
    ]
    assert {task.status for task in alone.result.tasks} == {"passed", "unmarked"}
    assert not alone.attention and not any(note.serious for note in alone.result.notes)
    assert "_set_up_fairmark" not in notebook_document(saved(done))


def test_code_that_reads_above_its_folder_still_finds_the_data(course, topic, grade, run, tmp_path):
    (course / "exercises/plants.py").write_text("TEXT = open('../datasets/example_plants.csv').read()\n")
    grade("release", "../alone.ipynb", cwd=course)
    notebook = json.loads((tmp_path / "alone.ipynb").read_text("utf-8"))
    first = "".join(notebook["cells"][1]["source"])
    notebook["cells"][2:] = [code("again", first), code("use", "import plants; print(plants.TEXT)")]
    assert "height_cm" in run(notebook)[1]["use"]
    assert not (tmp_path / "datasets").exists() and not (tmp_path / "content/exercises/exercises").exists()


def test_it_carries_no_secret(sales, released):
    files = carried(released)
    public = {name.removeprefix("workspace/"): data for name, data in files.items()}
    assert "datasets/sales.csv" in public and "library/grader/__init__.py" in public
    assert not any("solutions" in name or "future" in name for name in public)
    assert list(leaks(sales, {name: data for name, data in public.items() if name.count("/") < 3})) == []


def test_a_leak_stops_the_release(course, topic, grade):
    (course / "exercises/notes.txt").write_bytes((course / f"solutions/checks/test_{topic}.py").read_bytes())
    assert "Nothing was handed out" in grade("release", "../a.ipynb", cwd=course, status=2)
    assert not (course.parent / "a.ipynb").exists()


def test_only_an_untouched_release_is_replaced(sales, released, tmp_path):
    target = tmp_path / "a.ipynb"
    target.write_bytes(released.read_bytes())
    standalone.write_standalone(sales, target, [])
    target.write_bytes(worked := saved(answered(released, RIGHT)))
    with pytest.raises(InputError, match="not an untouched release"):
        standalone.write_standalone(sales, target, [])
    assert target.read_bytes() == worked


def test_large_data_is_taken_only_if_it_is_named_and_fits(tmp_path, monkeypatch):
    noise = random.Random(0).randbytes(1_100_000)
    course = make_course(tmp_path / "c", FILES | {"datasets/zebra.bin": noise, "datasets/units.bin": noise})
    standalone.write_standalone(course, tmp_path / "a.ipynb", [])
    assert {name for name in carried(tmp_path / "a.ipynb") if ".bin" in name} == {
        "workspace/datasets/units.bin"
    }
    with Judge(course, Settings(hidden=False)) as judge:  # though the cell is over the limit on code
        work = submission({"sales.ipynb": saved(answered(tmp_path / "a.ipynb", RIGHT))})
        assert judge.grade(work, ["sales"]).result.exit_status == 0
    monkeypatch.setattr(standalone, "_MOST_BYTES", 1_000_000)
    with pytest.raises(InputError, match="release a zip"):
        standalone.write_standalone(course, tmp_path / "a.ipynb", [])


@given(st.text(), st.binary(), st.text())
def test_marking_sees_only_the_lines_around_the_set_up(above, packed, below):
    cell = set_up_cell(packed)
    comments = cell[: cell.index("def ")]
    blanks = "\n" * (cell.count("\n") - comments.count("\n"))
    assert without_set_up(f"{above}\n{cell}\n{below}") == f"{above}\n{comments}{blanks}\n{below}"


def test_outside_a_workspace_check_says_what_to_do(tmp_path, monkeypatch, capsys):
    from grader import check

    monkeypatch.chdir(tmp_path)
    check("slope", "sales")
    assert "is not in a workspace. If this notebook has a set-up cell" in capsys.readouterr().err


def test_every_requirement_admits_colabs_version():
    lines = Path(__file__).with_name("colab.txt").read_text("utf-8").splitlines()[1:]
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = {canonicalize_name(need.name): need for need in map(Requirement, project["dependencies"])}
    not_on_colab = {"dateparser", "latex2mathml", "msgspec", "waitress"}
    assert needs.keys() - pins.keys() == not_on_colab, "add Colab's version of a new library to colab.txt"
    assert [name for name in needs.keys() & pins.keys() if pins[name] not in needs[name].specifier] == []
