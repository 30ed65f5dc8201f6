"""The hidden checks. Students see each one's title and verdict, never its inputs."""

import pytest


@pytest.mark.parametrize("count", [3, 9, 15])
def test_odd_count(median, rng, count):
    """Handles an odd number of values"""
    median.matches_reference(rng.normal(0, 50, count).tolist())


@pytest.mark.parametrize("count", [2, 8, 20])
def test_even_count_with_repeats(median, rng, count):
    """Handles an even number of values, some of them repeated"""
    values = rng.normal(0, 50, count).tolist()
    median.matches_reference([*values, min(values), min(values)])


@pytest.mark.parametrize("rows", [1, 6])
def test_any_shape(MeanRegressor, rng, rows):
    """Handles any number of rows and features"""
    model = MeanRegressor().fit(rng.normal(size=(12, 3)), rng.normal(20, 5, size=12))
    model.predict.matches_reference(rng.normal(size=(rows, 3)))


def test_second_fit(MeanRegressor, rng):
    """Forgets an earlier fit"""
    model = MeanRegressor()
    for centre in (10, -40):
        model.fit(rng.normal(size=(8, 2)), rng.normal(centre, 5, size=8))
    model.predict.matches_reference(rng.normal(size=(4, 2)))


def test_height(sunny_height):
    """Is the mean height of the plants in the sun"""
    sunny_height.matches_reference()
