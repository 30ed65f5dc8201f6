# # Evaluating models
#
# A model scored 95% on your computer. Will it do as well on next month's patients?
#
# Often it will not, and the cause is usually the way in which it was tested. After this lesson you
# can:
#
# - recognise overfitting in training and validation curves, and limit it with regularisation;
# - estimate a score with cross-validation;
# - read a ROC curve and its AUC, and choose a threshold from the costs of errors;
# - read coefficients and importances, and say what they do not show;
# - find leakage, and split by group or by time where the data need it;
# - tune a whole pipeline with a grid search.
#
# The lesson builds on `splitting`, `metrics`, `decision_trees`, `logistic_regression` and `knn`. It
# has two parts, and
# each is about one class meeting. Compute every answer in code, and use the seeds and folds that
# the task gives.

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
    train_test_split,
    validation_curve,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from grader import load_dataset

# ## Part 1: How good is this model?
#
# We return to the real Wisconsin tumours of `first_model`, and keep only the ten "mean" features.
# We are looking for
# malignant tumours, so here **1 means malignant**. We put the test rows away now. Every choice is
# made with five folds of
# the training rows.

tumours = load_dataset("breast_cancer")
X = tumours.filter(like="mean")
y = 1 - tumours["target"]

X_train, X_test, y_train, y_test = train_test_split(
    X,
    y,
    test_size=0.25,
    stratify=y,
    random_state=2,
)
folds = StratifiedKFold(5, shuffle=True, random_state=0)
model = make_pipeline(StandardScaler(), LogisticRegression())
model.fit(X_train, y_train)

# ### Cross-validated scores
#
# `cross_val_score(model, features, labels, cv=folds)` makes a new copy of the model for each fold.
# It fits the copy on
# the other folds, and scores it on this one. The score is accuracy, unless you name another with
# `scoring`, such as
# `"precision"`, `"recall"` or `"roc_auc"`.
#
# **Task.** Set `fold_recalls` to the five recalls of `model`, on `folds` of the training rows. Then
# look at their
# mean and their range.

# Answer to fold_recalls
fold_recalls = ...
# End of answer

# Each fold has only about 32 cancers, so one more miss lowers its recall by 0.03. Report the spread
# with the mean. If two
# models differ by much less than their folds do, you have little reason to prefer one.
#
# ### Overfitting
#
# A **hyperparameter** is a setting that you choose before fitting, such as the depth of a tree.
#
# - A model that is too simple misses the real pattern. This is **underfitting**: the training score
# and the validation
#   score are both low.
# - A model that is too flexible also learns the noise in its training rows. This is
# **overfitting**: the training score
#   still rises, but the validation score does not.
#
# `validation_curve(model, features, labels, param_name=..., param_range=..., cv=...)` cross-
# validates each value of one
# hyperparameter. It returns two arrays: the training scores and the validation scores. Each has a
# row for each value and
# a column for each fold.
#
# **Task.** For each `max_depth` in `depths`, find the mean accuracy of `tree` over `folds` of the
# training rows. Set
# `train_curve` and `val_curve` to the six mean training and validation accuracies.

tree = DecisionTreeClassifier(random_state=0)
depths = [1, 2, 3, 4, 6, 10]

# Answer to depth_scores
# YOUR CODE HERE
train_curve = ...
val_curve = ...
# End of answer

# **Task.** Draw both curves in one plot, as two lines with the depth on the x axis. Add a legend.

# Answer to depth_plot
# YOUR CODE HERE
# End of answer

# **Task.** What does your plot tell you about the tree of depth 10?

# Answer to deepest_tree
# Give the letter of the right option in quotes, in the form "X".
#   A. It is the best tree, because it makes no error on the training rows
#   B. It underfits, because its validation score is below its training score
#   C. It overfits: its extra splits do not help on new rows
#   D. It shows leakage, because a training score of 1 is impossible
deepest_tree = ...
# End of answer

# ### Regularisation
#
# **Regularisation** limits overfitting by making a complex model pay a price. For a tree, that is
# pruning. For logistic
# regression, scikit-learn adds the squares of the weights $w_j$ to the loss (an **L2 penalty**),
# and minimises
#
# $$C \cdot (\text{sum of the log losses}) + \tfrac{1}{2} \sum_j w_j^2 .$$
#
# The hyperparameter $C$ is 1 by default. The penalty treats all weights alike, so the features must
# be scaled first.
# An **L1 penalty** adds $|w_j|$ instead, and makes some weights exactly 0. In linear regression,
# the two are called
# *ridge* and *lasso*.
#
# `model[-1]` is the last step of a pipeline, and `model[-1].coef_[0]` holds its weights, or
# **coefficients**.
#
# **Task.** For each `C` in `C_values`, fit a new pipeline of a `StandardScaler` and a
# `LogisticRegression(C=C)` on the
# training rows. Set `weight_sizes` to a list with, for each fit, the sum of the absolute values of
# its coefficients.

