"""Write a synthetic table of diabetes screenings. No row describes a real person.

Measurements are correlated. Blank cells are gaps; a few cells hold impossible values: a glucose,
blood pressure or BMI of 0, and a BMI that lost its decimal point.
"""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 400
GAPS = {"glucose": 6, "blood_pressure": 24, "skin_thickness": 48, "insulin": 72, "bmi": 8}
ZEROS = {"glucose": 2, "blood_pressure": 4, "bmi": 2}
LOST_DECIMAL_POINTS = 1


def true_values(rng: np.random.Generator) -> pd.DataFrame:
    def noise(spread):
        return rng.normal(0, spread, ROWS)

    age = (21 + rng.gamma(1.6, 8, ROWS)).clip(max=80)
    bmi = (32 + noise(6)).clip(min=18)
    glucose = (120 + 0.8 * (age - 34) + 1.5 * (bmi - 32) + noise(24)).clip(min=55)
    pedigree = rng.lognormal(-0.95, 0.6, ROWS)
    risk = -0.9 + 0.05 * (glucose - 120) + 0.1 * (bmi - 32) + 0.03 * (age - 34) + 1.2 * (pedigree - 0.45)
    table = pd.DataFrame(
        {
            "pregnancies": rng.poisson(np.minimum(0.8 + 0.17 * (age - 21), 6)),
            "glucose": glucose,
            "blood_pressure": 72 + 0.45 * (age - 34) + 0.7 * (bmi - 32) + 0.06 * (glucose - 120) + noise(6),
            "skin_thickness": (29 + 1.1 * (bmi - 32) + noise(6)).clip(min=7),
            "insulin": np.exp(4.8 + 0.013 * (glucose - 120) + 0.015 * (bmi - 32) + noise(0.35)),
            "bmi": bmi,
            "pedigree": pedigree,
            "age": age,
            "outcome": rng.random(ROWS) < 1 / (1 + np.exp(-risk)),
        }
    )
    whole = table.columns.drop(["bmi", "pedigree"])
    table[whole] = table[whole].astype(float).round().astype("Int64")
    return table.round({"bmi": 1, "pedigree": 3})


def main(folder: Path) -> None:
    rng = np.random.default_rng(11)
    table = true_values(rng)
    # One draw for all the errors, so that no row has two.
    faulty = iter(rng.permutation(ROWS))
    for column, count in GAPS.items():
        table.loc[rng.choice(ROWS, count, replace=False), column] = None
    for column, count in ZEROS.items():
        table.loc[[next(faulty) for _ in range(count)], column] = 0
    for _ in range(LOST_DECIMAL_POINTS):
        row = next(faulty)
        table.loc[row, "bmi"] = round(table.loc[row, "bmi"] * 10)
    table.to_csv(folder / "synthetic_patients.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent)
