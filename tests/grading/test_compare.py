import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import any_of, partition, unordered, up_to_sign, within
from grader.checking.compare import difference
from grader.checking.show import side_by_side

numbers = st.lists(st.floats(-1e6, 1e6) | st.just(np.nan), min_size=2, max_size=8)
containers = st.sampled_from(
    [list, tuple, np.array, pd.Series, lambda v: np.array(v, "float32"), pd.DataFrame]
)
PEOPLE = pd.DataFrame({"age": [25.0, 36.25], "job": ["cook", None]}, index=["ada", "bo"])


@given(numbers, containers, st.sampled_from([list, tuple, np.array, pd.Series]))
def test_right_values_pass_in_any_container(values, ours, theirs):
    got = ours([round(value, 4) for value in values])
    assert difference(got, theirs(values)) is None


@given(numbers, st.data())
def test_one_wrong_cell_is_found(values, data):
    at = data.draw(st.integers(0, len(values) - 1))
    wrong = [
        *values[:at],
        1.0 if np.isnan(values[at]) else values[at] + 1e-3 * (1 + abs(values[at])),
        *values[at + 1 :],
    ]
    assert difference(wrong, np.array(values)).startswith(f"Index {at}:")


@given(st.lists(st.integers(0, 3), min_size=1), st.permutations("abcd"))
def test_a_partition_passes_in_any_numbering(labels, names):
    assert difference([names[label] for label in labels], partition(labels)) is None


@given(st.lists(st.tuples(st.text("ab", max_size=2), st.integers(0, 9))), st.randoms())
def test_unordered_items_pass_in_any_order_but_not_with_one_more(items, rng):
    shuffled = [[name, count + 1e-5] for name, count in rng.sample(items, len(items))]
    assert difference(shuffled, unordered(items)) is None
    assert "should not be there" in difference([*shuffled, ("c", 0)], unordered(items))


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (np.array([3.0]), 3),
        (np.inf, np.inf),
        (np.timedelta64(24, "h"), np.timedelta64(1, "D")),
        ([1, 0], np.array([True, False])),
        ((2.0, 0.5), any_of([(1, 0.5), (2, 0.5)])),
        (["b", "c"], [any_of("ab"), any_of("c")]),
        ([[-1, 2], [-3, 4]], up_to_sign(np.array([[1, 2], [3, 4]]))),
        (100.5, within(100, rel=0.01)),
        ({("b", "a"): 0.5}, {frozenset("ab"): 0.5}),
        (pd.Series({"b": 2, "a": 1}), {"a": 1, "b": 2}),
        (["b", "a"], {"a", "b"}),
        (PEOPLE[["job", "age"]], PEOPLE),
        (PEOPLE.to_numpy(), PEOPLE),
        (([1, 2], 0.5), (np.array([1.0, 2.0]), 0.5)),
        (pd.Categorical(["a", "b"]), np.array(["a", "b"])),
    ],
)
def test_accepted(got, expected):
    assert difference(got, expected) is None


@pytest.mark.parametrize(
    ("got", "expected", "words"),
    [
        (None, 1.0, "returned nothing"),
        ("0.5", 0.5, "Expected a number, but got text"),
        (np.nan, 0.0, "Got nan"),
        (1e308, np.inf, "expected inf"),
        (100_001, 100_000, "Got 100001"),
        (10**400, 1.0, "expected 1.0"),
        (["0", "1"], [0, 1], "Index 0"),
        ({1, 2}, [1, 2], "but got a set"),
        (np.zeros((2, 1)), np.zeros(2), "shape (2, 1), expected (2,)"),
        (
            np.eye(2),
            np.array([[1, 5], [0, 5]]),
            "Row 0, column 1: got 0.0, expected 5. 2 of 4 values differ, all in that column",
        ),
        (PEOPLE.assign(age=[25, 30]), PEOPLE, "Column 'age', row 'bo': got 30, expected 36.25"),
        (PEOPLE.reset_index(drop=True), PEOPLE, "Row label 'ada' is missing"),
        (PEOPLE[::-1], PEOPLE, "another order"),
        (PEOPLE[["age"]], PEOPLE, "Column 'job' is missing"),
        ({"a": 1}, {"a": 1, "b": 2}, "Key 'b' is missing"),
        ([0, 0, 0], partition([0, 0, 1]), "Rows 0 and 2 belong apart"),
        ([0, 1, 2], partition([0, 0, 1]), "Rows 0 and 1 belong together"),
        ((3, 0.5), any_of([(1, 0.5), (2, 0.5)]), "(1, 0.5) or (2, 0.5)"),
    ],
)
def test_refused_with_the_place(got, expected, words):
    assert words in difference(got, expected)


def test_a_table_shows_the_rows_around_the_first_difference():
    expected = np.zeros((50, 2))
    got = expected.copy()
    got[30, 1] = 1
    ours, theirs = side_by_side(got, expected, lambda a, b: a != b)
    (row, column), *others = ours.table.marked
    assert (ours.table.index[row], ours.table.rows[row][column], theirs.table.rows[row][column]) == (
        "30",
        "1.0",
        "0.0",
    )
    assert not others and ours.table.caption == "10 of 50 rows"