C_values = [0.001, 0.1, 1]

# Answer to weight_sizes
# YOUR CODE HERE
weight_sizes = ...
# End of answer

# **Task.** What should you try if a logistic regression has training accuracy 1.00 and validation
# accuracy 0.80?

# Answer to against_overfitting
# Give the letter of the right option in quotes, in the form "X".
#   A. A larger C, to make the penalty stronger
#   B. A smaller C, to make the weights smaller
#   C. More iterations, so that the fit is more exact
#   D. The C that gives the best score on the test rows
against_overfitting = ...
# End of answer

# ### ROC curves and AUC
#
# A classifier gives each row a score, such as a probability. A **threshold** turns the scores into
# classes: here, a row
# is called positive when its score is *at least* the threshold. Take five rows:
#
# | Score | 0.9 | 0.7 | 0.6 | 0.3 | 0.1 |
# |---|---|---|---|---|---|
# | **Label** | 1 | 0 | 1 | 0 | 0 |
# | **True positive rate** (recall) with this score as the threshold | 1/2 | 1/2 | 1 | 1 | 1 |
# | **False positive rate** (share of negatives called positive) | 0 | 1/3 | 1/3 | 2/3 | 1 |
#
# The **ROC curve** (receiver operating characteristic) plots the true positive rate against the
# false positive rate, for
# every threshold. A perfect model reaches the top left corner. Random scores follow the diagonal.
#
# We need scores for rows that the model has not seen, but we must not use the test rows yet.
# `cross_val_predict` gives
# each training row the prediction from the round in which that row was left out.

chances = cross_val_predict(
    model,
    X_train,
    y_train,
    cv=folds,
    method="predict_proba",
)[:, 1]

false_rate, true_rate, _ = roc_curve(y_train, chances)
plt.plot(false_rate, true_rate, label="logistic regression")
plt.plot([0, 1], [0, 1], "--", label="random scores")
plt.xlabel("false positive rate")
plt.ylabel("true positive rate")
plt.legend()
plt.show()

# The **AUC** is the area under this curve: 1 for a perfect model, and 0.5 for random scores. It has
# a second meaning. Take
# every pair of one positive and one negative row. The AUC is the share of pairs in which the
# positive row has the higher
# score. The five rows above give 2 × 3 = 6 pairs. Only the pair (0.6, 0.7) is in the wrong order,
# so the AUC is 5/6.
#
# **Task.** Complete `auc`. Afterwards, try `auc(y_train.to_numpy(), chances)`.

# Write this yourself, with the standard library, NumPy and pandas: handing it to scikit-learn,
# SciPy or a similar library earns nothing.
def auc(labels, scores):
    """Return the share of (positive, negative) pairs in the right order.

    Both arguments are arrays. `labels` holds 0 and 1, and both occur.
    A pair with equal scores counts as half a pair in the right order.
    """
    # YOUR CODE HERE
    raise NotImplementedError

# **Task.** Which statement follows if a model has an AUC of 0.90?

# Answer to auc_meaning
# Give the letter of the right option in quotes, in the form "X".
#   A. It gives the right class to 90% of the rows
#   B. A row with a score of 0.9 is positive 90% of the time
#   C. About 90% of its alarms are real, even if the disease is very rare
#   D. A random positive row usually scores above a random negative row
auc_meaning = ...
# End of answer

# ### Choosing a threshold
#
# The AUC compares models, but a hospital needs one threshold. Choose it from the costs of the two
# errors. For the five
# rows above, let a miss cost 10 and a false alarm cost 1. The threshold 0.8 gives one miss and
# costs 10. The threshold 0.5
# gives one false alarm and costs 1. The threshold 0.2 gives two false alarms and costs 2.
#
# **Task.** Complete `cheapest_threshold`.


def cheapest_threshold(labels, scores, thresholds, miss_cost):
    """Return the one of `thresholds` that gives the lowest total cost.

    `labels` (0 and 1) and `scores` are arrays. `thresholds` is a list.
    A row is called positive if its score is at least the threshold.
    A missed positive costs `miss_cost`, and a false alarm costs 1.
    If several thresholds have the lowest cost, return any of them.
    """
    # YOUR CODE HERE
    raise NotImplementedError


