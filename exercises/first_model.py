# # Your first model
#
# Can a computer tell a dangerous tumour from a harmless one, using only measurements of its cells?
#
# In this lesson you answer that question with real data, from start to end. You need basic Python,
# and no machine
# learning. After this lesson you can:
#
# - tell supervised from unsupervised learning;
# - load, inspect, plot and split a table;
# - fit a model, and judge it on rows that it has not seen;
# - say which errors the model makes, and what they cost.
#
# Later lessons explain each step in depth. For now, a library does the hard parts.
#
# **Run the cells in order.** Click on a cell and press Shift+Enter. Start with the two code cells
# below.

import matplotlib.pyplot as plt
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import ConfusionMatrixDisplay, classification_report
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from grader import load_dataset

# ## 1. Load the data
#
# Doctors at the University of Wisconsin took a small sample of cells from each of 569 breast
# tumours. A program measured
# the nuclei of the cells in a microscope image. (The data are by W. H. Wolberg, W. N. Street and O.
# L. Mangasarian. They
# come from the UCI Machine Learning Repository, under CC BY 4.0.)
#
# Each **row** of the table is one tumour. Its 30 measurements are called **features**. The
# diagnosis is its **label**:
# *malignant* (cancer) or *benign* (not cancer). Each possible label is a **class**. By custom, the
# features are named `X`
# and the labels `y`.
#
# The file writes malignant as 0 and benign as 1. That is easy to mix up, so we use words.

tumours = load_dataset("breast_cancer")
X = tumours.drop(columns="target")
y = tumours["target"].map({0: "malignant", 1: "benign"})

print("Rows and columns:", X.shape)
print("Empty cells:", X.isna().sum().sum())
X.iloc[:5, :5]  # the first five rows and columns

# ### How to answer a task
#
# 1. **Answer.** Replace `...` with your code, and run the cell. Keep the line that starts with `#
# Answer to`.
# 2. **Check.** Run the `check` cell below it. If you change your answer, run both cells again.
# 3. **Get a hint.** Add a cell and run `!grade hint first_model.n_malignant`. For another task, put
# its name after the
#    dot. Each run shows the next hint. Hints cost no points, and you can check as often as you
# like.
# 4. **Save** with Ctrl+S (Cmd+S on a Mac). Only the saved notebook is marked.
#
# In a task that says *practice*, the check tells you whether your answer is right. In the other
# tasks, it tests only the
# form of the answer, for example that it is a number. You learn whether it is right after marking.
#
# **Task (practice).** Set `n_malignant` to the number of malignant tumours.
#
# A comparison such as `X["mean radius"] > 20` gives `True` or `False` for each row, and `.sum()`
# counts the `True`
# values. Try a wrong answer first, such as `len(y)`, to see what the check says.

# Answer to n_malignant
n_malignant = ...
# End of answer

# ## 2. Two kinds of learning
#
# A **model** is a rule that a computer learns from data.
#
# | Kind | The data have | The model learns to | Example |
# |---|---|---|---|
# | **Supervised** learning: *classification* | features and labels | predict a class | Is this
# email spam? |
# | **Supervised** learning: *regression* | features and labels | predict a number | What will this
# flat cost? |
# | **Unsupervised** learning | features only | find groups or patterns | Which products are bought
# together? |
#
# We know the diagnosis of each tumour, and we want to predict it for new tumours. So our problem is
# supervised
# classification.
#
# **Task (practice).** Which of these is unsupervised learning? Answer with a letter in quotes.

# Answer to unsupervised
# Give the letter of the right option in quotes, in the form "X".
#   A. Predicting a tumour's growth in mm from past patients' growth
#   B. Sorting tumours with no diagnosis into similar groups
#   C. Learning from past diagnoses while no person watches the program
#   D. Using our model on a new tumour whose diagnosis is unknown
unsupervised = ...
# End of answer

# ## 3. Inspect and plot
#
# Look at the data before you fit a model. Do the two classes differ at all? `groupby` puts the rows
# with the same label
# together, and then summarises each group:

