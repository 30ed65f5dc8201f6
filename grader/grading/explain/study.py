"""The study of one wrong answer: a small failing call, the condition of the failure, and the line."""

from msgspec.structs import replace

from grader.checking.case_run import CallRun
from grader.checking.oracle import call_seed
from grader.execution.protocol import Slip
from grader.feedback import failures
from grader.feedback.conditions import condition
from grader.feedback.crashes import hidden_crash
from grader.feedback.findings import KEEPS_STATE, Findings, symptom
from grader.feedback.relations import OF_VALUES, relation
from grader.feedback.traits import Trait
from grader.grading.evaluate import Attempt
from grader.grading.explain.probes import Probe, Probes, cost
from grader.grading.explain.trial import MANY_LINES, Trial
from grader.grading.topic import Topic
from grader.model.results import CodeLine, TaskResult

_SMALL = 16  # cells that can be worked by hand
_LEAST_EVIDENCE = 5  # probes and cases that a repair must pass


class Study:
    """Where a stand-in helped the answer, only verdicts are taken from the runs with that help."""

    def __init__(self, topic: Topic, attempt: Attempt, result: TaskResult, probes: Probes) -> None:
        self.topic, self.attempt, self.result, self.probes = topic, attempt, result, probes
        self.run = attempt.followed or attempt.run
        failed = self.run.failed()
        self.last_calls = [run.own_calls[-1] for run in failed if run.own_calls]
        # The failure that the student sees first, if a visible check has one.
        self.lead = next((run.own_calls[-1] for run in failed if run.own_calls and not run.case.hidden), None)
        self.lead_input = probes.input(self.lead.request) if self.lead else None
        self.tried: dict[Probe, CallRun] = {}
        self.example: Probe | None = None
        self.most_lines = MANY_LINES // (50 if self.run.stopped else 2)

        self.found = Findings(result.mistake)
        self.found.example = next((check.failure for check in result.checks if check.failure), None)
        self.is_known = any(result.mistake and m.id == result.mistake.id for m in self.run.task.mistakes)
        if (fault := failed[0].fault) and not self.is_known:
            if failed[0].case.hidden:
                self.found.event = hidden_crash(fault)
            elif self.lead and not attempt.stand_ins:
                self.found.watch(self.lead)

    def needs_trials(self) -> bool:
        stopped, given = self.run.stopped, self.lead_input
        is_hindered = any(call.answer.reply.obstacle for call in self.last_calls)
        is_unruly = stopped and (stopped.message == "idle" or stopped.fault in ("crashed", "scratch"))
        is_clear = self.is_known and given and given.size <= _SMALL and given.is_whole
        return not (self.run.task.plot or self.attempt.ran_again or is_hindered or is_unruly or is_clear)

    def examine(self, trial: Trial) -> tuple[int, Slip] | None:
        """Try public inputs. Return an edit that mends them all, if there is one."""
        if not (calls := self._cost_if_steady(trial)):
            return None
        if self.probes.compares or any(call.answer.reply.fault for call in self.last_calls):
            self._try(trial, self.probes.varied)
            if (not self.example or self.probes.is_hidden(self.example)) and not trial.stops:
                self._try(trial, self.probes.drawn)
        if (
            self.example
            and _is_cut(self.tried[self.example])
            and not _is_cut(trial.call(self.example, MANY_LINES))
        ):
            self.example = None  # it is slow, but it ends
            return None
        if self.example and not self.attempt.stand_ins:
            self._show(self.example, self.tried[self.example])
        if self.is_known or trial.stops or not (self.example or self.lead):
            return None
        self._confirm_relation()
        self._find_condition()
        cases = sum(len(check.cases) for check in self.run.checks)
        if cases + sum(bool(probe.expected) for probe in self.tried) < _LEAST_EVIDENCE:
            return None
        return trial.repair(self.tried if any(call.is_wrong for call in self.tried.values()) else {}, calls)

    def accept(self, slip: Slip) -> None:
        code, place = self.result.code, slip.line.place
        if not self.attempt.stand_ins:
            self.found.slip = slip
        elif code and (place.file, place.cell) == (code.place.file, code.place.cell):
            # That runner has seen a stand-in's answers, so its text is not used.
            for number, text in enumerate(code.text.split("\n"), code.place.line or 1):
                if number == place.line:
                    self.found.slip = Slip(
                        slip.kind, CodeLine(replace(code.place, line=number), text.strip())
                    )

    def show_own(self, trial: Trial) -> None:
        """Show the example as the student's own code answers it, with no stand-in."""
        if self.example:
            call = trial.call(self.example, MANY_LINES)
            if symptom(call) == symptom(self.tried[self.example]):
                self._show(self.example, call)

    def write(self) -> None:
        checks = "the checks" if self.topic.settings.hidden else "the visible checks"
        self.result.mistake = self.found.mistake(self.result.code, checks)
        self.result.suspect, self.result.example = self.found.suspect, self.found.example

    def _cost_if_steady(self, trial: Trial) -> int:
        """Repeat the smallest visible call. Return its cost, or 0 unless it goes as before, both times."""
        visible = [
            (Probe(given, call.expected, call_seed(run.case.seed, call.request)), call)
            for run in self.run.case_runs()
            for call in run.own_calls
            if not run.case.hidden and (given := self.probes.input(call.request))
        ]
        if not visible:
            return 0
        probe, earlier = min(visible, key=lambda pair: pair[0].input.size)
        lines = self.most_lines if earlier.is_wrong else MANY_LINES
        first, second = trial.call(probe, lines), trial.call(probe, lines)
        if not first.is_wrong and second.is_wrong and trial.call(probe, lines).is_wrong and not self.is_known:
            self.found.named = KEEPS_STATE
        is_steady = symptom(earlier) == symptom(first) == symptom(second)
        return (
            cost(second.answer.reply)
            if is_steady and not second.answer.differs_from(first.answer, None)
            else 0
        )

    def _try(self, trial: Trial, probes: list[Probe]) -> None:
        """The probes come smallest first. A known mistake needs only one that fails."""
        for probe in probes:
            call = trial.call(probe, self.most_lines)
            if trial.stops or _is_cut(call) and not self.run.stopped:
                break
            self.tried[probe] = call
            if self._fails_as_a_check(call) and not (self.lead and self._drawback(probe)):
                self.example = min(self.example or probe, probe, key=self._drawback)
                if self.is_known and not self._drawback(probe):
                    break

    def _fails_as_a_check(self, call: CallRun) -> bool:
        if self.lead and self.lead.answer.reply.exception:
            return (
                symptom(call) == symptom(self.lead)
                and call.answer.reply.trace == self.lead.answer.reply.trace
            )
        # A check of a property sees no difference, where a probe may.
        checks = [self.lead] if self.lead else self.last_calls
        return any(symptom(call) == (symptom(each) if each.is_wrong else ("differs", "")) for each in checks)

    def _drawback(self, probe: Probe) -> int:
        """An empty input often fails for a reason of its own, and one like a hidden case is never shown."""
        usual = self.lead_input.traits if self.lead_input else {}
        is_newly_empty = any(trait.id == "empty" and trait not in usual for trait in probe.input.traits)
        return 2 if self.probes.is_hidden(probe) else is_newly_empty

    def _show(self, probe: Probe, call: CallRun) -> None:
        given = self.lead_input
        is_no_gain = self.found.example and given and given.is_whole and given.size <= probe.input.size
        if not is_no_gain and not self.probes.is_hidden(probe):
            self.found.example = failures.of_call(call, self.topic.spec, self.topic.settings.memory_bytes)
        if not self.is_known:
            self.found.watch(call)

    def _confirm_relation(self) -> None:
        """The probes may refute a relation between the answers, or show one."""
        if not self.found.named or self.found.named.id in OF_VALUES:
            answered = [call for call in self.tried.values() if symptom(call)[0] in ("", "differs")]
            found = relation(self.run.calls() + answered)
            self.found.named = found if found and found.id in OF_VALUES else None

    def _find_condition(self) -> None:
        checks: dict[bool, list[dict[Trait, None]]] = {True: [], False: []}
        for run in self.run.case_runs():
            for call in run.own_calls:
                given, is_culprit = (
                    self.probes.input(call.request),
                    bool(run.error) and call is run.own_calls[-1],
                )
                if is_culprit and not (given and call.is_wrong):
                    return  # the failure cannot be laid to one input
                if given:
                    checks[is_culprit].append(given.traits)
        only_crashes = all(call.answer.reply.fault for call in self.last_calls)
        wrong = [probe.input.traits for probe, call in self.tried.items() if call.is_wrong]
        right = [
            probe.input.traits
            for probe, call in self.tried.items()
            if not call.is_wrong and (probe.expected or only_crashes)
        ]
        self.found.condition = condition(wrong, right, checks[True], checks[False])


def _is_cut(call: CallRun) -> bool:
    return symptom(call)[0] == "timeout"
