"""Compares a class task by task, and returns the pairs and clusters that stand out."""

from dataclasses import dataclass, field
from math import log

import numpy as np

from grader.classroom.similarity.answers import Author, Cohort, Excerpt
from grader.classroom.similarity.evidence import Numbers, ScoredPair, TaskIndex, links
from grader.classroom.similarity.features import Features, of_code, of_prose
from grader.classroom.similarity.helpers import blocks
from grader.classroom.similarity.matches import Match, match
from grader.classroom.similarity.terms import number
from grader.files.notebooks import Cell

_WORTH_SHOWING = 1.5  # a task's evidence
_MOST_TASKS_SHOWN = 8
MOST_PAIRS_SHOWN = 100


@dataclass
class Pair:
    first: Author
    second: Author
    score: float
    is_strong: bool
    tasks: list[str]  # those that are alike, the weightiest first
    matches: list[Match] = field(default_factory=list)


@dataclass
class Similarities:
    pairs: list[Pair]  # the most suspect first
    clusters: list[list[Pair]]  # strong pairs that join three students or more
    strong: float  # the score from which a pair stands out


def compare(cohort: Cohort, earlier: list[Cohort]) -> Similarities:
    authors, present = [author for each in (cohort, *earlier) for author in each.authors], len(cohort.authors)
    tasks = [f"{topic.name}.{task.name}" for topic in cohort.topics for task in topic.tasks]
    tasks = [task for task in tasks if sum(task in author.answers for author in authors) > 1]
    # The more pairs and tasks there are, the higher the best pair scores by chance.
    pair_count = present * (present - 1) / 2 + present * (len(authors) - present)
    chance = log(max(pair_count * max(len(tasks), 3) / 3, 20_000))
    handout = _handout_features([cell for each in (cohort, *earlier) for cell in each.handout])
    indexes = [_index(task, tasks, authors, handout) for task in tasks]
    findings = Similarities([], [], round(chance + 2.5, 1))

    def explained(link: ScoredPair, pair: Pair, place: int) -> Match:
        task = tasks[place]
        one, other = pair.first.answers[task], pair.second.answers[task]
        features = _features(one, task, tasks), _features(other, task, tasks)
        return match(task, indexes[place], link.alike[place], (one, other), features)

    for link in links(indexes, chance - 1.5, present) if tasks else ():
        order = sorted(range(len(tasks)), key=lambda place: -link.evidence[place])
        shown = [place for place in order if link.evidence[place] >= _WORTH_SHOWING] or order[:1]
        is_strong = link.score >= findings.strong
        pair = Pair(
            authors[link.first], authors[link.second], link.score, is_strong, [tasks[p] for p in shown]
        )
        if len(findings.pairs) < MOST_PAIRS_SHOWN:
            pair.matches = [explained(link, pair, place) for place in shown[:_MOST_TASKS_SHOWN]]
        findings.pairs.append(pair)
    findings.clusters = _clusters([pair for pair in findings.pairs if pair.is_strong])
    return findings


def _features(answer: Excerpt, task: str, tasks: list[str]) -> Features:
    topic, _, name = task.partition(".")
    names = {other.partition(".")[2] for other in tasks if other.startswith(f"{topic}.")}
    found = of_prose(answer.text) if answer.is_prose else of_code(answer.text, name, names)
    return found._replace(results=[(number(answer.behaviour), 0)] if answer.behaviour else [])


def _handout_features(cells: list[Cell]) -> set[int]:
    found = [of_prose(cell.text) for cell in cells]
    # The steps that a lesson shows are free to use, and so is a question's example.
    code = [cell.text for cell in cells if cell.is_code]
    code += [text for whole in code for _, text in blocks(whole)]
    found += [of_code(text, "", ()) for text in dict.fromkeys(code)]
    return {feature for features in found for kind in features for feature, _ in kind}


def _index(task: str, tasks: list[str], authors: list[Author], handout: set[int]) -> TaskIndex:
    def distinct(answer: Excerpt) -> list[Numbers]:
        kinds = _features(answer, task, tasks)
        return [np.fromiter({feature for feature, _ in kind} - handout, np.int64) for kind in kinds]

    answers = [distinct(author.answers.get(task, Excerpt([]))) for author in authors]
    return TaskIndex(answers, [task in author.answers for author in authors])


def _clusters(pairs: list[Pair]) -> list[list[Pair]]:
    joined: dict[Author, set[Author]] = {}
    for pair in pairs:
        one, other = (joined.setdefault(author, {author}) for author in (pair.first, pair.second))
        if one is not other:
            one |= other
            joined |= dict.fromkeys(other, one)
    clusters: dict[int, list[Pair]] = {}
    for pair in pairs:
        clusters.setdefault(id(joined[pair.first]), []).append(pair)
    return [cluster for cluster in clusters.values() if len(cluster) > 1]