X["mean texture"].groupby(y).max()

# **Task.** Set `typical_area` to the **median** of `"worst area"` for each class. This column
# describes the largest
# nuclei in a sample. The result has two numbers, one for benign and one for malignant.

# Answer to typical_area
typical_area = ...
# End of answer

# A plot shows more than two numbers can. This loop draws one histogram for each class:

for diagnosis in ["benign", "malignant"]:
    rows = X[y == diagnosis]
    plt.hist(rows["mean radius"], bins=20, alpha=0.6, label=diagnosis)
plt.xlabel("mean radius")
plt.ylabel("number of tumours")
plt.legend()
plt.show()

# Malignant tumours usually have larger nuclei, but the classes overlap. A second feature may help.
#
# **Task.** Draw all the tumours in one scatter plot, with `"mean radius"` on the x axis and `"mean
# texture"` on the
# y axis. Give each class its own colour, label both axes, and add a legend. `plt.scatter(xs, ys,
# label=...)` draws a
# point for each pair of values, and each call takes a new colour.

# Answer to scatter_plot
# YOUR CODE HERE
# End of answer

# ## 4. Split the rows
#
# A model could simply remember the rows that it learned from. A good score on those rows would say
# nothing about the next
# patient. So we split the table. The model learns from the **training rows**, and we judge it on
# the **test rows**.
#
# `train_test_split(X, y, ...)` shuffles the rows and returns four parts, in this order: the
# training features, the test
# features, the training labels and the test labels.
#
# **Task (practice).** Split `X` and `y` into training and test rows. Use these three options:
#
# | Option | Meaning |
# |---|---|
# | `test_size=0.25` | A quarter of the rows are test rows |
# | `stratify=y` | Both parts have about the same share of malignant tumours |
# | `random_state=1` | The shuffle is the same in every run, so everyone gets the same rows |

# Answer to split
X_train, X_test, y_train, y_test = ..., ..., ..., ...
# End of answer

# ## 5. Fit a model
#
# We use **logistic regression**. Although its name says regression, it is a model for
# classification. It learns a weight
# for each feature, and turns the weighted sum into a probability.
#
# It works best when all features have a similar scale. Ours do not: some areas are above 1,000, and
# some other features
# are below 0.1. A `StandardScaler` rescales them. A **pipeline** joins the scaler and the model
# into one object.
#
# Every classifier in the library scikit-learn is used in the same way:
#
# | Call | What it does |
# |---|---|
# | `model.fit(features, labels)` | Learns from these rows. This is called *fitting* or *training* |
# | `model.predict(features)` | Gives a class for each row |
# | `model.predict_proba(features)` | Gives probabilities, with a column for each class. Here,
# column 0 is benign and column 1 is malignant |
#
# **Task (practice).** Fit `model` on the training rows. Write this in place of `# YOUR CODE HERE`.
# Then, for the test rows, set `y_pred` to the predicted classes and
# `p_malignant` to the probabilities of malignant. `table[:, 1]` takes column 1 of an array.

# Answer to predictions
model = make_pipeline(StandardScaler(), LogisticRegression())
# YOUR CODE HERE
y_pred = ...
p_malignant = ...
# End of answer

# ## 6. Judge the model
#
# **Accuracy** is the share of predictions that are right. To know whether an accuracy is good,
# compare it with a
# **baseline**: a rule so simple that it needs no features.
#
# **Task.** Set `baseline` to the accuracy, on the test rows, of the rule "every tumour is benign".
# Give a number from 0
# to 1. The `.mean()` of `True` and `False` values is the share of `True`.

# Answer to baseline
baseline = ...
# End of answer

