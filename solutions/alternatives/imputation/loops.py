"""A model-written further solution, in plain Python loops."""

import math
import random
import statistics

import numpy as np
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer


def observed(values):
    return [float(value) for value in values if not math.isnan(value)]


def impute_univariate(values, strategy):
    if strategy == "mode":
        fill = min(statistics.multimode(observed(values)))
    else:
        fill = getattr(statistics, strategy)(observed(values))
    return [fill if math.isnan(value) else value for value in values]


def impute_constant(table, fills):
    table = table.copy()
    for name, fill in fills.items():
        table[name] = [fill if gap else x for x, gap in zip(table[name], table[name].isna(), strict=True)]
    return table


def impute_random_sample(values, seed):
    chance, pool = random.Random(seed), observed(values)
    return [chance.choice(pool) if math.isnan(value) else value for value in values]


def mice_step(filled, missing):
    rows = [[float(value) for value in row] for row in filled]
    for j in range(len(rows[0])):
        known = [row for row, gaps in zip(rows, missing, strict=True) if not gaps[j]]
        design = np.array([[*row[:j], 1, *row[j + 1 :]] for row in known])
        weights = np.linalg.solve(design.T @ design, design.T @ [row[j] for row in known])
        for row, gaps in zip(rows, missing, strict=True):
            if gaps[j]:
                row[j] = 1
                row[j] = sum(weight * value for weight, value in zip(weights, row, strict=True))
    return rows


def mice(X, n_iter):
    filled = np.transpose([impute_univariate(column, "mean") for column in X.T])
    for _ in range(n_iter):
        filled = np.array(mice_step(filled, np.isnan(X)))
    return filled


def mice_until_stable(X, tol, max_iter):
    filled, rounds, change = mice(X, 0), 0, math.inf
    while rounds < max_iter and change >= tol:
        before, filled = filled, np.array(mice_step(filled, np.isnan(X)))
        change = max(abs(a - b) for a, b in zip(before.flat, filled.flat, strict=True))
        rounds += 1
    return filled, rounds


def impute_table(table, max_iter):
    filled = IterativeImputer(max_iter=max_iter).fit_transform(table.to_numpy())
    table = table.copy()
    for j, name in enumerate(table.columns):
        table[name] = filled[:, j]
    return table


def pool_imputations(completed):
    rows = completed.tolist()
    means = [statistics.mean(row) for row in rows]
    within = statistics.mean(statistics.variance(row) / len(row) for row in rows)
    return statistics.mean(means), math.sqrt(within + (1 + 1 / len(rows)) * statistics.variance(means))


def mice_binary_step(filled, missing, column):
    from sklearn.linear_model import LogisticRegression

    rows = filled.tolist()
    others = [row[:column] + row[column + 1 :] for row in rows]
    known = [i for i in range(len(rows)) if not missing[i][column]]
    model = LogisticRegression().fit([others[i] for i in known], [rows[i][column] for i in known])
    for i, chance in enumerate(model.predict_proba(others)[:, 1]):
        if i not in known:
            rows[i][column] = 1 if chance > 0.5 else 0
    return rows


def draw_imputations(values, m, seed):
    random.seed(seed)
    known = [value for value in values if not math.isnan(value)]
    copies = []
    for _ in range(m):
        pool = random.choices(known, k=len(known))
        copies.append([random.choice(pool) if math.isnan(value) else value for value in values])
    return copies


def imputation_error(X, hidden, n_iter):
    with_gaps = X.copy()
    with_gaps[hidden] = math.nan
    guessed = mice(with_gaps, n_iter)
    return statistics.fmean(abs(guessed[i][j] - X[i][j]) for i, j in np.argwhere(hidden))


when_mice_helps = "C"
after_mean_imputation = "B"
gaps_with_a_reason = "D"
