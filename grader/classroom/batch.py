"""One run of `grade batch`, from the download to the finished output folder."""

import os
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

from grader.classroom.gradebook.groups import share_work
from grader.classroom.gradebook.marks import Move, find_moves
from grader.classroom.gradebook.students import list_students
from grader.classroom.gradebook.terms import task_points, terms_of
from grader.classroom.gradebook.uploads import some
from grader.classroom.inputs import Inputs, Options, read_inputs
from grader.classroom.marking import Marking
from grader.classroom.output import fingerprints
from grader.classroom.output.folder import Output
from grader.classroom.output.state import State, Survey
from grader.classroom.publishing import log_moves, publish
from grader.classroom.survey import OnProgress, survey_class, topic_specs
from grader.classroom.workers.messages import WorkerSetup
from grader.classroom.workers.pool import LocalPool, Pool
from grader.model.errors import InputError


@dataclass
class Run:
    state: State
    layout: str
    graded: int
    moves: list[Move]


def run(options: Options, output: Output, progress: OnProgress) -> Run:
    new = State()
    inputs = read_inputs(options, output, output.state(), new)
    with closing(inputs.download.source), output.claimed(), closing(_pool(options, inputs, output)) as pool:
        old = output.state()  # again, now that no other batch can change it
        course, download = inputs.course, inputs.download
        bases = fingerprints.topic_bases(course, options.sandbox)
        if not bases:
            raise InputError(f"{course.solutions} holds no topics; add one with `grade add TOPIC`.")
        specs = topic_specs(course, inputs.topics, bases, pool, old, new)
        points = task_points(inputs.policy, specs)
        engine = bases[course.topics[0]]["fairmark"]
        contents, surveys = survey_class(download, specs, engine, pool, old, new, progress)
        topics = inputs.topics or _started(course.topics, surveys, new.warnings)
        new.bases = {topic: bases[topic] for topic in topics}
        new.unmatched = download.unmatched
        new.warnings += download.warnings

        students = list_students(download.handins, download.layout, inputs.roster, inputs.policy.same_student)
        share_work(students, inputs.policy, bool(inputs.roster))
        contents |= {student.id: contents[student.uploader] for student in students if student.uploader}
        if inputs.roster and (strangers := [student.id for student in students if not student.rows]):
            new.warnings.append(f"Graded, but not matched to a row of the roster: {some(strangers)}.")
        terms = terms_of(students, inputs.policy, points, bool(inputs.roster), new.warnings)
        if options.reveal:
            new.warnings.append("The students' feedback shows the hidden cases.")
        chosen = [spec for spec in specs if spec.name in topics]
        if points and not any(points.get(f"{s.name}.{t.name}", t.points) for s in chosen for t in s.tasks):
            raise InputError(f"{inputs.policy.path} drops every task that is graded, so no mark is left.")
        title = course.settings.title
        marking = Marking(
            download, output, pool, chosen, new.bases, contents, terms, title, options.reveal, options.regrade
        )
        new.entries = marking.run(students, old.entries, progress)

        before, after = ([entry.marks for entry in state.entries.values()] for state in (old, new))
        for fault, count in Counter(fault for marks in after for fault in marks.faults).most_common(5):
            new.warnings.append(
                f"Not graded for {count} of the students, whose earlier marks, if any, stay. {fault}"
            )
        publish(inputs, students, terms, output, pool, old, new)
        moves = find_moves(before, after, old.bases, new.bases)
        log_moves(output, moves)
        output.finish(new)
    return Run(new, download.layout, marking.graded, moves)


def _pool(options: Options, inputs: Inputs, output: Output) -> Pool:
    setup = WorkerSetup(
        os.fsencode(inputs.course.root), list(map(os.fsencode, inputs.secrets)), options.sandbox
    )
    if options.scheduler is None:
        return LocalPool(setup, options.jobs)
    try:
        from grader.classroom.workers.cluster import ClusterPool
    except ModuleNotFoundError:
        raise InputError("--scheduler needs Dask; install it with `pip install distributed`.") from None
    return ClusterPool(options.scheduler, inputs.course, setup, str(output.root))


def _started(topics: list[str], surveys: dict[str, Survey], warnings: list[str]) -> list[str]:
    starters = Counter(topic for survey in surveys.values() for topic in survey.started)
    if not starters:
        raise InputError(
            "No submission holds work on a topic of this course; check --course, or give --topics."
        )
    for topic in topics:
        if 0 < starters[topic] <= max(starters.values()) / 4:
            warnings.append(
                f"Only {starters[topic]} of {len(surveys)} started {topic}, yet it counts for everyone; "
                "--topics chooses what counts."
            )
    return [topic for topic in topics if topic in starters]
