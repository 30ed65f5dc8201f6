"""Times the pages of `grade mark` for a made-up class, while a team of markers works on it.

    python benchmarks/marking.py [--students 1000] [--markers 10] [--answers 40] [--folder DIR]

It grades the class with `grade batch`, starts the server on the loopback address, and stops it at the end.
Each marker saves an answer about once a second, which is far faster than a person reads.
"""

import argparse
import http.client
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil

GRADE = [sys.executable, "-m", "grader"]
ESSAYS = ["bias", "variance", "leakage"]
SOLUTION = '"""Essays"""\n\nfrom grader import task, visible, written\n\n'
for essay in ESSAYS:
    SOLUTION += (
        f'# Explain {essay}.\nwritten("{essay}", points=3, answer="$x^2$", rubric={{"A": 2, "B": 1}})\n\n'
    )
SOLUTION += '''
@task
def double(x):
    """Return twice x."""
    return 2 * x


@visible
def test_small(double):
    double.matches_reference(3)
'''


def grade_class(folder: Path, students: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioulnrst", k=chance.randint(3, 9))) for _ in range(3000)]
    files = {
        "solutions/essays.py": SOLUTION,
        "solutions/seed.txt": "1",
        "exercises/course.toml": 'title = "B"',
    }
    for number in range(students):
        texts = (
            f'{name} = """{" ".join(chance.choices(words, k=120))} $x_{{{number}}}^2$"""\n' for name in ESSAYS
        )
        code = f"def double(x):\n    return 2 * x + {number % 40 * (number % 3 == 0)}\n"
        files[f"in/s{number:05}/essays.py"] = "".join(texts) + code
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    for arguments in (["build"], ["batch", "in", "--out", "graded", "--no-sandbox"]):
        subprocess.run([*GRADE, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)


class Session:
    """One marker's connection. `times` has the milliseconds of each kind of request."""

    def __init__(self, link: str, times: dict[str, list[float]]) -> None:
        address, self.times, self.headers = urlsplit(link), times, {}
        self.connection = http.client.HTTPConnection("127.0.0.1", address.port, timeout=60)
        self.connection.request("GET", address.path)
        with self.connection.getresponse() as reply:
            self.headers["Cookie"] = reply.headers["Set-Cookie"].partition(";")[0]
            reply.read()
        self.headers["X-Token"] = re.findall('data-token="(.*?)"', self.ask("", "/"))[0]
        self.headers["Content-Type"] = "application/x-www-form-urlencoded"

    def ask(self, kind: str, url: str, form: dict[str, object] | None = None) -> str:
        began = time.perf_counter()
        self.connection.request(
            "GET" if form is None else "POST", url, form and urlencode(form) or None, self.headers
        )
        with self.connection.getresponse() as reply:
            text = reply.read().decode()
        self.times[kind].append(1000 * (time.perf_counter() - began))
        assert reply.status == 200, (url, reply.status, text[:200])  # so no save was a conflict
        return text

    def mark(self, task: str, answers: int, pause: float) -> str:
        url = json.loads(self.ask("", f"/task/{task}/next", {}))["go"]
        for number in range(answers):
            if "?end" in url:
                break
            form = dict(re.findall('name="(response|last_mark)" value="(.*?)"', self.ask("answer", url)))
            time.sleep(random.uniform(0, 2 * pause))
            form |= {"item": number % 2, "shared": "on", "comment": f"Comment {number % 7}"}
            url = json.loads(self.ask("save", url, form))["go"]
            if pause and number % 10 == 9:
                self.ask("overview", "/")
                self.ask("task", f"/task/{task}")
        return url


def measure(server: psutil.Process, link: str, markers: int, answers: int) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    instructor = Session(link, defaultdict(list))
    for number in range(markers):
        instructor.ask("", "/team", {"action": "add", "name": f"Marker {number}"})
    links = re.findall(r'value="(http://.*?)"', instructor.ask("", "/team"))[1:]
    with ThreadPoolExecutor(markers) as pool:
        list(pool.map(lambda own: Session(own, times).mark("essays.bias", answers, 1), links))
    print(f"{markers} markers at once, wall time in ms: median, 95th percentile, slowest")
    for kind, own in times.items():
        if kind and len(own) > 1:
            high = statistics.quantiles(own, n=20, method="inclusive")[-1]
            print(
                f"  {kind:24}{statistics.median(own):7.1f}{high:7.1f}{max(own):7.1f}  ({len(own)} requests)"
            )

    def cost(kind: str, work, repeats: int = 20) -> None:
        cpu, began = sum(server.cpu_times()[:2]), time.perf_counter()
        for _ in range(repeats):
            work()
        wall, cpu = time.perf_counter() - began, sum(server.cpu_times()[:2]) - cpu
        print(f"  {kind:24}{1000 * cpu / repeats:7.1f}{1000 * wall / repeats:7.1f}")

    print("One request at a time, mean in ms: the server's CPU time, wall time")
    answer = instructor.mark("essays.variance", 1, 0)
    cost("next, answer and save", lambda: instructor.mark("essays.bias", 1, 0))
    pages = {"answer": answer, "whole file": f"{answer}/file", "overview": "/", "task": "/task/essays.bias"}
    pages |= {"automatic task": "/task/essays.double", "students": "/students", "log": "/log"}
    for kind, url in pages.items():
        cost(kind, lambda url=url: instructor.ask("", url))
    cost("sheet (a download)", lambda: instructor.ask("", "/sheet/essays.bias.csv"), 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name, default in (("students", 1000), ("markers", 10), ("answers", 40)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--folder", type=Path, help="keep the graded class here, and use it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        if not (folder / "graded/grades.csv").exists():
            grade_class(folder, options.students)
        out = shutil.copytree(folder / "graded", Path(scratch, "out"))
        command, began = [*GRADE, "mark", str(out), "--port", "0", "--no-browser"], time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                link = re.findall(r"http://\S+", server.stdout.readline())[0]
                print(f"Started in {time.perf_counter() - began:.1f} s. {server.stdout.readline()}", end="")
                measure(psutil.Process(server.pid), link, options.markers, options.answers)
            finally:
                server.terminate()
                server.communicate()


if __name__ == "__main__":
    main()
