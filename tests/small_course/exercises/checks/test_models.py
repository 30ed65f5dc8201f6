import pytest


def test_predicts(Mean):
    """Predicts the mean"""
    model = Mean().fit([1, 2, 6])
    model.predict.matches_reference(2)
    Mean.expect(model.attribute("mean_"), 3)


def test_refuses_nothing(Mean):
    """Refuses to fit nothing"""
    with pytest.raises(ValueError):
        Mean().fit([])


def test_is_a_number(total):
    """Is a number"""
    assert float(total()) > 0
