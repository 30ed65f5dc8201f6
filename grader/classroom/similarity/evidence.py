"""Weighs what two students share against what the rest of the class shares with them.

A task's evidence is the logarithm of a ratio: how close the partner's answer is, over how close the class's
answers are on average. An answer that 100 of 200 students gave is worth about log(2), however long it is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Numbers = NDArray[np.int64]


class Weighting(NamedTuple):
    """closeness = (the features shared) ** growth * (their share of the answers) ** strictness"""

    growth: float
    strictness: float


class Theory(NamedTuple):
    """A way in which a copy may have been made. A pair is judged by the one that fits it."""

    weights: tuple[float, ...]  # one for each field of `Features`
    head_start: float


# These were fitted on real programs; docs/similarity.md has the method.
_WEIGHTINGS = (
    Weighting(0.5, 3.0),  # the features of code overlap, so twice as many are not twice the evidence
    Weighting(0.5, 1.3),
    Weighting(0.5, 1.0),
    Weighting(1.2, 0.1),  # one long sentence counts, whatever stands around it
    Weighting(1.0, 0.0),
)
_TAKEN_OVER = Theory((1.2, 1.2, 0.25, 0.5, 3.0), 0)
# Honest students with one method mostly spell it alike too. Someone who hides a copy takes care not to.
_REWRITTEN = Theory((1.7, -0.5, 0, 0, 2.5), 1)
_UNSHARED = 0.4  # the weight of a feature that one student alone has; it may be padding
_SHARES_COPIED = (0.1, 0.5, 0.95)  # of the tasks; a pair is judged by the share that fits it
_SMALL_CLASS = 200  # fewer students do not lower the bar
_ONE_LINE = 14  # about the closeness of two equal answers of one line
_CELLS_AT_ONCE = 2_000_000  # pairs times tasks
_MOST_PARTNERS = 50  # of one student


class Holdings:
    """Who has which features of one kind in one task. Each feature is weighed by its rarity."""

    def __init__(self, own: Sequence[Numbers], answered: int) -> None:
        features, columns, holders = np.unique(np.concatenate(own), return_inverse=True, return_counts=True)
        rows = np.repeat(np.arange(len(own)), [len(each) for each in own])
        rarity = np.sqrt(np.log((answered + 2) / holders), dtype=np.float32)
        rarity[holders == 1] *= _UNSHARED
        self.totals = np.bincount(rows, rarity[columns], len(own)).astype(np.float32) + np.float32(1e-6)
        table = sparse.csc_array((np.sqrt(rarity)[columns], (rows, columns)), (len(own), len(rarity)))
        # Multiplying is quickest with the common features in a full matrix and the rare ones in a sparse one.
        is_common = holders > max(len(own) / 12, 1)
        self._common = table[:, is_common].toarray()
        self._rare = table[:, ~is_common & (holders > 1)].tocsr()
        self._rare_by_feature = self._rare.T.tocsr()
        self.shared, self._holders = features[holders > 1], holders[holders > 1]

    def closeness(self, rows: Numbers, weighting: Weighting) -> Floats:
        shared = self._common[rows] @ self._common.T + (self._rare[rows] @ self._rare_by_feature).toarray()
        growth, strictness = weighting
        # A copier adds more than they take away, so what only the row's student has counts less.
        own, other = self.totals[rows, None] ** (-0.35 * strictness), self.totals ** (-0.65 * strictness)
        np.power(shared, growth + strictness, out=shared, where=shared > 0)
        result: Floats = shared * own * other
        return result

    def holders(self, features: set[int]) -> dict[int, int]:
        """Return how many students have each of these, where several do."""
        found = np.isin(self.shared, list(features))
        return dict(zip(self.shared[found].tolist(), self._holders[found].tolist(), strict=True))


class TaskIndex:
    """The class's answers to one task."""

    def __init__(self, answers: Sequence[Sequence[Numbers]], answered: Sequence[bool]) -> None:
        """`answers` has each student's distinct features of each kind."""
        self.answered = np.array(answered)
        self.kinds = [Holdings(own, sum(answered)) for own in zip(*answers, strict=True)]

    def own(self, rows: Numbers, theory: Theory) -> Floats:
        """Return how close the code of each of these students is to itself."""
        of_code = zip(self.kinds[:2], _WEIGHTINGS, theory.weights, strict=False)
        result: Floats = np.sum([by * kind.totals[rows, None] ** how.growth for kind, how, by in of_code], 0)
        return result

    def closeness(self, rows: Numbers, theory: Theory) -> Floats:
        """Return how close each of these students is to every other student."""
        result = np.zeros((len(rows), len(self.answered)), np.float32)
        for kind, weighting, weight in zip(self.kinds, _WEIGHTINGS, theory.weights, strict=True):
            if weight and len(kind.shared):
                result += weight * kind.closeness(rows, weighting)
        result[np.arange(len(rows)), rows] = 0
        return result

    def compared(self, rows: Numbers) -> NDArray[np.bool_]:
        both: NDArray[np.bool_] = self.answered[rows, None] & self.answered
        both[np.arange(len(rows)), rows] = False
        return both


@dataclass
class ScoredPair:
    """Two students, by their place in the class."""

    first: int
    second: int
    score: float
    evidence: list[float]  # of each task
    alike: list[int]  # for each task, how many students' answers are about this close, with these two


