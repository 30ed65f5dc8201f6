"""Nothing from solutions/ leaves by any route, in whatever form it was left among the public files."""

import ast
import gzip
import html
import io
import json
import re
import shutil
import tarfile
import zipfile

import pandas as pd
import pytest

from grader.authoring.release import release
from grader.course import handout as handouts
from grader.course.handout import handout
from grader.files.zips import unpacked, zipped
from grader.model.errors import InputError
from grader.platforms.wheel import build_wheel

TOPIC = "first_steps"
SECRETS = [f"checks/test_{TOPIC}.py", f"{TOPIC}.py", f"alternatives/{TOPIC}/another_way.py"]


def renamed(text):
    names = "median MeanRegressor sunny_height values ordered middle model count rows plants centre".split()
    return re.sub(rf"(?<!\.)\b({'|'.join(names)})\b", r"my_\1", text).replace("test_", "try_")


def tarred(text):
    buffer, member = io.BytesIO(), tarfile.TarInfo("a.py")
    member.size = len(text.encode())
    with tarfile.open(fileobj=buffer, mode="w:xz") as archive:
        archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


FORMS = {
    "exercises/checks/commented.py": lambda text: f"# old\n{text}",
    "exercises/reformatted.txt": lambda text: re.sub("def |class ", "", ast.unparse(ast.parse(text))),
    "exercises/wrapped.txt": lambda text: text.replace("(", "(  # why\n    ").replace("def ", "def _"),
    "exercises/renamed.py": renamed,
    "exercises/commented_out.py": lambda text: re.sub("(?m)^", "# ", text),
    "exercises/wide.txt": lambda text: text.encode("utf-16"),
    "exercises/page.html": lambda text: re.sub(r"(?<![&#\w])(\w+)", r"<b>\1</b>", html.escape(text)),
    "exercises/notes.ipynb": lambda text: json.dumps({"cells": [{"source": text.splitlines(True)}]}),
    "datasets/table.csv": lambda text: "a,b\n" * 9000 + pd.Series(text.splitlines()).to_csv(index=False),
    "datasets/old.zip": lambda text: zipped({"inner.zip": zipped({"a": f"{text}#".encode()})}),
    "datasets/old.gz": lambda text: gzip.compress(f"{text}#".encode()),
    "datasets/old.tar.xz": lambda text: tarred(f"{text}#"),
}


def leave(course, name, content):
    (course.root / name).parent.mkdir(exist_ok=True)
    (course.root / name).write_bytes(content.encode() if isinstance(content, str) else content)


def refused(course, name):
    with pytest.raises(InputError, match=f"^{name} ") as error:
        handout(course, [TOPIC], "release")
    return str(error.value)


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("name", FORMS)
def test_a_copy_in_another_form(starter, secret, name):
    leave(starter, name, FORMS[name]((starter.solutions / secret).read_text("utf-8")))
    refused(starter, name)


@pytest.mark.parametrize("block", [2, 3, 4])
@pytest.mark.parametrize("change", [str, renamed])
def test_one_hidden_check(starter, block, change):
    leave(starter, "exercises/a.txt", change(starter.hidden_checks(TOPIC).read_text().split("\n\n\n")[block]))
    assert "solutions/checks/test_first_steps.py:" in refused(starter, "exercises/a.txt")


def test_a_hidden_check_in_a_lesson(starter):
    check = starter.hidden_checks(TOPIC).read_text().split("\n\n\n")[2]
    leave(starter, f"exercises/{TOPIC}.ipynb", json.dumps({"cells": [{"source": check}]}))
    assert "solutions/checks/test_first_steps.py:" in refused(starter, f"exercises/{TOPIC}.ipynb")


def test_links_are_followed(starter, tmp_path):
    (starter.datasets / "loop").symlink_to(starter.datasets)
    (starter.datasets / "broken").symlink_to(tmp_path / "absent")
    (starter.datasets / "more").symlink_to(shutil.copytree(starter.solutions / "checks", tmp_path / "more"))
    (starter.exercises / "lessons").symlink_to(starter.solutions / "lessons")
    assert "is a link into solutions/" in refused(starter, f"datasets/more/test_{TOPIC}.py")


