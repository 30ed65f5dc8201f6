"""Answers with plain loops, lists and arrays."""

from statistics import median

import matplotlib.pyplot as plt
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from grader import load_dataset

tumours = load_dataset("breast_cancer")
X = tumours.drop(columns="target")
y = tumours["target"].map({0: "malignant", 1: "benign"})

n_malignant = list(y).count("malignant")
unsupervised = "B"
typical_area = {name: median(X["worst area"][y == name]) for name in ("malignant", "benign")}

# Answer to scatter_plot
figure, axes = plt.subplots()
for name, style in (("benign", "go"), ("malignant", "rx")):
    axes.plot(X["mean radius"][y == name], X["mean texture"][y == name], style)
axes.legend(["benign", "malignant"])
axes.set_xlabel("Radius")
axes.set_ylabel("Texture")
plt.show()
# End of answer

X_train, X_test, y_train, y_test = train_test_split(
    X.to_numpy(), list(y), test_size=0.25, stratify=y, random_state=1
)
scaler = StandardScaler().fit(X_train)
regression = LogisticRegression().fit(scaler.transform(X_train), y_train)
y_pred = list(regression.predict(scaler.transform(X_test)))
p_malignant = [row[1] for row in regression.predict_proba(scaler.transform(X_test))]
baseline = list(y_test).count("benign") / len(y_test)
malignant_recall = recall_score(y_test, y_pred, pos_label="malignant")
read_the_report = "D"

# Answer to confusion_plot
plt.imshow(confusion_matrix(y_test, y_pred))
plt.show()
# End of answer

usual_cost = careful_cost = 0
for actual, said, chance in zip(y_test, y_pred, p_malignant, strict=True):
    price = 20 if actual == "malignant" else 1
    if said != actual:
        usual_cost += price
    if (chance > 0.1) != (actual == "malignant"):
        careful_cost += price
zero_threshold = "A"
advice = "The careful rule costs 46 points and the usual rule 81. It still misses cancers."
