"""Says what two answers have in common, line by line, and how many students have it too."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from grader.classroom.similarity.answers import Excerpt
from grader.classroom.similarity.evidence import TaskIndex
from grader.classroom.similarity.features import WORD, WORDS_IN_A_ROW, Features, Found
from grader.classroom.similarity.terms import number

_ENOUGH_OF_A_LINE = 0.6
_MOST_NAMES = 6


class Passage(NamedTuple):
    """A line of code, or a stretch of a written answer."""

    text: str
    holders: int = 0  # how many students have the rarest thing in it that the two share; 0 if it differs


@dataclass
class Match:
    task: str
    answers: tuple[Excerpt, Excerpt]
    passages: tuple[list[Passage], list[Passage]]
    answered: int
    rare: int  # what this many students share, or fewer, is rare
    reasons: list[str]


def match(
    task: str,
    index: TaskIndex,
    alike: int,
    answers: tuple[Excerpt, Excerpt],
    features: tuple[Features, Features],
) -> Match:
    answered = int(index.answered.sum())
    rare = max(2, answered // 20, alike if alike <= answered / 10 else 0)
    logic, spelling, names, prose, results = (
        kind.holders({feature for feature, _ in one} & {feature for feature, _ in other})
        for kind, one, other in zip(index.kinds, *features, strict=True)
    )

    def of_class(count: int) -> str:
        return f"{count} of {answered} students"

    reasons = [f"{of_class(alike)} gave an answer this close."] if answers[0].parts else []
    if answers[0].parts and answers[0].text.split() == answers[1].text.split():
        reasons.append("The two answers are the same, word for word.")
    elif logic and len({frozenset(feature for feature, _ in own.logic) for own in features}) == 1:
        reasons.append("The two answers take the same steps.")
    reasons += [f"Both are wrong, with the same results: {of_class(count)}." for count in results.values()]
    if prose and (count := min(prose.values())) <= rare:
        reasons.append(f"The same wording{'' if answers[0].is_prose else ' in comments'}: {of_class(count)}.")
    words = dict.fromkeys(answers[0].text.translate(_NOT_IN_NAMES).split())
    if odd := [
        f"`{word[:40]}`"
        for word in words
        if word.isidentifier() and word[1:] and 0 < names.get(number(word), 0) <= rare
    ]:
        reasons.append(f"The same unusual names: {', '.join(odd[:_MOST_NAMES])}.")

    def passages(answer: Excerpt, own: Features) -> list[Passage]:
        if answer.is_prose:
            return _stretches(answer.text, own.prose, prose)
        kinds = [_lines(own.logic, logic), _lines(own.spelling, spelling), _lines(own.prose, prose)]
        return [
            Passage(text, min((kind[line] for kind in kinds if line in kind), default=0))
            for line, text in enumerate(answer.text.split("\n"), 1)
        ]

    both = passages(answers[0], features[0]), passages(answers[1], features[1])
    return Match(task, answers, both, answered, rare, reasons)


_NOT_IN_NAMES = str.maketrans(dict.fromkeys("()[]{}:,=+-*/<>.%!&|", " "))


def _lines(found: Found, holders: dict[int, int]) -> dict[int, int]:
    """Return the lines that are mostly shared, each with the number of students who have its rarest part."""
    lines = defaultdict(list)
    for feature, line in found:
        lines[line].append(holders.get(feature, 0))
    return {
        line: min(filter(None, counts))
        for line, counts in lines.items()
        if sum(map(bool, counts)) >= _ENOUGH_OF_A_LINE * len(counts)
    }


def _stretches(text: str, found: Found, holders: dict[int, int]) -> list[Passage]:
    words, spans = list(WORD.finditer(text)), list[tuple[int, int, int]]()
    for feature, place in found:
        if count := holders.get(feature):
            start, end = words[place].start(), words[place + WORDS_IN_A_ROW - 1].end()
            if spans and start <= spans[-1][1]:
                start, _, before = spans.pop()
                count = min(count, before)
            spans.append((start, end, count))
    passages, done = [], 0
    for start, end, count in spans:
        passages += [Passage(text[done:start]), Passage(text[start:end], count)]
        done = end
    return [*passages, Passage(text[done:])]
