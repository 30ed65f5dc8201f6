"""The first cell of a notebook that stands alone. It carries fairmark, the visible checks and the data."""

import base64
import re

_NAME = "_set_up_fairmark"
_CELL = f"""# @title Set-up: run this cell first, and again after a restart {{display-mode: "form"}}
# The long line holds fairmark, the checks and the data. Leave this cell as it is; marking skips it.
def {_NAME}(packed):
    import base64, hashlib, io, lzma, pathlib, runpy, sys, zipfile

    if sys.version_info < (3, 11):
        raise RuntimeError("This notebook needs Python 3.11 or later. Choose a newer kernel.")
    folder = pathlib.Path.home() / ".cache/fairmark" / hashlib.sha256(packed.encode()).hexdigest()[:16]
    if not (folder / "unpacked").exists():
        zipfile.ZipFile(io.BytesIO(lzma.decompress(base64.b64decode(packed)))).extractall(folder)
        (folder / "unpacked").touch()
    runpy.run_path(str(folder / "library/grader/student/lone_notebook.py"))["set_up"](folder)


{_NAME}("PACKED")"""
_CALL = re.compile(rf"""{_NAME}\(\s*+["'][A-Za-z0-9+/=\s]*+["'],?\s*+\)""")


def set_up_cell(packed: bytes) -> str:
    return _CELL.replace("PACKED", base64.b64encode(packed).decode())


def without_set_up(text: str) -> str:
    """Blank the set-up in a cell, or in a notebook saved as a module. Other lines keep their places."""
    if _NAME not in text:
        return text
    kept, done = [], 0
    for call in _CALL.finditer(text):
        start = text.find(f"def {_NAME}(", done, call.start())
        is_whole = start >= 0 and text.count("\n", start, call.start()) <= 2 * _CELL.count("\n")
        start = start if is_whole and text.count("def ", start, call.start()) == 1 else call.start()
        kept += [text[done:start], "\n" * text.count("\n", start, call.end())]
        done = call.end()
    return "".join([*kept, text[done:]])
