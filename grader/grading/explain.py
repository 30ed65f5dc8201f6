"""Explain: once the marks are settled, runs each wrong function again to find out why it is wrong.

All that the student is shown comes from a fresh runner, before that runner sees a hidden case. The hidden
cases come last, and only confirm a repair or drop it.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec.structs import replace

from grader.checking.case_run import CallRun, CaseRun
from grader.checking.oracle import call_seed
from grader.execution.programs import StudentProgram
from grader.execution.protocol import Slip
from grader.feedback import failures
from grader.feedback.conditions import condition
from grader.feedback.crashes import hidden_crash
from grader.feedback.findings import Findings, symptom
from grader.feedback.relations import OF_VALUES, relation
from grader.feedback.traits import Trait
from grader.grading.evaluate import Attempt, Attempts
from grader.grading.extract import Answering
from grader.grading.probes import Probe, Probes, cost
from grader.grading.right_answers import RightAnswers
from grader.grading.second_pass import Rerun, loaded
from grader.grading.topic import Topic
from grader.grading.trial import MANY_LINES, Trial
from grader.model.results import CodeLine, Mistake, TaskResult
from grader.model.topic import TaskSpec

_SMALL = 16  # cells that can be worked by hand
_LEAST_EVIDENCE = 5  # different calls that a repair must pass
_KEEPS_STATE = Mistake(
    "keeps_state",
    "Your function is right the first time, and wrong when it is called again with the same input. "
    "It keeps something between calls, such as a global variable or a list that is a default argument.",
)


class Explainer:
    """Serves one topic, for any number of students."""

    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        self._right = RightAnswers(topic) if topic.settings.hidden else None
        self._probes: dict[str, Probes] = {}

    def probes(self, task: TaskSpec) -> Probes:
        suite, key = self.topic.suite, self.topic.key
        if task.name not in self._probes or self._probes[task.name].suite is not suite:
            recorded = key.probes.get(task.name, b"") if key else b""
            self._probes[task.name] = Probes(suite, task, self._right, recorded)
        return self._probes[task.name]

    def recorded(self) -> dict[str, bytes]:
        """Return each task's probes for the key."""
        tasks = [task for task in self.topic.spec.tasks if task.kind == "function" and not task.plot]
        return {task.name: packed for task in tasks if (packed := self.probes(task).packed())}

    def explain(self, attempts: Attempts, results: list[TaskResult]) -> None:
        """Fill in `mistake`, `suspect` and `example`."""
        wrong = [
            each for each in results if each.status in ("failed", "error", "timeout") and not each.fix_first
        ]
        studies = [
            Study(self.topic, attempt, result, self.probes(attempt.run.task))
            for result in wrong
            if (attempt := attempts.get(result.name)) and _is_explainable(attempt)
        ]
        groups = defaultdict(list)
        for study in filter(Study.needs_trials, studies):
            groups[study.attempt.candidate.program, tuple(study.attempt.stand_ins)].append(study)
        for (program, stand_ins), group in groups.items():
            with self._afresh(program, stand_ins) as fresh:
                trials = [Trial(fresh, study.run) for study in group]
                repairs = [study.examine(trial) for study, trial in zip(group, trials, strict=True)]
                for study, trial, repair in zip(group, trials, repairs, strict=True):
                    if repair and trial.passes(repair[0], hidden=True):
                        study.accept(repair[1])
            if stand_ins and any(study.chosen for study in group):
                with self._afresh(program, ()) as fresh:
                    for study in group:
                        study.show_own(Trial(fresh, study.run))
        for study in studies:
            study.write()

    @contextmanager
    def _afresh(self, program: Answering, stand_ins: tuple[str, ...]) -> Iterator[Answering]:
        if not isinstance(program, StudentProgram):
            yield program  # it is alive in a notebook, where there is nothing hidden
            return
        answering = dict.fromkeys(stand_ins, self.topic.stand_in)
        fresh, stand_in = loaded(self.topic, Rerun(program, "", stand_ins), answering, 1.0)
        fresh.order.quick = not stand_ins  # a study goes on only if the function behaves as it did
        with closing(fresh):
            yield fresh
        if stand_in.left_objects:
            self.topic.stand_in.close()

    def close(self) -> None:
        if self._right:
            self._right.close()


