"""A student's file or an author's reference, loaded in a runner that is replaced whenever it ends."""

import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.records import limits
from grader.records.errors import CourseError
from grader.records.matching import Source
from grader.records.results import Note, Place
from grader.records.submission import Submission
from grader.records.topic import TaskSpec, TopicSpec
from grader.sandbox.protocol import (
    AskStandIn,
    Call,
    Definition,
    Described,
    Loaded,
    LoadReference,
    LoadStudent,
    Reply,
    Running,
)
from grader.sandbox.server import Server
from grader.sandbox.session import Allowance, Ended, Session

StandIn = Callable[[AskStandIn], Reply]

_MOST_LOAD_SECONDS = 60.0  # for one file, with its imports and restarts
_MOST_STEPS = 100_000
_NOT_COPIED = re.compile(r"\.(ipynb|pdf|html?|docx?|pyc)$|(^|/)exercises/(checks|keys)/|(^|/)conftest\.py$")
_COPY_NUMBER = re.compile(r"( ?\(\d+\)|-\d+)(?=\.py$)")
_NAMES_DATASETS = re.compile(rb"""datasets[/\\"']""")
# Loading these ahead changes nothing that later code can notice, so a runner may ask for it.
_SAFE_TO_PRELOAD = re.compile(
    r"pandas|parso|IPython\.core\.inputtransformer2|scipy(\.(stats|special|linalg|optimize|spatial|cluster))?"
    r"|sklearn(\.(?!experimental|tests|conftest|externals)[a-z][a-z_]+)?"
)
_CAUSES = {
    "timeout": "it did not finish within its time limit",
    "memory": "it used more than the memory limit",
    "scratch": "it wrote more than the limit on files",
}


class Program:
    def __init__(self, server: Server, datasets: Path) -> None:
        self.server, self.datasets = server, datasets
        self.session: Session | None = None

    def load(self) -> object:
        raise NotImplementedError

    def call(self, call: Call, allowance: Allowance, stand_in: StandIn | None = None) -> Reply:
        """Make one call, and take its time out of `allowance`."""
        if not (self.session and self.session.alive):
            self.load()
        session = self.session
        if not (session and session.alive):
            return Reply(fault="crashed", message="the file could not be loaded again")
        session.cpu, allowance.used = None, 0.0
        session.send(call)
        try:
            while isinstance(message := session.receive(allowance), AskStandIn) and stand_in:
                session.send(stand_in(message))
        except Ended as ended:
            message = ended.reply
        if not isinstance(message, Reply):
            self.close()
            message = Reply(fault="crashed", message="it wrote on the grader's channel")
        # The runner's own figure is finer, but only the one seen from outside can be trusted.
        message.seconds = max(
            allowance.used, min(message.seconds, allowance.seconds) if message.seconds > 0 else 0
        )
        allowance.seconds -= message.seconds
        if message.fault in ("memory", "output"):
            self.close()  # what it hoarded must not weigh on the next task
        return message

    def close(self) -> None:
        if self.session:
            self.session.close()
            self.session = None


class ReferenceProgram(Program):
    def __init__(self, server: Server, datasets: Path, file: Path, *, confine: bool = False) -> None:
        super().__init__(server, datasets)
        self.order = LoadReference(bytes(file), confine)
        self.name = file.name
        # Or the runner would import them now, and the server again for the students.
        text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
        imported = re.findall(r"^(?:from|import) ([\w.]+)", text, re.MULTILINE)
        server.preload(filter(_SAFE_TO_PRELOAD.fullmatch, imported))

    def load(self) -> Described:
        self.session = session = Session(self.server, self.datasets)
        session.send(self.order)
        try:
            message = session.receive(session.allowance(limits.IMPORT_SECONDS))
        except Ended as ended:
            cause = _CAUSES.get(ended.reply.fault, ended.reply.message)
            raise CourseError(f"solutions/{self.name}:1: it does not load; {cause}.") from None
        if isinstance(message, Reply):
            self.close()
            raise CourseError(message.message)
        assert isinstance(message, Described)
        return message


