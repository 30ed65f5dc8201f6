"""Write a synthetic table of people's records, as of 2024-06-15. No row describes a real person.

It has blank occupations, negative salaries, ages that contradict the birthday and rows entered twice.
"""

from pathlib import Path

import numpy as np
import pandas as pd

PEOPLE = 36
TODAY = pd.Timestamp("2024-06-15")
USUAL_SALARY = {"baker": 31000, "driver": 36000, "engineer": 72000, "nurse": 48000, "teacher": 45000}


def main(folder: Path) -> None:
    rng = np.random.default_rng(5)
    occupation = rng.choice(list(USUAL_SALARY), PEOPLE)
    born = TODAY - pd.to_timedelta(rng.integers(22 * 365, 64 * 365, PEOPLE), unit="D")
    table = pd.DataFrame(
        {
            "id": np.arange(101, 101 + PEOPLE),
            "occupation": occupation,
            "salary": [USUAL_SALARY[job] + 500 * rng.integers(-12, 13) for job in occupation],
            "birthday": born.strftime("%Y-%m-%d"),
            "age": TODAY.year - born.year - (born.strftime("%m-%d") > TODAY.strftime("%m-%d")),
        }
    )
    table["age"] = table["age"].astype("int64")
    empty, spaces, negative, wrong_age, twice = rng.permutation(PEOPLE)[:15].reshape(5, 3)
    table.loc[empty, "occupation"] = ""
    table.loc[spaces[0], "occupation"] = " "
    table.loc[negative, "salary"] = [-10, -1, -42000]
    table.loc[wrong_age, "age"] += [10, -7, 100]
    table = pd.concat([table, table.loc[twice]])
    table.to_csv(folder / "synthetic_records.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent)
