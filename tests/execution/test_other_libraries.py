"""Other libraries' arrays, tables and plots count as their data, and a handle knows its classes."""

import datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier

from grader import unordered
from grader.checking.compare import difference
from grader.checking.proxies import Handle
from grader.execution.runner.figures import drawn_by
from grader.execution.wire import Live, class_names, decode, encode

SALES = {"shop": ["b", "a", "b", None], "sold": [1, 2, 4, None]}
TABLE = pd.DataFrame(SALES)
MOMENT = datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC)


def sent(value):
    return decode(encode(value))


def assert_same_data(value, expected):
    assert difference(sent(value), expected) is None
    assert difference(expected, sent(value)) is None


def test_tensors():
    torch = pytest.importorskip("torch")
    weights = torch.tensor([[1.0, 2.0], [0.0, 4.0]], requires_grad=True)
    for tensor in (weights, torch.nn.Parameter(weights), weights.bfloat16(), weights.to_sparse()):
        assert_same_data(tensor, np.array([[1, 2], [0, 4]]))
    assert_same_data({"loss": weights.sum()}, {"loss": 7.0})
    assert difference(sent(weights.T), sent(weights))


def test_polars():
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame(SALES)
    assert_same_data(frame, TABLE)
    assert_same_data(frame.lazy().filter(pl.col("sold") > 1), TABLE[TABLE["sold"] > 1])
    assert_same_data(frame["shop"], TABLE["shop"])
    assert_same_data(pl.DataFrame({"at": [MOMENT]}), pd.DataFrame({"at": [MOMENT]}))
    assert_same_data(
        pl.DataFrame({"on": [MOMENT.date()]}), pd.DataFrame({"on": pd.to_datetime(["2020-01-02"])})
    )
    totals = frame.drop_nulls().group_by("shop", maintain_order=True).sum()
    assert difference(sent(totals), TABLE.groupby("shop").sum()) is None
    assert difference(sent(totals), TABLE.groupby("shop")["sold"].sum()) is None
    assert difference(sent(frame.reverse()), TABLE)
    assert difference(sent(frame.reverse()), sent(unordered(frame))) is None


def test_arrow():
    pa = pytest.importorskip("pyarrow")
    assert_same_data(pa.table(SALES), TABLE)
    assert_same_data(pa.table(SALES)["sold"], TABLE["sold"])
    assert_same_data(pa.array([3, 4])[0], 3)


def test_xarray():
    xr = pytest.importorskip("xarray")
    labelled = xr.DataArray([1.0, 2.0], {"shop": ["a", "b"]})
    assert_same_data(labelled, pd.Series({"b": 2, "a": 1}).sort_index())
    assert_same_data(labelled.sum(), 3)
    assert difference(sent(labelled), pd.Series({"b": 1, "a": 2}))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_styler_and_a_matrix():
    assert_same_data(TABLE.style.format(precision=1), TABLE)
    assert_same_data(np.matrix([[1, 2]]), [[1, 2]])


def test_an_instance_of_a_class_task_stays_an_object():
    class Vector:
        def __array__(self, dtype=None, copy=None):
            return np.ones(2)

    assert sent(Vector()).tolist() == [1, 1]
    assert decode(encode(Vector(), lambda _: Live(0, 0, "Vector"), (Vector,))) == Live(0, 0, "Vector")


def handle(value):
    data = encode(value, lambda _: Live(0, 0, type(value).__name__, tuple(class_names(value))))
    return decode(data, lambda live: Handle(None, live, False))


def test_a_handle_knows_its_real_classes():
    forest = handle(type("Forest", (RandomForestClassifier,), {})())
    assert forest.is_a("sklearn.ensemble.RandomForestClassifier") and isinstance(
        forest, RandomForestClassifier
    )
    mixed = handle(type("Mixed", (ClassifierMixin, BaseEstimator), {})())
    assert isinstance(mixed, ClassifierMixin) and isinstance(mixed, BaseEstimator)
    fake = handle(type("RandomForestClassifier", (), {"__module__": RandomForestClassifier.__module__})())
    for other in (fake, mixed):
        assert not other.is_a("sklearn.ensemble.RandomForestClassifier")
        assert not isinstance(other, RandomForestClassifier)


@pytest.mark.parametrize("sideways", [False, True])
def test_seaborn_legend_patches_are_no_bars(sideways):
    sns = pytest.importorskip("seaborn")
    table = pd.DataFrame({"shop": list("aabb"), "day": list("xyxy"), "sold": [1, 0, 3, 4]})
    x, y = ("sold", "shop") if sideways else ("shop", "sold")
    figure, *_ = drawn_by(lambda: sns.barplot(table, x=x, y=y, hue="day").axvspan(0, 1), False)
    (panel,) = figure.panels
    assert sorted(bar[2 if sideways else 3] for bar in panel.bars) == [0, 1, 3, 4]
    assert panel.legend == ["x", "y"] and not panel.series
    figure, *_ = drawn_by(lambda: sns.boxplot(table, x=x, y=y, hue="day"), False)
    assert not figure.panels[0].bars
