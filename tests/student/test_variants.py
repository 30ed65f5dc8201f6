"""Each student has a variant of the data, and it is the same at home and at marking."""

import csv
import shutil
import sys

import nbclient
import nbformat
import pandas as pd
import pytest
from courses import make_course, submission
from hypothesis import given
from hypothesis import strategies as st
from people import PEOPLE, lost
from student.commands import run

from grader.authoring.audit.run import audit_course
from grader.authoring.build import build
from grader.course.handout import handout
from grader.course.layout import Course
from grader.grading.judge import Judge
from grader.intake.student_id import variant_of
from grader.model.settings import Settings
from grader.model.topic import TopicSpec

SOURCE = '''"""People."""
import pandas as pd

from grader import load_dataset, other_data, value, visible


def older(table, rng):
    return table.assign(age=table["age"] + rng.normal(0, 3, len(table)).round(1))


other_data("people.csv", older, variants=3)
people = pd.read_csv("../datasets/people.csv")

mean_age = people["age"].mean()  # SOLUTION
value("mean_age")

spread = people["age"].std()  # SOLUTION
value("spread", computed=True)

total = people["age"].sum()  # SOLUTION
value("total", visible_share=1)


@visible
def test_total(total):
    total.matches_reference()
    assert abs(total() - load_dataset("people")["age"].sum()) < 0.01
'''
FILES = {"solutions/ages.py": SOURCE, "datasets/people.csv": PEOPLE}
TOTAL = sum(int(row.split(",")[1] or 0) for row in PEOPLE.split()[1:])
SPEC = TopicSpec("ages", "", [], variants=3)
ADA, BOB, TYPO = (next(f"s{n}" for n in range(99) if variant_of(f"s{n}", SPEC) == v) for v in (1, 2, 3))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("variants") / "course", FILES)
    assert run(course.root, "release", "../workspace")[0] == 0
    return course


@pytest.fixture
def workspace(course, tmp_path):
    return shutil.copytree(course.root.with_name("workspace"), tmp_path / "workspace")


def ages(course, variant):
    return pd.read_csv((course.variant("ages", variant) or course.root) / "datasets/people.csv")["age"]


def filled(text, id, mean="people.age.mean()", spread="people.age.std()"):
    quote = '\\"' if text.startswith("{") else '"'
    text = text.replace(f"STUDENT_ID = {quote * 2}", f"STUDENT_ID = {quote}{id}{quote}")
    for name, code in {"mean_age": mean, "spread": spread, "total": "people.age.sum()"}.items():
        text = text.replace(f"{name} = ...", f"{name} = {code}")
    return text


@given(st.from_regex("[a-z][0-9]{1,8}", fullmatch=True))
def test_the_way_of_writing_an_id_does_not_count(id):
    assert variant_of(f" {id[0].upper()}-{id[1:]} ", SPEC) == variant_of(id, SPEC) != 0


def test_a_kernel_reads_and_checks_the_own_variant(course, workspace):
    notebook = nbformat.reads(filled(course.notebook("ages").read_text(), BOB), 4)
    reads = 'float(people.age.sum()), open("../datasets/people.csv").read()[12:40]'
    notebook.cells.append(nbformat.v4.new_code_cell(f"print({reads})"))
    nbclient.execute(notebook, cwd=str(workspace / "exercises"), timeout=120)
    rows = (course.variant("ages", 2) / "datasets/people.csv").read_text()[12:40]
    assert notebook.cells[-1].outputs[0].text == f"{ages(course, 2).sum()} {rows}\n"
    shown = [cell.outputs[0].data["text/plain"] for cell in notebook.cells if cell.id.startswith("check-")]
    assert ["[passed]" in text and "[failed]" not in text for text in shown] == [True] * 3


def test_grade_and_pytest_use_the_own_variant(course, workspace):
    stub = workspace / "exercises/ages.py"
    stub.write_text(filled(stub.read_text(), BOB).replace("people.age.sum()", str(ages(course, 2).sum())))
    status, said = run(workspace, "ages")
    assert (status, "variant 2" in said) == (0, True), said
    assert run(workspace, "-q", program=[sys.executable, "-m", "pytest"])[0] == 0
    stub.write_text(stub.read_text().replace(f'"{BOB}"', f'"{ADA}"'))
    assert run(workspace, "ages")[0] == 1