# **Task.** Choose a threshold, and test it once. Let a missed cancer cost 10. Set `threshold` to
# the cheapest of
# `candidates`, using the training labels and `chances`. Now all choices are made, so you may use
# the test rows, once. Apply that threshold to the probabilities that
# `model` gives for the test rows. Set `test_misses` and `test_alarms` to the numbers of missed
# cancers and false alarms.

candidates = [0.02, 0.1, 0.3, 0.5, 0.7]

# Answer to final_test
threshold = ...
test_misses = ...
test_alarms = ...
# End of answer

# ### What does the model use?
#
# There are two common ways to ask this.
#
# - **Coefficients.** After scaling, a coefficient says how much the model's score (the log-odds)
# changes when the feature
#   rises by one standard deviation *and the other features stay the same*. A positive one points to
# malignant.
# - **Permutation importance** works for any model. Shuffle one column of rows that the model has
# not seen, and measure how
#   much the score falls. (A tree's own `feature_importances_` come from the training rows. They
# favour columns with many
#   different values, even if those are only noise.)
#
# We only describe the final model here and change nothing, so the test rows may be used.

shuffled = permutation_importance(
    model,
    X_test,
    y_test,
    scoring="neg_log_loss",
    n_repeats=3,
    random_state=0,
)
importances = pd.Series(shuffled.importances_mean, index=X.columns)
importances.sort_values().plot.barh(xlabel="rise in the log loss")
plt.show()

X_train[["mean radius", "mean perimeter", "mean area"]].corr().round(2)

# **Task.** Set `coefficients` to a Series of the ten coefficients of `model`, with the feature
# names as its index. Compare
# it with the plot.

# Answer to coefficients
coefficients = ...
# End of answer

# **Task.** What can you conclude about the size of the nuclei? Note that radius, perimeter and area
# are strongly
# correlated, and that none of them is first in the plot.

# Answer to correlated_features
# Give the letter of the right option in quotes, in the form "X".
#   A. Size may matter a lot, because the three columns share its effect
#   B. The size of the nuclei says little about the diagnosis
#   C. Removing all three columns would do as little harm as shuffling one
#   D. The first feature in the plot is the main cause of the cancer
correlated_features = ...
# End of answer

# ## Part 2: Can you trust the score?
#
# **Leakage** means that a model, or your choice of a model, uses information that will not exist
# when it is really used.
# The score then looks better than it is. Cross-validation alone does not protect you. Here are four
# kinds of leakage.
#
# ### A step that has seen the validation rows
#
# The next table is pure noise, and its labels have nothing to do with it. No model can be right
# more than about half of
# the time. But we keep the 20 columns that agree best with the labels, and then cross-validate:

noise = np.random.RandomState(0).normal(size=(100, 1000))
coin = np.arange(100) % 2

best_columns = SelectKBest(k=20).fit_transform(noise, coin)
cross_val_score(LogisticRegression(), best_columns, coin, cv=folds).mean()

# The selection saw the labels of all rows, including those that later served for validation. Every
# step that *learns*
# from data belongs inside the pipeline: selecting, imputing, scaling and PCA. Then each round fits
# it on that round's
# training rows only.
#
# **Task.** Repair the experiment so that nothing leaks. Use the same two steps and `folds`, and set
# `honest_accuracy` to the mean accuracy.

# Answer to honest_accuracy
# YOUR CODE HERE
honest_accuracy = ...
# End of answer

# ### A column from the future
#
# The next table is **made up**. It has four hospital visits for each of 150 patients. On the day
# when a patient goes home,
# we want to predict `returned`: whether they will come back within 30 days.

visits = load_dataset("synthetic_visits")
returned = visits["returned"]
visits.sort_values("patient").head(6)

# **Task.** Which column would give an excellent cross-validated score, but could not be used on
# that day?

# Answer to future_column
# Give the letter of the right option in quotes, in the form "X".
#   A. `glucose`, because some of its values are missing
#   B. `ward`, because it is strongly related to the label
#   C. `days_to_next_bill`, because it is known only later
#   D. None of them, if every step is inside a pipeline
future_column = ...
# End of answer

# ### The same patient on both sides
#
# With shuffled folds, a patient's other visits are usually among the training rows. A model can
# then recognise the
# *patient* by age, height and weight, and repeat what happened to them. That does not work for a
# new patient.
#
# `GroupKFold` keeps all the rows of a group in the same fold. Give it to `cross_val_score` as `cv`,
# and also pass
# `groups=`, with the group of each row.
#
# **Task.** Find the mean accuracy of `neighbours` at predicting `returned` from `body`. Set
# `by_row` to the result with
# `folds`, and `by_patient` to the result with `patient_folds`.

