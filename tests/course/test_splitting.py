"""The splitting checks test properties, so here they meet many right splits under many seeds."""

import importlib.util
import inspect
import math
import random
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import KFold, train_test_split

from solutions import splitting

ROOT = Path(__file__).resolve().parents[2]


def one_cut(rounding, n, val, test, seed):
    rows = random.Random(seed).sample(range(n), n)
    first, second = rounding(n * val), rounding(n * val) + rounding(n * test)
    return rows[second:], rows[:first], rows[first:second]


def cumulative_cuts(n, val, test, seed):
    rows = np.random.RandomState(seed).permutation(n)
    return np.split(rows, [int(n * (1 - val - test)), int(n * (1 - test))])


def held_out_first(n, val, test, seed):
    train, rest = train_test_split(np.arange(n), test_size=val + test, random_state=seed)
    return train, *train_test_split(rest, test_size=test / (val + test), random_state=seed)


def last_part_first(n, val, test, seed):
    rest, held_out = train_test_split(np.arange(n), test_size=test, random_state=seed)
    return *train_test_split(rest, test_size=val / (1 - test), random_state=seed), held_out


def class_by_class(rounding, labels, test, seed):
    held_out = set()
    for number, label in enumerate(sorted(set(labels))):
        rows = [row for row in range(len(labels)) if labels[row] == label]
        held_out.update(random.Random(seed + number).sample(rows, rounding(len(rows) * test)))
    return set(range(len(labels))) - held_out, held_out


def stratified_by_scikit_learn(labels, test, seed):
    return train_test_split(np.arange(len(labels)), test_size=test, stratify=labels, random_state=seed)


def folds_by_scikit_learn(n, k, seed):
    return list(KFold(k, shuffle=True, random_state=seed).split(np.arange(n)))


def folds_dealt(n, k, seed):
    rows = random.Random(seed).sample(range(n), n)
    return [(sorted(set(rows) - set(rows[fold::k])), rows[fold::k]) for fold in range(k)]


ROUNDINGS = [int, round, math.ceil]
RIGHT = {
    "train_val_test_split": [
        splitting.train_val_test_split,
        *(partial(one_cut, rounding) for rounding in ROUNDINGS),
        cumulative_cuts,
        held_out_first,
        last_part_first,
    ],
    "stratified_split": [
        splitting.stratified_split,
        *(partial(class_by_class, rounding) for rounding in ROUNDINGS),
        stratified_by_scikit_learn,
    ],
    "k_fold_indices": [splitting.k_fold_indices, folds_by_scikit_learn, folds_dealt],
}


def cases(folder, task):
    """Yield each check of a task with the arguments of one of its cases."""
    spec = importlib.util.spec_from_file_location("checks", ROOT / folder / "checks" / "test_splitting.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    for name, check in vars(module).items():
        if name.startswith("test_") and task in inspect.signature(check).parameters:
            for case in check.pytestmark[0].args[1] if hasattr(check, "pytestmark") else [()]:
                yield check, case if isinstance(case, tuple) else (case,)


@pytest.mark.parametrize("task, solution", [(task, each) for task in RIGHT for each in RIGHT[task]])
def test_right_splits_pass_under_any_course_seed(monkeypatch, task, solution):
    monkeypatch.syspath_prepend(ROOT / "exercises" / "checks")
    proxy = partial(solution)
    proxy.fails_as = pytest.fail
    visible, hidden = list(cases("exercises", task)), list(cases("solutions", task))
    assert visible and hidden
    for check, case in visible:
        check(proxy, *case)
    for seed in range(8):
        for check, case in hidden:
            check(proxy, np.random.default_rng(seed), *case)


def test_worked_example():
    assert list(map(len, splitting.train_val_test_split(1000, 0.08, 0.2, 0))) == [720, 80, 200]
