"""The messages between judge and runner. Whatever a runner sends is untrusted."""

import struct
from typing import Literal

import msgspec
from msgspec import Struct

from grader.files.notebooks import Cell
from grader.model import limits
from grader.model.graded import Obstacle
from grader.model.results import Code, CodeLine, Note
from grader.model.topic import MarkingGuide, TaskSpec, TopicSpec

HEADER = struct.Struct("<I")  # each message is its length, then MessagePack

SENT = -1  # the slot of a `Live` that is one of a request's own `objects`
BORROWED = -1  # the index of a `Live` that is an attribute of which the check holds a copy
RUN, DELETE = "<run>", "<delete>"  # members of a question's names: run code among them, or delete one

# "look" reads a member unless it is a method; "change" repeats what the check did to its copy of one.
Action = Literal["", "look", "set", "change", "operate", "stand in"]
Fault = Literal["", "raised", "unsendable", "timeout", "memory", "output", "scratch", "crashed", "forbidden"]
Readiness = Literal["ready", "stub", "absent", "broken"]


class Message(Struct, tag=True, omit_defaults=True):
    pass


class Setup(Message):
    # Paths are bytes, as a name that the locale cannot spell is no valid text.
    scratch: bytes
    folder: bytes  # the working folder, inside scratch
    datasets: bytes


class Redirect(Message):
    """May come before the order to load."""

    versions: dict[bytes, bytes]  # the path of a table -> that of the file to read in its place


class LoadStudent(Message):
    topic: str
    file: str
    cells: list[Cell]
    tasks: list[TaskSpec]
    others: list[str]  # the topic's remaining tasks
    stopped: dict[str, str] = {}  # steps that ended an earlier runner -> why
    definitions_only: bool = False
    stand_ins: list[TaskSpec] = []  # tasks that the judge answers in place of this file
    values: list[str] = []  # those of the topic's tasks whose answer is a value
    placed: list[TaskSpec] = []  # those of the topic's tasks whose answer is read at its place
    handed_in: dict[str, bytes] = {}  # task -> the file that was handed in for it
    at_end: bool = False  # read those answers at the end of the file instead
    seconds: float = limits.LOAD_SECONDS  # for all top-level code
    statement_seconds: float = limits.STATEMENT_SECONDS  # for each statement, once those are used up
    quick: bool = False  # leave out the statements that no task seems to need
    draws: bool = True  # someone may see a picture of the plots
    until: str = ""  # a task; the file is run only to the end of that task's own cells
    reference_seconds: float = 0.0  # the CPU time that the reference needs to load and compute its values


class LoadReference(Message):
    file: bytes
    confine: bool  # for a stand-in, whose arguments the student chooses
    kept: dict[str, bytes] = {}  # task -> the value that it is to have, whatever the code computes


class RunTrusted(Message):
    module: str
    function: str
    arguments: bytes


class Request(Struct, frozen=True, omit_defaults=True):
    """One thing that a check asks: call a task, or use an object that an earlier call left in the runner."""

    task: str
    slot: int  # its number within the case
    arguments: bytes | None  # (args, kwargs); None reads an attribute
    target: tuple[int, int] | None = None
    member: str = ""
    mode: Literal["answer", "compare", "reference"] = "answer"
    tolerance: tuple[float, float] | None = None
    action: Action = ""
    objects: bytes = b""  # the judge's pickle of the arguments that are no data, such as functions
    files: dict[str, bytes] | None = None  # what is in the check's tmp_path
    plain: bool = (
        False  # the check sees changes to arguments, and gets iterators and sparse matrices as they are
    )
    listens: bool = False  # the check reads what is printed
    generators: bytes = b""  # the judge's pickle of the global random generators, if the check has used them

    @property
    def purpose(self) -> str:
        return f"{self.action} {self.member}" if self.action else ""


class Call(Message):
    request: Request
    seed: int
    seconds: float
    solution: str = ""  # in a reference runner, "mistake/number" picks a wrong solution
    picture: bool = False
    most_lines: int = 0  # makes this a trial, which earns nothing and may run only so many lines
    edit: int = 0  # in a trial, the number of a small edit to make first