def test_the_seed(starter):
    leave(starter, "datasets/README.md", f"Drawn with {starter.seed}.")
    assert "the seed" in refused(starter, "datasets/README.md")


PRIVATE = pd.DataFrame({"id": range(100, 140), "size": [n / 7 for n in range(40)], "label": ["a", "b"] * 20})


@pytest.mark.parametrize(
    "text",
    [
        PRIVATE.to_csv(),
        PRIVATE.iloc[::-1, ::-1].to_csv(sep=";", index=False),
        PRIVATE[:9].to_csv(index=False),
    ],
)
def test_private_data(starter, text):
    leave(starter, "solutions/datasets/held_out.csv", PRIVATE.to_csv(index=False))
    leave(starter, "datasets/spare.csv", text)
    assert "solutions/datasets/held_out.csv" in refused(starter, "datasets/spare.csv")


def test_what_students_are_meant_to_have_is_no_leak(starter):
    leave(starter, "solutions/datasets/held_out.csv", PRIVATE.to_csv(index=False))
    leave(
        starter,
        "solutions/datasets/all.csv",
        (starter.datasets / "example_plants.csv").read_text()
        + "".join(f"{n},sun,{n}\n" for n in range(50, 60)),
    )
    leave(starter, "datasets/features.csv", PRIVATE.drop(columns="label").to_csv(index=False))
    leave(starter, "datasets/sample_answer.csv", PRIVATE.assign(label="a").to_csv(index=False))
    leave(starter, "exercises/examples.txt", starter.visible_checks(TOPIC).read_text())
    assert "datasets/features.csv" in handout(starter, [TOPIC], "release").files


def test_the_bundled_course_raises_no_alarm():
    assert len(handouts.bundled_handout().manifest.topics) >= 12


@pytest.mark.parametrize("command", ["release", "classroom50", "gradescope"])
def test_every_command_takes_the_checked_handout(starter, tmp_path, grade_in, command):
    out = tmp_path / "out"
    leave(starter, "datasets/generators/make.py", "print('the recipe')")
    leave(starter, "datasets/old.txt", "# old\n" + starter.reference(TOPIC).read_text())
    done = grade_in(starter.root, command, out)
    assert (done.returncode, "datasets/old.txt holds the code" in done.stdout, out.exists()) == (
        2,
        True,
        False,
    )
    (starter.datasets / "old.txt").unlink()
    assert grade_in(starter.root, command, out).returncode == 0
    files = [file for file in (out, *out.rglob("*")) if file.is_file()]
    names = [name for file in files for name, _ in unpacked(str(file), file.read_bytes())]
    assert any(name.endswith("example_plants.csv") for name in names)
    assert not any("generators" in name for name in names)


@pytest.mark.parametrize("route", [handouts.bundled_handout, lambda: build_wheel(with_courses=True)])
def test_a_checkout_hands_out_its_own_course_checked(starter, monkeypatch, route):
    monkeypatch.setattr(handouts, "BUNDLED", starter.root)
    leave(starter, "exercises/old.txt", "# old\n" + starter.hidden_checks(TOPIC).read_text())
    with pytest.raises(InputError, match="exercises/old.txt is a near copy"):
        route()


@pytest.mark.parametrize(
    "added", ["week1/syllabus.pdf", "notes.txt", "week1/datasets/more.csv", "week1/.env"]
)
def test_a_release_drops_nothing_from_a_zip(starter, tmp_path, added):
    target = tmp_path / "week1.zip"
    for _ in range(2):
        release(starter, target, [TOPIC])
    with zipfile.ZipFile(target, "a") as archive:
        archive.writestr(added, "mine")
    with pytest.raises(InputError, match=f"would lose {added}"):
        release(starter, target, [TOPIC])
    assert zipfile.ZipFile(target).read(added) == b"mine"
