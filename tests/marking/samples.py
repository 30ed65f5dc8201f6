"""A homework with a written answer, a plot and a function, a made-up class, and the server as a process."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager

from classroom.samples import write
from homework import source_notebook

from grader import grade_batch

SOURCE = [
    "md # Screening",
    "import matplotlib.pyplot as plt\n\nfrom grader import task, visible, written",
    "md A test for a rare disease is right for 99% of patients. Is accuracy a fair measure of it? Say why.",
    "md ### BEGIN SOLUTION\nNo. With 1% of patients ill, calling everyone healthy is also 99% accurate. "
    "A miss costs most, so report the recall, $\\frac{TP}{TP + FN}$.\n### END SOLUTION",
    'written("accuracy", points=3, '
    'rubric={"Sees that the classes are unequal": 2, "Names a better measure": 1})',
    "md Draw the recall against the threshold.",
    "plt.plot([0, 0.5, 1], [1, 0.8, 0])  # SOLUTION\n"
    'written("curve", plot=True, points=2, rubric={"No labels": -1})',
    "md Return the share of the ill whom the test finds.",
    "@task(points=4)\ndef recall(found, missed):\n    return found / (found + missed)  # SOLUTION\n\n\n"
    "@visible\ndef test_few(recall):\n    recall.matches_reference(3, 1)\n\n\n"
    "def test_many(recall):\n    recall.matches_reference(90417, 12)",
]
RIGHT, ODDS = "return found / (found + missed)", "return found / missed"
HOSTILE = (
    "<script>top.hacked = 1</script> <img src=x onerror='top.hacked = 1'>\n\n"
    "[click](javascript:top.hacked=1) "
    '<form action="/team"><button>Go</button></form> <style>body {display: none}</style> '
    "$\\href{javascript:top.hacked=1}{x} \\text{<img src=x onerror=top.hacked=1>}$ "
    '<img alt="<code>$x$</code><b id=out>"> ![](/log.csv) <meta http-equiv="refresh" content="0;/team">'
)
# id -> name, written answer, the body of `recall`
CLASS = {
    "s10001": ("Ada Quill", "Ada Quill here. No: use the recall, $\\frac{TP}{TP+FN}$.", RIGHT),
    "s10002": ("Bo Marsh", "Yes, 99% is high.", ODDS),
    "s10003": ("Cy Tarn", "Yes, 99% is high.", "return ratio(found, missed)"),
    "s10004": ("Di Fenwick", HOSTILE, "return 1 - found"),
    "s10005": ("Max Orr", "=1+1 Few patients are ill, so no.", "return found / max(1, found + missed)"),
    "s10006": ("Flo Penn", None, RIGHT),
}
ACCURACY, CURVE, RECALL = "screening.accuracy", "screening.curve", "screening.recall"


def grade(*arguments, **options):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def write_course(root, source=SOURCE, topic="screening"):
    files = {f"solutions/{topic}.ipynb": source_notebook(source), "solutions/seed.txt": "1\n"}
    write(root, files | {"exercises/course.toml": 'title = "Data science 101"\n', "datasets/none.csv": "a\n"})
    built = grade("build", cwd=root)
    assert built.returncode == 0, built.stdout + built.stderr
    return root


def hand_in(root, id, name, answers, topic="screening"):
    notebook = json.loads((root / f"exercises/{topic}.ipynb").read_text("utf-8"))
    for cell in notebook["cells"]:
        if answer := answers.get(cell["id"].removeprefix("task-")):
            cell["source"] = "".join(
                [*(line for line in cell["source"] if "Answer to" in line), "\n", answer]
            )
    signed = {
        "cell_type": "markdown",
        "metadata": {},
        "source": f"Homework of {name} ({id}), x{id}@example.edu",
    }
    notebook["cells"].insert(0, signed)
    write(root / "in" / id, {f"{topic}_{name.replace(' ', '').lower()}.ipynb": json.dumps(notebook)})


def hand_in_screening(root, id, name, text, body, plot=None):
    code = f"def ratio(a, b):\n    return a / b\n\n\ndef recall(found, missed):\n    {body}"
    hand_in(root, id, name, {"accuracy": text, "recall": code, "curve": plot})


def write_class(root):
    write_course(root)
    for id, (name, text, body) in CLASS.items():
        hand_in_screening(root, id, name, text, body, "plt.plot([1, 0.5, 0])" * (id == "s10001"))
    rows = "".join(f"{id},{name},,#\n" for id, (name, *_) in CLASS.items())
    headings = "Username,Name,HW Points Grade <Numeric MaxPoints:9>,End-of-Line Indicator\n"
    write(root, {"sheet.csv": headings + rows})
    batch(root, roster=root / "sheet.csv")
    return root


def batch(root, **options):
    return grade_batch(root / "in", root / "out", course=root, jobs=1, sandbox=False, **options)


@contextmanager
def running(out, port=0):
    """Yield the process of `grade mark`, and the instructor's link."""
    command = [sys.executable, "-m", "grader", "mark", str(out), "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server, re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.kill()
