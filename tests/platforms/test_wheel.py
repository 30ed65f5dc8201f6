import io
import shutil
import subprocess
import zipfile
from pathlib import Path

from installs import CHECKOUT, environment

from grader.platforms import wheel


def names(content):
    return zipfile.ZipFile(io.BytesIO(content)).namelist()


def test_the_wheel_for_other_machines_holds_no_course():
    bundled = [name for name in names(wheel.build_wheel()) if name.startswith("grader/bundled/")]
    assert bundled
    assert all(name.startswith("grader/bundled/templates/reports/") for name in bundled)


def test_the_whole_wheel_has_the_files_of_an_ordinary_build():
    from hatchling.builders.wheel import WheelBuilder

    ordinary = {file.distribution_path for file in WheelBuilder(str(CHECKOUT)).recurse_included_files()}
    ours = {name for name in names(wheel.build_wheel(with_courses=True)) if ".dist-info/" not in name}
    assert ours == ordinary


def test_an_installed_copy_writes_the_same_wheel_as_a_checkout(tmp_path, course, grade):
    python = environment(tmp_path / "installed", None)
    whole = wheel.build_wheel(with_courses=True)
    zipfile.ZipFile(io.BytesIO(whole)).extractall(next(python.parent.parent.glob("lib/*/site-packages")))
    printed = grade("container", cwd=course, python=python)
    folder = course / ".fairmark/container"
    assert (folder / wheel.NAME).read_bytes() == whole
    assert "docker build -t fairmark .fairmark/container" in printed
    assert (folder / "Dockerfile").read_bytes() == (CHECKOUT / "Dockerfile").read_bytes()


def test_the_install_command_of_the_dockerfile_works(course, grade, ci_machine):
    grade("container", cwd=course)
    folder = course / ".fairmark/container"
    lines = (folder / "Dockerfile").read_text("utf-8").replace("\\\n", "").splitlines()
    command = next(line for line in lines if "pip install" in line).removeprefix("RUN ")
    command = command.replace("/source", str(folder)) + f" && cd {course} && grade start ../mine"
    subprocess.run(["sh", "-c", command], env=ci_machine, check=True)
    assert not folder.exists()
    assert (course.parent / "mine/exercises").is_dir()


def test_docker_gets_what_a_build_needs_and_no_solution(tmp_path):
    from hatchling.builders.wheel import WheelBuilder

    rules = (CHECKOUT / ".dockerignore").read_text("utf-8").splitlines()
    taken = [CHECKOUT / rule[1:] for rule in rules if rule.startswith("!")]
    assert "*" in rules and CHECKOUT / "solutions" not in taken
    for path in filter(Path.exists, taken):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, tmp_path / path.name)
    (built,) = WheelBuilder(str(tmp_path)).build(directory=str(tmp_path / "dist"), versions=["standard"])
    assert Path(built).name == wheel.NAME
