"""Records the answers that wait for a person's mark."""

from msgspec.structs import replace

from grader.files.disk import digest
from grader.model.graded import Graded
from grader.model.marks import Response
from grader.model.results import Code, Result, TaskResult

WAITS = "You have answered this. A person marks it."


def waiting(blank: TaskResult, answer: Code) -> Graded:
    reason = f"{WAITS} {blank.reason}".strip()
    result = replace(blank, status="unmarked", score=None, reason=reason, code=answer)
    response = Response(result.id, result.kind, answer.text, answer.place, digest(answer.text))
    return Graded(Result.of("", [result], []), files=[answer.place.file], responses=[response])
