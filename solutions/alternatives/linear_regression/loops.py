"""A model-written further solution, in plain Python loops."""


def mean_squared_error(y_true, y_pred):
    total = 0.0
    for actual, predicted in zip(y_true, y_pred, strict=True):
        total += (float(actual) - float(predicted)) ** 2
    return total / len(y_true)


def r_squared(y_true, y_pred):
    mean = sum(float(value) for value in y_true) / len(y_true)
    return 1 - mean_squared_error(y_true, y_pred) / mean_squared_error(y_true, [mean] * len(y_true))


def eliminate(rows):
    """Solve an augmented linear system by Gauss-Jordan elimination."""
    for i in range(len(rows)):
        _, pivot = max((abs(rows[r][i]), r) for r in range(i, len(rows)))
        rows[i], rows[pivot] = rows[pivot], rows[i]
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for r in range(len(rows)):
            if r != i:
                rows[r] = [a - rows[r][i] * b for a, b in zip(rows[r], rows[i], strict=True)]
    return [row[-1] for row in rows]


def fit_least_squares(X, y):
    rows = [[1.0, *map(float, row), float(target)] for row, target in zip(X, y, strict=True)]
    size = len(rows[0]) - 1
    normal = [[sum(row[i] * row[j] for row in rows) for j in range(size + 1)] for i in range(size)]
    intercept, *coefficients = eliminate(normal)
    return coefficients, intercept


def fill_blood_pressure(known, patients):
    names = [name for name in known.columns if name != "blood_pressure"]
    weights, intercept = fit_least_squares(known[names].values.tolist(), list(known["blood_pressure"]))
    pressures = []
    for row in patients.to_dict("records"):
        pressure = row["blood_pressure"]
        if pressure != pressure:
            pressure = intercept
            for name, weight in zip(names, weights, strict=True):
                pressure += weight * row[name]
        pressures.append(pressure)
    filled = patients.copy()
    filled["blood_pressure"] = pressures
    return filled


def held_out_r_squared(X_train, y_train, X_test, y_test):
    slopes, start = fit_least_squares(X_train, y_train)
    scores = []
    for rows, truth in ((X_train, y_train), (X_test, y_test)):
        guesses = [start + sum(w * x for w, x in zip(slopes, row, strict=True)) for row in rows]
        scores.append(r_squared(truth, guesses))
    return scores


reading_two_scores = "D"
impossible_rows = "B"
reading_a_coefficient = "C"
