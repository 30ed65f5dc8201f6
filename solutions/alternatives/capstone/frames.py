"""Answers with other pandas methods, new row labels, and a forest as the final model."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report, precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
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

repeated_rows = len(raw) - len(raw.drop_duplicates())
empty_cells = raw.size - raw.count().sum()
unknown_ages = len(raw.query("age == 999"))


def clean(table):
    result = table[~table.duplicated()].reset_index(drop=True).replace({"age": {999: np.nan}})
    result["district"] = result["district"].str.casefold().str.strip()
    result["users"] = pd.to_numeric(result["users"].str.replace(r"\D", "", regex=True)).astype(float)
    return result


pumps = clean(raw)
pumps.to_csv("clean_pumps.csv", index=False)

# Answer to exploration
pd.crosstab(pumps["kind"], pumps["status"], normalize="index").plot.bar(title="Hand pumps break most often")
# End of answer

filled_depth = pumps.groupby("kind")["depth"].transform(lambda depths: depths.fillna(depths.median()))
age_bin = pd.cut(pumps["age"], [0, 2, 10, 20, 200], include_lowest=True)
broken_by_age = pd.crosstab(age_bin, pumps["status"], normalize="index")["broken"]

prepare = make_column_transformer(
    (OneHotEncoder(handle_unknown="ignore"), categories),
    (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
)
held_out = pd.DataFrame(index=pumps.index)
for name in sorted(models):
    pipeline = make_pipeline(prepare, models[name])
    held_out[name] = cross_val_predict(pipeline, pumps[categories + numbers], pumps.status, cv=folds)

macro_f1 = {}
for name, column in held_out.assign(baseline="works").items():
    report = classification_report(pumps.status, column, output_dict=True, zero_division=0)
    macro_f1[name] = report["macro avg"]["f1-score"]
tree_errors = pd.crosstab(pumps.status, held_out.tree).loc[statuses, statuses]
useful_by_age = precision_score(pumps.status != "works", pumps.age > 20)
useful_by_tree = precision_score(pumps.status != "works", held_out.tree != "works")

forest = make_pipeline(prepare, RandomForestClassifier(60, random_state=1)).fit(pumps, pumps.status)
new_status = pd.Series(forest.predict(clean(raw_new)), index=raw_new["pump"], name="status")
new_status.sort_values().to_csv("predictions.csv")

age_pattern = "B"
repair_bill_leak = "D"
worst_error = "C"
recommendation = "Visit the pumps that the model marks. It finds about twice as many faults for each visit."
