"""Turns IPython's commands into plain Python, line for line. Nothing is ever run in a shell.

IPython's own transformer takes longer to import than a submission takes to grade, and it hides the code of
`%time` in a string.
"""

import ast
import re

CELL_MAGIC = re.compile(r"\A(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*+(%%(\w+)([^\n]*+))")
_RUNS_ITS_CODE = {"time", "timeit", "capture", "prun"}
_WITHOUT_PERCENT = (
    r"(?:pip3?|conda|mamba|cd|ls|cat|mkdir|run|time|timeit|env|matplotlib|pylab|load_ext) +[\w./~'\"-]"
)
_COMMAND = re.compile(
    rf"(\s*+)([\w.,()\[\]'\" ]++= *+)?(!|%++(?=[A-Za-z])|(?={_WITHOUT_PERCENT}))(\w*+) *+(.*)"
)
_HELP = re.compile(r"(\s*+)(?:\?++[\w.%*]++|[\w.%*]++\?++)\s*+$")
_PROMPT = re.compile(r"\s*+>>>(?: |$)")
_CONTINUATION = re.compile(r"\s*+\.\.\.(?: |$)")
_IPYTHON_PROMPT = re.compile(r"^ *+(?:In \[[\d ]*+\]|\.\.\.++): ?", re.MULTILINE)
_COLAB_TIMED_CELL = re.compile(
    r"^# Commented out IPython magic.*\n# %%(?:time|capture).*\n((?:#.*\n?)*+)", re.MULTILINE
)


def cell_as_python(magic: re.Match[str], is_cell: bool) -> str | None:
    """Return the Python that a cell with this `%%` line stands for, or None if it holds none."""
    above, body = magic.string[: magic.start(1)], magic.string[magic.end() :]
    if not is_cell or magic[2] in _RUNS_ITS_CODE:
        return above + body
    if magic[2] not in ("writefile", "file") or not magic[3].split():
        return None
    *options, file = magic[3].split()
    opened = f"open({file!r}, {'a' if options else 'w'!r}, encoding='utf-8')"
    return f"{above}with {opened} as __writefile__: __writefile__.write({body[1:] + chr(10)!r})"


def rewrite(lines: list[str], row: int) -> bool:
    """Make Python of the line at `row`, if it is a command or has a prompt. Tell whether it was."""
    if prompt := _PROMPT.match(lines[row]):
        while prompt:
            lines[row] = lines[row][prompt.end() :]
            row += 1
            following = "".join(lines[row : row + 1])
            prompt = _PROMPT.match(following) or _CONTINUATION.match(following)
    elif asked := _HELP.match(lines[row]):
        lines[row] = f"{asked[1]}pass"
    elif command := _COMMAND.match(lines[row]):
        indent, target, mark, name, rest = command.groups("")
        python = "" if mark == "!" and name != "mkdir" else _line_as_python(name, rest)
        for below in range(row + 1, len(lines)):
            if python or not rest.endswith("\\"):
                break
            rest, lines[below] = lines[below], ""
        lines[row] = indent + target + (python or ("[]" if target else "pass"))
    else:
        return False
    return True


def _line_as_python(name: str, rest: str) -> str:
    words = re.findall(r"[^\s=]+", rest)
    match name:
        case "time" | "prun":
            return rest
        case "cd" if words:
            path = re.sub(r"\$(\w+)", r"{\1}", rest.removeprefix("-q ").strip("'\" ").replace("\\ ", " "))
            return f"__import__('os').chdir(f{path!r})"
        case "env" | "set_env" if len(words) == 2:
            return f"__import__('os').environ[{words[0]!r}] = {words[1]!r}"
        case "run" if script := re.fullmatch(r"(?:-i )?['\"]?(?:\./)?([\w/]+?)(?:\.py)?['\"]?\s*", rest):
            return f"from {script[1].replace('/', '.')} import *"
        case "mkdir" if folders := [word.strip("'\"") for word in words if word != "-p"]:
            return "; ".join(f"__import__('os').makedirs({folder!r}, exist_ok=True)" for folder in folders)
        case "pwd":
            return "__import__('os').getcwd()"
        case "pylab":
            return "import numpy as np; from pylab import *"
    return ""


def from_export(node: ast.stmt) -> str:
    """Return the command that Jupyter's export to .py has turned into this call, or ""."""
    target = f"{ast.unparse(node.targets[0])} = " if isinstance(node, ast.Assign) else ""
    match getattr(node, "value", None):
        case ast.Call(
            ast.Attribute(attr="run_cell_magic"), [ast.Constant(name), ast.Constant(rest), ast.Constant(body)]
        ):
            return f"%%{name!s} {rest!s}\n{body!s}"
        case ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant(name), ast.Constant(rest)]):
            return f"{target}%{name!s} {rest!s}"
    return ""


def as_typed(text: str) -> str:
    """Undo what Python would accept and misread: IPython's prompts, and Colab's export of `%%time` cells."""
    if text.lstrip().startswith("In ["):
        return _IPYTHON_PROMPT.sub("", text)
    return _COLAB_TIMED_CELL.sub(lambda found: "\n\n" + re.sub(r"(?m)^# ?", "", found[1]), text)
