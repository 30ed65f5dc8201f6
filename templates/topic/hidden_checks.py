"""The hidden checks. Students see each one's title and verdict, never its inputs."""

import pytest


@pytest.mark.parametrize("size", [5, 20, 60])
def test_any_list(count_above, rng, size):
    """Counts in any list, with values at the limit too"""
    values = rng.integers(-9, 10, size).tolist()
    count_above.matches_reference(values, values[0])