def _is_explainable(attempt: Attempt) -> bool:
    run = attempt.followed or attempt.run
    is_loaded = attempt.candidate.extracted.state == "ready" and not attempt.candidate.extracted.reason
    return run.task.kind == "function" and is_loaded and bool(run.failed()) and run.stopped_by != "forbidden"


def _is_cut(call: CallRun) -> bool:
    return symptom(call)[0] == "timeout"


class Study:
    """One wrong answer. Where a stand-in helped it, only verdicts are taken from the runs with that help."""

    def __init__(self, topic: Topic, attempt: Attempt, result: TaskResult, probes: Probes) -> None:
        self.topic, self.attempt, self.result, self.probes = topic, attempt, result, probes
        self.run = attempt.followed or attempt.run
        self.found = Findings(result.mistake)
        self.is_known = bool(
            result.mistake and any(m.id == result.mistake.id for m in self.run.task.mistakes)
        )
        self.chosen: tuple[Probe, CallRun] | None = None  # the example
        self.visible = next((run for run in self.run.failed() if not run.case.hidden), None)
        self.last_calls = [run.own_calls[-1] for run in self.run.failed() if run.own_calls]
        self.lead = self.visible.own_calls[-1] if self.visible and self.visible.own_calls else None
        self.found.example = next((check.failure for check in result.checks if check.failure), None)
        if self.is_known:
            return
        if self.visible and self.visible.fault and self.lead and not attempt.stand_ins:
            self.found.watch(self.lead)
        elif not self.visible and (fault := self.run.failed()[0].fault):
            self.found.event = hidden_crash(fault)

    def needs_trials(self) -> bool:
        stopped = self.run.stopped
        if (
            self.run.task.plot
            or self.attempt.ran_again
            or any(run.fault and run.fault.obstacle for run in self.run.failed())
        ):
            return False
        if stopped and (stopped.message == "idle" or stopped.fault in ("crashed", "scratch")):
            return False
        given = self.lead and self.probes.input(self.lead.request)
        return not (self.is_known and given and given.size <= _SMALL and given.is_whole)

    def examine(self, trial: Trial) -> tuple[int, Slip] | None:
        """Try public inputs. Return an edit that mends them all, if there is one."""
        visible = {
            p: call for run in self.run.case_runs() if not run.case.hidden for p, call in self._as_probes(run)
        }
        lines = MANY_LINES // (50 if self.run.stopped else 2)
        if not (calls := self._repeats(trial, visible, lines)):
            return None
        tried: dict[Probe, CallRun] = {}
        is_findable = self.probes.compares or any(call.answer.reply.fault for call in self.last_calls)
        for pool in (self.probes.varied, None) if is_findable else ():
            for probe in self.probes.drawn if pool is None else pool:
                if self.is_known and self._choose(tried):
                    break
                tried[probe] = call = trial.call(probe, lines)
                if trial.stops or _is_cut(call) and not self.run.stopped:
                    del tried[probe]
                    break
            if self._choose(tried) or trial.stops:
                break
        self.chosen = self._choose(tried)
        if self.chosen and _is_cut(self.chosen[1]) and not _is_cut(trial.call(self.chosen[0], MANY_LINES)):
            self.chosen = None  # it is slow, but it ends
            return None
        if self.chosen and not self.attempt.stand_ins:
            self._show(*self.chosen)
        if self.is_known or trial.stops or not (self.chosen or self.visible):
            return None
        self._generalise(tried)
        if self.found.named and self.found.named.id == "changed_argument":
            self.found.condition = None
        cases = sum(len(check.cases) for check in self.run.checks)
        if sum(bool(probe.expected) for probe in tried) + cases < _LEAST_EVIDENCE:
            return None
        return trial.repair(tried if any(call.is_wrong for call in tried.values()) else {}, calls)

    def _as_probes(self, run: CaseRun) -> Iterator[tuple[Probe, CallRun]]:
        for call in run.own_calls:
            if given := self.probes.input(call.request):
                yield Probe(given, call.expected, call_seed(run.case.seed, call.request)), call

    def _repeats(self, trial: Trial, visible: dict[Probe, CallRun], lines: int) -> int:
        """Return the cost of a call, or 0 unless the function does here what it did before, every time."""
        for probe, earlier in sorted(visible.items(), key=lambda pair: pair[0].input.size)[:1]:
            first, second = (
                trial.call(probe, MANY_LINES if not earlier.is_wrong else lines) for _ in range(2)
            )
            if (
                not first.is_wrong
                and second.is_wrong
                and trial.call(probe, lines).is_wrong
                and not self.is_known
            ):
                self.found.named = _KEEPS_STATE
            is_same = first.answer.reply.value == second.answer.reply.value
            is_steady = is_same or bool(probe.expected) and not second.answer.differs_from(first.answer, None)
            if is_steady and symptom(earlier) == symptom(first) == symptom(second):
                return cost(second.answer.reply)
        return 0

    def _choose(self, tried: dict[Probe, CallRun]) -> tuple[Probe, CallRun] | None:
        """Pick the smallest probe that fails as a check did."""
        like = [self.lead] if self.lead else self.last_calls
        # A check of a property sees no difference, where a probe may.
        symptoms = {symptom(call) if call.is_wrong else ("differs", "") for call in like}
        lead = self.lead and self.probes.input(self.lead.request)
        alike = [
            (probe, call)
            for probe, call in tried.items()
            if symptom(call) in symptoms
            and not (
                self.lead
                and self.lead.answer.reply.exception
                and self.lead.answer.reply.trace != call.answer.reply.trace
            )
            and not self.probes.is_hidden(probe)
        ]

        def is_odd(probe: Probe) -> bool:
            """An empty input often fails for a reason of its own."""
            return any(t.id == "empty" and not (lead and t in lead.traits) for t in probe.input.traits)

        usual = [pair for pair in alike if not is_odd(pair[0])]
        return next(iter(usual or ([] if lead else alike)), None)

    def _show(self, probe: Probe, call: CallRun) -> None:
        lead = self.lead and self.probes.input(self.lead.request)
        if not (lead and lead.is_whole and lead.size <= probe.input.size):
            self.found.example = failures.of_call(call, self.topic.spec, self.topic.settings.memory_bytes)
        if not self.is_known and symptom(call)[0] != "differs":
            self.found.watch(call)

    def show_own(self, trial: Trial) -> None:
        """Show the example as the student's own code answers it, with no stand-in."""
        if self.chosen:
            probe, helped = self.chosen
            if symptom(call := trial.call(probe, MANY_LINES)) == symptom(helped):
                self._show(probe, call)

    def _generalise(self, tried: dict[Probe, CallRun]) -> None:
        named = self.found.named
        if named and named.id in OF_VALUES:
            answered = [call for call in tried.values() if symptom(call)[0] in ("", "differs")]
            again = relation(self.run.calls() + answered)
            self.found.named = named if again and again.id == named.id else None
        checks: dict[bool, list[dict[Trait, None]]] = {True: [], False: []}
        for run in self.run.case_runs():
            for call in run.own_calls:
                given = self.probes.input(call.request)
                if run.error and call is run.own_calls[-1] and not (given and call.is_wrong):
                    return  # the failure cannot be laid to one input
                if given:
                    checks[bool(run.error) and call.is_wrong].append(given.traits)
        only_crashes = all(call.answer.reply.fault for call in self.last_calls)
        wrong = [probe.input.traits for probe, call in tried.items() if call.is_wrong]
        right = [
            p.input.traits for p, call in tried.items() if not call.is_wrong and (p.expected or only_crashes)
        ]
        self.found.condition = condition(wrong, right, checks[True], checks[False])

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

    def write(self) -> None:
        checks = "the checks" if self.topic.settings.hidden else "the visible checks"
        self.result.mistake = self.found.mistake(self.result.code, checks)
        self.result.suspect, self.result.example = self.found.suspect, self.found.example
