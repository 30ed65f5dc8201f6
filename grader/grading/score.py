"""Score: turns an attempt into the student's record of a task, and the instructor's."""

from msgspec.structs import asdict, replace

from grader.checking.cases import CheckFunction
from grader.checking.task_run import TaskRun
from grader.feedback import failures
from grader.feedback.diagnose import behaviour, diagnose
from grader.feedback.obstacles import obstacle_note
from grader.files.disk import digest
from grader.grading.by_person import waiting
from grader.grading.evaluate import Attempt, Attempts, failing
from grader.grading.points import is_constant, part_earned, points, weights
from grader.grading.topic import Topic
from grader.model.graded import Graded
from grader.model.kinds import kind
from grader.model.marks import Response
from grader.model.results import (
    Check,
    Code,
    HiddenCheck,
    Mistake,
    Note,
    Place,
    Result,
    Status,
    TaskResult,
    rounded,
)
from grader.model.topic import TaskSpec

_FAULTY = "A check of this task is faulty, so it was not graded. This is no fault of yours."
_TYPED = Mistake(
    "not_computed",
    "Your answer fits the data that you have, but your code does not give the right answer on other data. "
    "Compute it, and type in no result, row number or count of rows.",
)


def unrun(topic: str, task: TaskSpec, status: Status, reason: str) -> TaskResult:
    """Return the result of a task whose checks were not run."""
    score = None if status == "not_graded" else 0.0
    id = f"{topic}.{task.name}"
    return TaskResult(
        id,
        task.summary,
        status,
        score,
        rounded(task.points),
        None,
        reason,
        hints=task.hints,
        kind=task.kind,
        bonus=task.bonus,
    )


def faulty(topic: Topic, task: TaskSpec) -> Graded:
    """The cause is for the instructor alone where it may quote a hidden check."""
    fault = topic.fault(task.name)
    result = unrun(topic.name, task, "not_graded", _FAULTY if topic.settings.hidden else f"{_FAULTY} {fault}")
    return Graded(Result.of("", [result], []), attention=[fault])


def _checks_only_form(topic: Topic, task: TaskSpec) -> bool:
    return not topic.settings.hidden and task.name in topic.suite.checks.with_default and not task.practice


def score(topic: Topic, attempt: Attempt, attempts: Attempts) -> Graded:
    """Return the record of this one task."""
    own, extracted, task = attempt.run, attempt.candidate.extracted, attempt.candidate.task
    gained = attempt.followed and (points(attempt.followed) > points(own) or not own.cases)
    counted = attempt.followed if attempt.followed and gained else own
    result = replace(unrun(topic.name, task, "error", extracted.reason), code=extracted.code)
    if kind(task).by_person:
        faults = [run.fault.message[:200] for run in own.failed() if run.fault]
        result = replace(result, pictures=own.pictures, reason=extracted.reason or "".join(faults))
        return waiting(result, extracted.code or Code(Place(attempt.candidate.file), ""))
    graded = Graded(Result.of("", [], []), seconds={result.id: counted.seconds - counted.allowance.seconds})
    if code := extracted.code:
        graded.responses = [Response(result.id, task.kind, code.text, code.place, digest(code.text))]

    if extracted.broken_rule:
        result.status, result.reason = "failed", extracted.broken_rule
    elif extracted.state == "broken" and not points(counted):
        graded.attention.append(f"{topic.name}: {extracted.reason}")
    elif not counted.cases:
        result.status, result.reason = "timeout", "It calls a function that does not finish."
    else:
        result, hidden = _checked(result, counted, own, topic.settings.memory_bytes, attempt.is_typed)
        result.followed_through = (
            attempt.stand_ins if points(counted) > points(own) and not attempt.is_typed else []
        )
        result.mistake = _TYPED if attempt.is_typed else None
        result.form_only = result.status == "passed" and _checks_only_form(topic, task)
        graded.hidden = {result.id: hidden} if hidden else {}

    notes = [
        Note(note.message[:600], serious=True)
        for run in own.case_runs()
        for call in run.own_calls
        for note in call.answer.reply.notes[:10]
        if not run.case.hidden
    ][:50]
    if result.status != "passed" and not (own.quick or attempt.is_typed):
        # At marking, follow-through has already taken the prerequisites' mistakes out.
        result.fix_first = [] if topic.settings.hidden else failing(topic, attempt.candidate, attempts)
        telling = attempt.followed or own
        if not result.fix_first and telling.stopped_by != "forbidden":
            result.mistake = diagnose(telling)
        if counted.stopped:
            graded.attention.append(f"{topic.name}: {_stop_reason(counted, topic.settings.memory_bytes)}")
        graded.behaviours = {result.id: behaviour(telling)} if telling.cases else {}
        met = [
            (run.case.hidden, run.fault.obstacle) for run in own.failed() if run.fault and run.fault.obstacle
        ]
        met += [(False, obstacle) for obstacle in extracted.obstacles]
        # Another topic's module that was not handed in is no library.
        met = (
            [(is_hidden, each) for is_hidden, each in met if each.name not in topic.course.topics]
            if met
            else []
        )
        graded.obstacles = list(dict.fromkeys(obstacle for _, obstacle in met))[:10]
        notes += [obstacle_note(obstacle) for is_hidden, obstacle in met[:10] if not is_hidden]
    graded.result = Result.of("", [result], notes)
    return graded


