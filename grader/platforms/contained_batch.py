"""Runs `grade batch` in a container, on a system that cannot confine student code."""

import csv
import io
import os
import re
import secrets
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path, PurePath
from typing import IO

from grader.classroom.inputs import Options, read_inputs
from grader.classroom.output.folder import Output
from grader.classroom.store.migration import open_store
from grader.classroom.store.records import RememberedOptions
from grader.course.layout import Course
from grader.model.errors import InputError
from grader.platforms.container import ask, find_engine, image_for

_TOP = "/private"  # only root can enter it, so no runner can where file permissions do the confining
_SHUT_IN = ["--rm", "--pull", "never", "--network", "none", "--security-opt", "label=disable"]
_OWN_STATUSES = (0, 2, 3, 130)


def run_contained(options: Options, output: Output, problem: str) -> int:
    """Grade, print what the batch prints, and return its exit status."""
    with open_store(output) as store:
        last = store.get(RememberedOptions) or RememberedOptions()
    inputs = read_inputs(options, output, last)  # a typing mistake should not wait for the image
    inputs.download.source.close()
    remembered, course = inputs.remembered, inputs.course
    files = {
        option: (output.root / name).resolve()
        for option, name in (("roster", remembered.roster), ("policy", remembered.policy))
        if name
    }
    engine = find_engine(problem)
    image = image_for(course, engine)
    print(f"Grading in a container, with {Path(engine).stem}.", file=sys.stderr)
    with output.claimed():  # made here, so that it is the user's
        pass

    submissions = options.submissions.resolve()
    given = [course.root, submissions, *files.values()]
    results = _mount(output.root)
    mounts = [*(_mount(path, "readonly") for path in dict.fromkeys([*given, *_links(course)])), results]
    arguments = [
        *("batch", inside(submissions), "--out", inside(output.root), "--course", inside(course.root)),
        *(f"--{o}={inside(files[o])}" if o in files else f"--no-{o}" for o in ("roster", "policy")),
        f"--topics={','.join(remembered.topics)}" if remembered.topics else "--no-topics",
        *(f"--{o}={value}" for o, value in (("column", options.column), ("jobs", options.jobs)) if value),
        *(f"--{o}" for o, is_set in (("reveal", options.reveal), ("regrade", options.regrade)) if is_set),
    ]
    try:
        status = _run(engine, [*mounts, image, *arguments], [*given, output.root])
    finally:
        if _has_strange_owner(output.root):  # as under Docker on Linux, which writes as root
            out = inside(output.root)
            ask(
                engine,
                "run",
                *_SHUT_IN,
                results,
                "--entrypoint=chown",
                image,
                "-hR",
                f"--reference={out}",
                out,
            )
    if status not in _OWN_STATUSES:
        raise InputError(
            f"The container stopped with status {status}. If the cause is not above, check that "
            f"{Path(engine).stem} may share these folders, and give it more memory or lower --jobs. "
            "The same command finishes the job."
        )
    if status in (0, 3) and len({path.anchor for path in (output.root, *files.values())}) > 1:
        with output.claimed(), open_store(output, to_write=True) as store:
            store.put(remembered)  # no relative path leads to another drive
    return status


def inside(path: PurePath) -> str:
    """Return where an absolute path is in the container. Paths keep their places relative to each other."""
    return "/".join([_TOP, *re.findall(r"[^\\/:?]+", path.anchor), *path.parts[1:]])


def _mount(path: Path, *options: str) -> str:
    fields = ["type=bind", f"source={path.resolve()}", f"target={inside(path)}", *options]
    with closing(io.StringIO()) as line:
        csv.writer(line, lineterminator="").writerow(fields)  # a folder's name may hold a comma
        return f"--mount={line.getvalue()}"


def _links(course: Course) -> list[Path]:
    """Return the links that lead out of the course, such as to a large data set."""
    tops = (course.exercises, course.solutions, course.datasets)
    links = (path for top in tops for path in (top, *top.rglob("*")) if path.is_symlink() and path.exists())
    return [link for link in links if not link.resolve().is_relative_to(course.root)]


def _run(engine: str, arguments: list[str], paths: list[Path]) -> int:
    name = f"fairmark-{secrets.token_hex(6)}"
    passed_on = [f"--env={variable}" for variable in ("FAIRMARK_NO_LANDLOCK",) if variable in os.environ]
    with subprocess.Popen(
        [engine, "run", *_SHUT_IN, f"--name={name}", *passed_on, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        # Ctrl-C is passed on below, once.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as process:
        streams = ((process.stdout, sys.stdout), (process.stderr, sys.stderr))
        relays = [threading.Thread(target=_relay, args=(*pair, paths), daemon=True) for pair in streams]
        for relay in relays:
            relay.start()
        while process.returncode is None:
            try:
                with suppress(subprocess.TimeoutExpired):  # Windows ignores Ctrl-C in an endless wait
                    process.wait(0.2)
            except KeyboardInterrupt:
                ask(engine, "kill", "--signal=INT", name)
        for relay in relays:
            relay.join()
    return process.returncode


def _relay(lines: Iterable[str], screen: IO[str], paths: list[Path]) -> None:
    """Show the container's lines, with paths as they are outside it."""
    outside = {inside(path): str(path) for path in paths}
    known = re.compile("|".join(map(re.escape, sorted(outside, key=len, reverse=True))))
    for line in lines:
        print(known.sub(lambda found: outside[found[0]], line), end="", file=screen, flush=True)


def _has_strange_owner(folder: Path) -> bool:
    owner = folder.stat().st_uid
    return any(path.lstat().st_uid != owner for path in folder.rglob("*"))
