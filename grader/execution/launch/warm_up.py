"""Imports libraries and makes typical calls ahead of time, so that no student waits for a first use."""

import sys
from contextlib import suppress
from importlib import import_module

import numpy as np

from grader.execution import wire
from grader.execution.loader.program import rehearse

_done: set[str] = set()


def import_all(modules: list[str]) -> None:
    for name in modules:
        with suppress(Exception):
            import_module(name)


def warm_up(*, again: bool = False) -> None:
    for library, exercise in _EXERCISES.items():
        if library in sys.modules and (again or library not in _done):
            _done.add(library)
            with suppress(Exception):
                exercise()


def _numpy() -> None:
    table = np.arange(12.0).reshape(4, 3) ** 2
    np.unique(["a", "b"], return_counts=True), np.unique(table), np.quantile(table, 0.5), np.nanmedian(table)
    np.linalg.lstsq(table, table[:, 0]), np.random.default_rng(0).permutation(3), str(table)
    wire.decode(wire.encode([table, {"a": (np.float64(1), {2})}]))


def _pandas() -> None:
    pd = sys.modules["pandas"]
    frame = wire.decode(wire.encode(pd.DataFrame({"x": [1.0, np.nan, 2.0], "kind": ["a", "b", "a"]})))
    frame.groupby("kind")["x"].mean(), frame["kind"].value_counts(), frame.fillna({"x": 0}).sort_values("x")
    frame.loc[frame["x"].isna(), "x"] = 1.0
    pd.crosstab(frame["x"], frame["kind"]), str(frame)


def _linear_models() -> None:
    models = sys.modules["sklearn.linear_model"]
    rows, labels = np.arange(12.0).reshape(6, 2) ** 2, [0, 1, 0, 1, 1, 1]
    for model in (models.LinearRegression(), models.LogisticRegression()):
        model.fit(rows, labels).predict(rows)


def _estimators() -> None:
    """scikit-learn imports its support for tables when it meets the first."""
    base, frame = sys.modules["sklearn.base"], import_module("pandas").DataFrame({"x": [1.0, 2.0]})
    sys.modules["sklearn.utils.validation"].validate_data(base.BaseEstimator(), frame, frame["x"])
    repr(base.BaseEstimator())


def _pyplot() -> None:
    from grader.execution.runner.figures import drawn_by

    plt = sys.modules["matplotlib.pyplot"]
    drawn_by(lambda: (plt.plot([0, 1], label="a"), plt.scatter([0], [1]), plt.legend()), picture=True)
    if pd := sys.modules.get("pandas"):  # it imports its plotting code at the first plot
        drawn_by(lambda: pd.Series([0, 1]).plot(), picture=False)
    # Open font files would be shared by every runner.
    sys.modules["matplotlib.font_manager"]._get_font.cache_clear()


def _parso() -> None:
    sys.modules["parso"].parse("def f(:\n")


_EXERCISES = {
    "numpy": _numpy,
    "grader": rehearse,
    "sklearn.base": _estimators,
    "pandas": _pandas,
    "sklearn.linear_model": _linear_models,
    "matplotlib.pyplot": _pyplot,
    "parso": _parso,
}
