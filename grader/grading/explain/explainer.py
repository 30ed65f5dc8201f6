"""Gives each wrong answer its study, and keeps the runners in an order that leaks nothing.

All that the student is shown comes from a fresh runner, before that runner sees a hidden case. The hidden
cases come last, and only confirm a repair or drop it.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

from grader.execution.programs import StudentProgram
from grader.grading.evaluate import Attempt, Attempts
from grader.grading.explain.probes import Probes
from grader.grading.explain.right_answers import RightAnswers
from grader.grading.explain.study import Study
from grader.grading.explain.trial import Trial
from grader.grading.extract import Answering
from grader.grading.second_pass import Rerun, loaded
from grader.grading.topic import Topic
from grader.model.results import TaskResult
from grader.model.topic import TaskSpec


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
            if stand_ins and any(study.example for study in group):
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
        fresh.order.draws = False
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