def _checked(
    blank: TaskResult, counted: TaskRun, own: TaskRun, memory: int, is_typed: bool
) -> tuple[TaskResult, list[Check]]:
    """Take the verdicts from `counted`, and every detail from `own`: a stand-in's answers are secret."""
    lost = _stop_reason(counted, memory) if counted.stopped_by == "forbidden" else ""
    if is_constant(counted):
        lost = f"`{own.task.name}` gives the same answer to every case, so it earns nothing."
    stopped: Status = "timeout" if counted.stopped_by == "timeout" else "error"

    def record(check: CheckFunction, weight: float) -> Check:
        failed = next((run for run in counted.cases.get(check, ()) if run.error), None)
        # A visible check without points stays passed, or it would give the hidden verdict away early.
        is_lost = lost or is_typed and (check.hidden or weight)
        status = (
            failed.status
            if failed
            else "failed"
            if is_lost
            else "passed"
            if counted.passed(check)
            else stopped
        )
        shown = next((run for run in own.cases.get(check, ()) if run.error), None)
        failure = (
            failures.describe(shown, own.suite.topic, memory) if shown and failed and not own.quick else None
        )
        if failure and "failed" in check.says:
            failure.summary = f"{check.says['failed']} {failure.summary}"
        praise = check.says.get("passed") if status == "passed" and not check.hidden else ""
        return Check(
            f"{check.title}: {praise}" if praise else check.title,
            status,
            0.0,
            weight,
            len(check.cases),
            failure,
            part=0.0 if is_lost else part_earned(counted, check) % 1,
        )

    records = {check: record(check, weight) for check, weight in weights(counted).items()}
    hidden = [each for check, each in records.items() if check.hidden]
    result = replace(
        blank,
        status="passed",
        reason="",
        checks=[each for check, each in records.items() if not check.hidden],
        hidden_checks=[HiddenCheck(c.title, c.status, c.score, c.max_score) for c in hidden],
        pictures=own.pictures,
    )
    if statuses := [check.status for check in result.checks + hidden if check.status != "passed"]:
        result.status = "failed" if lost else stopped if counted.stopped else statuses[0]
        lacking = blank.reason if "error" in statuses else ""
        result.reason = lacking or lost or _stop_reason(counted, memory) or blank.reason
    result = result.out_of(own.task.points, hidden)
    shares = zip(hidden, result.hidden_checks, strict=True)
    return result, [replace(check, **asdict(share)) for check, share in shares]


def _stop_reason(run: TaskRun, memory: int) -> str:
    return failures.stop_reason(run.stopped, run.task, memory) if run.stopped else ""
