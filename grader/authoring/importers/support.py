"""Finds the data, pictures and modules that belong to a notebook, and their places in the course."""

import re
from collections.abc import Container, Mapping
from pathlib import Path, PurePosixPath

from grader.authoring.importers.assignment import OriginalAssignment
from grader.course.handout import is_junk
from grader.course.layout import Course
from grader.files.other_graders import without_nose

_NEVER = re.compile(
    r"(^|/)(\.|(dist|autograder|student|venv)/)|\.ipynb$|^gradebook\.db$"
    r"|^(requirements\.txt|environment\.ya?ml|autotests\.yml|nbgrader_config\.py|otter_config\.json)$"
)
_SAVES = (
    r"(to_\w+|save\w*|imwrite|imsave)\(\s*['\"]{0}|%%(write)?file +{0}"
    r"|open\(\s*['\"]{0}['\"], *(mode *= *)?['\"][wx]"
)
_OURS = ("checks", "keys", "conftest.py", "course.toml", "release.json")
_TOOLS = re.compile(r"(?i)otter|nbgrader|nose|okpy|jupyter|ipykernel|notebook|nbconvert|nbformat")


def support_files(
    assignment: OriginalAssignment,
    folder: Path,
    course: Course,
    topic: str,
    everything: bool,
    earlier: Container[str],
    secrets: Mapping[bytes, str],
) -> dict[str, bytes]:
    """Return the files by their paths in the course. Where a path changes, the assignment's text does too.

    `secrets` says, by a file's content, what it would give away.
    """
    tests = [test for question in assignment.questions for test in question.tests]
    public = "\n".join([*(cell.text for cell in assignment.cells), *(t.code for t in tests if not t.hidden)])
    hidden = "\n".join(test.code for test in tests if test.hidden)
    entries = {path.name: path for path in sorted(folder.iterdir())}
    for name in (
        *assignment.files,
        *assignment.private_files,
        *re.findall(r"""["'(](\.\./[^"'()\n]*\w)""", public + hidden),
    ):
        if (folder / name).exists() and not Path(name).is_absolute():
            top = name if name.startswith("..") else "".join(PurePosixPath(name).parts[:1])
            entries |= {top: folder / top} if top else {}
        elif name in assignment.files:
            assignment.notes.append(f"{name}: not copied, because it is not beside the notebook.")
    for _ in range(2):  # a module may name further files
        modules = (path for name, path in entries.items() if name.endswith(".py") and _names(public, name))
        public += "".join(path.read_text(errors="replace") for path in modules)
    uncommented = re.sub(r"(?m)^[ \t]*#.*", "", public)
    files: dict[str, bytes] = {}
    for name, path in entries.items():
        if course.root.is_relative_to(path.resolve()) or path.resolve() in (
            course.exercises,
            course.solutions,
        ):
            continue
        is_listed = _is_among(name, assignment.files)
        was_handed_out = is_listed or assignment.tool == "nbgrader"
        is_private = not is_listed and not _names(public, name) and not everything
        if path.is_file() and _names(hidden, name) and _content(path) in secrets:
            is_private = not (was_handed_out and _names(public, name))
        if is_private and not (_names(hidden, name) or _is_among(name, assignment.private_files)):
            continue
        inner = re.sub(r"^(\.\./)+", "", name)
        own = {}
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            relative = (PurePosixPath(inner) / file.relative_to(path).as_posix()).as_posix()
            if not file.is_file() or is_junk(relative) or _NEVER.search(relative):
                continue
            saving = re.search(_SAVES.format(rf"(\./)?{re.escape(relative)}"), uncommented)
            if saving and relative not in uncommented[: saving.start()] and not is_listed:
                assignment.notes.append(f"{relative}: not copied, because the notebook writes it.")
                continue
            if (secret := secrets.get(content := _content(file))) and not is_private:
                is_used = _names(public, file.name) or _names(public, f"{name}.py")  # the second as a package
                if not (was_handed_out and is_used):
                    assignment.notes.append(f"{relative}: not copied, because it {secret}.")
                    continue
                assignment.notes.append(
                    f"LOOK: students get {relative}, as they did before, but it {secret}."
                )
            own[relative] = content
        place = "solutions/checks/" if is_private else "exercises/"
        is_taken = inner in (*_OURS, f"{topic}.py") or any(
            (course.root / place / file).is_file() and (course.root / place / file).read_bytes() != content
            for file, content in own.items()
            if place + file not in earlier
        )
        if own and is_taken and not is_private:
            place += f"{topic}_files/"
            assignment.notes.append(
                f"{name}: is now in {place}, because the course has another file of that name."
            )
        new = f"../{place}{inner}" if is_private else place.removeprefix("exercises/") + inner
        if own and new != name:
            _rename(assignment, name, new, not is_private)
        files |= {place + file: content for file, content in own.items()}
    return files


def requirements(assignment: OriginalAssignment, course: Course) -> str:
    """Return exercises/requirements.txt with the assignment's libraries. Their old versions are left out."""
    file = course.exercises / "requirements.txt"
    lines = file.read_text("utf-8-sig").splitlines() if file.exists() else []
    known = {re.split(r"[^\w.-]", line)[0].lower() for line in lines}
    names = (
        found[1]
        for line in assignment.requirements
        if (found := re.match(r"(\w[\w.-]*) *([=<>~!\[#;]|$)", line))
    )
    lines += [name for name in dict.fromkeys(names) if name.lower() not in known and not _TOOLS.match(name)]
    return "".join(f"{line}\n" for line in lines)


def _is_among(name: str, listed: list[str]) -> bool:
    return any(PurePosixPath(each).is_relative_to(name) for each in listed)


def _names(text: str, name: str) -> bool:
    module = re.escape(name.removesuffix(".py"))
    as_file = (
        rf"(?<![\w.-]){re.escape(name)}(?![\w-])" if "." in name else rf"""["'(/]{module}/|["']{module}["']"""
    )
    if (path := PurePosixPath(name)).suffix not in ("", ".py"):  # the code may put its name together
        as_file += rf"""|["']{re.escape(path.stem)}["']|[*}}"']{re.escape(path.suffix)}["']"""
    return bool(re.search(rf"(?m){as_file}|^\s*(from|import) ([\w., ]*, *)?{module}\b", text))


def _content(file: Path) -> bytes:
    content = file.read_bytes()
    return without_nose(content.decode("latin-1")).encode("latin-1") if file.suffix == ".py" else content


def _rename(assignment: OriginalAssignment, old: str, new: str, is_public: bool) -> None:
    def renamed(text: str) -> str:
        text = re.sub(rf"""(?<=["'(])(\./)?{re.escape(old)}(?=["')/])""", lambda _: new, text)
        module, dotted = re.escape(old.removesuffix(".py")), new.removesuffix(".py").replace("/", ".")
        if is_public:
            text = re.sub(rf"(?m)^(\s*)import ({module})[ \t]*$", rf"\1import {dotted} as \2", text)
            text = re.sub(rf"(?m)^(\s*(?:from|import)) {module}(?=\.| import| as)", rf"\1 {dotted}", text)
        return text

    for cell in assignment.cells:
        cell.text = renamed(cell.text)
    for test in (test for question in assignment.questions for test in question.tests):
        test.code = renamed(test.code)
