"""A student's, an author's and a marker's commands on Windows' own Python, in a folder with an awkward name.

Elsewhere than on Windows, WINDOWS_PYTHON gives the command that starts that Python: see .ci/windows.
"""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
import time
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest
from homework import FILES, RIGHT, filled, saved

from grader.course.layout import Course
from grader.files.disk import write_atomically

PYTHON = [sys.executable] if sys.platform == "win32" else shlex.split(os.environ.get("WINDOWS_PYTHON", ""))
pytestmark = pytest.mark.skipif(not PYTHON, reason="see .ci/windows")
GRADE = [*PYTHON, "-X", "utf8=0", "-P", "-m", "grader"]


def grade(folder, *arguments, status=0):
    done = subprocess.run(
        [*GRADE, *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=600
    )
    shown = (done.stdout + done.stderr).decode("cp1252", "replace")
    assert done.returncode == status and "Traceback" not in shown, shown
    return shown


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Holds a course with every kind of task, built there, and a workspace with right answers."""
    home = tmp_path_factory.mktemp("windows") / "Zoë Müller 李"
    given = {
        "solutions/seed.txt": "1",
        "exercises/données/taux.csv": "é\n0\n",
        "exercises/outils.py": "ZÉRO = 0",
    }
    for name, content in (FILES | given).items():
        write_atomically(home / "mon cours" / name, content)
    grade(home / "mon cours", "build")
    grade(home / "mon cours", "release", "../travail é")
    answers = RIGHT | {
        "metric": 'metric = "B"  # → recall\ndef broken(:\n    pass',
        "centred": "import outils\nfrom aide import moyenne\n"
        "zero = pd.read_csv('données/ta' + 'ux.csv')['é'][0] + outils.ZÉRO\n"
        "def centred(values):\n    return np.asarray(values) - moyenne(values) + zero",
        "discussion": "Oui, c’est juste → 李.",
    }
    exercises = home / "travail é/exercises"
    (exercises / "sales.ipynb").write_bytes(saved(filled(Course(home / "mon cours"), answers)))
    (exercises / "aide.py").write_bytes("\ufeff# café\r\nfrom numpy import mean as moyenne\r\n".encode())
    return home


def test_a_syntax_error_costs_only_its_function(tmp_path):
    grade(tmp_path, "start", "mes cours é")
    with (tmp_path / "mes cours é/exercises/metrics.py").open("a", encoding="utf-8") as module:
        module.write(
            "\ndef recall(:\n\ndef accuracy(y_true, y_pred):\n    return np.mean(np.equal(y_true, y_pred))\n"
        )
    assert "SyntaxError" in grade(tmp_path / "mes cours é", "metrics", "--json", "r.json", status=1)
    tasks = json.loads((tmp_path / "mes cours é/r.json").read_bytes())["tasks"]
    assert {t["id"]: t["status"] for t in tasks if t["status"] != "missing"} == {
        "metrics.accuracy": "passed",
        "metrics.recall": "error",
    }


def test_from_handing_in_to_marks(home):
    assert "exercises/aide.py" in grade(home / "travail é", "hand-in", "--out", "../rendus/Zoë.zip")
    grade(home / "mon cours", "batch", "../rendus", "--out", "../notes é", "--no-sandbox")
    with (home / "notes é/grades.csv").open(encoding="utf-8-sig") as table:
        assert [row["student"] for row in csv.DictReader(table)] == ["Zoë"]
    (results,) = (home / "notes é/students").glob("*/results.json")
    statuses = {task["id"]: task["status"] for task in json.loads(results.read_bytes())["tasks"]}
    waiting = {"sales.discussion": "unmarked", "sales.trend": "unmarked"}
    assert {task: status for task, status in statuses.items() if status != "passed"} == waiting
    assert "c’est juste → 李" in next((home / "notes é/details").glob("*.html")).read_text("utf-8")

    command = [*GRADE, "mark", "notes é", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, cwd=home, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as server:
        try:
            address, entry = re.search(r"(http://[\d.:]+)(\S+)", server.stdout.readline().decode()).groups()
            mark_everything(address, entry)
            deadline = time.monotonic() + 120
            while json.loads(results.read_bytes())["score"] is None and time.monotonic() < deadline:
                time.sleep(0.5)
        finally:
            server.terminate()
    assert json.loads(results.read_bytes())["score"] == 22
    assert "Très bien → 李" in results.with_name("feedback.html").read_text("utf-8")


def mark_everything(address, entry):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def ask(path, **form):
        request = Request(address + path, urlencode(form).encode() if form else None, headers)
        with browser.open(request, timeout=60) as reply:
            return reply.read().decode()

    headers = {}
    headers["X-Token"] = re.search('data-token="(.*?)"', ask(entry))[1]
    for task in ("sales.discussion", "sales.trend"):
        answer = re.search(rf'href="(/task/{task}/[\w-]+)', ask(f"/task/{task}"))[1]
        seen = dict(re.findall('name="(response|last_mark)" value="(.*?)"', ask(answer)))
        ask(answer, **seen, total="1,5", comment="Très bien → 李")
    ask("/publication", now="")