def test_the_id_is_asked_for_and_entered_once(course, workspace):
    def as_script():
        return run(workspace / "exercises", "ages.py", program=[sys.executable])[1]

    (workspace / "exercises/ages.py").write_text(filled(course.stub("ages").read_text(), ""))
    assert "Enter your student id" in as_script()
    assert "has no student id" in run(workspace, "ages")[1]
    (workspace / "exercises/earlier.py").write_text(f"STUDENT_ID = '{BOB}'")
    assert "variant 2" in as_script()
    assert "variant 2" in run(workspace, "ages")[1]


def test_marking(course):
    def marked(student, id, **answers):
        work = submission({"ages.ipynb": filled(course.notebook("ages").read_text(), id, **answers).encode()})
        work.student = student
        graded = judge.grade(work, ["ages"])
        return lost(graded), " ".join(graded.attention)

    with Judge(course, Settings(hidden=True, confined=True)) as judge:
        assert marked(ADA, ADA, mean=ages(course, 1).mean()) == (set(), "")
        assert marked(ADA, TYPO, mean=ages(course, 3).mean()) == (set(), "")
        assert marked(ADA, TYPO, mean=ages(course, 1).mean())[0] == set()  # the id was spoilt afterwards
        assert marked(ADA, "", mean=ages(course, 0).mean()) == (set(), "ages: the work has no student id.")
        assert marked(ADA, ADA, spread=ages(course, 1).std()) == ({"spread"}, "")
        assert marked(ADA, ADA, mean=1) == ({"mean_age"}, "")
        tasks, attention = marked(ADA, ADA, mean=round(ages(course, 2).mean(), 4))
        assert (tasks, "right for variant 2" in attention) == ({"mean_age"}, True)


def test_a_batch_flags_a_borrowed_id_to_the_instructor_alone(course, tmp_path):
    for student, id in {ADA: ADA, BOB: ADA}.items():
        (tmp_path / "in" / student).mkdir(parents=True)
        (tmp_path / "in" / student / "ages.py").write_text(filled(course.stub("ages").read_text(), id))
    run(course.root, "batch", tmp_path / "in", "--out", tmp_path / "out", "--jobs", "1")
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row[0]: " ".join(row) for row in csv.reader(file)}
    assert ("also has or entered" in rows[ADA], "also has or entered" in rows[BOB]) == (False, True)
    assert not any(b"also has" in page.read_bytes() for page in (tmp_path / "out").rglob("feedback*.html"))


def test_a_release_has_the_variants_without_hidden_values(course):
    files = handout(course, ["ages"], "release").files
    assert sum(name.endswith("/people.csv") for name in files) == 4
    assert not any(b"older" in content for content in files.values())
    keys = [course.on(folder).key("ages") for folder in course.variants("ages")]
    assert {case for key in keys for case in key.answers} == {"visible/test_total/0"}


def test_a_larger_pool_keeps_its_draws_and_reaches_a_workspace(course, workspace, tmp_path):
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))
    stored = copy.variant("ages", 1) / "datasets/people.csv"
    stored.write_text(earlier := PEOPLE.replace(",25,", ",99,"))  # as another NumPy drew it
    copy.reference("ages").write_text(SOURCE.replace("variants=3", "variants=4"))
    assert not any(report.is_problem for report in build(copy))
    assert run(copy.root, "release", "../second.zip")[0] == 0
    assert run(workspace, "update", tmp_path / "second.zip")[0] == 0
    assert len(Course(workspace).variants("ages")) == 4
    assert (Course(workspace).variant("ages", 1) / "datasets/people.csv").read_text() == earlier


def test_a_pool_whose_tasks_are_all_computed(tmp_path):
    source = SOURCE.partition("\nspread")[0].replace('value("mean_age")', 'value("mean_age", computed=True)')
    assert len(make_course(tmp_path, FILES | {"solutions/ages.py": source}).variants("ages")) == 3


def test_the_audit_passes(course):
    assert [finding for report in audit_course(course, ["ages"], 1) for finding in report.findings] == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rng.normal(0, 3, len(table)).round(1)", "rng.integers(1, 3)", "coincide with those of variant"),
        ("variants=3", "variants=1000", "from 2 to 100"),
        ("    total.matches_reference()", f"    assert total() == {TOTAL}", "does not hold on it"),
    ],
)
def test_build_refuses_a_pool(tmp_path, old, new, message):
    with pytest.raises(AssertionError, match=message):
        make_course(tmp_path, FILES | {"solutions/ages.py": SOURCE.replace(old, new)})
