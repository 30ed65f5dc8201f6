import csv
import os
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
import yaml

from grader.model.errors import InputError
from grader.platforms import clone

FILES = {"github": ".github/workflows/fairmark.yml", "gitlab": ".gitlab-ci.yml"}
TOKEN = "token-of-the-test"


def run_pipeline(service, folder, machine, visibility="private"):
    """Run the shell steps as the service would, and return the first failing status and the log."""
    (job,) = (
        definition["jobs"] if "jobs" in (definition := read(folder / FILES[service])) else definition
    ).values()
    if service == "gitlab":
        variables = {"CI_PROJECT_VISIBILITY": visibility, clone.TOKEN_VARIABLE: TOKEN}
        steps = [{"run": "\n".join(job["script"]), "env": variables}]
    else:
        steps = [step for step in job["steps"] if "run" in step]
    known = {
        "${{ github.event.repository.visibility }}": visibility,
        "${{ secrets.STUDENT_REPOS_TOKEN }}": TOKEN,
    }
    status, log, fetched = 0, "", False
    for step in steps:
        if status and not ("if" in step and fetched):
            continue
        variables = machine | {name: known.get(value, value) for name, value in step.get("env", {}).items()}
        done = subprocess.run(
            ["bash", "-e", "-c", step["run"]], cwd=folder, env=variables, capture_output=True, text=True
        )
        status, log = status or done.returncode, log + done.stdout + done.stderr
        fetched |= step.get("id") == "fetch"
    return status, log


def read(path):
    return yaml.safe_load(path.read_text("utf-8"))


def commit(folder):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "-m", "Work"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)


def test_actionlint_accepts_both_workflows(course, workspace, topic, grade):
    if not (actionlint := shutil.which("actionlint")):
        if os.environ.get("CI"):
            pytest.fail("actionlint must be on PATH in CI")
        pytest.skip("actionlint is not on PATH")
    for folder in (course, workspace):
        grade("pipeline", "github", "--topics", topic, cwd=folder)
        done = subprocess.run([actionlint, FILES["github"]], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("service, pass_mark, status", [("github", 60, 0), ("gitlab", 61, 1)])
def test_the_students_pipeline(service, pass_mark, status, workspace, topic, answers, grade, ci_machine):
    grade("pipeline", service, "--topics", topic, "--pass-mark", pass_mark, cwd=workspace)
    (workspace / f"exercises/{topic}.py").write_text(answers["right"].replace("np.median", "np.mean"))
    outcome, log = run_pipeline(service, workspace, ci_machine)
    assert outcome == status, log
    assert ElementTree.parse(workspace / "junit.xml").find(".//failure") is not None
    assert (workspace / "feedback.html").is_file()


def test_a_students_repository_gets_no_solution_and_no_token(workspace, grade):
    for service, file in FILES.items():
        grade("pipeline", service, cwd=workspace)
        assert "TOKEN" not in (text := (workspace / file).read_text("utf-8")) and "secrets." not in text
    (wheel,) = (workspace / ".fairmark-ci").iterdir()
    with zipfile.ZipFile(wheel) as archive:
        assert not any(b"ordered[middle]" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize(
    "service, fallback", [("github", False), ("gitlab", os.name == "posix" and not os.getuid())]
)
def test_the_instructors_pipeline(service, fallback, course, workspace, topic, answers, grade, ci_machine):
    grade("pipeline", service, "--topics", topic, cwd=course)
    for student, code in answers.items():
        repository = shutil.copytree(workspace, course.parent / student)
        (repository / f"exercises/{topic}.py").write_text(code)
        commit(repository)
    (linked := course.parent / "linked").mkdir()
    (linked / f"{topic}.py").symlink_to(course / f"solutions/{topic}.py")
    commit(linked)
    with (course / ".fairmark-ci/repositories.txt").open("a") as listing:
        listing.writelines(f"{(course.parent / name).as_uri()}\n" for name in (*answers, "linked", "absent"))
    machine = ci_machine | ({"FAIRMARK_NO_LANDLOCK": "1"} if fallback else {})
    status, log = run_pipeline(service, course, machine)
    assert status == 1, log
    assert "absent gets no mark" in log
    with (course / "results/grades.csv").open(encoding="utf-8-sig") as table:
        marks = {row["student"]: float(row["score"]) for row in csv.DictReader(table)}
    assert marks == {"right": 5, "nearly": 4.25, "linked": 0}
    assert TOKEN not in log + (course / "submissions/right/.git/config").read_text()


@pytest.mark.parametrize("service", FILES)
def test_the_instructors_pipeline_refuses_a_public_repository(service, course, grade, ci_machine):
    grade("pipeline", service, cwd=course)
    status, log = run_pipeline(service, course, ci_machine, visibility="public")
    assert (status, "make it private" in log) == (2, True)
    assert not (course / "submissions").exists()


def test_nothing_of_the_users_is_overwritten(course, grade):
    grade("pipeline", "gitlab", cwd=course)
    grade("pipeline", "gitlab", cwd=course)
    for name in (".gitlab-ci.yml", ".fairmark-ci/repositories.txt"):
        (course / name).write_text("mine")
    assert "--force" in grade("pipeline", "gitlab", cwd=course, status=2)
    assert (course / ".gitlab-ci.yml").read_text() == "mine"
    grade("pipeline", "gitlab", "--force", cwd=course)
    assert "grade" in read(course / ".gitlab-ci.yml")
    assert (course / ".fairmark-ci/repositories.txt").read_text() == "mine"


def test_wrong_usage_gets_a_sentence(course, topic, grade):
    assert topic in grade("pipeline", "github", "--topics", topic[:-1], cwd=course, status=2)
    assert "workspace" in grade("pipeline", "github", "--pass-mark", "50", cwd=course, status=2)
    assert not (course / ".github").exists()


def test_a_list_of_repositories_as_people_save_it(tmp_path):
    lines = [
        "# class",
        "",
        "zoë,https://git.example.org/a.git",
        " s2\t../b # late",
        "git@example.org:c/d.git/",
    ]
    (tmp_path / "list").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert clone.read_repositories(tmp_path / "list") == {
        "zoë": "https://git.example.org/a.git",
        "s2": "../b",
        "d": "git@example.org:c/d.git/",
    }


@pytest.mark.parametrize("text", ["", "ada", "Ada Byron x/a", "../up x/a", "x/a\ny/a", "a x/a\nA x/b"])
def test_a_list_that_is_unclear_is_refused(tmp_path, text):
    (tmp_path / "list").write_text(text)
    with pytest.raises(InputError, match="line"):
        clone.read_repositories(tmp_path / "list")


def test_the_token_is_offered_only_to_the_services_own_host(monkeypatch):
    """`git credential fill` consults the helpers and contacts nothing."""
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://git.example.org")
    monkeypatch.setenv(clone.TOKEN_VARIABLE, TOKEN)
    monkeypatch.setenv("GIT_TERMINAL_PROMPT", "0")
    monkeypatch.setenv("GIT_ASKPASS", "true")

    def offered(host):
        command = ["git", *clone.git_options(), "credential", "fill"]
        asked = f"url=https://{host}/a.git\n"
        return TOKEN in subprocess.run(command, input=asked, capture_output=True, text=True).stdout

    assert (offered("git.example.org"), offered("other.example.org")) == (True, False)
