"""Prepares the kernel of a notebook that has no workspace around it, as on Colab.

The notebook's set-up cell runs this before fairmark's libraries are installed, so it imports none of them.
"""

import filecmp
import importlib
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

WORKSPACE_VARIABLE = "FAIRMARK_WORKSPACE"
NOTEBOOK_FOLDER_VARIABLE = "FAIRMARK_NOTEBOOK_FOLDER"


def set_up(unpacked: Path) -> None:
    """`unpacked` holds library/, workspace/, requirements.txt, and given.txt: the data and helpers."""
    workspace = unpacked / "workspace"
    if str(unpacked / "library") not in sys.path:
        sys.path.insert(0, str(unpacked / "library"))
    if lacking := list(filter(_is_lacking, _lines(unpacked / "requirements.txt"))):
        _install(lacking, unpacked / "requirements.txt")
    os.environ[WORKSPACE_VARIABLE] = str(workspace)
    os.environ["FAIRMARK_DATASETS"] = str(workspace / "datasets")

    top = Path(os.environ.setdefault(NOTEBOOK_FOLDER_VARIABLE, str(Path.cwd())))
    # Code that reads ../datasets must run one folder down, as nothing may be put above the notebook.
    beside = top / "exercises" if (unpacked / "reads_above").exists() else top
    for name in _lines(unpacked / "given.txt"):
        is_beside = name.startswith("exercises/")
        _give(workspace / name, beside / name.removeprefix("exercises/") if is_beside else top / name)
    if beside != top:
        beside.mkdir(exist_ok=True)
        os.chdir(beside)
        sys.path.append(str(beside))
        print(f"This notebook works in {beside}. Put any files of your own there.")
    importlib.invalidate_caches()
    print("Ready. Run the next cell, then work from top to bottom.")


def _lines(file: Path) -> list[str]:
    return list(filter(None, file.read_text("utf-8").splitlines()))


def _is_lacking(line: str) -> bool:
    from packaging.requirements import InvalidRequirement, Requirement  # every Jupyter kernel has it

    try:
        wanted = Requirement(re.split(r"(?:^|\s)#", line)[0].strip())
        if wanted.marker and not wanted.marker.evaluate():
            return False
        return not wanted.specifier.contains(version(wanted.name), prereleases=True)
    except InvalidRequirement:  # a comment, an option or a bare URL
        return bool(re.match(r"\s*[\w+]+://", line))
    except PackageNotFoundError:
        return True


def _install(lacking: list[str], requirements: Path) -> None:
    """pip leaves alone every library that is new enough, so a hosted kernel keeps its own versions."""
    print(f"Installing {', '.join(lacking)} ...")
    uv = None if find_spec("pip") else shutil.which("uv")
    install = (
        [uv, "pip", "install", "--python", sys.executable] if uv else [sys.executable, "-m", "pip", "install"]
    )
    done = subprocess.run(
        [*install, "--quiet", "-r", requirements], capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise RuntimeError(
            f"{done.stderr[-1500:]}\nThese libraries could not be installed: {', '.join(lacking)}. "
            "Check that this notebook may use the internet, and run this cell again."
        )
    importlib.invalidate_caches()
    if loaded := [name for line in lacking if (name := re.split(r"\W", line)[0]) in sys.modules]:
        print(f"An older {loaded[0]} is still in use. Restart the kernel, and run this cell again.")


def _give(source: Path, target: Path) -> None:
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    elif not filecmp.cmp(source, target, shallow=False):
        print(f"{target} differs from the course's file, and is kept. Delete it to get the course's again.")