# The baseline is right for most patients, but it finds no cancer at all. So accuracy is not enough.
#
# We are looking for malignant tumours, so we call malignant the **positive** class. The function
# `classification_report(actual, predicted)` makes a text with one line for each class. In the line
# for malignant:
#
# | Column | Question that it answers |
# |---|---|
# | `precision` | Of the tumours that the model calls malignant, what share really are? |
# | `recall` | Of the tumours that really are malignant, what share does the model find? |
# | `f1-score` | Are both high? This is a kind of average of precision and recall |
# | `support` | How many test rows really are malignant? |
#
# **Task.** Print the report for the test rows. Then read it, and set `malignant_recall` to the
# recall of the malignant
# class. Two decimals are enough.

# Answer to malignant_recall
# YOUR CODE HERE
malignant_recall = ...
# End of answer

# **Task.** What does it mean if a model has precision 1.00 and recall 0.60 for malignant?

# Answer to read_the_report
# Give the letter of the right option in quotes, in the form "X".
#   A. It finds every cancer, but it also raises many false alarms
#   B. It gives the right diagnosis for 60% of all the tumours
#   C. When it says benign, the patient can be sure of having no cancer
#   D. It raises no false alarm, but it misses 40% of the cancers
read_the_report = ...
# End of answer

# A **confusion matrix** counts every kind of result. It has a row for each actual class and a
# column for each predicted
# class:
#
# | | Predicted benign | Predicted malignant |
# |---|---|---|
# | **Actually benign** | right | a false alarm (*false positive*) |
# | **Actually malignant** | a missed cancer (*false negative*) | right |
#
# **Task.** Plot the confusion matrix of the test rows, with counts and in the layout above.
# `ConfusionMatrixDisplay.from_predictions` draws it. Like the report, it takes the actual labels
# first.

# Answer to confusion_plot
# YOUR CODE HERE
# End of answer

# ## 7. What does a missed cancer cost?
#
# Accuracy counts both kinds of error the same. A patient does not. After a false alarm, a healthy
# person has some days of
# fear and another test. After a missed cancer, an ill person goes home, and the tumour can grow
# without treatment.
#
# Suppose that the hospital decides: **a missed cancer costs 20 points, and a false alarm costs 1
# point.** (We made these
# numbers up. In practice, doctors and patients must choose them. The data cannot.)
#
# `predict` says malignant when the probability is above 0.5. This limit is called the
# **threshold**. A *careful rule*
# says malignant whenever `p_malignant` is above 0.1.
#
# **Task.** Set `usual_cost` to the total cost of `y_pred` on the test rows, and `careful_cost` to
# the total cost of the
# careful rule. You can combine two comparisons with `&`, which means "and". For example,
# `((y == "benign") & (X["mean radius"] > 15)).sum()` counts the benign tumours with large nuclei.

# Answer to costs
# YOUR CODE HERE
usual_cost = ...
careful_cost = ...
# End of answer

# **Task.** Why not lower the threshold to 0, so that no cancer is ever missed?

# Answer to zero_threshold
# Give the letter of the right option in quotes, in the form "X".
#   A. Every healthy patient would get a false alarm
#   B. The recall of malignant would fall to zero
#   C. The model would have to be fitted again for the new threshold
#   D. A threshold of 0.5 always gives the lowest total cost
zero_threshold = ...
# End of answer

# **Task.** Advise a doctor which rule to use, and whether it can replace their own diagnosis. Write
# four to six
# sentences. Give the numbers of missed cancers and false alarms for both rules. Say what each error
# means for a patient,
# and name one thing that this test cannot tell us.
#
# A person marks this answer. Double-click the cell below, write your text, press Shift+Enter, and
# save.

# Answer to advice
advice = """
Write your answer here.
"""
# End of answer

# ## Takeaways
#
# - Supervised learning learns from rows with labels. Unsupervised learning has no labels.
# - The steps are always the same: load, inspect, plot, split, fit and judge.
# - Judge a model on rows that it has not seen, and compare it with a baseline.
# - Ask which errors a model makes, and who pays for them. The most accurate rule is not always the
# best one.
#
# **Before you hand in,** choose *Kernel → Restart Kernel and Run All Cells*, read the checks, and
# save. Then run
# `!grade hand-in first_model` in a new cell. It checks your saved work, and tells you which file to
# upload.
