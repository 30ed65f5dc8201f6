"""A student's file or an author's reference, loaded in a runner that is replaced whenever it ends."""

import shutil
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.course.layout import Course
from grader.course.source import authored
from grader.execution.launch.libraries import common_imports, is_common
from grader.execution.launch.server import Server
from grader.execution.launch.session import Allowance, Ended, Session, graders_fault
from grader.execution.protocol import (
    AskStandIn,
    Call,
    Extracted,
    FromRunner,
    Loaded,
    LoadedReference,
    LoadReference,
    LoadStudent,
    Redirect,
    Reply,
    Request,
    Running,
)
from grader.execution.working_folder import lay_out
from grader.model import limits
from grader.model.errors import CourseError
from grader.model.kinds import kind
from grader.model.results import Note, Place
from grader.model.submission import Submission
from grader.model.topic import TaskSpec

AnswerStandIn = Callable[[Request, bytes], Reply]

_MOST_STEPS = 100_000
_CAUSES = {
    "timeout": "it did not finish within its time limit",
    "memory": "it used more than the memory limit",
    "scratch": "it wrote more than the limit on files",
}


class Program:
    def __init__(self, server: Server, datasets: Path) -> None:
        self.server, self.datasets = server, datasets
        self.session: Session | None = None
        self.stand_in: AnswerStandIn | None = None

    def load(self) -> object:
        raise NotImplementedError

    def call(self, call: Call, allowance: Allowance) -> Reply:
        """Make one call, and take its time out of `allowance`."""
        if not (self.session and self.session.alive):
            self.load()
        session = self.session
        if not (session and session.alive):
            return Reply(fault="crashed", message="the file could not be loaded again")
        session.cpu, allowance.used = None, 0.0
        session.send(call)
        try:
            message = self.receive(session, allowance, call.request.objects)
        except Ended as ended:
            # Confined code could claim this, to escape a mark or to carry a hidden input out.
            if ended.is_graders and not self.server.confined:
                raise graders_fault(ended.reply.message) from None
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

    def receive(self, session: Session, allowance: Allowance, objects: bytes = b"") -> FromRunner:
        """Return the runner's next message that is no question to a stand-in."""
        while isinstance(message := session.receive(allowance), AskStandIn) and self.stand_in:
            session.send(self.stand_in(message.request, objects))
        return message

    def close(self) -> None:
        if self.session:
            self.session.close()
            self.session = None


def _version(session: Session, course: Course) -> dict[str, Path]:
    """Give a runner its own copy of the course's version of the data, which it could not read where it is."""
    copies = {name: session.scratch / ".version" / name for name in course.tables}
    for name, copy in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(course.tables[name], copy)
    if copies:
        session.send(Redirect({bytes(course.root / name): bytes(copy) for name, copy in copies.items()}))
    return copies


class ReferenceProgram(Program):
    def __init__(
        self,
        server: Server,
        course: Course,
        topic: str,
        *,
        confine: bool = False,
        kept: dict[str, bytes] | None = None,
    ) -> None:
        super().__init__(server, course.datasets)
        self.course, file = course, course.reference(topic)
        self.order = LoadReference(bytes(file), confine, kept or {})
        self.name = file.name
        self.code = authored(file).decode(errors="replace") if file.is_file() else ""
        # Or the runner would import them now, and the server again for the students.
        server.preload(common_imports(self.code))

    def load(self) -> LoadedReference:
        self.session = session = Session(self.server, self.datasets)
        # The author's code finds what the students' does, and also the files beside its source.
        beside = (path for path in self.course.solutions.glob("[!.]*") if path.name in self.code)
        given = {f"exercises/{path.name}": path for path in beside if path.is_file() and path.suffix != ".py"}
        file = f"exercises/{self.name}"
        lay_out(
            session.folder,
            Submission("", {}),
            file,
            self.code,
            self.course.given_files | given | _version(session, self.course),
        )
        session.send(self.order)
        try:
            message = session.receive(session.allowance(limits.REFERENCE_SECONDS))
        except Ended as ended:
            cause = _CAUSES.get(ended.reply.fault, ended.reply.message)
            raise CourseError(f"solutions/{self.name}:1: it does not load; {cause}.") from None
        if isinstance(message, Reply):
            self.close()
            raise CourseError(message.message)
        assert isinstance(message, LoadedReference)
        return message


