"""`grade batch` where it cannot confine.

The real runs need Podman and a base image with Python and pip, named in FAIRMARK_BASE_IMAGE. .ci/container
makes one.
"""

import csv
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from grader.platforms.contained_batch import inside

real = pytest.mark.skipif("FAIRMARK_BASE_IMAGE" not in os.environ, reason="see .ci/container")
posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Docker is a shell script")
USER = 4321
NOSY = """
import os, socket
def median(values):
    for attempt in (lambda: os.listdir({solutions!r}), socket.socket):
        try:
            attempt()
        except OSError:
            continue
        return -1
    return float(np.median(values))
"""


@pytest.fixture(autouse=True)
def cannot_confine(monkeypatch):
    monkeypatch.setenv("FAIRMARK_PORTABLE", "1")
    monkeypatch.setenv("FAIRMARK_CONTAINER_ENGINE", "podman")


@pytest.fixture
def handins(tmp_path, course, topic, answers):
    folder = tmp_path / "Zoë's downloads, week 3"
    nosy = answers["right"] + NOSY.format(solutions=inside(course / "solutions"))
    for student, code in {"ada": nosy, "bo": answers["nearly"]}.items():
        (folder / student).mkdir(parents=True)
        (folder / student / f"{topic}.py").write_text(code)
    return folder


@pytest.fixture
def docker(tmp_path, monkeypatch):
    """Put a script called `docker` alone on the PATH. Return the file in which it logs its arguments."""

    def install(script):
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/docker").write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/log"\n{script}\n')
        (tmp_path / "bin/docker").chmod(0o755)
        return tmp_path / "log"

    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("FAIRMARK_CONTAINER_ENGINE")
    return install


def marks(out):
    with (out / "grades.csv").open(encoding="utf-8-sig") as table:
        return {row["student"]: float(row["score"]) for row in csv.DictReader(table)}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (PurePosixPath("/Users/zoë/my course"), "/private/Users/zoë/my course"),
        (PureWindowsPath(r"C:\Users\zoë\my course"), "/private/C/Users/zoë/my course"),
        (PureWindowsPath(r"\\campus\home\course"), "/private/campus/home/course"),
    ],
)
def test_paths_inside(path, expected):
    assert inside(path) == expected


def test_without_an_engine_it_says_how_to_get_one(course, handins, grade, docker):
    printed = grade("batch", handins, "--out", "out", cwd=course, status=2)
    assert "Install " in printed and "Podman" in printed and "--no-sandbox" in printed
    assert not (course / "out").exists()


@posix
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo 'no daemon' >&2; exit 1", "not ready: no daemon\nStart Docker Desktop"),
        (
            '[ "$1" = info ] || { echo "no such library"; exit 1; }',
            "no such library\n\nThe container's image",
        ),
        ('[ "$1" != run ] || exit 137', "stopped with status 137"),
    ],
)
def test_an_engine_that_fails_is_explained(course, handins, grade, docker, script, words):
    docker(script)
    assert words in grade("batch", handins, "--out", "out", cwd=course, status=2)


@posix
def test_bad_input_is_refused_before_anything_is_built(course, grade, docker):
    log = docker("")
    assert "typo.zip" in grade("batch", "typo.zip", "--out", "out", cwd=course, status=2)
    assert not log.exists()


@posix
def test_only_the_results_can_be_written_and_there_is_no_network(course, handins, grade, docker):
    log = docker("")
    grade("batch", handins, "--out", "out", cwd=course)
    info, inspect, run = log.read_text().splitlines()
    assert "--network none" in run
    assert run.count("--mount") == 3 and run.count(",readonly") == 2
    assert f"target={inside(course / 'out')} " in run


@real
@pytest.mark.parametrize("landlock", [True, False])
def test_a_real_batch(tmp_path, course, handins, grade, monkeypatch, landlock):
    if not landlock:
        monkeypatch.setenv("FAIRMARK_NO_LANDLOCK", "1")
    shutil.move(course / "datasets/example_plants.csv", tmp_path)
    (course / "datasets/example_plants.csv").symlink_to(tmp_path / "example_plants.csv")
    (tmp_path / "class.csv").write_text("id,name\nada,Ada\nbo,Bo\ncy,Cy\n")
    out = tmp_path / "résultats"
    out.mkdir()
    subprocess.run(["chown", "-hR", f"{USER}:{USER}", tmp_path], check=True)
    printed = grade("batch", handins, "--out", out, "--roster", "../class.csv", cwd=course)
    assert marks(out) == {"ada": 5, "bo": 4.25, "cy": 0}
    assert str(out / "index.html") in printed and "/private" not in printed
    assert {path.stat().st_uid for path in out.rglob("*")} == {USER}

    again = grade("batch", handins, "--out", out, cwd=course)
    assert "Building" not in again and "(0 graded in this run)" in again
    assert "cy" in marks(out)  # the roster is remembered


@real
def test_ctrl_c_stops_the_container(course, handins, topic):
    (handins / f"bo/{topic}.py").write_text("def median(values):\n    while True: pass")
    command = [sys.executable, "-m", "grader", "batch", handins, "--out", "out"]
    with subprocess.Popen(command, cwd=course, stderr=subprocess.PIPE, text=True) as batch:
        while batch.poll() is None and not (course / "out/state/unfinished").exists():
            time.sleep(0.05)
        batch.send_signal(signal.SIGINT)
        assert "Nothing is lost" in batch.stderr.read()
    assert batch.returncode == 130
    assert "fairmark-" not in subprocess.check_output(["podman", "ps", "--all"], text=True)
