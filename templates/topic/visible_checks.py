"""The checks that students can run. A check's docstring is the title that they read."""

import pytest


@pytest.mark.parametrize(("values", "limit"), [([1, 5, 8], 5), ([3, 4], 0), ([], 2)])
def test_examples(count_above, values, limit):
    """Counts in short lists"""
    count_above.matches_reference(values, limit)
