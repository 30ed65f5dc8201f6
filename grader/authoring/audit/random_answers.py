"""Finds checks that only the reference's own random draws can pass."""

import ast
from collections.abc import Iterator

from grader.authoring.audit.findings import Finding
from grader.authoring.audit.harness import Harness
from grader.checking.case_run import Answer
from grader.checking.cases import Case
from grader.checking.suite import Suite

_MEND = (
    "Check what holds for every draw, such as the range and the mean. Or pass a generator or a seed, "
    "and name the exact call in the docstring, such as `rng.permutation(n)` or `np.random.rand(n)`."
)


def compared_draws(harness: Harness) -> Iterator[Finding]:
    suite = harness.judge.topic(harness.topic).suite
    for name, definition in harness.reference.tasks.items():
        parts = (n for n in ast.walk(definition.node) if isinstance(n, ast.FunctionDef | ast.ClassDef))
        if any(
            "random." in (ast.get_docstring(part) or "").replace("random. ", "").rstrip(".") for part in parts
        ):
            continue  # students are told which draws to make
        for check in suite.checks_of(name):
            if _depends_on_the_seed(suite, check.cases[-1]):
                claim = (
                    f"{suite.checks.place(check.cases[-1])}: this check compares random answers of {name}."
                )
                yield Finding(claim, "A right answer that draws from `default_rng()` would fail.", _MEND)
                break


def _depends_on_the_seed(suite: Suite, case: Case) -> bool:
    script = suite.scripts[case]
    is_compared = any(request.mode == "compare" for request in script.requests)
    for count, call in enumerate(script.calls if is_compared else (), 1):
        other = Answer(suite.oracle.reply("", f"{case.id} again", case.seed + 1, script.requests[:count]))
        if call.request.mode == "compare" and other.differs_from(call.answer, call.request.tolerance):
            return True
    return False