body = visits[["age", "height", "weight"]]
neighbours = make_pipeline(StandardScaler(), KNeighborsClassifier(3))
patient_folds = GroupKFold(3)

# Answer to group_scores
by_row = ...
by_patient = ...
# End of answer

# ### Training on the future
#
# A forecast can learn only from the past. With shuffled folds, the model sees the days before *and
# after* each validation
# day. `TimeSeriesSplit` avoids this. The rows must be sorted by time, and each round trains on the
# rows before its
# validation rows. Here is a **made-up** clinic that grows for 200 days:

days = np.arange(200).reshape(-1, 1)
arrivals = np.random.RandomState(1).poisson(40 + days[:, 0])
plt.plot(days, arrivals, ".")
plt.xlabel("day")
plt.ylabel("patients who arrive")
plt.show()

forecaster = DecisionTreeRegressor(max_depth=4, random_state=0)
mixed_days = KFold(4, shuffle=True, random_state=0)
later_days = TimeSeriesSplit(4)
for past, future in later_days.split(days):
    print(f"train on 0-{past[-1]}, validate on {future[0]}-{future[-1]}")

# **Task.** Find the mean absolute error of `forecaster` at predicting `arrivals` from `days`. Set
# `mixed_error` to its mean
# over `mixed_days`, and `forecast_error` to its mean over `later_days`. In scikit-learn a higher
# score is always better,
# so `scoring="neg_mean_absolute_error"` gives the error with a minus sign. Your two answers must be
# positive.

# Answer to time_errors
# YOUR CODE HERE
mixed_error = ...
forecast_error = ...
# End of answer

# A tree cannot predict a value above those that it has seen. The shuffled folds hide this weakness.
# **Split the rows in
# the same way as the model will be used:** on new patients, at a new hospital, or on later days.
#
# ### All together: a grid search over a pipeline
#
# Real tables mix numbers and categories. A `ColumnTransformer` gives each list of columns its own
# steps, and drops the
# columns that you do not name. Each entry is `(name, steps, columns)`:

example = ColumnTransformer(
    [
        ("scaled", StandardScaler(), ["age"]),
        ("encoded", OneHotEncoder(), ["ward"]),
    ]
)
example.fit_transform(visits)[:3].round(2)

# `GridSearchCV(pipeline, grid, cv=..., scoring=...)` cross-validates every combination of the
# hyperparameters in `grid`.
# Then it fits the best one on all the rows. In `Pipeline([("prepare", ...), ("knn", ...)])` each
# step has a name. The grid
# names a hyperparameter as *step*, two underscores, *parameter*: for example, `{"knn__n_neighbors":
# [1, 2]}`.
#
# **Task.** Build a pipeline that predicts `returned` from `visits`, and tune it with a grid search.
#
# 1. For the columns in `numbers`, fill the gaps with the median (`SimpleImputer`), and then
# standardise.
# 2. One-hot encode the columns in `categories`.
# 3. End with a `KNeighborsClassifier`.
#
# Search over `k_values` with `scoring="roc_auc"` and `patient_folds`. This time, `groups=` goes to
# the search's `fit`. Set
# `grid_aucs` to the mean AUC for each k, from `cv_results_["mean_test_score"]`. Set
# `best_neighbours` to the best k, from
# `best_params_`.

numbers = ["age", "height", "weight", "glucose"]
categories = ["ward", "lives_alone"]
k_values = [3, 75, 300]

# Answer to grid_search
# YOUR CODE HERE
grid_aucs = ...
best_neighbours = ...
# End of answer

# The best score of a search is a little too high, because the winner was partly lucky on these
# folds. For a final
# figure, keep some patients out of the whole search, as we kept the test rows in Part 1.
#
# **Task.** Find the problems in this made-up study.
#
# > We have 5,000 visits by 800 patients, from 2020 to 2024. In 5% of them, the patient returned. We
# imputed the gaps and
# > selected the 30 best features on the whole table. Then we split the visits at random, and tried
# 200 models. The best
# > one has 95% accuracy on the test rows. So it is ready for next year's new patients.
#
# Name **four** different problems. For each, say in one or two sentences why it misleads, and what
# you would do instead.

# Answer to study_review
study_review = """
Write your answer here.
"""
# End of answer

# ## Takeaways
#
# - Compare the training score with the validation score. A growing gap shows overfitting, and
# regularisation limits it.
# - The AUC judges the order of the scores. The threshold is a separate choice, which depends on the
# costs.
# - Coefficients and importances describe a model. They do not show causes, and correlated features
# share their effect.
# - Put every step that learns inside the pipeline, and use only columns that are known in time.
# - Split as the model will be used. Make all choices with folds, and use the test rows once.
