"""The result as JUnit XML: a suite for each topic and a case for each task."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.model.results import Result, Status, TaskResult
from grader.reports import wording
from grader.reports.focus import Progress, by_topic
from grader.reports.text import headline, printable, task_text

# A missing task fails rather than skips, as it does in the exit status.
OUTCOMES: dict[Status, str] = {
    "failed": "failure",
    "missing": "failure",
    "timeout": "failure",
    "error": "error",
    "not_graded": "error",
    "unmarked": "skipped",
}


def junit_xml(result: Result) -> bytes:
    root = Element("testsuites", _counts(result.tasks), name=printable(result.course or "fairmark"))
    for name, topic in by_topic(result).items():
        suite = SubElement(root, "testsuite", _counts(topic.tasks), name=printable(name))
        suite.append(_points(topic))
        suite.extend([_case(task) for task in topic.tasks])
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _counts(tasks: list[TaskResult]) -> dict[str, str]:
    outcomes = [OUTCOMES.get(task.status) for task in tasks]
    counted = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    return {"tests": str(len(tasks))} | {name: str(outcomes.count(tag)) for name, tag in counted.items()}


def _points(scored: Progress | TaskResult) -> Element:
    properties = Element("properties")
    for name, value in (("score", scored.score), ("max_score", scored.max_score)):
        SubElement(properties, "property", name=name, value="" if value is None else wording.points(value))
    return properties


def _case(task: TaskResult) -> Element:
    case = Element("testcase", classname=printable(task.topic), name=printable(task.name), time="0")
    if task.code:
        case.set("file", printable(task.code.place.file))
    case.append(_points(task))
    if outcome := OUTCOMES.get(task.status):
        message = printable(wording.clip(headline(task), 300))
        SubElement(case, outcome, type=task.status, message=message).text = task_text(task, hidden=True)
    return case
