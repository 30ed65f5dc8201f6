"""Killed workers, killed batches, a full disk, and a cluster."""

import errno
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from classroom.samples import RIGHT, SQUARES, command, edit, run, scores, write, write_course

from grader import InputError, grade_batch, read_batch

SCORES = {f"s{number:02}": 2 if number % 3 else 6 for number in range(12)}


@pytest.fixture
def course(tmp_path, monkeypatch):
    root = write_course(tmp_path / "course")
    (root / "solutions/words.py").unlink()
    write(
        root / "in",
        {f"{id}/sums.py": f"# {id}\n{RIGHT if score == 6 else SQUARES}" for id, score in SCORES.items()},
    )
    monkeypatch.chdir(root)
    return root


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def once_after(count, action):
    """Return a progress callback that acts when `count` students have been graded."""
    return lambda doing, done, total: doing.startswith("Grading") and done == count and action()


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_batch_leaves_no_process_and_is_finished_by_the_same_command(course, stop):
    write(course / "in", {"s05/sums.py": f"import time\ntime.sleep(0.5)\n{SQUARES}"})
    arguments = ("in", "--out", "out", "--jobs", "1", "--no-sandbox")
    with subprocess.Popen(
        command(*arguments),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as batch:
        until((course / "out/details/s01.html").exists)
        batch.send_signal(signal.SIGSTOP)
        descendants = psutil.Process(batch.pid).children(recursive=True)
        second = run(*arguments)
        batch.send_signal(getattr(signal, stop))
        batch.send_signal(signal.SIGCONT)
        assert "Traceback" not in batch.communicate()[1]
    assert second.returncode == 2 and "Another batch" in second.stderr
    assert descendants and batch.returncode in (130, -9)
    until(lambda: all(map(has_ended, descendants)))
    write(course, {"out/students/s01/.feedback.html.1.partial": "half"})
    resumed = grade_batch("in", "out", jobs=1, sandbox=False)
    assert scores(resumed) == SCORES and 0 < resumed.graded <= len(SCORES) - 2
    assert not list(course.glob("out/**/*.partial"))


@pytest.mark.parametrize("victim", ["worker", "its server"])
def test_a_killed_process_costs_no_one_a_mark(course, victim):
    killed = []

    def kill_worker():
        workers = [p for p in psutil.Process().children() if "grader.classroom.workers.main" in p.cmdline()]
        killed.append(workers[0] if victim == "worker" else workers[0].children()[0])
        killed[0].kill()

    batch = grade_batch("in", "out", jobs=1, sandbox=False, progress=once_after(2, kill_worker))
    assert killed and (batch.exit_status, scores(batch)) == (0, SCORES)


def test_a_job_that_kills_every_worker_is_not_graded(course):
    crash = "if double(value) == 'crash':\n        __import__('os')._exit(1)\n    double.matches"
    edit(course / "solutions/checks/test_sums.py", "double.matches", crash)
    write(
        course / "few",
        {"a/sums.py": RIGHT.replace("x + x", "'crash' if x > 99 else 2 * x"), "b/sums.py": RIGHT},
    )
    batch = grade_batch("few", "out", jobs=1, sandbox=False)
    assert (batch.exit_status, scores(batch)) == (3, {"a": None, "b": 6})


def test_a_full_disk_stops_the_run_and_the_next_one_finishes(course, monkeypatch):
    write_bytes = Path.write_bytes

    def half_then_full(path, content):
        if path.parent.name == "s04":
            write_bytes(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", half_then_full)
        grade_batch("in", "out", jobs=1, sandbox=False)
    assert not list(course.glob("out/students/s04/*"))
    with pytest.raises(InputError, match="no finished batch"):
        read_batch("out")
    assert scores(grade_batch("in", "out", jobs=1, sandbox=False)) == SCORES


@pytest.mark.filterwarnings("ignore:Mismatched versions")
def test_a_cluster_gives_the_same_marks_though_a_worker_is_killed(course, tmp_path):
    distributed = pytest.importorskip("distributed")
    confined = sys.platform == "linux"
    workers = []

    def start(name, **environment):
        options = ["--name", name, "--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        workers.append(
            subprocess.Popen(
                [sys.executable, "-m", "distributed.cli.dask_worker", address, *options],
                cwd=write(tmp_path / name, {}),
                env=psutil.Process().environ() | environment,
                stderr=subprocess.DEVNULL,
            )
        )
        return workers[-1]

    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False}
    ) as cluster:
        address = cluster.scheduler_address
        try:
            old_numpy = write(
                tmp_path / "site", {"numpy-1.0.dist-info/METADATA": "Name: numpy\nVersion: 1.0\n"}
            )
            doomed, _, outdated = start("one"), start("two"), start("old", PYTHONPATH=str(old_numpy))
            until(lambda: len(cluster.scheduler.workers) == 3)
            with pytest.raises(InputError, match=r"Worker old is refused.*numpy 1\.0"):
                grade_batch("in", "out", scheduler=address, sandbox=confined)
            outdated.kill()
            until(lambda: len(cluster.scheduler.workers) == 2)
            remote = grade_batch(
                "in", "out", scheduler=address, sandbox=confined, progress=once_after(3, doomed.kill)
            )
            assert doomed.poll() is not None
            assert not psutil.Process(workers[1].pid).children()
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    local = grade_batch("in", "local", jobs=1, sandbox=confined)
    assert scores(remote) == SCORES
    assert [remote.result(id) for id in SCORES] == [local.result(id) for id in SCORES]


@pytest.mark.parametrize("address", ["tpc://127.0.0.1", "tls://127.0.0.1:1"])
def test_an_unusable_scheduler_is_one_sentence(course, address):
    pytest.importorskip("distributed")
    finished = run("in", "--out", "out", "--scheduler", address)
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1) and address in finished.stderr
