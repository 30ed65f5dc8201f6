"""Installed outside the checkout, from a wheel or a git URL, fairmark works and holds no solutions."""

import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from answers import GINI

ROOT = Path(__file__).resolve().parent.parent
UV = [sys.executable, "-m", "uv"]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl")), next(folder.glob("*.tar.gz"))


def test_no_archive_holds_the_solutions(archives):
    with zipfile.ZipFile(archives[0]) as wheel, tarfile.open(archives[1]) as sdist:
        contents = [wheel.read(name) for name in wheel.namelist()]
        contents += [sdist.extractfile(member).read() for member in sdist if member.isfile()]
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {"grader"}
        assert "grader/bundled/exercises/keys/metrics.json" in wheel.namelist()
    secrets = {file.read_bytes() for file in (ROOT / "solutions").rglob("*") if file.is_file()}
    seed = (ROOT / "solutions/seed.txt").read_bytes().strip()
    assert len(secrets) > 24 and secrets.isdisjoint(contents)
    assert not any(seed in content for content in contents)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_installation_works(archives, tmp_path, source):
    requirement = archives[0]
    if source == "git":
        clone = tmp_path / "clone"
        shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__", "demo"))
        run("git", "init", "-q", cwd=clone)
        run("git", "add", ".", cwd=clone)
        run(
            "git",
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.org",
            "commit",
            "-qm",
            "All",
            cwd=clone,
        )
        requirement = f"git+{clone.as_uri()}"
    run(*UV, "venv", "--python", sys.executable, tmp_path / "env")
    run(*UV, "pip", "install", "--python", tmp_path / "env", requirement)
    grade = tmp_path / "env" / ("Scripts/grade.exe" if sys.platform == "win32" else "bin/grade")
    run(grade, "start", tmp_path / "work")
    with (tmp_path / "work/exercises/decision_trees.py").open("a") as module:
        module.write(GINI)
    assert "1 of 1 task passed" in run(grade, "decision_trees.gini", cwd=tmp_path / "work")
    assert not (tmp_path / "work/solutions").exists()
    if source == "wheel":
        run(grade, "new", tmp_path / "course")
        for command in ("build", "audit", "demo"):
            run(grade, command, cwd=tmp_path / "course")
        assert (tmp_path / "course/demo/index.html").exists()
