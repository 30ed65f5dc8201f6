"""A worker process: takes jobs on standard input until that closes, which it does when its parent dies."""

import _thread
import gc
import os
import tempfile
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO

import msgspec

from grader.classroom.workers.messages import Job, JobReply, WorkerSetup, receive, send
from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.model.errors import InputError

_SECONDS_TO_CLEAN_UP = 5


def main() -> None:
    # The pipes move out of the way, so that a print in a reference or a check cannot corrupt a reply.
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.set_threshold(20_000)  # most objects come from imports and stay, so looking often frees little
    inbox: SimpleQueue[bytes] = SimpleQueue()
    busy = threading.Event()
    threading.Thread(target=_listen, args=(jobs, inbox, busy), daemon=True).start()
    with suppress(KeyboardInterrupt, BrokenPipeError), ExitStack() as stack:
        from grader.classroom.workers.jobs import Worker

        setup = msgspec.msgpack.decode(inbox.get(), type=WorkerSetup)
        course = Course(_unpacked(setup.files, stack) if setup.files else Path(os.fsdecode(setup.course)))
        secrets = [course.solutions, *map(Path, filter(os.path.exists, map(os.fsdecode, setup.secrets)))]
        worker = stack.enter_context(closing(Worker(course, secrets, setup.confined)))
        while message := inbox.get():
            busy.set()
            try:
                value = worker.run(msgspec.msgpack.decode(message, type=Job))
                reply = JobReply(msgspec.Raw(msgspec.msgpack.encode(value)))
            except InputError as error:
                reply = JobReply(refusal=str(error))
            busy.clear()
            send(replies, msgspec.msgpack.encode(reply))


def _listen(jobs: IO[bytes], inbox: "SimpleQueue[bytes]", busy: threading.Event) -> None:
    with suppress(EOFError, OSError):
        while True:
            inbox.put(receive(jobs))
    inbox.put(b"")
    if busy.is_set():
        _thread.interrupt_main()
    time.sleep(_SECONDS_TO_CLEAN_UP)
    os._exit(1)


def _unpacked(files: dict[str, bytes], stack: ExitStack) -> Path:
    root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fairmark-course-")))
    (root / "solutions").mkdir(mode=0o700)
    for name, content in files.items():
        write_atomically(root / name, content)
    # Without Landlock a runner is another user, who must reach the public data and nothing else.
    root.chmod(0o711)
    for path in (root / "datasets").glob("**/*") if (root / "datasets").is_dir() else ():
        path.parent.chmod(0o755)
        path.chmod(0o755 if path.is_dir() else 0o644)
    return root


if __name__ == "__main__":
    main()
