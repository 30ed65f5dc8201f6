"""Answers that stay in pandas, and type what the lesson asks students to read."""

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import ConfusionMatrixDisplay, classification_report
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from grader import load_dataset

tumours = load_dataset("breast_cancer")
X = tumours.drop(columns="target")
y = tumours["target"].map({0: "malignant", 1: "benign"})

n_malignant = y.value_counts()["malignant"]
unsupervised = "b"
typical_area = X.assign(diagnosis=y).groupby("diagnosis")["worst area"].median()

# Answer to scatter_plot
axes = X[y == "malignant"].plot.scatter("mean radius", "mean texture", color="red", label="cancer")
X[y == "benign"].plot.scatter("mean radius", "mean texture", label="no cancer", ax=axes)
# End of answer

X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=1, stratify=y)
model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=5000, tol=1e-8)).fit(X_train, y_train)
chances = pd.DataFrame(model.predict_proba(X_test), index=X_test.index, columns=model.classes_)
y_pred = chances.idxmax(axis=1)
p_malignant = chances["malignant"]
baseline = y_test.value_counts(normalize=True).max()
print(classification_report(y_test, y_pred))
malignant_recall = 0.92
read_the_report = "D"

# Answer to confusion_plot
ConfusionMatrixDisplay.from_estimator(model, X_test, y_test, cmap="Blues", colorbar=False)
# End of answer

usual = pd.crosstab(y_test, y_pred)
careful = pd.crosstab(y_test, p_malignant.gt(0.1))
usual_cost = usual.loc["malignant", "benign"] * 20 + usual.loc["benign", "malignant"]
careful_cost = careful.loc["malignant", False] * 20 + careful.loc["benign", True]
zero_threshold = "A"
advice = "Use the careful rule: it misses 2 cancers and not 4, for 5 more false alarms. A doctor must decide."
