"""Finds the answers that an author has marked, and says what students get in their place."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from grader.course.names import lines_of
from grader.course.source import Source, SourceCell

YOUR_CODE = "# YOUR CODE HERE"
YOUR_ANSWER = "_Write your answer here._"
MAY_FAIL = "# This cell may raise an error."
_SECTIONS = "SOLUTION|PROMPT|HIDDEN TESTS|MARK SCHEME"
_MARKER = re.compile(
    rf"""\s*(?:(?:\"{{3}}|'{{3}});?\s*)?(?:#+|<!--|=+)?\s*(?:#+\s*)?"""
    rf"(BEGIN|END) +({_SECTIONS})( +NO PROMPT)?\s*(?:#+|-->|=+)?\s*"
)
_ON_CODE = re.compile(r"(\s*[^#\s].*?)\s*#+ ?SOLUTION( NO PROMPT)?\s*")
ON_PROSE = re.compile(r"\s*(\*\*|<strong>|<b>)SOLUTION:?(\*\*|</strong>|</b>):?")
_SPELLINGS = [
    *(f"{end} {section}" for end in ("BEGIN", "START", "END") for section in _SECTIONS.split("|")),
    *("SOLUTION", "SOLUTION NO PROMPT", "BEGIN SOLUTION NO PROMPT", "SOLUTION BEGIN", "SOLUTION END"),
    *("BEGIN ANSWER", "END ANSWER", "BEGIN TESTS", "END TESTS"),
]


@dataclass(frozen=True)
class Block:
    lines: range  # with the markers
    prompt: str  # what students get instead
    is_answer: bool = True  # False for a prompt of the author's own, hidden tests or a mark scheme


def has_markers(source: Source) -> bool:
    return any(
        _ON_CODE.fullmatch(line) or "#" in line and _MARKER.fullmatch(line)
        for line in source.lines
        if "SOLUTION" in line
    )


def marked_blocks(source: Source) -> list[Block]:
    """Return the marked parts in order, or raise CourseError for a marker that would let an answer out."""
    found = [block for cell in source.cells for block in _blocks(source, cell)]
    outer = [
        block
        for block in found
        if not any(other.lines != block.lines and set(block.lines) <= set(other.lines) for other in found)
    ]
    return sorted(dict.fromkeys(outer), key=lambda block: block.lines.start)


def is_marker(line: str) -> bool:
    return bool(_MARKER.fullmatch(line))


def _blocks(source: Source, cell: SourceCell) -> Iterator[Block]:
    opened: tuple[int, re.Match[str]] | None = None
    for number in cell.lines:
        line = source.lines[number - 1]
        marker = _MARKER.fullmatch(line)
        if marker and marker[1] == "BEGIN":
            if opened:
                break
            opened = number, marker
        elif marker:
            if not opened or opened[1][2] != marker[2]:
                advice = f"Add `### BEGIN {marker[2]}` above it, in the same cell."
                raise source.error(number, f"END {marker[2]} has no BEGIN. {advice}")
            yield _between(source, cell, range(opened[0], number + 1), opened[1])
            opened = None
        elif cell.kind == "code" and (marked := _ON_CODE.fullmatch(line)):
            yield from [] if opened else [_statement(source, number, not marked[2])]
        elif cell.kind != "code" and not opened and ON_PROSE.match(line):
            yield Block(range(number, cell.lines.stop), YOUR_ANSWER)
            return
        elif _is_mistyped(line, cell, is_inside=bool(opened)):
            raise source.error(
                number,
                f"`{line.strip()}` looks like a mistyped marker, so students could get the answer. Write "
                "`### BEGIN SOLUTION` above the answer and `### END SOLUTION` below it, or end a line "
                "of code with `# SOLUTION`. If it is no marker, use other words.",
            )
    if opened:
        number, section = opened[0], opened[1][2]
        advice = f"Add `### END {section}` below it, in the same cell."
        raise source.error(number, f"BEGIN {section} has no END. {advice}")


def _is_mistyped(line: str, cell: SourceCell, is_inside: bool) -> bool:
    is_comment = "#" in line or line.lstrip().startswith(("<!--", "**", "==", "BEGIN", "END"))
    text = line.rpartition("#")[2] if cell.kind == "code" and not line.rstrip().endswith("#") else line
    words = " ".join(re.findall(r"[^\W_]+", text.rstrip("# ").rpartition("#")[2]))
    if re.search(r"(BEGIN|END)[ _-]*SOLUTION|#\s*SOLUTION\b", re.sub(r"`[^`]*`", "", line)):
        return True
    close = get_close_matches(words.upper(), _SPELLINGS, 1, 0.85) if is_comment and len(words) < 30 else []
    # Inside an answer, "Solution" may be its heading. "Resolution" and "Evolution" are other words.
    return bool(close) and words[0].upper() == close[0][0] and not (is_inside and close == ["SOLUTION"])


def _between(source: Source, cell: SourceCell, lines: range, marker: re.Match[str]) -> Block:
    if marker[2] == "PROMPT":
        return Block(lines, "\n".join(source.lines[lines.start : lines.stop - 2]), is_answer=False)
    if marker[2] != "SOLUTION" or marker[3]:
        return Block(lines, "", is_answer=marker[2] == "SOLUTION")
    if cell.kind != "code":
        return Block(lines, YOUR_ANSWER)
    inside = [node for node in ast.walk(source.tree) if isinstance(node, ast.stmt) and node.lineno in lines]
    indent = _indent(source.lines[(min(node.lineno for node in inside) if inside else lines.start) - 1])
    if not indent:
        return Block(lines, YOUR_CODE)
    ends = any(isinstance(node, ast.Return) and node.col_offset == len(indent) for node in inside)
    return Block(lines, f"{indent}{YOUR_CODE}\n{indent}{'raise NotImplementedError' if ends else '...'}")


def _statement(source: Source, number: int, with_prompt: bool) -> Block:
    """Cut the whole statement, whichever of its lines is marked. Of `if` and `for`, cut only the header."""
    tops = [node for node in source.tree.body if number in lines_of(node)]
    nodes = ast.walk(ast.Module(tops, []))
    around = [node for node in nodes if isinstance(node, ast.stmt) and number in lines_of(node)]
    if not around:  # one of IPython's commands
        return Block(range(number, number + 1), YOUR_CODE * with_prompt)
    starts = [node for node in around if lines_of(node).start == max(lines_of(n).start for n in around)]
    node = starts[0]
    lines, first = lines_of(node), source.lines[node.lineno - 1]
    match node:
        case ast.If(test=head) | ast.For(iter=head) if number <= (head.end_lineno or 0) < node.body[0].lineno:
            end = next(
                n for n in range(head.end_lineno or 0, lines.stop) if _ends_header(source.lines[n - 1])
            )
            lines = range(node.lineno, end + 1)
            opening = f"for {ast.unparse(node.target)} in" if isinstance(node, ast.For) else first.split()[0]
            prompt = f"{opening.partition('(')[0] if isinstance(node, ast.If) else opening} ...:"
        case ast.Assign():
            prompt = "".join(f"{_target(source, target)} = " for target in node.targets) + _blanks(node)
        case ast.AnnAssign():
            prompt = f"{_target(source, node.target)}: {ast.unparse(node.annotation)} = ..."
        case ast.Return():
            prompt = "return ..."
        case _:
            prompt = "..."
    return Block(lines, _indent(first) + prompt if with_prompt else "")


def _target(source: Source, target: ast.expr) -> str:
    if isinstance(target, ast.Name):
        return target.id
    return ast.get_source_segment(source.python, target) or ast.unparse(target)


def _blanks(node: ast.Assign) -> str:
    """One `...` for each name, so that the untouched line runs."""
    return ", ".join(["..."] * len(getattr(node.targets[0], "elts", [0])))


def _ends_header(line: str) -> bool:
    return bool(re.search(r":\s*(#.*)?$", line))


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
