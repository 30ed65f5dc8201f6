import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import any_of, ignore_index, in_order, partition, unordered, up_to_sign, within
from grader.checking.closeness import close, is_close
from grader.checking.compare import difference
from grader.checking.show import side_by_side
from grader.model.matchers import speaks_of_order

numbers = st.lists(
    st.floats(-1e6, -1e-3) | st.floats(1e-3, 1e6) | st.just(0.0) | st.just(np.nan), min_size=2, max_size=8
)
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
        (PEOPLE[::-1], in_order(PEOPLE), "another order"),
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


HOLDERS = [
    lambda p: p,
    lambda p: [0.03, p],
    lambda p: np.array([[0.2341234, p], [p, 12.5]]),
    lambda p: (4.01234, p),
    lambda p: {"t": 4.01234, "p": p},
    lambda p: pd.Series({"a": 0.5, "b": p}),
    lambda p: pd.DataFrame({"t": [4.01234, 5.0], "p": [p, p]}),
]


@pytest.mark.parametrize("hold", HOLDERS)
@pytest.mark.parametrize("p", [1.5e-4, 6e-5, 6e-7, 3e-9])
def test_a_small_number_must_be_right_to_two_digits(hold, p):
    assert all(difference(hold(wrong), hold(p)) for wrong in (0, 0.0, p / 2, -p, 3 * p))
    assert difference(hold(p * 1.01), hold(p)) is None


@pytest.mark.parametrize("hold", HOLDERS)
@pytest.mark.parametrize("noise", [1e-17, -1e-13, np.float32(1.2e-7), float(np.float32(-3e-8))])
def test_noise_around_zero_passes_on_either_side(hold, noise):
    for got, expected in [(0.0, noise), (noise, 0.0), (-noise, noise)]:
        assert difference(hold(got), hold(expected)) is None


@given(st.lists(st.floats(-1e-3, 1e-3)), st.integers(4, 8), st.sampled_from(["float32", "float64"]))
def test_the_small_entries_of_a_rounded_array_pass(small, decimals, dtype):
    expected = np.array([0.0123456789, *small])
    assert difference(expected.round(decimals).astype(dtype), expected) is None


@given(st.floats(-1, 1), st.floats(-2, 2), st.integers(0, 12), st.sampled_from([None, (0.1, 0.0)]))
def test_a_lone_number_is_judged_like_an_array_of_one(digits, factor, zeros, tolerance):
    expected = digits / 10**zeros
    assert is_close(factor * expected, expected, tolerance) == close(
        [factor * expected], [expected], tolerance
    )


def test_four_decimals_pass_for_an_ordinary_value_only():
    assert difference(0.0123, 0.01234) is None and difference(0.0003, 0.00034) is None
    assert difference([0.0001, 0.0], [6e-5, 6e-7])
    assert difference(0.0, within(6e-7, rel=1e-4, abs=1e-4)) is None


CLASSES = pd.Series([0] * 5 + [1] * 3 + [2] * 2)


@pytest.mark.parametrize(
    "counts",
    [
        CLASSES.value_counts(),
        CLASSES.value_counts(normalize=True).sort_index(),
        CLASSES.groupby(CLASSES.rename("kind")).size(),
        pd.Series([5, 3, 2]),
        pd.Series([5, 3, 2], name="n"),
        pd.Series([3, 5, 2]),
    ],
)
def test_class_counts_go_by_label(counts):
    assert difference(counts.set_axis([2, 1, 0]), counts)
    assert difference(counts.iloc[[2, 0, 1]], counts) is None
    assert difference(counts[::-1], counts) is None


def test_class_labels_may_not_be_shifted_or_rotated():
    for labels in ([1, 2, 3], [1, 2, 0]):
        assert difference(CLASSES.value_counts().set_axis(labels), CLASSES.value_counts())


STAFF = pd.DataFrame({"name": list("cadb"), "age": [30, 50, 20, 40]})
BY_AGE = STAFF.sort_values("age")


@pytest.mark.parametrize(
    "kept",
    [BY_AGE["age"], BY_AGE["name"], STAFF["age"][STAFF["age"] > 25], pd.Series([3, 1, 2]).sort_values()],
)
def test_a_series_may_keep_the_row_numbers_that_the_reference_resets(kept):
    assert difference(kept, kept.reset_index(drop=True)) is None
    assert difference(kept[::-1].reset_index(drop=True), kept.reset_index(drop=True))


@given(st.permutations(range(4)))
def test_labelled_rows_pass_in_any_order_unless_they_were_sorted(order):
    for table in (STAFF, STAFF.set_index("name"), STAFF.groupby(["name", "age"]).size()):
        assert difference(table.iloc[order], table) is None
    for expected in (BY_AGE, in_order(BY_AGE), BY_AGE.reset_index(drop=True)):
        assert difference(STAFF, expected)
    assert (difference(STAFF.iloc[order], in_order(STAFF)) is None) == (order == sorted(order))


def test_matchers_on_tables():
    renumbered = BY_AGE.reset_index(drop=True)[["age", "name"]]
    named = STAFF.set_index("name")
    assert difference(renumbered, unordered(STAFF)) is None
    assert "('c', 30) is missing" in difference(renumbered.replace(30, 31), unordered(STAFF))
    assert difference(named[::-1], unordered(named)) is None
    assert difference(named.set_axis(list("abcd")), unordered(named))
    for loose in (unordered(ignore_index(named)), ignore_index(unordered(named))):
        assert difference(renumbered[["age"]], loose) is None
    assert difference(renumbered, BY_AGE) and difference(STAFF, ignore_index(BY_AGE))
    assert difference(renumbered, ignore_index(BY_AGE)) is None


def test_reordered_rows_are_shown_beside_their_own_labels():
    ours, _ = side_by_side(STAFF.replace(30, 31)[::-1], STAFF, lambda a, b: a != b)
    assert ours.table.marked == [(0, 1)]


@pytest.mark.parametrize(
    ("docstring", "verdict"),
    [
        ("Return the table sorted by its index.", True),
        ("The staff, oldest first.", True),
        ("From the youngest to the oldest.", True),
        ("Rows come in any order. Rank them.", True),
        ("The mean of each city, in any\n    order.", False),
        ("Count each class. The order of the rows does not matter.", False),
    ],
)
def test_docstrings_that_ask_for_an_order(docstring, verdict):
    assert speaks_of_order(docstring) == verdict
