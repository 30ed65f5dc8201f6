"""The findings as a page and as a table."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby, islice
from typing import NamedTuple

from markupsafe import Markup

from grader.classroom.gradebook.grades import Cells
from grader.classroom.similarity.answers import Author, Cohort, Excerpt
from grader.classroom.similarity.comparison import MOST_PAIRS_SHOWN, Pair, Similarities
from grader.classroom.similarity.matches import Passage
from grader.reports.highlight import LONGEST_LINE, MOST_LINES, coloured
from grader.reports.pages import render


class Row(NamedTuple):
    """A line of the code that is shown. One without a number is a caption."""

    number: int | None
    html: str
    holders: int = 0


def table(findings: Similarities) -> list[Cells]:
    cluster_of = {id(pair): str(n) for n, cluster in enumerate(findings.clusters, 1) for pair in cluster}
    rows: list[Cells] = [["student_a", "student_b", "score", "level", "tasks", "name_a", "name_b", "cluster"]]
    for pair in findings.pairs:
        a, b, level = pair.first, pair.second, "strong" if pair.is_strong else "weak"
        rows.append(
            [a.id, b.id, pair.score, level, " ".join(pair.tasks), a.name, b.name, cluster_of.get(id(pair))]
        )
    return rows


def page(findings: Similarities, cohort: Cohort, earlier: list[Cohort], notes: list[str]) -> str:
    given = {line.strip() for cell in cohort.handout if cell.is_code for line in cell.text.split("\n")}
    return render(
        "similarity.html",
        findings=findings,
        cohort=cohort,
        earlier=sum(len(each.authors) for each in earlier),
        notes=notes,
        most_shown=MOST_PAIRS_SHOWN,
        members=members,
        rows=lambda answer, passages: islice(_rows(answer, passages, given), MOST_LINES),
        date=datetime.now().astimezone(),
    )


def members(cluster: list[Pair]) -> list[Author]:
    return list(dict.fromkeys(author for pair in cluster for author in (pair.first, pair.second)))


def _rows(answer: Excerpt, passages: list[Passage], given: set[str]) -> Iterator[Row]:
    """Number the lines as in the student's file, and fold what the handout had."""
    rest = iter(passages)
    for part in answer.parts:
        yield Row(None, str(part.place))
        lines = list(islice(rest, part.text.count("\n") + 1))
        html = coloured("\n".join(line.text[:LONGEST_LINE] for line in lines))
        numbered = enumerate(zip(lines, html, strict=False))
        for is_given, run in groupby(numbered, lambda row: row[0] > 0 and row[1][0].text.strip() in given):
            rows = [Row((part.place.line or 1) + n, Markup(code), line.holders) for n, (line, code) in run]
            yield from (
                [Row(None, f"{len(rows)} lines of the handout")] if is_given and len(rows) > 3 else rows
            )
