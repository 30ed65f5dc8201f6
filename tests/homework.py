"""A homework notebook with every kind of task, and ways to fill in its handout."""

import json

from nbformat import v4, writes

SALES = "day,units,price,cost\n" + "".join(
    f"{day},{'' if day == 4 else 3 * day + day % 3},{5 + day % 4},{2 + day % 2}\n" for day in range(1, 13)
)
SOURCE = [
    "md # Sales",
    "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd\n\n"
    "from grader import choice, file, load_dataset, task, value, visible, written\n\n"
    'sales = load_dataset("sales")',
    "md Drop the rows that lack a value.",
    'sales = sales.dropna()  # SOLUTION\nvalue("sales", name="complete")',
    "md Add the column `profit`: units times the margin.",
    '### BEGIN SOLUTION\nsales["profit"] = sales["units"] * (sales["price"] - sales["cost"])\n'
    '### END SOLUTION\nvalue("sales", name="profit_column", points=2)',
    "md Keep the days with a profit above 40.",
    'sales = sales[sales["profit"] > 40]  # SOLUTION\nvalue("sales", name="good_days")',
    'x, y = sales["day"].to_numpy(), sales["units"].to_numpy()\nprint("provided")',
    "md Find the slope of the line through units by day.",
    'slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)  # SOLUTION\nfit = value("slope")\n\n\n'
    '@fit.mistake("You divided the wrong way round.")\n'
    "def inverted():\n    return np.var(x, ddof=1) / np.cov(x, y)[0, 1]",
    "md Find the intercept.",
    'intercept = y.mean() - slope * x.mean()  # SOLUTION\nvalue("intercept", points=2)',
    "md Compute the residuals and their mean square, without a loop.",
    "### BEGIN SOLUTION\nresiduals = y - (intercept + slope * x)\nmse = (residuals**2).mean()\n"
    '### END SOLUTION\nvalue("residuals", "mse", name="errors", points=3, loops=False)',
    "md Print the slope with two decimals, as in `Slope: 1.00`.",
    'print(f"Slope: {slope:.2f}")  # SOLUTION\nvalue(printed=True, name="report")',
    "md Draw a histogram of the residuals with 4 bins.",
    'plt.hist(residuals, bins=4)  # SOLUTION\nplt.show()\nvalue(plot=True, name="histogram")',
    "md Save the table as clean.csv, without its index.",
    'sales.to_csv("clean.csv", index=False)  # SOLUTION\nfile("clean.csv", points=2)',
    "md Which measure suits a rare disease?",
    'choice("metric", {"Accuracy": "Always saying no is accurate.", "Recall": True, "Size": False})',
    "md Which of these are linear?",
    'choice("linear", {"Ridge": True, "Tree": "A tree has steps.", "Lasso": True}, practice=True)',
    "md Is a line a fair model here? Say why.",
    "md ### BEGIN SOLUTION\nYes, since no pattern remains in what is left over.\n### END SOLUTION",
    'written("discussion", points=3, rubric={"Mentions the leftovers": 2, "Concludes": 1})',
    "md Draw the data in a way that shows the trend.",
    'plt.scatter(x, y)  # SOLUTION\nwritten("trend", plot=True, points=2, rubric={"Has labels": 2})',
    "md Return the values minus their mean, without a loop.",
    "@task(loops=False)\ndef centred(values):\n    values = np.asarray(values, float)\n"
    "    return values - values.mean()  # SOLUTION\n\n\n"
    "@visible\ndef test_few(centred):\n    centred.matches_reference([1, 2, 6])\n\n\n"
    "def test_any(centred, rng):\n    centred.matches_reference(rng.normal(size=9))",
    "md Predict the units for days 13 to 15, and hand in predictions.csv with the column `units`.",
    'pd.DataFrame({"units": [40.0, 43.0, 46.0]}).to_csv("predictions.csv", index=False)  # SOLUTION\n'
    'file("predictions.csv", points=2)\n\n\n'
    "def test_is_close(predictions):\n"
    '    error = np.abs(predictions()["units"] - load_dataset("future")["units"]).mean()\n'
    "    assert error < 2",
]
RIGHT = {
    "complete": "sales = sales.dropna()",
    "profit_column": "sales = sales.assign(profit=sales.units * (sales.price - sales.cost))",
    "good_days": 'sales = sales.query("profit > 40")',
    "slope": "slope = np.polyfit(x, y, 1)[0]",
    "intercept": "intercept = np.mean(y - slope * x)",
    "errors": "residuals = y - intercept - slope * x\nmse = np.mean(residuals**2)",
    "report": 'print("Slope:", format(slope, ".2f"))',
    "histogram": "pd.Series(residuals).plot.hist(bins=4)",
    "clean": 'sales.to_csv("clean.csv", index=False)',
    "metric": 'metric = "B"',
    "linear": 'linear = ["C", "A"]',
    "discussion": "It is fair: the residuals are *small*.",
    "trend": "plt.plot(x, y)",
    "centred": "def centred(values):\n    return np.asarray(values) - np.mean(values)",
    "predictions": 'pd.DataFrame({"units": [40.5, 43, 46]}).to_csv("predictions.csv", index=False)',
}


def source_notebook(cells):
    made = [v4.new_markdown_cell(c[3:]) if c.startswith("md ") else v4.new_code_cell(c) for c in cells]
    return writes(v4.new_notebook(cells=made)).encode()


FILES = {
    "solutions/sales.ipynb": source_notebook(SOURCE),
    "datasets/sales.csv": SALES,
    "solutions/datasets/future.csv": "units\n40\n44\n45\n",
}


def filled(course, answers, topic="sales"):
    """Return the handout as a dict, with these answers in place of the stubs. The headings stay."""
    notebook = json.loads(course.notebook(topic).read_text("utf-8"))
    for cell in notebook["cells"]:
        if (name := cell["id"].removeprefix("task-")) in answers:
            heading = [line for line in cell["source"] if "Answer to" in line]
            cell["source"] = "".join([*heading, "\n", answers[name]])
    return notebook


def saved(notebook):
    return json.dumps(notebook).encode()
