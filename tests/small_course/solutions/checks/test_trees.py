import pytest


@pytest.mark.parametrize("classes", [2, 3, 7], ids=lambda n: f"MARKER_CASE_{n}")
def test_classes(gini, rng, classes):
    """Any number of classes"""
    gini.matches_reference(rng.integers(classes, size=41).tolist())


def test_words(gini):
    """Labels may be text"""
    assert abs(gini(["MARKER_INPUT", "b", "b"]) - 4 / 9) < 1e-3, "MARKER_ASSERTION"


@pytest.mark.parametrize("count", [2, 3, 5])
def test_groups(weighted_gini, rng, count):
    """Any number of groups"""
    groups = [rng.integers(3, size=4 + 3 * n).tolist() for n in range(count)]
    weighted_gini.matches_reference([*groups, ["MARKER_INPUT"]])


def test_values(sigmoid, rng):
    """Any values"""
    sigmoid.matches_reference(rng.normal(size=9))
