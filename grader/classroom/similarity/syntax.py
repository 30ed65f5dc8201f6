"""Parses an answer even if some of its lines are not Python."""

import ast
import re
import warnings

LONG_STRING = r'''"""(?:[^"]++|"(?!""))*+(?:""")?''' r"""|'''(?:[^']++|'(?!''))*+(?:''')?"""
_MOST_REPAIRS = 30
_OPENS_BLOCK = re.compile(r"\s*+(?:def|class|if|elif|else|for|while|try|except|with)\b")


def parsed(text: str) -> list[ast.stmt]:
    """Return the statements. A faulty line is mended if that is easy, and otherwise left out."""
    lines, untried = text.replace("\0", " ").replace("\xa0", " ").expandtabs(4).split("\n"), {}
    for _ in range(_MOST_REPAIRS):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            row = min(error.lineno or 1, len(lines)) - 1
            if row not in untried:
                untried[row] = _repairs(lines, row, error)
            lines[row] = untried[row].pop(0) if untried[row] else ""
        except (ValueError, MemoryError, RecursionError):
            break
    return []


def _repairs(lines: list[str], row: int, error: SyntaxError) -> list[str]:
    code, indent = lines[row].partition("#")[0].strip(), _indent(lines[row])
    if isinstance(error, IndentationError):
        above = next((line for line in reversed(lines[:row]) if line.strip()), "")
        indent = _indent(above) + "    " * above.rstrip().endswith(":")
    closed = code.removesuffix(":") + "]" * (code.count("[") - code.count("]"))
    closed += ")" * (code.count("(") - code.count(")"))
    if _OPENS_BLOCK.match(code):
        stand_in = f"def {name[1]}():" if (name := re.match(r"def (\w+)", code)) else "if unreadable:"
        return [f"{indent}{closed}:", indent + stand_in, f"{indent}pass"]
    return [indent + closed, f"{indent}pass"]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
