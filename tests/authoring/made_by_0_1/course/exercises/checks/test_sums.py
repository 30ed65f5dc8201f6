import pytest


@pytest.mark.parametrize("values", [[1, 2], [3, -4, 5]])
def test_short(squares, values):
    squares.matches_reference(values)


def test_plausible(rain):
    assert 12 < rain() < 60
