"""A model-written further solution, with pandas and library calls."""

import numpy as np
import pandas as pd
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression


def impute_univariate(values, strategy):
    series = pd.Series(values)
    return series.fillna(series.mode().min() if strategy == "mode" else series.agg(strategy))


def impute_constant(table, fills):
    return table.fillna(fills)


def impute_random_sample(values, seed):
    series = pd.Series(values)
    draws = series.dropna().sample(len(series), replace=True, random_state=seed)
    return series.fillna(draws.reset_index(drop=True))


def mice_step(filled, missing):
    table, gaps = pd.DataFrame(filled).astype(float), pd.DataFrame(missing)
    for name in table.columns[gaps.any()]:
        others, gap = table.drop(columns=name), gaps[name]
        table.loc[gap, name] = (
            LinearRegression().fit(others[~gap], table.loc[~gap, name]).predict(others[gap])
        )
    return table


def mice(X, n_iter):
    filled = SimpleImputer().fit_transform(X)
    for _ in range(n_iter):
        filled = np.asarray(mice_step(filled, np.isnan(X)))
    return pd.DataFrame(filled)


def mice_until_stable(X, tol, max_iter):
    tables = [np.asarray(mice(X, 0))]
    for _ in range(max_iter):
        tables.append(np.asarray(mice_step(tables[-1], np.isnan(X))))
        if (np.abs(tables[-1] - tables[-2]) < tol).all():
            break
    return [pd.DataFrame(tables[-1]), np.int64(len(tables) - 1)]


def impute_table(table, max_iter):
    return IterativeImputer(max_iter=max_iter).set_output(transform="pandas").fit_transform(table)


def pool_imputations(completed):
    table = pd.DataFrame(completed).T
    variance = table.sem().pow(2).mean() + table.mean().var() + table.mean().sem() ** 2
    return np.array([completed.mean(), np.sqrt(variance)])


def mice_binary_step(filled, missing, column):
    table, unknown = pd.DataFrame(filled, copy=True), missing[:, column]
    others = table.drop(columns=column)
    model = LogisticRegression(max_iter=1000).fit(others[~unknown], table.loc[~unknown, column])
    table.loc[unknown, column] = model.predict(others[unknown])
    return table


def draw_imputations(values, m, seed):
    series, state = pd.Series(values), np.random.RandomState(seed)
    known, unknown = series.dropna(), series.isna().to_numpy()
    table = np.tile(values, (m, 1))
    for copy in table:
        pool = known.sample(frac=1, replace=True, random_state=state)
        copy[unknown] = pool.sample(unknown.sum(), replace=True, random_state=state)
    return pd.DataFrame(table)


def imputation_error(X, hidden, n_iter):
    table = pd.DataFrame(X)
    guessed = pd.DataFrame(np.asarray(mice(table.mask(hidden).to_numpy(), n_iter)))
    return (guessed - table).abs().sum().sum() / hidden.sum()


when_mice_helps = "C"
after_mean_imputation = "B"
gaps_with_a_reason = "D"
