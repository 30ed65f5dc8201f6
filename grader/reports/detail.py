"""The instructor's view of one student: hidden cases, reasons to look, and the submitted files."""

from msgspec import Struct

from grader.model.graded import Graded
from grader.reports.obstacles import by_obstacle
from grader.reports.pages import render

TEXT_SUFFIXES = (".py", ".txt", ".md", ".toml", ".yml", ".yaml", ".r")
MOST_SHOWN = 20
LONGEST_TEXT = 200_000  # bytes


class File(Struct):
    name: str
    size: int
    graded: bool
    lines: list[str] = []
    notebook: str = ""  # a whole HTML document, for a sandboxed frame
    remark: str = ""


def detail_page(graded: Graded, files: dict[str, bytes]) -> str:
    names = sorted(files, key=lambda name: (name not in graded.files, not _readable(name), name))
    shown = [
        _file(File(name, len(files[name]), name in graded.files), files[name], position < MOST_SHOWN)
        for position, name in enumerate(names)
    ]
    return render(
        "detail.html",
        result=graded.result,
        hidden=graded.hidden,
        attention=graded.attention,
        files=shown,
        hindrances=by_obstacle([(graded.result.student, graded.obstacles)]),
    )


def _readable(name: str) -> bool:
    return name.lower().endswith((*TEXT_SUFFIXES, ".ipynb"))


def _file(file: File, content: bytes, wanted: bool) -> File:
    if not (file.graded or wanted and _readable(file.name)):
        return file
    if ".ipynb" in file.name.lower():
        # Imported late: a class of modules needs no Markdown parser.
        from grader.reports.notebook import notebook_document

        file.notebook = notebook_document(content) or ""
        if file.notebook:
            return file
        file.remark = "This is not a readable notebook, so its text is shown. "
    if len(content) > LONGEST_TEXT and not (file.graded and file.name.lower().endswith(".py")):
        file.remark += f"Only the first {LONGEST_TEXT:,} bytes are shown."
        content = content[:LONGEST_TEXT]
    text = content.decode("utf-8-sig", errors="replace")
    file.lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    return file
