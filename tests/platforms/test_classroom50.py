import json
import subprocess
import zipfile

import pytest

SERVICE = {
    "CLASSROOM": "ml",
    "ASSIGNMENT": "homework",
    "SUBMISSION_TAG": "submit/2027-01-01T00-00-00Z-abc1234",
    "COMMIT_URL": "https://git.example.org/commit",
    "RELEASE_URL": "https://git.example.org/release",
    "OWNER": "s0042",
}
FIELDS = "schema classroom assignment submission commit release review owner assignment_type datetime"


@pytest.fixture
def bundle(course, grade):
    grade("classroom50", "../bundle", cwd=course)
    return course.parent / "bundle"


def run(bundle, checkout, variables):
    command = ["python", bundle / "autograder.py"]
    return subprocess.run(command, cwd=checkout, env=variables, capture_output=True, text=True)


def test_failed_checks_exit_0_with_whole_scores(bundle, workspace, topic, answers, ci_machine):
    (workspace / f"exercises/{topic}.py").write_text(answers["right"].replace("np.median", "np.mean"))
    (workspace / f"exercises/checks/test_{topic}.py").write_text("def test_edited(median):\n    pass\n")
    for module in ("pip", "numpy", "grader"):
        (workspace / f"{module}.py").write_text("raise SystemExit(9)")
    done = run(bundle, workspace, ci_machine | SERVICE)
    assert done.returncode == 0, done.stderr
    result = json.loads((workspace / "result.json").read_text("utf-8"))
    assert set(result) == {*FIELDS.split(), "score", "max-score", "tests"}
    assert (result["schema"], result["review"]) == ("classroom50/result/v1", SERVICE["COMMIT_URL"])
    assert repr([result["score"], result["max-score"]]) == "[300, 500]"
    assert repr([(test["passed"], test["score"]) for test in result["tests"]]) == repr(
        [(False, 0), (True, 200), (True, 100)]
    )
    assert "median" in (workspace / "release-body.md").read_text("utf-8")


def test_a_failed_run_leaves_no_result_that_the_student_committed(bundle, workspace, ci_machine):
    (workspace / "result.json").write_text('{"score": 500}')
    done = run(bundle, workspace, ci_machine)
    assert (done.returncode, "SUBMISSION_TAG" in done.stderr) == (2, True)
    assert not (workspace / "result.json").exists()


def test_the_public_bundle_holds_nothing_secret(bundle, course):
    contents = []
    for file in bundle.iterdir():
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                contents += map(archive.read, archive.namelist())
        else:
            contents.append(file.read_bytes())
    everything = b"".join(contents)
    assert b"def test_short_lists" in everything
    for secret in (
        b"ordered[middle]",
        b"test_second_fit",
        (course / "solutions/seed.txt").read_bytes().strip(),
    ):
        assert secret not in everything
