"""Write a synthetic table of shop customers, drawn from four overlapping segments."""

from pathlib import Path

import numpy as np
import pandas as pd

# Typical age, yearly income in thousands, and spending score from 1 to 100.
SEGMENTS = [(26, 35, 70), (54, 38, 28), (35, 85, 76), (47, 88, 26)]
SPREAD = (8, 12, 11)
CUSTOMERS = 120


def main(folder: Path) -> None:
    rng = np.random.default_rng(11)
    centres = rng.permutation(np.repeat(SEGMENTS, CUSTOMERS // len(SEGMENTS), axis=0))
    values = rng.normal(centres, SPREAD).clip((18, 10, 1), (90, 200, 100)).round().astype(int)
    table = pd.DataFrame(values, columns=["age", "income", "spending_score"])
    table.insert(0, "customer", [f"C{number:03}" for number in range(1, CUSTOMERS + 1)])
    table.to_csv(folder / "synthetic_customers.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent)
