"""Breaks an answer into small features, each a number. Two answers are compared by those that they share."""

import builtins
import keyword
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader.classroom.similarity.logic import steps_of
from grader.classroom.similarity.syntax import LONG_STRING, parsed
from grader.classroom.similarity.terms import number

WORD = re.compile(r"[^\W\d_]+")
WORDS_IN_A_ROW = 4
_TOKENS_IN_A_ROW = 4
_FIXED_WORDS = {*keyword.kwlist, *vars(builtins)} - {"_", "copyright", "credits", "exit", "license", "quit"}
_TOKEN = re.compile(
    rf"(?P<prose>#[^\n]*+|{LONG_STRING})"
    r"""|(?P<name>[^\W\d]\w*+)|(?P<end>\n)|"[^"\n]*+"?|'[^'\n]*+'?|\.?\w++|[-+*/<>=!]=|\S"""
)
Found = list[tuple[int, int]]  # a feature, and its line; in prose, the place of its first word


class Features(NamedTuple):
    logic: Found  # what the code does
    spelling: Found  # how it is written, apart from its names
    names: Found  # its names, and its lines letter for letter
    prose: Found  # runs of words in comments or in a written answer
    results: Found  # the wrong results that the code gave


def of_prose(text: str) -> Features:
    words = [number(word.casefold()) for word in WORD.findall(text)]
    return Features([], [], [], list(zip(_runs(words, WORDS_IN_A_ROW), range(len(words)), strict=False)), [])


def of_code(text: str, name: str, tasks: Collection[str]) -> Features:
    found = Features(list(_logic(text, name, tasks)), [], [], [], [])
    line, tokens, above = 1, [0], 0
    for token in _TOKEN.finditer(text + "\n"):
        if token.lastgroup == "prose":
            for offset, said in enumerate(token[0].split("\n")):
                found.prose.extend((feature, line + offset) for feature, _ in of_prose(said).prose)
            line += token[0].count("\n")
        elif token.lastgroup == "end":
            if tokens[1:]:
                runs = [*_runs([above, *tokens, 0], _TOKENS_IN_A_ROW), hash(tuple(tokens)), *_runs(tokens, 2)]
                opening = hash(tuple(tokens[:3]))
                runs.append(hash((above, opening)))
                above = opening
                found.spelling.extend((feature, line) for feature in runs)
            line, tokens = line + 1, [0]
        elif token.lastgroup == "name" and token[0] not in _FIXED_WORDS:
            tokens.append(1)
            found.names.append((number(token[0]), line))
        else:
            tokens.append(number(token[0]))
    lines = {line for _, line in found.spelling}
    found.names.extend((number(own.strip()), n) for n, own in enumerate(text.split("\n"), 1) if n in lines)
    return found


def _runs(items: list[int], length: int) -> Iterator[int]:
    return map(hash, zip(*(items[start:] for start in range(length)), strict=False))


def _logic(text: str, name: str, tasks: Collection[str]) -> Iterator[tuple[int, int]]:
    steps, terms = steps_of(parsed(text), name, tasks)
    for term in terms:
        for shape in set(term.shapes):
            yield shape, term.line
        for part in term.parts:
            yield hash((term.shapes[0], part.shapes[1])), term.line
    for action, tests in steps:
        # Returning a value is like assigning it and returning it later.
        what = action.parts[0] if action.parts and action.label in ("return", "assign") else action
        for test, holds in tests:
            yield hash((what.shapes[1], test.shapes[1], holds)), action.line
            yield hash((what.shapes[2], test.shapes[3], holds)), action.line
        yield hash((what.shapes[3], *sorted((test.shapes[3], holds) for test, holds in tests))), action.line
