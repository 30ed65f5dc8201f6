"""Workers on a Dask cluster. Each thread of a Dask worker drives one ordinary worker process."""

import logging
import socket
import time
from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import packages_distributions
from typing import Any

import msgspec
from distributed import Client, KilledWorker, Security, WorkerPlugin, get_worker
from distributed.comm.addressing import resolve_address

from grader.classroom.output import fingerprints
from grader.classroom.workers.messages import JobReply, WorkerSetup
from grader.classroom.workers.processes import Processes
from grader.course.layout import Course
from grader.model.errors import FairmarkError, InputError

_DASK_LOG = logging.getLogger("distributed.client")
_SECONDS_FOR_FIRST_WORKER = 120
_DECIDE_MARKS = (
    "python",
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "matplotlib",
    "pytest",
    "parso",
    "ipython",
)


class ClusterPool:
    """Connects at the first job, so that a run with nothing to do needs no cluster."""

    def __init__(self, address: str, course: Course, setup: WorkerSetup, batch: str) -> None:
        self._address, self._course, self._setup = address, course, setup
        # A resumed batch takes the same name, which clears what a killed one left on the workers.
        self._name = f"fairmark-{fingerprints.fingerprint(socket.gethostname(), batch)}"
        self._client: Any = None
        self._threads, self._counted_at = 1, 0.0

    def size(self) -> int:
        if self._client and time.monotonic() > self._counted_at + 2:
            if self._client.status != "running":
                raise self._gone()
            try:
                self._threads = max(1, sum(self._client.nthreads().values()))
            except (OSError, RuntimeError):
                raise self._gone() from None
            self._counted_at = time.monotonic()
        return 2 * self._threads  # a job takes a while to reach its worker

    def submit(self, job: bytes, seconds: float) -> "Future[bytes]":
        if self._client is None:
            self._connect()
        outcome: Future[bytes] = Future()

        def settle(remote: Any) -> None:
            try:
                outcome.set_result(remote.result())
            except KilledWorker:
                outcome.set_result(msgspec.msgpack.encode(JobReply(lost="its Dask worker was killed.")))
            except BaseException as error:
                failed = FairmarkError(f"A Dask worker failed on a job: {error!r}")
                outcome.set_exception(failed if remote.status == "error" else self._gone())

        if self._client.status != "running":
            raise self._gone()
        self._client.submit(_ask, self._name, job, seconds, pure=False).add_done_callback(settle)
        return outcome

    def _connect(self) -> None:
        _DASK_LOG.addFilter(_not_a_lost_connection)
        try:
            resolve_address(self._address)  # a Client that fails on its address cannot be closed cleanly
            tls = Security().get_tls_config_for_role("client")
            if self._address.startswith("tls://") and not tls["ca_file"]:
                raise ValueError("no certificate is set in DASK_DISTRIBUTED__COMM__TLS__CA_FILE")
            self._client = Client(self._address, set_as_default=False, timeout=10)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"No Dask scheduler can be used at {self._address}: {str(error).rstrip('.')}."
            ) from None
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_FOR_FIRST_WORKER)
        except TimeoutError:
            raise InputError(f"The scheduler at {self._address} has no workers; start one.") from None
        course = self._course
        files = fingerprints.files_under(course.exercises, course.solutions, course.datasets)
        contents = {course.relative(file): file.read_bytes() for file in files}
        expected = _versions_that_matter(contents)
        # Checked before the solutions are sent, and again by each worker that joins later.
        for address, refusal in self._client.run(_refusal, expected, on_error="return").items():
            if refusal and not isinstance(refusal, OSError):
                unusable = f"Worker {address} cannot run fairmark ({refusal!r}); install it there."
                raise InputError(refusal if isinstance(refusal, str) else unusable)
        # This machine's secrets stay in the setup, since a worker may share its disk.
        setup = msgspec.msgpack.encode(msgspec.structs.replace(self._setup, files=contents))
        self._client.register_plugin(_Grading(setup, expected), name=self._name)

    def _gone(self) -> FairmarkError:
        return FairmarkError(f"The scheduler at {self._address} has gone; run the same command to finish.")

    def close(self) -> None:
        if self._client is not None:
            with self._client:
                if self._client.status == "running":
                    with suppress(ValueError, OSError):  # never registered, or the cluster has gone
                        self._client.unregister_worker_plugin(self._name)
        _DASK_LOG.removeFilter(_not_a_lost_connection)


def _not_a_lost_connection(record: logging.LogRecord) -> bool:
    """The batch reports a lost scheduler in a sentence; Dask would add a traceback."""
    return not record.exc_info


class _Grading(WorkerPlugin):
    def __init__(self, setup: bytes, expected: dict[str, str]) -> None:
        self._setup, self._expected = setup, expected

    def setup(self, worker: Any) -> None:
        self.refusal = _refusal(self._expected, worker)
        self.processes = Processes(self._setup)

    def teardown(self, worker: Any) -> None:
        self.processes.close()


def _ask(name: str, job: bytes, seconds: float) -> bytes:
    worker = get_worker()
    grading = worker.plugins[name]
    assert isinstance(grading, _Grading)
    reply = JobReply(refusal=grading.refusal)
    if not reply.refusal:
        reply = msgspec.msgpack.decode(grading.processes.ask(job, seconds), type=JobReply)
    if reply.refusal:
        reply.refusal = grading.refusal or f"Worker {worker.name}: {reply.refusal}"
    return msgspec.msgpack.encode(reply)


def _installed() -> dict[str, str]:
    build = fingerprints.fingerprint(fingerprints.engine(), fingerprints.pages())
    return fingerprints.libraries() | {"fairmark": f"build {build[:8]}"}


def _versions_that_matter(course_files: dict[str, bytes]) -> dict[str, str]:
    """This machine's versions of the grader's libraries, and of those that the course imports."""
    code = b"\n".join(content for name, content in course_files.items() if name.endswith(".py"))
    providers = packages_distributions()
    imported = [name for module in fingerprints.imported_modules(code) for name in providers.get(module, ())]
    wanted = {"fairmark", *_DECIDE_MARKS, *map(fingerprints.library_name, imported)}
    return {name: version for name, version in _installed().items() if name in wanted}


def _refusal(expected: dict[str, str], dask_worker: Any) -> str:
    found = _installed()
    differences = [
        f"{name} {found.get(name, 'is missing')} (here {version})"
        for name, version in expected.items()
        if found.get(name) != version
    ]
    if not differences:
        return ""
    return (
        f"Worker {dask_worker.name} is refused, because its marks could differ: {', '.join(differences)}. "
        "Install the same versions there, or stop that worker."
    )
