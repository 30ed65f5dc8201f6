"""Further installations of fairmark for tests. They borrow this environment's libraries, to be quick."""

import io
import os
import stat
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from grader.platforms.wheel import build_wheel

CHECKOUT = Path(__file__).resolve().parent.parent
LIBRARIES = Path(sysconfig.get_path("purelib"))
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def environment(folder, fairmark, python=sys.executable, pip=False):
    """Make a virtual environment whose fairmark is "editable", from a "wheel", or None. Return its Python."""
    if sys.platform != "linux":
        pytest.skip("these environments stand for Linux machines")
    subprocess.run(
        [python, "-m", "venv", *([] if pip else ["--without-pip"]), folder], check=True, umask=0o022
    )
    packages = folder / "lib" / f"python{VERSION}" / "site-packages"
    lines = [LIBRARIES, CHECKOUT] if fairmark == "editable" else [LIBRARIES]
    (packages / "borrowed.pth").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    if fairmark == "wheel":
        zipfile.ZipFile(io.BytesIO(build_wheel())).extractall(packages)
    return folder / "bin" / "python"


def open_to_all(path):
    return all(part.stat().st_mode & stat.S_IXOTH for part in (path.resolve(), *path.resolve().parents))


def python_for_anyone():
    """Return an interpreter that another user can run with this environment's libraries."""
    for python in (Path(sys.executable), Path(f"/usr/bin/python{VERSION}")):
        if python.exists() and all(map(open_to_all, (python, LIBRARIES, CHECKOUT))):
            return python
    pytest.skip(f"no Python {VERSION} here can be run by an ordinary user")


def needs_root():
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("this takes root on Linux")
