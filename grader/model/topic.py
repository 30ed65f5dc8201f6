"""What is known of a topic without its solutions, and the answer key that carries it to a workspace."""

from collections.abc import Container
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.model import limits

KEY_FORMAT = 1
DRAWS_FORMAT = 1
Kind = Literal["function", "class", "value", "choice", "written", "file"]


class MistakeSpec(Struct, omit_defaults=True):
    id: str
    message: str
    forms: int = 1  # how many wrong solutions the author wrote for it


class TaskSpec(Struct, omit_defaults=True):
    name: str
    summary: str
    points: float
    kind: Kind = "function"
    parameters: list[str] = []
    hints: list[str] = []
    uses: list[str] = []
    forbid: list[str] = []
    unchanged: bool = False
    plot: bool = False
    seconds: float = limits.TASK_SECONDS
    visible_share: float = 0.25
    mistakes: list[MistakeSpec] = []
    libraries: list[str] = []  # modules that its reference imports for itself
    bonus: bool = False  # its points count in the score, but not in the maximum
    loops: bool = True
    given_loops: list[str] = []  # digests of the provided code that loops, which a student may still use
    given: str = ""  # what is handed out of its answer, where that was cut from the solution
    variables: list[str] = []  # of a value; a value that is declared on a function has only its own name
    reused: bool = False  # other code sets these variables too, so their names do not show the answer
    printed: bool = False
    computed: bool = False  # it must hold on other data too
    file: str = ""
    options: list[str] = []  # of a choice
    multiple: bool = False
    practice: bool = False  # students may learn at home whether their choice is right
    question: bool = False  # its checks may read any name, as it stands at the task's place
    reads: list[str] = []  # the names that a question's checks read
    all_or_nothing: bool = False
    seed: int | dict[str, int] | None = None  # set before each cell: in the generators, or in these variables
    code: bool = False  # a written answer that is code
    asked: list[str] = []  # the last lines of the prose above it, by which another tool's handout is read

    @property
    def required_points(self) -> float:
        """Return what it adds to a maximum."""
        return 0.0 if self.bonus else self.points

    def bare(self) -> "TaskSpec":
        """Return only what a student's runner needs to know."""
        return replace(self, summary="", hints=[], mistakes=[], libraries=[], asked=[])


class MarkingGuide(Struct, omit_defaults=True):
    """What only markers may know of a choice or a written task. A key has it only for practice."""

    prompt: str = ""  # Markdown, as is the model answer; that of a plot is a block of code
    model_answer: str = ""
    figure: bytes = b""  # the PNG of a plot's model answer
    rubric: dict[str, float] = {}  # item -> its points; below 0 for a deduction
    right: list[str] = []  # the letters of the right options
    replies: dict[str, str] = {}  # letter of a wrong option -> what a student who picks it is told


class TopicSpec(Struct, omit_defaults=True):
    name: str
    title: str
    tasks: list[TaskSpec]
    libraries: list[str] = []  # modules that the references import at top level
    variants: int = 0  # how many versions of its data the students share among them

    def libraries_of(self, tasks: Container[str]) -> list[str]:
        """Return the modules worth loading ahead for these tasks. Each one makes every later fork slower."""
        own = [name for task in self.tasks if task.name in tasks for name in task.libraries]
        return ["numpy", *self.libraries, *own]

    def task(self, name: str) -> TaskSpec:
        return next(task for task in self.tasks if task.name == name)

    def prerequisites(self, name: str) -> list[str]:
        """Return the tasks that `name` builds on, directly or through one another."""
        found: dict[str, None] = {}
        uses = {task.name: task.uses for task in self.tasks}

        def add(task: str) -> None:
            for used in uses[task]:
                if used not in found:
                    add(used)
                    found[used] = None

        add(name)
        return list(found)


class Draws(Struct, omit_defaults=True):
    """What only the course may know of the versions of a topic's data."""

    format: int
    recipe: str = ""  # a digest of the tables and the code that they were drawn from
    answers: dict[str, list[bytes]] = {}  # task -> its answer on the course's own data, then on each variant


class Key(Struct, omit_defaults=True):
    """The reference's and each mistake's replies on the visible cases."""

    format: int
    topic: TopicSpec
    sources: dict[str, str]  # path in the course -> digest of what the key was recorded from
    hidden_checks: dict[str, int]  # task -> how many it has
    answers: dict[str, dict[str, bytes]]  # case -> solution ("" for the reference) -> its encoded replies
    top_level_seconds: int = 0  # the CPU time that the reference took to load and to compute its values
    probes: dict[str, bytes] = {}  # task -> small variations of its visible inputs, with the answers; packed
    plain: list[str] = []  # the cases that need more than copies of arguments and answers
    forms: dict[str, str] = {}  # task with the default visible check -> the type and shape that it asks for
    guides: dict[str, MarkingGuide] = {}  # only of the choices that are for practice
