"""The id that a student enters in their work, and the variant of the data that follows from it."""

import re
import unicodedata
from collections.abc import Iterable

from grader.files.disk import digest
from grader.intake.matching import CodeFile, Sources
from grader.model.topic import TopicSpec

_ENTERED = re.compile(
    r"""(?m)^[ \t]*+STUDENT_ID *+(?:: *+\w++ *+)?= *+(?:\w?(["'])([^\n]{0,100}?)\1|(\d{1,100}))"""
)


def plain_id(text: object) -> str:
    """Capitals, spaces, punctuation and leading zeros make no difference."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(text)).casefold()).lstrip("0")


def variant_of(student_id: object, topic: TopicSpec) -> int:
    """Variants count from 1. Without an id, or without variants, 0 stands for the course's own data."""
    plain = plain_id(student_id)
    return int(digest(f"{topic.name}/{plain}"), 16) % topic.variants + 1 if plain and topic.variants else 0


def entered_id(sources: Sources, topic: TopicSpec) -> str:
    """Return the id in the work on this topic, or else in another file: it need be entered only once."""
    own = [source for source, _ in sources.with_work(topic)]
    named = [source for source in sources.readable if topic.name in sources.topics_named(source.file)]
    return _first_id([*own, *named, *sources.readable])


def _first_id(files: Iterable[CodeFile]) -> str:
    found = (text or digits for file in files for _, text, digits in _ENTERED.findall(file.code)[::-1])
    return next(filter(plain_id, found), "")
