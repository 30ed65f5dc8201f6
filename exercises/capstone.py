# # Capstone: which water pumps need a visit?
#
# A water service has 1,000 village pumps that nobody has inspected this year. Its repair team
# cannot visit them all.
# Which pumps should it visit?
#
# You have the records of 1,200 other pumps that *were* inspected. Take them from a messy table to a
# recommendation:
# explore, clean, impute, bin, compare models, predict, and defend your choice. There is no new
# theory here. You need
# `preprocessing`, `imputation`, `binning`, `metrics`, `decision_trees` and `evaluation`. You may
# use any library.
#
# **The data are made up.** No row describes a real pump, but the faults in the table are common in
# real ones.
#
# **Compute your answers; do not type them.** At marking, your notebook also runs on a different set
# of inspected pumps. So
# do not write numbers of rows, medians or other results into your code.

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from grader import load_dataset

# ## 1. Explore
#
# | Column | Meaning |
# |---|---|
# | `pump` | The pump's number |
# | `district`, `kind` | Where it is, and what drives it: hand, solar or diesel |
# | `age` | Its age in years. The service writes 999 if the age is unknown |
# | `depth` | The depth of the well, in metres |
# | `users` | How many people use it |
# | `months_since_service` | Months since its last service |
# | `salt` | Salt in the water, in mg per litre |
# | `repair_bill` | What the repair after the inspection cost |
# | `status` | The result of the inspection: `works`, `needs repair` (it gives too little water) or
# `broken` (it gives none) |
#
# `raw` holds the inspected pumps. `raw_new` holds the others, so it lacks the last two columns.

raw = load_dataset("synthetic_pumps")
raw_new = load_dataset("synthetic_pumps_new")
raw.head()

# Look for faults first. Try `raw.info()`, `raw.describe()` and `raw["district"].unique()`.
#
# **Task.** Count three kinds of fault in `raw`. `repeated_rows` is the number of rows that are an
# exact copy of an earlier row.
# `empty_cells` is the number of empty cells in the whole table. `unknown_ages` is the number of
# rows whose age is unknown.

# Answer to faults
# Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing.
repeated_rows = ...
empty_cells = ...
unknown_ages = ...
# End of answer

# ## 2. Clean and save
#
# Both tables have the same faults, so write the repairs once, as a function.
#
# **Task.** Complete `clean`.


def clean(table):
    """Return a new table of pumps, with these faults repaired.

    - A row that is an exact copy of an earlier row is removed.
    - `district` is in lower case, with no spaces at its ends.
    - `users` is a number. It comes as text, such as "1,250".
    - An `age` of 999 becomes NaN.

    Keep everything else, including the gaps and the order of the rows.
    Do not change `table` itself.
    """
    # YOUR CODE HERE
    raise NotImplementedError


# **Task.** Set `pumps` to the cleaned `raw`, and save it as `clean_pumps.csv`, without the index.
# All later tasks use
# `pumps`.

# Answer to clean_pumps
# Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing.
pumps = ...
# YOUR CODE HERE
# End of answer

# **Task.** Draw the one figure that you would show to the repair team. First explore `pumps` with a
# few plots, in cells
# of your own.
# Your figure goes below. It should show how `status` depends on one or two features. Label it, and
# state your finding in its
# title. A person marks this figure.

# Answer to exploration
# YOUR CODE HERE
# End of answer

# ## 3. Impute and bin
#
# The service wants a depth for every well in its report. The three kinds of pump stand on wells of
# very different depths,
# so one median for all of them would be a bad guess.
#
# **Task.** Set `filled_depth` to the column `depth` of `pumps`, with each gap filled by the median
# depth of that `kind` of
# pump. Do not change `pumps`: the models will do their own imputing, inside a pipeline.

# Answer to filled_depth
# Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing.
filled_depth = ...
# End of answer

# Today the team visits the oldest pumps first. Are older pumps really broken more often?
#
# **Task.** Find the share of broken pumps in four bins of age. The bins are 0 to 2, 3 to 10, 11 to
# 20, and over 20 years. Leave out pumps of unknown
# age. Set `broken_by_age` to a list of four numbers from 0 to 1: the share of each bin that is
# `broken`, youngest bin first.

# Answer to broken_by_age
# Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing.
# YOUR CODE HERE
broken_by_age = ...
# End of answer

# **Task.** What do your four shares mean for a logistic regression that gets `age` as one numeric
# column?

# Answer to age_pattern
# Give the letter of the right option in quotes, in the form "X".
#   A. Age is useless, because the share does not rise from bin to bin
#   B. It cannot follow a risk that first falls and then rises
#   C. It will follow the pattern, if age is standardised first
#   D. The youngest pumps are outliers, and should be removed first
age_pattern = ...
# End of answer

# ## 4. Compare three models
#
# **Task.** Why must `repair_bill` stay out of the features?

