"""A class whose students each write their own odd programs, and a way to compare it without a batch."""

import random

from grader.classroom.similarity.answers import Author, Cohort, Excerpt
from grader.classroom.similarity.comparison import compare
from grader.files.notebooks import Cell
from grader.model.results import Code, Place
from grader.model.topic import TaskSpec, TopicSpec

USUAL = "def {name}(xs):\n    return sum(x * x for x in xs) / len(xs)\n"


def program(name, seed, lines=5):
    rng = random.Random(f"{name} {seed}")

    def value(depth=2):
        if not depth:
            return rng.choice(["x", "total", "len(xs)", "xs[0]", str(rng.randrange(2, 9))])
        form = rng.choice(["({} + {})", "({} - {})", "({} * {})", "max({}, {})", "min({}, {})", "abs({})"])
        return form.format(value(depth - 1), value(depth - 1))

    steps = "".join(
        f"        if {value(1)} < {value(1)}:\n            total += {value()}\n" for _ in range(lines)
    )
    return f"def {name}(xs):\n    total = 0\n    for x in xs:\n{steps}    return total\n"


def renamed(text):
    return text.replace("total", "acc").replace("xs", "data").replace("acc +=", "acc = acc +")


def honest(size=30, tasks="abc", lines=5):
    return {f"s{n}": {task: program(task, n, lines) for task in tasks} for n in range(size)}


def findings(students, handout=""):
    def answer(given):
        return given if isinstance(given, Excerpt) else Excerpt([Code(Place("t.py", 1), given)])

    names = dict.fromkeys(task for answers in students.values() for task in answers)
    topic = TopicSpec("t", "T", [TaskSpec(name, "", 1) for name in names])
    authors = [Author(id, "", {f"t.{k}": answer(v) for k, v in own.items()}) for id, own in students.items()]
    return compare(Cohort("", [topic], [Cell(handout)], authors), [])


def strong(students, handout=""):
    return [(p.first.id, p.second.id) for p in findings(students, handout).pairs if p.is_strong]
