"""Docker or Podman, and an image of the running fairmark with a course's libraries."""

import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.course.layout import Course
from grader.model.errors import InputError
from grader.platforms import requirements, wheel
from grader.platforms.packing import Files, render, write_files

_ENGINES = {"docker": "Start Docker Desktop", "podman": "Run `podman machine start`"}
_SECONDS_TO_ANSWER = 30
_GET_ONE = {
    "win32": "Install Docker Desktop (`winget install Docker.DockerDesktop`) or Podman, start it, and run "
    "this command again.\nOr use WSL2, which needs no container: run `wsl --install`, then install fairmark "
    "and keep the course in its Linux home folder.",
    "darwin": "Install Docker Desktop or Podman (`brew install podman`, then `podman machine init --now`), "
    "start it, and run this command again.",
    "linux": "Install Podman (such as with `sudo apt install podman`) or Docker, and run this command again. "
    "On Windows, WSL2 needs no container.",
}


def context_files(course: Course) -> Files:
    return {
        "Dockerfile": render("ci/Dockerfile"),
        wheel.NAME: wheel.build_wheel(with_courses=True),
        requirements.FILE: requirements.course_requirements(course)
        + requirements.reference_libraries(course, course.topics),
        "versions.txt": requirements.pinned_versions(),
    }


def write_container(course: Course) -> Path:
    folder = course.state / "container"
    for older in folder.glob("fairmark-*.whl"):
        older.unlink()
    write_files(folder, context_files(course))
    return folder


def find_engine(problem: str) -> str:
    """Return the path of a `docker` or `podman` that is running. `problem` says why one is needed."""
    chosen = os.environ.get("FAIRMARK_CONTAINER_ENGINE")
    installed = [path for name in ([chosen] if chosen else _ENGINES) if (path := shutil.which(name))]
    advice = _GET_ONE.get(sys.platform, _GET_ONE["linux"])
    for engine in installed:
        said = "it did not answer"
        with suppress(subprocess.TimeoutExpired):
            done = ask(engine, "info", timeout=_SECONDS_TO_ANSWER)
            if done.returncode == 0:
                return engine
            said = "".join(done.stderr.strip().splitlines()[:1])
        start = _ENGINES.get(Path(engine).stem.lower(), "Start it")
        advice = f"{engine} is installed, but not ready: {said}\n{start}, and run this command again."
    raise InputError(
        f"{problem} So the class is graded in a container, which needs Docker or Podman.\n{advice}\n"
        "If you trust every submission, add --no-sandbox instead."
    )


def image_for(course: Course, engine: str) -> str:
    """Return the name of the image, which is built unless it is there. It holds no file of solutions/."""
    base = os.environ.get("FAIRMARK_BASE_IMAGE") or f"python:{requirements.PYTHON}-slim"
    files = context_files(course)
    name = (
        f"localhost/fairmark:{hashlib.sha256(b'/'.join([base.encode(), *files.values()])).hexdigest()[:16]}"
    )
    if ask(engine, "image", "inspect", name).returncode == 0:
        return name
    print("Building the container's image. This needs the network and some minutes, once.", file=sys.stderr)
    with TemporaryDirectory(prefix="fairmark-image-") as folder:
        write_files(Path(folder), files)
        done = ask(engine, "build", "--build-arg", f"BASE={base}", "--tag", name, folder)
    if done.returncode:
        last = "\n".join((done.stdout + done.stderr).strip().splitlines()[-20:])
        raise InputError(
            f"{last}\n\nThe container's image could not be built; the last lines are above. "
            "Check the network and the course's requirements.txt, and run this command again."
        )
    return name


def ask(engine: str, *arguments: str, timeout: float | None = None) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [engine, *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )
