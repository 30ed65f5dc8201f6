"""What the course's topics are, and which of them count for this assignment."""

from collections import Counter
from contextlib import suppress

from grader.classroom.output.dependencies import TopicDependencies
from grader.classroom.output.fingerprints import fingerprint
from grader.classroom.store.database import Store
from grader.classroom.store.records import GuideBasis
from grader.classroom.workers.messages import Describe, Description
from grader.classroom.workers.pool import Pool, run_jobs
from grader.course.layout import Course
from grader.model.errors import CourseError, FairmarkError, InputError
from grader.model.kinds import kind
from grader.model.topic import TopicSpec


def describe_topics(
    course: Course, wanted: list[str], dependencies: TopicDependencies, store: Store, pool: Pool
) -> list[TopicSpec]:
    """Describe every topic. It takes a worker only if the key is out of date."""
    keys = {topic: fingerprint(topic, dependencies.of(topic)) for topic in course.topics}
    specs = {topic: spec for topic, key in keys.items() if (spec := store.get(TopicSpec, key))}
    for topic in keys.keys() - specs.keys():
        with suppress(FairmarkError):
            specs[topic] = course.key(topic).topic
    jobs = [(topic, Describe(topic)) for topic in keys if topic not in specs]
    outdated = {}
    for topic, described in run_jobs(pool, jobs, Description):
        if isinstance(described, Description):
            specs[topic] = described.spec
        elif recorded := course.recorded_key(topic):  # its last build still says which tasks go ungraded
            outdated[topic] = recorded.topic
        elif not wanted or topic in wanted:
            raise CourseError(described)
    store.replace_all(TopicSpec, {key: specs[topic] for topic, key in keys.items() if topic in specs})
    specs |= outdated
    return [specs[topic] for topic in keys if topic in specs]


def store_guides(specs: list[TopicSpec], dependencies: TopicDependencies, store: Store, pool: Pool) -> None:
    """Keep the topics' rubrics and model answers up to date. A worker that has graded has them at hand."""
    marked = [spec.name for spec in specs if not all(kind(task).takes_checks for task in spec.tasks)]
    bases = {topic: GuideBasis(fingerprint(dependencies.of(topic))) for topic in marked}
    jobs = [(topic, Describe(topic)) for topic in marked if store.get(GuideBasis, topic) != bases[topic]]
    for topic, described in run_jobs(pool, jobs, Description):
        if isinstance(described, Description):  # or else its evaluations say what is wrong
            with store.transaction():
                for task, guide in described.guides.items():
                    store.put(guide, f"{topic}.{task}")
                store.put(bases[topic], topic)


def choose_topics(
    topics: list[str], started: list[set[str]], settled: list[str]
) -> tuple[list[str], list[str]]:
    """Return the topics that most of the class started, and notes on those that a few strayed into.

    Anything in between is for the instructor to say, unless an earlier run has `settled` it.
    """
    starters, size = Counter(topic for own in started for topic in own), sum(map(bool, started))
    begun = [topic for topic in topics if starters[topic]]
    if not begun:
        raise InputError(
            "No submission holds work on a topic of this course; check --course, or give --topics."
        )
    chosen = [topic for topic in begun if starters[topic] > size / 2]
    stray = [topic for topic in begun if chosen and size > 2 and starters[topic] <= max(1, size / 10)]
    if not set(begun) <= {*chosen, *stray, *settled}:
        counts = ", ".join(f"{starters[topic]} started {topic}" for topic in begun)
        raise InputError(
            f"It is not clear which topics were set: of {size} students, {counts}. "
            f"Name those that count, as in --topics {','.join(chosen or begun)}."
        )
    notes = [
        f"Only {starters[topic]} of {size} started {topic}, so it does not count. If it should, use --topics."
        for topic in stray
    ]
    return [topic for topic in begun if topic not in stray], notes
