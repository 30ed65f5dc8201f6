"""Times the commands that grade no class, on the starter course and on a copy of the bundled one."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import materials
from tools import GRADE, run

from grader.course.layout import Course


def timings(work: Path) -> Iterator[tuple[str, float]]:
    """Yield each command with the seconds that one run of it takes."""

    def timed(folder: Path, *words: str | Path, label: str = "") -> tuple[str, float]:
        started = time.perf_counter()
        run([GRADE, *words], folder, (0, 1))
        shown = " ".join(word for word in words if isinstance(word, str))
        return f"{folder.name}: grade {shown} {label}".strip(), time.perf_counter() - started

    starter, bundled = work / "starter", work / "bundled"
    for part in ("exercises", "solutions", "datasets", "docs"):
        shutil.copytree(materials.HERE.parent / part, bundled / part)
    yield timed(work, "new", starter)
    yield timed(work, "start", work / "started")
    for root in (starter, bundled):
        workspace = work / f"{root.name}-workspace"
        yield timed(root, "build", "--force")
        yield timed(root, "build", label="(unchanged)")
        yield timed(root, "audit")
        yield timed(root, "demo", "--out", work / f"{root.name}-demo")
        yield timed(root, "release", workspace)
        yield timed(root, "gradescope", work / f"{root.name}.zip")
        yield timed(root, "classroom50", work / f"{root.name}-classroom")
        yield timed(root, "container")
        yield timed(root, "pipeline", "github", workspace)
        yield timed(workspace, "check", label="(nothing started)")
        course = Course(root)
        (answers,) = materials.write_class(course, course.topics, 1, work / f"{root.name}-answers")
        shutil.copytree(answers, workspace / "exercises", dirs_exist_ok=True)
        yield timed(workspace, "check", label="(everything answered)")
        yield timed(workspace, "hint")
        run([GRADE, "release", work / f"{root.name}-release.zip"], root)
        yield timed(workspace, "update", work / f"{root.name}-release.zip")
        yield timed(root, "add", "another")