class StudentProgram(Program):
    def __init__(self, server: Server, course: Course, submission: Submission, order: LoadStudent) -> None:
        super().__init__(server, course.datasets)
        self.course, self.submission, self.order, self.file = course, submission, order, order.file

    def again(
        self, until: str, stand_ins: list[TaskSpec], stand_in: AnswerStandIn, at_end: bool = False
    ) -> "StudentProgram":
        """Return the same file, to be loaded afresh in another way."""
        stopped = {} if stand_ins else dict(self.order.stopped)  # a right prerequisite may let a loop end
        order = replace(
            self.order, until=until, stand_ins=stand_ins, stopped=stopped, quick=False, at_end=at_end
        )
        program = StudentProgram(self.server, self.course, self.submission, order)
        program.stand_in = stand_in
        return program

    def load(self) -> Loaded:
        """Load in a fresh runner. A statement that ends the runner is left out of the next attempt."""
        self.close()
        order = self.order
        values = [task.seconds for task in order.tasks if not kind(task).is_called]
        slow = limits.REFERENCE_FACTOR * order.reference_seconds
        order.seconds = limits.LOAD_SECONDS + slow + max(values, default=0)
        order.statement_seconds = max(limits.STATEMENT_SECONDS, slow, *values)
        seconds_left = (limits.LOAD_OVERRUN + 1) * order.seconds + limits.IMPORT_SECONDS  # with its restarts
        for attempt in range(limits.LOAD_RESTARTS + 1):
            last = attempt == limits.LOAD_RESTARTS or seconds_left <= 0
            self.order.definitions_only |= last
            loaded, step, cause, seconds = self.attempt(max(seconds_left, limits.IMPORT_SECONDS))
            if loaded:
                was_cut = bool(loaded.stopped.keys() - order.stopped.keys())
                order.stopped.update(loaded.stopped)
                self.server.preload(filter(is_common, loaded.libraries[:5000]))
                # What a statement had done or hoarded when it was cut depends on the machine: start afresh.
                if not was_cut or attempt >= limits.LOAD_RESTARTS - 1 or seconds_left < 2 * seconds:
                    return loaded
                self.close()
                seconds_left -= seconds
                continue
            self.close()
            seconds_left -= seconds
            if last or not step:
                break
            self.order.stopped[step] = cause
        reason = f"{self.file} could not be loaded: {cause}."
        broken = {task.name: Extracted("broken", reason) for task in self.order.tasks}
        return Loaded(broken, [Note(reason, Place(self.file), serious=True)])

    def attempt(self, seconds_left: float) -> tuple[Loaded | None, str, str, float]:
        """Return what was loaded, or else the step that failed and why; and the time that it took."""
        parts = PurePosixPath(self.file).parent.parts
        self.session = session = Session(
            self.server, self.datasets, parts[-1][:100] if parts else "", self.order.tasks[0].forbid
        )
        code = "\n".join(cell.text for cell in self.order.cells)
        lay_out(
            session.folder,
            self.submission,
            self.file,
            code,
            self.course.files_for(self.order.topic) | _version(session, self.course),
        )
        session.send(self.order)
        step, spent = "", 0.0
        allowance = session.allowance(limits.IMPORT_SECONDS)
        allowance.idle = patience = max(limits.IDLE_SECONDS, self.order.seconds)
        try:
            for _ in range(_MOST_STEPS):
                message = self.receive(session, allowance)
                if isinstance(message, Loaded):
                    return message, "", "", spent
                if not isinstance(message, Running):
                    break
                spent += allowance.used
                step, allowance.used = message.step, 0.0
                allowance.seconds = min(seconds_left - spent, message.seconds)
        except Ended as ended:
            cause = _CAUSES.get(ended.reply.fault, ended.reply.message)
            if ended.is_graders and not self.order.stand_ins:  # whose answers must not be carried out
                raise graders_fault(cause) from None
            return (
                None,
                step,
                cause,
                spent + allowance.used + (patience if allowance.idle < 0 else 0),
            )
        return None, "", "it wrote on the grader's channel", spent
