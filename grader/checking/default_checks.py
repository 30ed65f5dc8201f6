"""The checks that a value, a choice or a file has when its author writes none."""

import inspect
import re
from collections.abc import Callable, Container, Iterator
from typing import Any

import pytest

from grader.checking.case_run import CaseFailed
from grader.checking.forms import OBJECT, forms, named_parts
from grader.checking.oracle import Oracle
from grader.model.kinds import CHOICE, kind
from grader.model.topic import MarkingGuide, TaskSpec, TopicSpec

DefaultCheck = Callable[..., None]


def visible_defaults(topic: TopicSpec, oracle: Oracle, checked: Container[str]) -> dict[str, DefaultCheck]:
    """Return test functions by name, for the tasks that have no visible check: those not in `checked`."""
    tasks = [task for task in topic.tasks if not kind(task).is_called and task.name not in checked]
    return {check.__name__: check for task in tasks for check in _visible(task, oracle)}


def hidden_defaults(
    topic: TopicSpec, oracle: Oracle, visible: Container[str], hidden: Container[str]
) -> dict[str, DefaultCheck]:
    """The same for hidden checks. The author has written checks for the tasks in `visible` and `hidden`."""
    checks = [
        _hidden(task, oracle, task.name in visible)
        for task in topic.tasks
        if not (
            kind(task).is_called
            or kind(task).by_person
            or task.practice
            or task.question
            or task.name in hidden
        )
        # A value that is declared on a function has just the checks that its author wrote, if any.
        if kind(task).has_place(task) or task.name not in visible
    ]
    return {check.__name__: check for check in checks}


def _visible(task: TaskSpec, oracle: Oracle) -> Iterator[DefaultCheck]:
    if kind(task) is CHOICE and task.practice:
        yield _test(task, "is_right", "The choice is right", lambda p: _judge(task, p(), oracle.guide(task)))
    elif kind(task) is CHOICE:
        title = "Names an option. Whether it is the right one is checked only at marking"
        yield _test(task, "names_an_option", title, lambda proxy: _letters(task, proxy()))
    elif task.question or task.code:
        check = _test(task, "is_answered", "Has an answer", lambda proxy: task.question or proxy())
        yield pytest.mark.weight(0)(check)
    elif kind(task).by_person:
        yield from [_test(task, "is_drawn", "Draws a plot", lambda proxy: proxy())] * task.plot
    else:
        title = "Has the right type and shape"
        yield _test(task, "has_its_form", title, lambda proxy: _has_form(task, proxy(), oracle.form(task)))


def _hidden(task: TaskSpec, oracle: Oracle, has_other_checks: bool) -> DefaultCheck:
    def matches(proxy: Any) -> None:
        if has_other_checks and OBJECT in oracle.form(task):
            pytest.skip("only the author's checks know how to judge an object")
        proxy.matches_reference()

    if kind(task) is CHOICE:
        return _test(task, "is_right", "The choice is right", lambda p: _judge(task, p(), oracle.guide(task)))
    what = "Shows the right data" if task.plot else "Prints the right text" if task.printed else ""
    return _test(task, "is_right", what or f"Has the right {'content' if task.file else 'value'}", matches)


def _test(task: TaskSpec, claim: str, title: str, run: Callable[[Any], object]) -> DefaultCheck:
    """Return a test that takes the task's fixture, as an author's test would."""

    def test(**fixtures: Any) -> None:
        run(fixtures[task.name])

    test.__name__ = test.__qualname__ = f"test_that_{task.name}_{claim}"
    test.__doc__ = title
    parameter = inspect.Parameter(task.name, inspect.Parameter.KEYWORD_ONLY)
    vars(test).update(__signature__=inspect.Signature([parameter]), default_of=task.name)
    return test


def _has_form(task: TaskSpec, answer: Any, form: str) -> None:
    for (name, part), wanted in zip(named_parts(task, answer).items(), form.split("\n"), strict=True):
        if wanted not in forms(part)[: 1 if task.file else None]:  # a file has no index to hold labels
            raise CaseFailed(f"{name} should be {wanted}, but it is {forms(part)[0]}.")


def _letters(task: TaskSpec, answer: Any) -> list[str]:
    """Return the letters of the chosen options. "b", "(B)", "A, C" and an option's own text all count."""
    options = CHOICE.letters(task)
    by_text = {text.strip().casefold(): letter for letter, text in options.items()}
    chosen: set[str] = set()
    for item in answer if type(answer) in (list, tuple, set, frozenset) else [answer]:
        text = item.strip() if isinstance(item, str) else "?"
        letters = set(re.sub(r"\band\b|[\s,;.()\[\]]", "", text).upper())
        is_letter = len(letters) == 1 and letters <= options.keys()
        chosen |= {by_text[text.casefold()]} if text.casefold() in by_text and not is_letter else letters
    if not chosen or not chosen <= options.keys() or len(chosen) > 1 and not task.multiple:
        raise CaseFailed(f"The options are {', '.join(options)}. {CHOICE.instruction(task)}")
    return sorted(chosen)


def _judge(task: TaskSpec, answer: Any, guide: MarkingGuide) -> None:
    chosen = _letters(task, answer)
    if chosen == guide.right:
        return
    if replied := [letter for letter in chosen if letter in guide.replies]:
        replies = (f"{f'{letter}: ' * task.multiple}{guide.replies[letter]}" for letter in replied)
        raise CaseFailed(" ".join(replies), mistake=f"option_{'_'.join(replied)}")
    raise CaseFailed(f"{', '.join(chosen)} is not the right choice.")
