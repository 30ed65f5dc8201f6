import ast
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.checking.compare import difference
from grader.execution.mutation.repairs import repairs
from grader.execution.protocol import Reply
from grader.execution.runner import errors
from grader.feedback.crashes import crash
from grader.feedback.variations import shrunk
from grader.files.snippets import Snippet
from grader.model.results import CodeLine, Place


@given(st.lists(st.integers(), max_size=40), st.integers())
def test_shrinking_keeps_order_and_keeps_rows_together(values, seed):
    values.sort()
    small = shrunk({"a": values, "b": [(v, "x") for v in values]}, Random(seed))
    assert small["a"] == sorted(small["a"]) == [v for v, _ in small["b"]]


def test_repairs_can_be_listed_for_real_code_and_nearly_all_are_python():
    snippet = Snippet((Path(__file__).parents[2] / "solutions/binning.py").read_text("utf-8"))
    functions = [Snippet(snippet.of(n)) for n in snippet.tree.body if isinstance(n, ast.FunctionDef)]
    texts = [
        each.edited([edit]) for each in functions for *_, edit in repairs(each, each.tree.body[0], {"np"})
    ]
    broken = 0
    for text in texts:
        try:
            ast.parse(text)
        except SyntaxError:
            broken += 1
    assert len(texts) > 200 and broken < len(texts) / 20


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("[][0]", "position that does not exist"),
        ("[1].sort()[0]", "is None"),
        ("[].pop[0]", "needs round brackets"),
        ("max([])", "is empty"),
        ("range(3 / 1)", "whole number"),
        ("np.ones(2) + np.ones(3)", "shapes"),
        ("np.ones(2).sum(axis=1)", "axis"),
        ("bool(np.ones(2))", "one True or False"),
        ("{}['age']", "'age'"),
        ("[] + 1", "`list`"),
    ],
)
def test_real_exceptions_are_put_in_plain_words(code, words):
    with pytest.raises(Exception) as caught:  # noqa: PT011
        eval(code, {"np": np})
    trace = [CodeLine(Place("a.py", 1), code)]
    reply = Reply(
        message=errors.describe(caught.value), exception=errors.builtin_class(caught.value), trace=trace
    )
    assert words in crash(reply).message


def test_long_texts_are_shown_where_they_differ():
    sentence = difference("a" * 500 + "left", "a" * 500 + "right")
    assert "left" in sentence and "right" in sentence
