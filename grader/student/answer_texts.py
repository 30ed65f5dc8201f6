"""Tells, from the text alone, which code belongs to which task. It decides only what is checked first."""

import re
from collections import defaultdict

from grader.intake.matching import Sources
from grader.model.topic import TopicSpec

_BLOCK_START = re.compile(r"\n(?=[^\s)\]}#])")
_KEYWORD = re.compile(r"^(def|class) +")


def answer_texts(sources: Sources, topic: TopicSpec) -> dict[str, str]:
    """Return, by task id, the cell of each task's stub, or else the blocks that begin with its name."""
    owners = {name: task.name for task in topic.tasks for name in (*task.variables, task.name)}
    texts: dict[str, str] = defaultdict(str)
    cells = (cell for source, _ in sources.with_work(topic) for cell in source.cells if cell.is_code)
    for cell in cells:
        for block in _BLOCK_START.split(cell.text):
            if task := owners.get(cell.task or re.split(r"\W", _KEYWORD.sub("", block), maxsplit=1)[0]):
                texts[f"{topic.name}.{task}"] += block
    return texts