# Answer to repair_bill_leak
# Give the letter of the right option in quotes, in the form "X".
#   A. Its values are so large that they would hide the other features
#   B. It is 0 for most pumps, so it carries almost no information
#   C. It may stay in, if we fill it with its median for the new pumps
#   D. It is known only after the inspection that we want to predict
repair_bill_leak = ...
# End of answer

# `status` has three classes, so this is a **multi-class** problem. All three models below can
# handle that.
#
# **Task.** Cross-validate a tree and two other models. Put each of `models` at the end of a
# pipeline that first does this:
#
# - for the columns in `numbers`, it fills the gaps with the median and then standardises;
# - it one-hot encodes the columns in `categories`, with a column for every category.
#
# With `cross_val_predict` and `folds`, predict the status of each row of `pumps` while that row is
# left out. Set `held_out`
# to a DataFrame of these predictions, in the order of `pumps`, with the columns `"tree"`,
# `"logistic"` and `"knn"`.

numbers = ["age", "depth", "users", "months_since_service", "salt"]
categories = ["district", "kind"]
statuses = ["works", "needs repair", "broken"]
folds = StratifiedKFold(3, shuffle=True, random_state=0)
models = {
    "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
    "logistic": LogisticRegression(),
    "knn": KNeighborsClassifier(15),
}

# Answer to held_out
# Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing.
# YOUR CODE HERE
held_out = ...
# End of answer

# Most pumps work, so accuracy would reward a model that ignores the two smaller classes. **Macro
# F1** is the plain mean of
# the three classes' F1 scores, so each class counts the same. In scikit-learn it is `f1_score(...,
# average="macro")`.
#
# **Task.** Set `macro_f1` to a dict with the macro F1 of `"tree"`, `"logistic"` and `"knn"`, from
# `held_out`. Add the key
# `"baseline"`, for the rule that every pump works.

# Answer to macro_f1
# Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing.
# YOUR CODE HERE
macro_f1 = ...
# End of answer

# One score does not show *which* classes a model confuses.
#
# **Task.** Set `tree_errors` to the 3 × 3 confusion matrix of the tree's held-out predictions, as
# an array of counts. The
# rows are the actual classes, and the columns are the predicted classes. Both are in the order of
# `statuses`.

# Answer to tree_errors
# Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing.
tree_errors = ...
# End of answer

# **Task.** Which error leaves a village with no water? Suppose that the team visits every pump that
# is not predicted as
# `works`, and that it can fix both kinds of fault.

# Answer to worst_error
# Give the letter of the right option in quotes, in the form "X".
#   A. Actually `works`, predicted `broken`
#   B. Actually `broken`, predicted `needs repair`
#   C. Actually `broken`, predicted `works`
#   D. Actually `needs repair`, predicted `works`
worst_error = ...
# End of answer

# **Task.** Compare two plans for the team's visits. A visit is *useful* if the actual status in
# `pumps` is not `works`.
#
# - Today's plan visits the pumps that are known to be over 20 years old. Set `useful_by_age` to the
# share of its visits that
#   are useful.
# - The tree's plan visits the pumps whose held-out prediction is not `works`. Set `useful_by_tree`
# to the same share.
#
# If `pumps` and `held_out` have different row labels, use `.to_numpy()` before you combine their
# columns.

# Answer to useful_visits
# Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing.
useful_by_age = ...
useful_by_tree = ...
# End of answer

# ## 5. Predict
#
# Now the model is your choice. You can tune one of the three, add features, or try another model,
# such as a random
# forest. Choose by cross-validation on `pumps`, and keep the scores for your recommendation.
#
# **Task.** Fit your final model on all of `pumps`, and predict the status of each pump in
# `raw_new`. Save the result as
# `predictions.csv`, with the columns `pump` and `status`.
#
# The check below tests only the form of the file. At marking, your predictions are compared with
# the true statuses, which
# you do not have. You get 2 points for each of these levels that your macro F1 reaches: **0.55,
# 0.65, 0.72 and 0.78.**
#
# Marking runs your notebook with a time limit of about 30 seconds. So when a long search has given
# you its result, turn
# its code into comments, and write the settings that it found into your final model. Give that
# model a `random_state`.

# Answer to predictions
# YOUR CODE HERE
# End of answer

# ## 6. Recommend
#
# **Task.** Write 200 to 300 words to the head of the water service, who is not a data scientist. A
# person marks your text.
# Each of these five parts is worth 2 points:
#
# 1. **The plan.** Which pumps should the team visit? How much better is that than today's plan?
# 2. **The model.** Which model did you choose, and why? Compare its held-out score with the others
# and with the baseline.
# 3. **The errors.** Which errors remain, how often do they occur, and who suffers from them?
# 4. **The data.** Which of your decisions about the data matter, and why?
# 5. **The limits.** What could make the plan fail, and how should the service check it?

# Answer to recommendation
recommendation = """
Write your answer here.
"""
# End of answer

# **Before you hand in,** choose *Kernel → Restart Kernel and Run All Cells*, read the checks, and
# save. Then run
# `grade hand-in capstone`.
