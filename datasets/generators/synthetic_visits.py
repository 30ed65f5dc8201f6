"""Write a synthetic table of hospital visits, in which each patient appears four times.

The patients and the causes of a return are made up, and say nothing about real medicine.
"""

from pathlib import Path

import numpy as np
import pandas as pd

PATIENTS, VISITS = 150, 4
WARD_RISK = {"heart": 1.2, "lung": 0.4, "surgery": -1.2}


def main(folder: Path) -> None:
    rng = np.random.default_rng(11)
    patients = pd.DataFrame(
        {
            "patient": np.arange(1, PATIENTS + 1),
            "age": rng.integers(25, 90, PATIENTS),
            "height": rng.normal(170, 9, PATIENTS).round().astype(int),
            "weight": rng.normal(78, 13, PATIENTS),
            "ward": rng.choice(list(WARD_RISK), PATIENTS),
            "lives_alone": rng.choice(["no", "yes"], PATIENTS, p=[0.65, 0.35]),
            # No column shows this, so a model can learn it only by recognising the patient.
            "own_risk": rng.normal(0, 3, PATIENTS),
        }
    )
    table = patients.loc[patients.index.repeat(VISITS)].reset_index(drop=True)
    rows = len(table)
    table["weight"] = (table["weight"] + rng.normal(0, 0.7, rows)).round(1)
    glucose = rng.normal(115, 25, rows).round()
    table.insert(4, "glucose", np.where(rng.random(rows) < 0.12, np.nan, glucose))
    risk = table.pop("own_risk") + 0.05 * (table["age"] - 57) + 0.02 * (glucose - 115) - 1
    risk += 1.5 * table["ward"].map(WARD_RISK) + 1.5 * (table["lives_alone"] == "yes")
    table["returned"] = (risk + rng.logistic(size=rows) > 0).astype(int)
    table["days_to_next_bill"] = np.where(
        table["returned"], rng.integers(3, 40, rows), rng.integers(31, 365, rows)
    )
    table = table.sample(frac=1, random_state=0)
    table.to_csv(folder / "synthetic_visits.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent)
