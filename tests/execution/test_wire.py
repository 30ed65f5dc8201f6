import datetime
import random
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader import any_of, within
from grader.checking.compare import difference
from grader.execution.wire import Live, WireError, decode, encode

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.binary()
keys = st.recursive(
    st.integers() | st.text() | st.none(),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner),
    max_leaves=4,
)
values = st.recursive(
    scalars | st.sets(keys, max_size=3),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=12,
)

TABLE = pd.DataFrame(
    {
        "count": [1, 2, 3],
        "share": np.array([0.5, np.nan, np.inf], "float32"),
        "name": ["a", None, "é"],
        "mixed": pd.Series(["a", "b", "c"], dtype=object),
        "nullable": pd.array([1, None, 3], "Int64"),
        "bin": pd.cut([1, 5, 9], 2),
        "when": pd.to_datetime(["2020-01-01", None, "2020-07-01"]),
        "zoned": pd.date_range("2020-01-01", periods=3, tz="Europe/Paris"),
        "month": pd.period_range("2020-01", periods=3, freq="M"),
        "span": pd.to_timedelta([1, 2, 3], "D"),
    }
)
TABLES = [
    TABLE,
    TABLE.set_index(["count", "name"]),
    TABLE.iloc[:0, :3],
    TABLE[[]],
    TABLE[["count", "count"]].iloc[::-1],
    pd.DataFrame(np.eye(2)),
]
OTHERS = [
    np.float32(0.1), np.int8(-3), np.bool_(True), np.str_(""), np.datetime64("2020-01-01"), 1 + 2j, -(10**40),
    Decimal("1.10"), Fraction(1, 3), datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3),
    datetime.timedelta(1, 2, 3), pd.Interval(0, 1.5), pd.Timestamp("2020-01-01", tz="UTC"), pd.NA, pd.NaT,
    any_of([within(1.0, rel=0.1), "a"]), np.array([[1, "a"], [None, (2,)]], dtype=object),
]  # fmt: skip


@given(values)
def test_plain_values_come_back_the_same(value):
    again = decode(encode(value))
    assert type(again) is type(value)
    assert encode(again) == encode(value)
    assert "nan" in repr(value) or again == value


@given(
    arrays.arrays(
        arrays.scalar_dtypes() | arrays.unicode_string_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)
    )
)
def test_arrays_come_back_the_same(array):
    again = decode(encode(array))
    assert (again.dtype, again.shape, again.tobytes()) == (array.dtype, array.shape, array.tobytes())
    assert again.flags.writeable


@pytest.mark.parametrize("table", TABLES)
def test_tables_come_back_the_same(table):
    pd.testing.assert_frame_equal(decode(encode(table)), table)


@pytest.mark.parametrize("column", TABLE.columns)
def test_columns_come_back_the_same(column):
    pd.testing.assert_series_equal(decode(encode(TABLE[column])), TABLE[column])


@pytest.mark.parametrize("value", OTHERS, ids=repr)
def test_other_values_come_back_the_same(value):
    assert repr(decode(encode(value))) == repr(value)


def test_subclasses_and_iterators_travel_as_plain_data():
    sent = [Counter("aab"), namedtuple("Pair", "a b")(1, 2), range(2), iter("x"), {"k": 1}.keys()]
    assert decode(encode(sent)) == [{"a": 2, "b": 1}, (1, 2), [0, 1], ["x"], ["k"]]


def test_objects_stay_behind():
    with pytest.raises(WireError, match="not plain data"):
        encode([object()])
    assert decode(encode([object()], lambda _: Live(1, 0, "object"))) == [Live(1, 0, "object")]


@pytest.mark.parametrize(
    ("tokens", "buffers"),
    [
        (["list", 1, False] * 100_000 + [0], []),
        (["list", 10**12, False], []),
        (["array", "<f8", 2, 10**9, 0], [b""]),
        (["array", "|O", 1, 1], [bytes(8)]),
        (["range index", None, 0, 10**15, 1], []),
        (["decimal", "str", "1e999999999"], []),
        (["timestamp", "scalar", "<M8[s]", "str", "dateutil/nowhere"], [bytes(8)]),
        (["list", 20_001, True, "x" * 100_000, *[""] * 20_000], []),
    ],
)
def test_bombs_are_refused(tokens, buffers):
    with pytest.raises(WireError):
        decode(msgspec.msgpack.encode((tokens, buffers)))


def test_keys_that_share_a_hash_are_refused():
    colliding = [n * (2**61 - 1) for n in range(2000)]
    with pytest.raises(WireError, match="share a hash"):
        decode(encode(dict.fromkeys(colliding)))


def mutated(rng, seeds):
    data = rng.choice(seeds)
    if rng.random() < 0.3:
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] = rng.randrange(256)
        return bytes(damaged)
    tokens, *rest = msgspec.msgpack.decode(data)
    for _ in range(rng.randint(1, 3)):
        donor = msgspec.msgpack.decode(rng.choice(seeds))[0] + [-1, 0, 2**62, None, 0.5, ""]
        at, start = rng.randrange(len(tokens) + 1), rng.randrange(len(donor))
        tokens[at : at + rng.randint(0, 2)] = donor[start : start + rng.choice([1, 1, 4, 40])]
    return msgspec.msgpack.encode((tokens, *rest))


@pytest.mark.filterwarnings("ignore")
def test_fuzzed_replies_decode_or_are_refused(rounds=3000, seed=0):
    rng = random.Random(seed)
    originals = [*TABLES[2:], *(TABLE[name] for name in TABLE), *OTHERS, {(1, "a"): [np.eye(2), {2.5}]}]
    seeds, decoded = [encode(value) for value in originals], 0
    for _ in range(rounds):
        try:
            value = decode(mutated(rng, seeds))
        except WireError:
            continue
        decoded += 1
        assert difference(value, [[1.5, 2], [3, 99]]) is not None
    assert 0 < decoded < rounds
