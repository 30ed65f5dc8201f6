"""What the store keeps, besides the records of model/."""

from msgspec import Struct, field

from grader.classroom.gradebook.grades import Grade
from grader.classroom.output.fingerprints import fingerprint
from grader.intake.downloads.handin import Handin, Layout
from grader.model.marks import Mark, Rubric
from grader.model.results import Note
from grader.model.topic import TopicSpec


class RememberedOptions(Struct):
    """The options that a later run takes over. Paths are relative to the output folder."""

    roster: str | None = None
    policy: str | None = None
    column: str | None = None
    topics: list[str] = []  # as the instructor chose them


class Survey(Struct):
    """What a submission holds, found without running it."""

    started: list[str] = []  # topics
    unmatched: list[str] = []  # files
    data: list[str] = []  # the course's data files that its code may read
    key: str = ""  # fingerprint of what it was compared with
    entered_ids: list[str] = []  # the student ids that choose its variants of the data


class FileList(Struct):
    """A submission without the content of its files. It is stored under the submission's fingerprint."""

    files: dict[str, str]  # name -> digest of the content
    notes: list[Note] = []
    survey: Survey = field(default_factory=Survey)
    has_content: bool = True  # False where it comes from a folder of format 1, which kept no files


class Work(Struct):
    """What one student has handed in, over all downloads."""

    handin: Handin
    layout: Layout
    submission: str  # fingerprint of the latest
    kept: dict[str, str] = {}  # topic that the latest lacks -> the earlier submission that holds it
    lost_files: list[str] = []  # code that the submission before had, where the latest has less
    in_download: bool = True
    entered_ids: list[str] = []  # as in the survey of the latest

    def submission_for(self, topic: str) -> str:
        return self.kept.get(topic, self.submission)


class GuideBasis(Struct):
    """What a topic's stored marking guides were made from."""

    fingerprint: str


class Assignment(Struct):
    """All that publishing needs to know of the course and the download."""

    title: str = ""
    specs: list[TopicSpec] = []  # of every topic, since a policy may name any
    topics: list[str] = []  # those that count
    layout: Layout = "plain"
    unmatched: list[str] = []
    stray_code: list[str] = []  # code in the download that matches no student
    warnings: list[str] = []
    evaluated: bool = False  # no evaluation is out of date

    @property
    def counted(self) -> list[TopicSpec]:
        return [spec for spec in self.specs if spec.name in self.topics]


class Starter(Struct):
    """The stubs and notebooks that students were given, which are nobody's own work."""

    files: dict[str, bytes] = {}


class Basis(Struct):
    """All that the marks on a topic depend on, besides the submission."""

    parts: dict[str, str]  # such as "checks" or "data: datasets/iris.csv" -> its fingerprint


class Evaluation(Struct):
    """The label on a stored `Graded`: one student's work on one topic, and all that could change it."""

    submission: str
    basis: str  # fingerprint of a stored `Basis`
    ungraded: list[str] = []  # tasks that a fault left without a mark


class LogEntry(Struct, omit_defaults=True):
    """An entry of the log: one thing that a marker did, with all that undoing it needs."""

    when: str  # ISO 8601
    who: str
    what: str
    task: str = ""
    student: str = ""  # whose answer was on screen
    marks: dict[str, tuple[Mark | None, Mark]] = {}  # student -> their mark before and after
    rubric: tuple[Rubric, Rubric] | None = None  # before and after
    undoes: int = 0  # the id of an earlier change


class Published(Struct):
    """What the last publication said of one student. It is derived, and tells which marks move."""

    grade: Grade
    row: bytes  # of the class report
    evaluations: dict[str, Evaluation] = {}
    submission: str = ""
    marks: dict[str, tuple[float | None, float]] = {}  # task -> its score and maximum before the policy
    inputs: dict[str, str] = {}  # a part of the policy, or people's marks -> its fingerprint
    key: str = ""  # fingerprint of all that the pages were made from
    digests: dict[str, str] = {}  # page -> what was written, to notice an edit by hand
    uploader: str = ""  # the member of the student's group whose work this is, if another


def work_key(published: dict[str, Published]) -> str:
    """Fingerprint who is graded on which work."""
    return fingerprint(
        {
            id: (own.uploader, {topic: label.submission for topic, label in own.evaluations.items()})
            for id, own in published.items()
            if own.evaluations
        }
    )


class Compared(Struct):
    """What `grade similar` last wrote."""

    work: str = ""  # the `work_key` at that time
    table: str = ""  # digest, to notice an edit by hand


class Publication(Struct):
    """What the last publication said of the class."""

    topics: list[str] = []
    unmatched: list[str] = []
    warnings: list[str] = []
    uploads: list[str] = []
    moves_told: int = 0  # how many moves of the history the instructor has been shown
    key: str = ""  # fingerprint of all that the class report and the uploads were made from
    digests: dict[str, str] = {}
    reveal: bool = False
    last_change: int = 0  # the id of the last `LogEntry` that it surely holds
