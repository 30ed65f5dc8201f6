"""The call that feedback shows can be pasted, and then passes the same arguments."""

import numpy as np
import pandas as pd
import pytest

from grader.checking.show import call_text

DAYS = pd.date_range("2024-01-01", periods=3, freq="36h")


@pytest.mark.parametrize(
    "argument",
    [
        pd.Series([1.5, np.nan, 3.0]),
        pd.Series([1, 2, 3], index=["a", "b", "c"], name="size"),
        pd.Series([1, 2, 3], index=DAYS),
        pd.DataFrame({"day": DAYS, "wait": pd.to_timedelta([1, 2, 0], "D")}, index=[7, 8, 9]),
        pd.DataFrame({"x": [1, 2, 3]}, index=DAYS),
    ],
)
def test_a_small_table_is_shown_whole(argument):
    pasted = eval(call_text("same", [argument], {}), {"np": np, "pd": pd, "same": lambda value: value})
    assert type(pasted) is type(argument)
    assert pd.DataFrame(pasted).astype(str).to_dict() == pd.DataFrame(argument).astype(str).to_dict()
