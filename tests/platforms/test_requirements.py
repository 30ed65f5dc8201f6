import zipfile

import pytest

PLACES = ["exercises/requirements.txt", "requirements.txt"]


@pytest.mark.parametrize("places", [PLACES[:1], PLACES[1:], PLACES])
def test_every_platform_installs_the_courses_libraries(course, grade, places):
    libraries = ["networkx", "sympy"][: len(places)]
    for place, library in zip(places, libraries, strict=True):
        (course / place).write_text(library, "utf-8-sig")
    for command in ("gradescope ../a.zip", "classroom50 ../bundle", "container", "pipeline gitlab"):
        grade(*command.split(), cwd=course)
    for listed in (
        zipfile.ZipFile(course.parent / "a.zip").read("requirements.txt"),
        (course.parent / "bundle/requirements.txt").read_bytes(),
        (course / ".fairmark/container/requirements.txt").read_bytes(),
    ):
        assert listed.decode().split() == libraries
    assert " ".join(f"-r {place}" for place in places) in (course / ".gitlab-ci.yml").read_text()


def test_the_students_pipeline_installs_them_too(course, grade):
    (course / PLACES[0]).write_text("networkx")
    grade("release", "../homework", cwd=course)
    grade("pipeline", "gitlab", "../homework", cwd=course)
    assert f"-r {PLACES[0]}" in (course.parent / "homework/.gitlab-ci.yml").read_text()


def test_an_autograder_zip_with_a_file_of_the_users_is_kept(course, grade):
    for _ in range(2):
        grade("gradescope", cwd=course)
    with zipfile.ZipFile(course / "autograder.zip", "a") as archive:
        archive.writestr("deploy_key", "mine")
    assert "would lose deploy_key" in grade("gradescope", cwd=course, status=2)