class Slip(Struct):
    """What an edit would mend."""

    kind: str
    line: CodeLine


class Reply(Message):
    value: bytes = b""
    accepted: bytes = b""  # from a reference: the matcher for all right answers, where there are several
    fault: Fault = ""
    message: str = ""
    exception: str = ""  # the nearest built-in class
    trace: list[CodeLine] = []
    printed: str = ""
    changed: list[int] = []  # positions of the arguments that the call changed
    purpose: str = ""  # that of the request; left out if a "look" found a method
    changes: bytes = b""  # what the judge must do to its own copy of the arguments
    after: bytes = b""  # position -> argument, for those changed by a compared call that returned None
    in_place: bool = False  # the function never returns a value, so what it does is its answer
    saved: dict[str, bytes | None] = {}  # in the check's tmp_path; None for what was deleted
    printed_errors: str = ""
    seconds: float = 0.0
    png: bytes = b""
    obstacle: Obstacle | None = None
    figures: int = 0  # how many a plot task drew
    lines: int = 0  # of its own that a trial ran; its `trace` then ends where the function did
    calls: int = 0  # of Python functions in a trial, also inside libraries
    slip: Slip | None = None  # None if there is no edit of that number
    notes: list[Note] = []  # on the data files that were served in place of others

    @property
    def size(self) -> int:
        sizes = map(len, (self.value, self.changes, self.after, self.printed, self.printed_errors))
        return sum(sizes) + sum(len(name) + len(held or "") for name, held in self.saved.items())


class Running(Message):
    """A runner is about to take a step that might end it."""

    step: str
    seconds: float


class Importing(Message):
    """A spawned runner loads a library. Until it says `Imported`, the time is not the student's."""


class Imported(Message):
    seconds: float = 0.0


class Failed(Message):
    """The grader's own code has raised an error, and the runner ends."""

    cause: str

    @classmethod
    def of(cls, error: BaseException) -> "Failed":
        from traceback import extract_tb

        last = extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {str(error)[:300]} ({last.filename}, line {last.lineno})"
        return cls(cause.encode(errors="replace").decode())


class AskStandIn(Message):
    request: Request


class UseLibrary(Message):
    """Asks for something of a library that this runner lacks. The answer is a Reply."""

    name: str  # dotted; from `target`, or else from the top of the library
    arguments: bytes | None = None  # (args, kwargs); None reads it
    target: int | None = None  # an object that an earlier answer left behind


class Extracted(Struct, omit_defaults=True):
    state: Readiness
    reason: str = ""  # why it is broken, or what it lacks if it fails
    code: Code | None = None
    calls: list[str] = []  # the other tasks that it refers to
    changed_below: bool = False  # code below its own cells may have changed its answers
    obstacles: list[Obstacle] = []  # met by top-level code that it relies on
    broken_rule: str = ""  # why it earns nothing, whatever it answers


class Loaded(Message):
    tasks: dict[str, Extracted]
    notes: list[Note] = []
    stopped: dict[str, str] = {}
    helpers: list[str] = []  # the student's other files that were imported
    libraries: list[str] = []  # library modules that the server did not have
    partial: bool = False  # a quick load left something out, so only full marks are final


class LoadedReference(Message):
    topic: TopicSpec
    lines: dict[str, int]  # task, or "task/mistake" -> line in the reference
    seconds: float  # the CPU time that loading took
    guides: dict[str, MarkingGuide] = {}  # by task
    tolerated: dict[int, str] = {}  # cell that may fail -> the first error that it raised


ToRunner = Setup | Redirect | LoadStudent | LoadReference | RunTrusted | Call | Reply | UseLibrary
FromRunner = (
    Reply | Running | AskStandIn | Loaded | LoadedReference | UseLibrary | Importing | Imported | Failed
)

_pack = msgspec.msgpack.Encoder().encode
read_order = msgspec.msgpack.Decoder(ToRunner).decode
read_report = msgspec.msgpack.Decoder(FromRunner).decode


def framed(message: Message) -> bytes:
    body = _pack(message)
    return HEADER.pack(len(body)) + body
