def test_refit(Mean, rng):
    """A second fit replaces the first"""
    model = Mean()
    for _ in range(2):
        model.fit(rng.normal(size=5).tolist())
        model.predict.matches_reference(3)


def test_total(total):
    """Is the right number"""
    total.matches_reference()
