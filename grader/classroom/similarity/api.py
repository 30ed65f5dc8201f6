"""Looking for copied work from Python. docs/similarity.md has an example."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.gradebook.grades import for_excel
from grader.classroom.output.folder import Output
from grader.classroom.similarity.answers import Cohort, read_cohort, require_files
from grader.classroom.similarity.comparison import compare
from grader.classroom.similarity.page import members, page, table
from grader.classroom.store.migration import open_store
from grader.classroom.store.records import Compared, Published, work_key
from grader.files.disk import digest, write_atomically
from grader.model.errors import InputError


@dataclass(frozen=True)
class SimilarPair:
    student_a: str
    student_b: str
    score: float
    is_strong: bool
    tasks: list[str]


@dataclass
class Similarity:
    compared: int  # submissions of this batch
    pairs: list[SimilarPair]  # the most suspect first
    clusters: list[list[str]]
    warnings: list[str]
    report: Path
    table: Path


def find_similar(out: Path | str, *, earlier: Iterable[Path | str] | Path | str = ()) -> Similarity:
    """Do what `grade similar` does, without printing. Unusable input raises `InputError`.

    `earlier` names the output folders of other classes. They are only read.
    """
    output = require_files(Path(out))
    folders = [earlier] if isinstance(earlier, Path | str) else earlier
    others = list({other.root: other for other in map(require_files, map(Path, folders))}.values())
    if any(other.root == output.root for other in others):
        raise InputError(f"--earlier names {out} itself; give the output folder of another class.")
    with output.claimed(), open_store(output, to_write=True) as store:
        cohort = read_cohort(output, store)
        before = [_earlier_cohort(other, cohort, [output, *others]) for other in others]
        notes = [note for each in (cohort, *before) for note in each.notes]
        findings = compare(cohort, before)
        rows, html = for_excel(table(findings)), page(findings, cohort, before, notes)
        last, file = store.get(Compared) or Compared(), output.similarity_table
        if file.exists() and digest(file.read_bytes()) != last.table:
            notes.append(
                f"{file.name} seems to have been edited, so it is kept in {output.retire_similarity()}."
            )
        store.put(Compared(work_key(store.all(Published)), digest(rows)))
        write_atomically(output.similarity_table, rows)
        write_atomically(output.similarity_page, html)
    return Similarity(
        len(cohort.authors),
        [SimilarPair(p.first.id, p.second.id, p.score, p.is_strong, p.tasks) for p in findings.pairs],
        [[author.id for author in members(cluster)] for cluster in findings.clusters],
        notes,
        output.similarity_page,
        output.similarity_table,
    )


def _earlier_cohort(output: Output, present: Cohort, outputs: list[Output]) -> Cohort:
    """Its students are named FOLDER/ID, and a task keeps its name when its topic is renamed."""
    with open_store(output) as store:
        cohort = read_cohort(output, store)
    is_unique = sum(other.root.name == output.root.name for other in outputs) == 1
    label = output.root.name if is_unique else f"{output.root.parent.name}/{output.root.name}"
    ids = {f"{topic.name}.{task.name}": task.name for topic in present.topics for task in topic.tasks}
    by_name = {name: id for id, name in ids.items()}
    for author in cohort.authors:
        author.id, author.batch, author.detail = f"{label}/{author.id}", label, ""
        renamed = {by_name.get(id.partition(".")[2], id): answer for id, answer in author.answers.items()}
        author.answers = renamed | author.answers
    if not any(id in ids for author in cohort.authors for id in author.answers):
        raise InputError(
            f"{output.root} has no answer to a task of this batch, so there is nothing to compare."
        )
    return cohort
