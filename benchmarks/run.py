"""Times fairmark beside plain pytest, otter-grader and nbgrader, and prints ratios from this one run.

    uv run --extra test benchmarks/run.py [PART]... [--students 200] [--sample 20]

Linux only. The other tools are installed under benchmarks/.work.
"""

import argparse
import compileall
import os
import shutil
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import commands
import growth
import homework
import materials
import psutil
import student_side
import tools
from tools import GRADE, Run, run

from grader.course.layout import Course

TOPIC = ["homework"]
FOURS = [
    ["decision_trees", "imputation", "association_rules", "metrics"],
    ["splitting", "preprocessing", "binning", "linear_regression"],
    ["logistic_regression", "knn", "classifiers", "clustering"],
]


def report(what: str, figure: str) -> None:
    print(f"{what:<62}{figure:<64}load {os.getloadavg()[0]:.1f}", flush=True)


class Benchmark:
    def __init__(self, work: Path, size: int, sample: int) -> None:
        self.work, self.size, self.sample = work, size, min(sample, size)
        self.cases = work / "cases"

    @cached_property
    def course(self) -> Course:
        return materials.assignment(self.work / "course")

    @cached_property
    def tasks(self) -> dict[str, int]:
        return materials.export_cases(self.course, TOPIC, self.cases)

    @cached_property
    def students(self) -> list[Path]:
        return materials.write_class(self.course, TOPIC, self.size, self.work / "class")

    @cached_property
    def peers(self) -> Path:
        return tools.install_peers(materials.HERE / ".work")

    @cached_property
    def ours(self) -> Run:
        ours = tools.fairmark(self.course, TOPIC, self.students, self.work / "out")
        cases = sum(self.tasks.values())
        report(f"fairmark: {self.size} students, {len(self.tasks)} tasks, {cases} cases", str(ours))
        return ours

    def beside(self, name: str, theirs: Run, ours: Run, *, same_verdicts: bool = True) -> None:
        differing = {
            student: passed ^ ours.passed[student]
            for student, passed in theirs.passed.items()
            if passed != ours.passed[student]
        }
        if same_verdicts and (differing or len(theirs.passed) != theirs.students):
            sys.exit(f"{name} and fairmark disagree on which answers are right: {differing}")
        figure = f"{theirs}, {theirs.each / ours.each:.1f}x fairmark's time for each"
        report(f"  {name}, {theirs.students} students", figure)

    def variant(self, name: str, size: int, *options: str, **kinds: bool) -> Run:
        students = materials.write_class(self.course, TOPIC, size, self.work / name, **kinds)
        return tools.fairmark(self.course, TOPIC, students, self.work / f"{name}-out", *options)

    def above_floor(self, floor: Run, ours: Run) -> None:
        report("  floor", f"{floor}, fairmark takes {ours.seconds / floor.seconds:.2f}x")

    def notebook(self) -> None:
        peers, work, topics = self.peers, self.work / "notebook", [homework.TOPIC]
        course, cases = homework.assignment(work / "course"), work / "cases"
        students = homework.write_class(course, self.size, work / "class")
        tasks, copies = homework.for_peers(course, students, cases)
        ours = tools.fairmark(course, topics, students, work / "out")
        report(f"fairmark: {self.size} notebooks, {len(homework.QUESTIONS)} tasks", str(ours))
        ours.passed = {student: names - homework.NOT_FOR_PEERS for student, names in ours.passed.items()}
        self.above_floor(tools.floor(peers, cases, copies), ours)
        for name, tool in (("otter-grader", tools.otter), ("nbgrader", tools.nbgrader)):
            self.beside(name, tool(peers, cases, tasks, copies[: self.sample]), ours)
        two = tools.fairmark(course, topics, homework.write_class(course, 2, work / "two"), work / "two-out")
        report("  fairmark, 2 students", str(two))
        report("  otter-grader, 1 student", str(tools.otter(peers, cases, tasks, copies[:1])))

    def batch(self) -> None:
        peers, ours = self.peers, self.ours
        self.above_floor(tools.floor(peers, self.cases, self.students), ours)
        again = tools.fairmark(self.course, TOPIC, self.students, self.work / "out").seconds
        report("  a second run", f"{again:.2f} s, {again / ours.seconds:.1%} of the first")
        notebooks = self.variant("notebooks", self.size, notebooks=True).seconds
        report("  as notebooks", f"{notebooks:.1f} s, {notebooks / ours.seconds:.2f}x")

    def others(self) -> None:
        peers, ours = self.peers, self.ours
        for name, tool in (
            ("plain pytest", tools.plain_pytest),
            ("otter-grader", tools.otter),
            ("nbgrader", tools.nbgrader),
        ):
            self.beside(name, tool(peers, self.cases, self.tasks, self.students[: self.sample]), ours)

    def bundled(self) -> None:
        course = Course(materials.HERE.parent)
        for topics in FOURS:
            folder = self.work / topics[0]
            tasks = materials.export_cases(course, topics, folder / "cases")
            students = materials.write_class(course, topics, self.size, folder / "class")
            ours = tools.fairmark(course, topics, students, folder / "out")
            report(", ".join(topics), f"{ours.seconds:.1f} s, {sum(tasks.values())} cases")
            theirs = tools.plain_pytest(self.peers, folder / "cases", tasks, students[: self.sample])
            self.beside("plain pytest", theirs, ours, same_verdicts=False)
            self.above_floor(tools.floor(self.peers, folder / "cases", students), ours)

    def scale(self) -> None:
        ours, sizes, done = self.ours, [0], threading.Event()

        def measure() -> None:
            while not done.wait(5):
                with suppress(psutil.Error):
                    sizes.append(
                        sum(child.memory_full_info().pss for child in psutil.Process().children(True))
                    )

        threading.Thread(target=measure, daemon=True).start()
        large = self.variant("large", 10 * self.size).seconds
        done.set()
        early, late = (
            max(part, default=0) / 2**20 for part in (sizes[: len(sizes) // 2], sizes[len(sizes) // 2 :])
        )
        report(f"  {10 * self.size} students", f"{large:.1f} s, {large / ours.seconds:.1f}x")
        report("  most memory in all, first and second half", f"{early:.0f} MB, {late:.0f} MB")

    def wide(self) -> None:
        ours = self.ours
        unruly = self.variant("unruly", self.size, unruly=True).seconds
        report(
            "  a tenth loop forever or train at top level", f"{unruly:.1f} s, {unruly / ours.seconds:.1f}x"
        )
        report("  3 students", f"{self.variant('few', 3).seconds:.1f} s")
        started = time.perf_counter()
        call = f"import grader; grader.grade_batch({str(self.work / 'class')!r}, {str(self.work / 'api')!r})"
        run([sys.executable, "-c", call], self.course.root)
        report("  through the Python API", f"{time.perf_counter() - started:.1f} s")
        from distributed import LocalCluster

        with LocalCluster(
            n_workers=tools.JOBS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            seconds = self.variant("cluster", self.size, "--scheduler", cluster.scheduler_address).seconds
        report("  on a Dask cluster on this machine", f"{seconds:.1f} s")

    def commands(self) -> None:
        for command, seconds in commands.timings(self.work / "commands"):
            report(command, f"{seconds:.2f} s")

    def growth(self) -> None:
        usual, large = (list(growth.timings(self.work / f"growth-{size}", size)) for size in (10, 100))
        for (step, few), (_, many) in zip(usual, large, strict=True):
            report(step, f"N = 10: {few:.1f} s, N = 100: {many:.1f} s, {many / few:.1f}x")

    def student(self) -> None:
        median = student_side.median
        bundled = Course(materials.HERE.parent)
        for course, topic, task in (
            (self.course, "homework", "gini"),
            (bundled, "association_rules", "lift"),
            (bundled, "preprocessing", "clean_records"),
            (bundled, "imputation", "mice"),
        ):
            folder = self.work / f"student-{topic}"
            workspace = folder / "workspace"
            run([GRADE, "release", workspace, "--topics", topic], course.root)
            (answers,) = materials.write_class(course, [topic], 1, folder / "class")
            shutil.copy(answers / f"{topic}.py", workspace / "exercises")
            ids = materials.export_cases(course, [topic], folder / "cases", hidden=False)
            command = tools.pytest_command(self.peers)
            plain = median(lambda: run(command, folder / "cases", (0, 1), STUDENT=str(answers)))  # noqa: B023
            cold = median(lambda: run([GRADE, topic], workspace, (0, 1)))  # noqa: B023
            warm, whole = student_side.save_to_verdict(workspace, topic, [id.split(".")[1] for id in ids])
            first, second = student_side.notebook_check(workspace, topic, task)
            report(f"{topic}: plain pytest on the visible cases", f"{plain:.2f} s")
            report("  grade, cold", f"{cold:.2f} s, {cold / plain:.2f}x")
            report("  grade watch, save to verdict", f"{warm:.3f} s, {plain / warm:.1f}x faster")
            report(
                "  grade watch, save to all tasks explained", f"{whole:.3f} s, {plain / whole:.1f}x faster"
            )
            report(f"  check({task}) in a kernel, first and second time", f"{first:.2f} s, {second:.3f} s")
        bare = median(lambda: run([sys.executable, "-c", "import click"]), 15)
        helped = median(lambda: run([GRADE, "--help"]), 15)
        report("grade --help", f"{helped:.3f} s, {helped / bare:.1f}x Python with click")


def main() -> None:
    parts = ["notebook", "batch", "others", "bundled", "scale", "wide", "commands", "growth", "student"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--sample", type=int, default=20, help="how many of them the other tools grade")
    options = parser.parse_args()
    if set(options.parts) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    compileall.compile_dir(materials.HERE.parent / "grader", quiet=1)
    with tempfile.TemporaryDirectory() as work:
        benchmark = Benchmark(Path(work), options.students, options.sample)
        for part in options.parts or parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
