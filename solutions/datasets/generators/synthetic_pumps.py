"""Write the capstone's synthetic water pumps: two public tables, and the private labels of the second.

This script and its seed give those labels away, so it is kept under solutions/. The pumps and the causes
of their faults are made up. For a new class, change SEED, run this script, and then build and audit.
"""

from pathlib import Path

import numpy as np
import pandas as pd

SEED = 5041341954526600180535267654
INSPECTED, NEW, REPEATED = 1200, 1000, 24
STATUSES = np.array(["works", "needs repair", "broken"])
USUAL_DEPTH = {"hand": 20, "solar": 55, "diesel": 95}


def pumps(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    kind = rng.choice(list(USUAL_DEPTH), rows, p=[0.5, 0.3, 0.2])
    table = pd.DataFrame(
        {
            "pump": rng.permutation(rows) + 1001,
            "district": rng.choice(["coast", "hills", "lake", "plain"], rows),
            "kind": kind,
            "age": rng.integers(0, 31, rows),
            "depth": (pd.Series(kind).map(USUAL_DEPTH) * rng.lognormal(0, 0.3, rows)).round(1),
            "users": rng.lognormal(6.2, 0.6, rows).astype(int),
            "months_since_service": rng.integers(0, 37, rows),
        }
    )
    table["salt"] = (rng.lognormal(5.8, 0.5, rows) * np.where(table["district"] == "coast", 2, 1)).round()
    # Some causes act only together, so that a more flexible model can beat a linear one.
    wear = table["months_since_service"] / 12 * np.sqrt(table["users"] / 500)
    rusty = (table["salt"] > 550) & (table["age"] > 12)
    too_deep = (kind == "hand") & (table["depth"] > 27)
    badly_built = table["age"] < 3
    scores = [
        np.zeros(rows),
        2.6 * wear - 7.2,
        0.16 * table["age"] + 5 * rusty + 6 * too_deep + 6.3 * badly_built - 6.2,
    ]
    table["status"] = STATUSES[(np.column_stack(scores) + rng.gumbel(0, 0.4, (rows, 3))).argmax(axis=1)]
    return table


def as_typed(rng: np.random.Generator, table: pd.DataFrame) -> pd.DataFrame:
    """Add the faults of a table that several people typed."""
    rows = len(table)
    spellings = rng.choice([str, str.title, str.upper, "{} ".format], rows, p=[0.7, 0.15, 0.08, 0.07])
    return table.assign(
        district=[spell(name) for spell, name in zip(spellings, table["district"], strict=True)],
        age=table["age"].mask(rng.random(rows) < 0.04, 999),
        depth=table["depth"].mask(rng.random(rows) < np.where(table["kind"] == "diesel", 0.25, 0.07)),
        users=table["users"].map("{:,}".format),
        salt=table["salt"].mask(rng.random(rows) < 0.05),
    )


def main(root: Path) -> None:
    rng = np.random.default_rng(SEED)
    table = as_typed(rng, pumps(rng, INSPECTED + NEW))
    inspected, new = table[:INSPECTED].copy(), table[INSPECTED:].sort_values("pump")
    usual_bill = inspected["status"].map({"works": 0, "needs repair": 150, "broken": 900})
    inspected.insert(8, "repair_bill", (usual_bill * rng.lognormal(0, 0.3, INSPECTED)).astype(int))
    inspected = pd.concat([inspected, inspected[:REPEATED]]).iloc[rng.permutation(INSPECTED + REPEATED)]
    for name, part in {
        "datasets/synthetic_pumps.csv": inspected,
        "datasets/synthetic_pumps_new.csv": new.drop(columns="status"),
        "solutions/datasets/pump_labels.csv": new[["pump", "status"]],
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        part.to_csv(root / name, index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(__file__).resolve().parents[3])