class StudentProgram(Program):
    def __init__(
        self,
        server: Server,
        datasets: Path,
        submission: Submission,
        source: Source,
        topic: TopicSpec,
        tasks: list[TaskSpec],
    ) -> None:
        super().__init__(server, datasets)
        self.submission, self.source = submission, source
        names = {task.name for task in tasks}
        others = [task.name for task in topic.tasks if task.name not in names]
        bare = [
            TaskSpec(t.name, "", 0, t.kind, t.parameters, [], [], t.forbid, t.unchanged, t.plot, t.seconds)
            for t in tasks
        ]
        self.order = LoadStudent(
            topic.name, source.file, [cell for cell in source.cells if cell.is_code], bare, others, {}
        )

    def load(self) -> Loaded:
        """Load in a fresh runner. A statement that ends the runner is left out of the next attempt."""
        self.close()
        seconds_left = _MOST_LOAD_SECONDS + sum(t.seconds for t in self.order.tasks if t.kind == "value")
        for attempt in range(limits.LOAD_RESTARTS + 1):
            last = attempt == limits.LOAD_RESTARTS or seconds_left <= 0
            self.order.definitions_only |= last
            loaded, step, cause, seconds = self.attempt(max(seconds_left, limits.LOAD_SECONDS))
            if loaded:
                self.order.stopped.update(loaded.stopped)
                self.server.preload(
                    name for name in loaded.libraries[:5000] if _SAFE_TO_PRELOAD.fullmatch(name)
                )
                return loaded
            self.close()
            seconds_left -= seconds
            if last or not step:
                break
            self.order.stopped[step] = cause
        reason = f"{self.source.file} could not be loaded: {cause}."
        broken = {task.name: Definition("broken", reason) for task in self.order.tasks}
        return Loaded(broken, [Note(reason, Place(self.source.file), serious=True)])

    def attempt(self, seconds_left: float) -> tuple[Loaded | None, str, str, float]:
        """Return what was loaded, or else the step that failed and why; and the time that it took."""
        parts = PurePosixPath(self.source.file).parent.parts
        self.session = session = Session(self.server, self.datasets, parts[-1][:100] if parts else "")
        self.copy_files(session)
        session.send(self.order)
        step, spent = "", 0.0
        allowance = session.allowance(limits.IMPORT_SECONDS)
        try:
            for _ in range(_MOST_STEPS):
                message = session.receive(allowance)
                if isinstance(message, Loaded):
                    return message, "", "", spent
                if not isinstance(message, Running):
                    break
                spent += allowance.used
                step, allowance.used = message.step, 0.0
                allowance.seconds = min(seconds_left - spent, message.seconds)
        except Ended as ended:
            cause = _CAUSES.get(ended.reply.fault, ended.reply.message)
            return (
                None,
                step,
                cause,
                spent + allowance.used + (limits.IDLE_SECONDS if allowance.idle < 0 else 0),
            )
        return None, "", "it wrote on the grader's channel", spent

    def copy_files(self, session: Session) -> None:
        """Lay out the files around the student's own, as they were on the student's machine."""
        here = PurePosixPath(self.source.file).parent
        top = session.folder.parent if here.parts else session.folder
        files = self.submission.files
        # At home, `metrics (1).py` was imported as `metrics`.
        originals = {_COPY_NUMBER.sub("", name): files[name] for name in sorted(files)}
        for name, content in (originals | files).items():
            path = PurePosixPath(name)
            if path.is_relative_to(here.parent) and not _NOT_COPIED.search(name) and ".." not in path.parts:
                if path.is_relative_to(here.parent / "datasets") and (self.datasets / path.name).exists():
                    continue
                target = top / path.relative_to(here.parent)
                with suppress(OSError, ValueError):  # a name that this file system cannot hold
                    if target.parent != session.folder:
                        target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(content)
        code = [self.source.code.encode(), *(files[name] for name in files if name.endswith(".py"))]
        if self.datasets.is_dir() and any(map(_NAMES_DATASETS.search, code)):
            copy = shutil.copyfile if self.server.portable else os.symlink
            for folder in (session.folder, session.folder.parent):
                with suppress(shutil.Error, OSError):
                    shutil.copytree(
                        self.datasets, folder / "datasets", copy_function=copy, dirs_exist_ok=True
                    )
