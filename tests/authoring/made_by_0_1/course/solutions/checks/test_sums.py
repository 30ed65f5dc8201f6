def test_any(squares, rng):
    squares.matches_reference(rng.normal(size=9).tolist())


def test_total(rain):
    rain.matches_reference()
