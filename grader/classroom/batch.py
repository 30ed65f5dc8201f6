"""One run of `grade batch`: the stages in order, around the output folder's store."""

import os
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace

from grader.classroom.inputs import Inputs, Options, read_inputs, read_rules, refuse_early_reveal
from grader.classroom.output.dependencies import TopicDependencies
from grader.classroom.output.folder import Output
from grader.classroom.stages.enrol import Enrolment, enrol
from grader.classroom.stages.evaluate import evaluate, find_outdated
from grader.classroom.stages.pages import PageWriter
from grader.classroom.stages.publish import publish_class
from grader.classroom.stages.receive import receive
from grader.classroom.stages.topics import choose_topics, describe_topics, store_guides
from grader.classroom.store.database import Store
from grader.classroom.store.migration import open_store
from grader.classroom.store.records import (
    Assignment,
    Publication,
    Published,
    RememberedOptions,
    Starter,
    Work,
)
from grader.classroom.workers.messages import WorkerSetup
from grader.classroom.workers.pool import LocalPool, OnProgress, Pool
from grader.course.layout import Course
from grader.model.errors import InputError
from grader.model.moves import Move


@dataclass
class BatchRun:
    layout: str
    graded: int  # students whose code was run
    moves: list[Move]
    notes: list[str]  # on files that had been edited by hand


def run(options: Options, output: Output, progress: OnProgress) -> BatchRun:
    with open_store(output) as store:
        last = store.get(RememberedOptions) or RememberedOptions()
    inputs = read_inputs(options, output, last)
    with (
        closing(inputs.download.source),
        output.claimed(),
        open_store(output, to_write=True) as store,
        closing(_pool(options, inputs, output)) as pool,
    ):
        store.put(inputs.remembered)  # at once, in case this run is killed
        try:
            dependencies = TopicDependencies(inputs.course, options.sandbox)
            assignment, works, enrolment = _take_in(inputs, last, dependencies, store, pool, progress)
        except InputError:
            store.put(last if store.get(Publication) else inputs.remembered)
            raise
        outdated = find_outdated(enrolment, assignment.topics, dependencies, store, options.regrade)
        if outdated:
            output.begin()
        with store.transaction():
            store.put(replace(assignment, evaluated=not outdated))
            store.replace_all(Work, works)
            store.put(_starter(inputs.course, assignment.topics))
        # Each student's pages are written as soon as their evaluations are in the store.
        others = [id for id in enrolment.owners if id not in outdated]
        ready = chain(evaluate(outdated, assignment.counted, store, pool, progress), others)
        writer = PageWriter(assignment, enrolment, inputs.rules, store, output, options.reveal)
        moves, notes = publish_class(writer, ready, pool)
        store_guides(assignment.counted, dependencies, store, pool)
        store.put(replace(assignment, evaluated=True))
    return BatchRun(assignment.layout, len(outdated), moves, notes)


def republish(output: Output, reveal: bool | None) -> BatchRun:
    """Run the last stage alone. With `reveal` None, hidden cases are shown if they were the last time."""
    unready = InputError(f"{output.root} is not ready; run `grade batch` with it as --out, to the end.")
    with open_store(output) as store:
        if not store.get(Assignment):  # claiming the folder would create it
            raise unready
    with (
        output.claimed(briefly=True),
        open_store(output, to_write=True) as store,
        closing(LocalPool(WorkerSetup(b"", [], False), None)) as pool,
    ):
        assignment, options = store.get(Assignment), store.get(RememberedOptions)
        if not (assignment and assignment.evaluated and options):
            raise unready
        rules = read_rules(output, options)
        reveal = (store.get(Publication) or Publication()).reveal if reveal is None else reveal
        if reveal:
            refuse_early_reveal(rules)
        enrolment = enrol(store.all(Work), assignment.layout, assignment.specs, rules)
        enrolment.refuse_empty(assignment.counted)
        writer = PageWriter(assignment, enrolment, rules, store, output, reveal)
        return BatchRun(assignment.layout, 0, *publish_class(writer, enrolment.owners, pool))


def _take_in(
    inputs: Inputs,
    last: RememberedOptions,
    dependencies: TopicDependencies,
    store: Store,
    pool: Pool,
    progress: OnProgress,
) -> tuple[Assignment, dict[str, Work], Enrolment]:
    """Find the class and its assignment. Raise InputError if either is unusable or in doubt."""
    course, topics, notes = inputs.course, inputs.remembered.topics, list[str]()
    specs = describe_topics(course, topics, dependencies, store, pool)
    download, works = receive(inputs.download, specs, dependencies, store, pool, progress)
    for work in works.values() if any(spec.variants for spec in specs) else ():
        work.entered_ids = store.file_list(work.submission).survey.entered_ids
    enrolment = enrol(works, download.layout, specs, inputs.rules)
    surveys = {id: store.file_list(work.submission).survey for id, work in enrolment.works.items()}
    if not topics:
        published = store.get(Publication)
        same_class = published and not last.topics and surveys.keys() <= store.all(Published).keys()
        started = [{*surveys[id].started, *work.kept} for id, work in enrolment.works.items()]
        topics, notes = choose_topics(
            course.topics, started, published.topics if published and same_class else []
        )
    unmatched = download.unmatched + [
        f"{id}: {file}: matches no topic" for id, survey in surveys.items() for file in survey.unmatched
    ]
    assignment = Assignment(
        course.settings.title,
        specs,
        topics,
        download.layout,
        unmatched,
        download.stray_code,
        notes + download.warnings,
    )
    enrolment.refuse_empty(assignment.counted)
    return assignment, works, enrolment


def _starter(course: Course, topics: list[str]) -> Starter:
    files = (file for topic in topics for file in (course.stub(topic), course.notebook(topic)))
    return Starter({course.relative(file): file.read_bytes() for file in files if file.exists()})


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
