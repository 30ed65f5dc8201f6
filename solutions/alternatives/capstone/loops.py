"""Answers with plain loops, which prepare each fold by hand."""

from statistics import mean, median

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from grader import load_dataset

raw = load_dataset("synthetic_pumps")
raw_new = load_dataset("synthetic_pumps_new")
numbers = ["age", "depth", "users", "months_since_service", "salt"]
categories = ["district", "kind"]
statuses = ["works", "needs repair", "broken"]
folds = StratifiedKFold(3, shuffle=True, random_state=0)
models = {
    "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
    "logistic": LogisticRegression(),
    "knn": KNeighborsClassifier(15),
}

repeated_rows = len(raw) - len(set(raw["pump"]))
empty_cells = sum(pd.isna(cell) for name in raw for cell in raw[name])
unknown_ages = list(raw["age"]).count(999)


def clean(table):
    seen, rows = set(), []
    for row in table.to_dict("records"):
        if str(row) not in seen:
            seen.add(str(row))
            row["district"] = row["district"].strip().lower()
            row["users"] = int(row["users"].replace(",", ""))
            row["age"] = np.nan if row["age"] == 999 else row["age"]
            rows.append(row)
    return pd.DataFrame(rows)


pumps = clean(raw)
pumps.to_csv("clean_pumps.csv", index=False)

# Answer to exploration
plt.hist([pumps["age"][pumps["status"] == status].dropna() for status in statuses], label=statuses)
plt.legend()
plt.show()
# End of answer

usual = {kind: median(pumps["depth"][pumps["kind"] == kind].dropna()) for kind in set(pumps["kind"])}
filled_depth = [usual[row.kind] if np.isnan(row.depth) else row.depth for row in pumps.itertuples()]
broken_by_age = []
for low, high in [(0, 2), (3, 10), (11, 20), (21, 200)]:
    broken_by_age.append(mean(row.status == "broken" for row in pumps.itertuples() if low <= row.age <= high))


def prepared(rows, training):
    filled = training[numbers].fillna(training[numbers].median())
    scaled = (rows[numbers].fillna(training[numbers].median()) - filled.mean()) / filled.std(ddof=0)
    return scaled.join(pd.get_dummies(rows[categories])).to_numpy(float)


held_out = pd.DataFrame("", index=pumps.index, columns=list(models))
for train, other in folds.split(pumps, pumps["status"]):
    known = pumps.iloc[train]
    for name, model in models.items():
        fitted = clone(model).fit(prepared(known, known), known["status"])
        held_out.loc[other, name] = fitted.predict(prepared(pumps.iloc[other], known))


def counted(said):
    pairs = list(zip(pumps["status"], said, strict=True))
    return np.array([[pairs.count((actual, guess)) for guess in statuses] for actual in statuses])


macro_f1 = {}
for name in ["baseline", *models]:
    counts = counted(["works"] * len(pumps) if name == "baseline" else held_out[name])
    macro_f1[name] = np.mean(2 * counts.diagonal() / (counts.sum(axis=0) + counts.sum(axis=1)))
tree_errors = counted(held_out["tree"])
useful_by_age = mean(row.status != "works" for row in pumps.itertuples() if row.age > 20)
useful_by_tree = tree_errors[1:, 1:].sum() / tree_errors[:, 1:].sum()

final = DecisionTreeClassifier(max_depth=6, random_state=0).fit(prepared(pumps, pumps), pumps["status"])
answers = {"pump": raw_new["pump"], "status": final.predict(prepared(clean(raw_new), pumps))}
pd.DataFrame(answers).to_csv("predictions.csv", index=False)

age_pattern = "B"
repair_bill_leak = "D"
worst_error = "C"
recommendation = "Visit the pumps that the model marks. It finds about twice as many faults for each visit."
