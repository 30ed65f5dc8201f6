"""What was found out about one wrong answer, and the sentences that say it."""

import re
from dataclasses import dataclass

from grader.checking.case_run import CallRun
from grader.execution.protocol import Slip
from grader.feedback.crashes import crash
from grader.model.results import Code, CodeLine, Failure, Mistake, Place
from grader.model.slips import SLIPS

Symptom = tuple[str, str]  # how a call went wrong, and its exception; empty if it did not
KEEPS_STATE = Mistake(
    "keeps_state",
    "Your function is right the first time, and wrong when it is called again with the same input. "
    "It keeps something between calls, such as a global variable or a list that is a default argument.",
)
_EVIDENT = ("name", "not_called", "brackets", "item_or_list")  # from the crash that they cause
_RETURN = re.compile(r"return\b")


def symptom(call: CallRun) -> Symptom:
    reply = call.answer.reply
    if reply.fault:
        return "timeout" if reply.fault in ("memory", "output") else reply.fault, reply.exception
    if call.differs:
        return "nothing" if call.answer.value is None else "differs", ""
    return "effect" * call.is_wrong, ""


@dataclass
class Findings:
    named: Mistake | None = None  # a known mistake, or a plain relation to the right answers
    condition: Mistake | None = None
    event: Mistake | None = None  # what happens in a failing call
    event_line: CodeLine | None = None
    slip: Slip | None = None
    example: Failure | None = None

    def watch(self, call: CallRun) -> None:
        """Note what happens in a failing call, whose input must be public."""
        reply, kind = call.answer.reply, symptom(call)[0]
        line = reply.trace[-1] if reply.trace else None
        if kind == "raised":
            self.event, self.event_line = crash(reply), line
        elif kind == "timeout" and reply.lines:
            message = "Your function does not finish, even on a small input. Check that every loop can end."
            self.event, self.event_line = Mistake("endless", message), None
        elif kind == "nothing" and line and _RETURN.match(line.text):
            self.event, self.event_line = Mistake("returns_none", "This `return` gives None."), line
        elif kind == "nothing" and line:
            message = "Your function can end without returning a value. Every path needs a `return`."
            self.event, self.event_line = Mistake("missing_return", message), None

    @property
    def suspect(self) -> CodeLine | None:
        line = self.slip.line if self.slip else self.event_line if self.event else None
        return CodeLine(line.place, line.text[:200]) if line else None

    def mistake(self, code: Code | None, checks: str) -> Mistake | None:
        """Put it all into one message. `checks` names those that a repair has passed."""
        event, slip, named = self.event, None, self.named
        if self.slip:
            kind, where = self.slip.kind, _where(self.slip.line.place, code)
            is_said = (
                named and named.id == kind or kind in _EVIDENT and event and self.event_line == self.slip.line
            )
            near = "at or below" if kind == "missing_return" else "at"
            pointer = f"One small change {near} {where} makes {checks} pass."
            slip = Mistake(kind, pointer if is_said else f"{SLIPS[kind]} {pointer}")
        if event and event.id in ("missing_return", "returns_none", "endless") and (slip or named):
            event = None
        elif event and self.event_line:
            where = _where(self.event_line.place, code)
            event = Mistake(event.id, f"At {where}: {event.message[0].lower()}{event.message[1:]}")
        message = " ".join(part.message for part in (named, self.condition, event, slip) if part)
        first = named or slip or self.condition or event
        return first and Mistake(first.id, message)


def _where(place: Place, code: Code | None) -> str:
    cell = f" of cell {place.cell}" if place.cell else ""
    file = f" of {place.file[:100]}" if code and code.place.file != place.file else ""
    return f"line {place.line}{cell}{file}"
