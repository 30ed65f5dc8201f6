"""Recognises an untouched stub from its text, as the judge never parses a student's code."""

import re

_GAP = r"(?:\s|#[^\n]*+)*+"
_DOCSTRING = rf"""(?:[rR]?(?:"{{3}}(?:[^"]++|"(?!""))*+"{{3}}|'{{3}}(?:[^']++|'(?!''))*+'{{3}}){_GAP})?"""
_BRACKETS = r"\((?:[^()]++|\([^()]*+\))*+\)"
_NOTHING = rf"(?:(?:raise NotImplementedError(?:{_BRACKETS})?|pass\b|\.\.\.){_GAP})*+"
_HEAD = rf"(?:def|class) \w++(?:{_BRACKETS})?[^:\n]{{0,200}}+:{_GAP}"
_STUB = re.compile(rf"(?:(?<=[ \t])@\w++{_GAP})*+{_HEAD}{_DOCSTRING}{_NOTHING}")
_LONGEST_STUB = 20_000  # characters


def is_stub(text: str, start: int) -> bool:
    """Tell whether the `def` or `class` at `start` holds nothing but placeholders."""
    position = start
    while stub := _STUB.match(text, position, start + _LONGEST_STUB):
        position = stub.end()
        if position == len(text) or text[position - 1] == "\n":
            return True
        if not text.startswith("class", start):
            break
    return False