def links(tasks: list[TaskIndex], least: float, present: int) -> list[ScoredPair]:
    """Return the pairs that score `least` or more, the highest first. Past `present`, two are no pair."""
    best: dict[tuple[int, int], ScoredPair] = {}
    # Either of the two may be the copier, so a pair is seen from both sides.
    views = [view for theory in (_TAKEN_OVER, _REWRITTEN) for view in _views(tasks, theory, least, present)]
    for link in sorted(views, key=lambda link: (-link.score, link.first, link.second)):
        best.setdefault((link.first, link.second), link)
    return list(best.values())


def _views(tasks: list[TaskIndex], theory: Theory, least: float, present: int) -> Iterator[ScoredPair]:
    size, weights = len(tasks[0].answered), _independence(tasks)[:, None, None]
    for rows in np.array_split(np.arange(size), min(size, size * size * len(tasks) // _CELLS_AT_ONCE + 1)):
        closeness = np.stack([task.closeness(rows, theory) for task in tasks])
        compared = np.stack([task.compared(rows) for task in tasks]).astype(np.float32)
        own = np.stack([task.own(rows, theory) for task in tasks])
        evidence = _evidence(closeness, own, compared, _witnesses(closeness, own, compared, weights))
        ratios = np.exp(evidence)
        fits = [(weights * np.log(1 - share + share * ratios)).sum(0) for share in _SHARES_COPIED]
        best = np.max(fits, 0) + theory.head_start
        for row, (student, scores) in enumerate(zip(rows.tolist(), best, strict=True)):
            partners = np.flatnonzero(scores[: size if student < present else present] >= least)
            for other in partners[np.argsort(-scores[partners], kind="stable")[:_MOST_PARTNERS]].tolist():
                alike = (closeness[:, row] >= 0.8 * closeness[:, row, other, None]).sum(1) + 1
                one, two = sorted((student, other))
                score = round(float(scores[other]), 2)
                yield ScoredPair(one, two, score, evidence[:, row, other].tolist(), alike.tolist())


def _witnesses(closeness: Floats, own: Floats, compared: Floats, weights: Floats) -> Floats:
    """Students who copied from one source must not make each other look ordinary. Other tasks show who."""

    def elsewhere(values: Floats) -> Floats:
        total: Floats = (weights * values).sum(0)
        return total - weights * values

    first = np.log(0.5 + 0.5 * np.exp(_evidence(closeness, own, compared, compared)))
    suspicion = np.clip(elsewhere(first) - log(max(closeness.shape[2], _SMALL_CLASS)), -20, 20)
    # Even a third of the class cannot hand in the same long work throughout by chance.
    is_twin = elsewhere(closeness) >= np.maximum(0.7 * elsewhere(own), 2 * _ONE_LINE)
    is_twin &= elsewhere(np.maximum(closeness - _ONE_LINE, 0)) >= _ONE_LINE / 2
    is_twin &= is_twin.sum(2, keepdims=True) < compared.sum(2, keepdims=True) / 2
    result: Floats = compared * ~is_twin / (1 + np.exp(2 * suspicion))
    return result


def _evidence(closeness: Floats, own: Floats, compared: Floats, witnesses: Floats) -> Floats:
    """All are indexed by task, student and other student. `witnesses` show what is ordinary.

    `own` is how close each student's code is to itself.
    """
    best = closeness.max(2, keepdims=True)
    near = witnesses * np.exp(np.maximum(closeness - best, -40))
    others = np.maximum(near.sum(2, keepdims=True) - near, 0)
    # Subtracting the largest term from the sum would leave only rounding errors.
    top = near.argmax(2)[..., None]
    np.put_along_axis(near, top, 0, 2)
    np.put_along_axis(others, top, near.sum(2, keepdims=True), 2)
    # One imagined student, fairly close, keeps a small class from making everything look rare.
    class_size = closeness.shape[2]
    others += np.exp(np.clip((0.25 + 0.5 / class_size**0.5) * own - best, -60, 60))
    count = witnesses.sum(2, keepdims=True)
    ratio = closeness - best - np.log(others / (count - witnesses + 1))
    # A long answer that a few students share is still odd, although each of them has close neighbours.
    usual = (closeness * witnesses).sum(2, keepdims=True) / (count + 1)
    ratio += 0.02 * (closeness - usual - ratio)
    # Two honest students may follow one book in one task, so a second task adds more than a closer match.
    enough = log(max(class_size, _SMALL_CLASS)) + 0.5
    result: Floats = compared * np.clip(np.minimum(ratio, enough + 0.3 * (ratio - enough)), -20, 40)
    return result


def _independence(tasks: list[TaskIndex]) -> Floats:
    """Tasks that each student solves in one way, such as gini and entropy, count as about one task."""
    size = len(tasks[0].answered)
    rows = np.arange(0, size, size // 50 + 1)
    samples = np.zeros((len(tasks), len(rows), size), np.float32)
    for task, sample in zip(tasks, samples, strict=True):
        if (both := task.compared(rows)).any():
            seen = task.closeness(rows, _TAKEN_OVER)[both]
            seen = np.minimum(seen, np.quantile(seen, 0.75))  # so that the copies themselves do not count
            sample[both] = (seen - seen.mean()) / (np.linalg.norm(seen - seen.mean()) + 1e-3)
    table = samples.reshape(len(tasks), -1)
    overlap = np.maximum(table @ table.T - 3 / size, 0) ** 2  # a small class shows some by chance
    np.fill_diagonal(overlap, 1)
    result: Floats = 1 / overlap.sum(1)
    return result
