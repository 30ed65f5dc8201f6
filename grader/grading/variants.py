"""Marks work on the student's own variant of the data, and notices answers that belong to another."""

from collections import Counter
from collections.abc import Callable

import msgspec

from grader.checking.case_run import Answer, CallRun
from grader.checking.values import canonical
from grader.execution import wire
from grader.execution.protocol import Reply
from grader.files.disk import digest
from grader.grading.evaluate import Attempt, Attempts
from grader.grading.topic import Topic
from grader.intake.student_id import variant_of
from grader.model.graded import Graded
from grader.model.kinds import kind
from grader.model.results import Note, Result, Status
from grader.model.topic import TopicSpec

_LARGE_BYTES = 5000
_NO_ID = (
    "Your work has no student id, so it was checked on the course's general data. Enter your id at the "
    'top of your file, as in STUDENT_ID = "s123". If that line is gone, copy it from a fresh handout.'
)
_WRONG: tuple[Status, ...] = ("failed", "error")


def compared_tasks(topic: TopicSpec) -> list[str]:
    """Return the tasks whose answers a student could copy without any code."""
    return [task.name for task in topic.tasks if kind(task).takes_checks and not kind(task).is_called]


def stored_answer(answer: Answer) -> bytes:
    """A large answer is kept as a digest, which still shows a copied file."""
    reply = answer.reply
    if reply.fault or wire.has_objects(reply.value):
        return b""
    is_large = len(reply.value) > _LARGE_BYTES
    stored = _digest(answer) if is_large else Reply(reply.value, reply.accepted)
    return msgspec.msgpack.encode(stored)


def on_own_variant(
    topic: Topic,
    student: str,
    entered: str,
    mark: Callable[[int], tuple[list[Graded], Attempts]],
    is_whole: bool,
) -> list[Graded]:
    """`topic` is on the course's own data, and `mark` marks the work on the variant of that number.

    The id in the work decides, so that a mistyped one gives the same data as it did at home.
    """
    variant = variant_of(entered, topic.spec)
    records, attempts = mark(variant)
    attention = [] if entered or not attempts else [f"{topic.name}: the work has no student id."]
    fits = _fits(topic, variant, records, attempts) if topic.settings.hidden else {}
    # The student may have changed or lost their id after doing the work.
    votes = Counter(number for numbers in fits.values() for number in numbers)
    official = variant_of(student, topic.spec)
    other = official if official in votes else None if entered else next(iter(votes.most_common()), [None])[0]
    for name, numbers in fits.items():
        attention.append(
            f"{topic.name}.{name}: the answer is wrong for {_named([variant])}, which the work asks for, "
            f"but right for {_named(numbers)}."
        )
    if other is not None and is_whole and _points(again := mark(other)[0]) > _points(records):
        records, variant = again, other
        attention.append(f"{topic.name}: it was marked on {_named([other])}, where it does better.")
    if not variant:
        notes = [Note(f"{topic.name}: {_NO_ID}", serious=True)] if attempts else []
    else:
        notes = [Note(f"{topic.name} was checked on variant {variant} of the data.")] if attempts else []
    return [*records, Graded(Result.of("", [], notes), attention=attention)]


def _fits(topic: Topic, own: int, records: list[Graded], attempts: Attempts) -> dict[str, list[int]]:
    """Return each wrong answer's task, with the variants for which that answer is right."""
    wrong = [task.name for each in records for task in each.result.tasks if task.status in _WRONG]
    stored = topic.course.draws(topic.name).answers if wrong else {}
    found = {}
    for name in (name for name in wrong if name in stored and name in attempts):
        if call := _reading(attempts[name]):
            found[name] = [n for n, right in enumerate(stored[name]) if right and _is_alike(call, right)]
    return {name: numbers for name, numbers in found.items() if numbers and own not in numbers}


def _reading(attempt: Attempt) -> CallRun | None:
    """Return the call that read the answer; the one that compared it knows the author's tolerance."""
    calls = [call for call in attempt.run.calls() if call.request.task == attempt.run.task.name]
    calls = [call for call in calls if not (call.request.target or call.answer.reply.fault)]
    return max(calls, key=lambda call: call.request.mode == "compare", default=None)


def _is_alike(call: CallRun, stored: bytes) -> bool:
    right = msgspec.msgpack.decode(stored, type=Reply | str)
    if isinstance(right, str):
        return _digest(call.answer) == right
    return not call.answer.differs_from(Answer(right), call.request.tolerance)


def _digest(answer: Answer) -> str:
    return digest(ascii(canonical(answer.value)))


def _points(records: list[Graded]) -> float:
    return sum(task.score or 0 for each in records for task in each.result.tasks)


def _named(variants: list[int]) -> str:
    return " and ".join(f"variant {number}" if number else "the general data" for number in variants[:5])
