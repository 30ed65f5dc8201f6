"""Hands jobs to workers, a few at a time, and gives a job to another worker when one dies."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Protocol, TypeVar

import msgspec

from grader.classroom.workers.messages import Evaluate, Job, JobReply, WorkerSetup
from grader.classroom.workers.processes import Processes
from grader.model.errors import FairmarkError, InputError

Label = TypeVar("Label")
Value = TypeVar("Value")
OnProgress = Callable[[str, int, int], None]  # what is being done, how many are done, of how many
TRIES = 3


class Pool(Protocol):
    def size(self) -> int: ...
    def submit(self, job: bytes, seconds: float) -> "Future[bytes]": ...
    def close(self) -> None: ...


class LocalPool:
    def __init__(self, setup: WorkerSetup, jobs: int | None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._size = jobs or cores or 1
        self._processes = Processes(msgspec.msgpack.encode(setup))
        self._threads = ThreadPoolExecutor(self._size)

    def size(self) -> int:
        return self._size

    def submit(self, job: bytes, seconds: float) -> "Future[bytes]":
        return self._threads.submit(self._processes.ask, job, seconds)

    def close(self) -> None:
        self._processes.close()
        self._threads.shutdown(cancel_futures=True)


def run_jobs(
    pool: Pool, jobs: Iterable[tuple[Label, Job]], kind: type[Value]
) -> Iterator[tuple[Label, Value | str]]:
    """Yield each job's value, or a sentence on why it has none, as it arrives.

    Jobs are drawn only as workers come free, so memory stays flat.
    """
    waiting = iter(jobs)
    running: dict[Future[bytes], tuple[Label, Job, int]] = {}
    failures_in_a_row = 0

    def start(label: Label, job: Job, tries: int) -> None:
        running[pool.submit(msgspec.msgpack.encode(job), _stall_seconds(job))] = (label, job, tries)

    while True:
        for label, job in islice(waiting, max(0, 2 * pool.size() - len(running))):
            start(label, job, 1)
        if not running:
            return
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            label, job, tries = running.pop(future)
            reply = msgspec.msgpack.decode(future.result(), type=JobReply)
            if reply.refusal:
                raise InputError(reply.refusal)
            if not reply.lost:
                failures_in_a_row = 0
                yield label, msgspec.msgpack.decode(reply.value, type=kind | str)
            elif tries < TRIES:
                start(label, job, tries + 1)
            elif (failures_in_a_row := failures_in_a_row + 1) < 10:
                yield label, f"The worker stopped on every try: {reply.lost}"
            else:
                raise FairmarkError(f"The workers keep stopping, so the batch is unfinished: {reply.lost}")


def _stall_seconds(job: Job) -> float:
    """A last resort, far above what the limits on student code allow a job."""
    work = job.work if isinstance(job, Evaluate) else []
    tasks = [task for _, specs in work for spec in specs for task in spec.tasks]
    return 300 + sum(60 + 20 * task.seconds for task in tasks)
