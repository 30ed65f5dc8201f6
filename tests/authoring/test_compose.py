import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.authoring.audit.equivalents import Equivalent
from grader.authoring.audit.mutants import mutants
from grader.authoring.compose import compose
from grader.authoring.reference import Definition

REFERENCE = """
import math
import not_installed
from grader import task, value

TABLE = {}
TABLE["two"] = 2

@task()
def double(x):
    return x * TABLE["two"]

@task(uses=["double"])
def quadruple(x):
    return double(double(x))

@double.mistake("One too many.", id="off")
def plus_one(x):
    return double(x) + 1

@plus_one.variant
def by_way_of_another_task(x):
    return (lambda double: double)(quadruple(x) // 2) + plus_one(0) + 1

@task()
class Box:
    def size(self):
        return math.floor(2.5)

@Box.mistake("Too big.")
class Big(Box):
    def size(self):
        return super().size() + Box().size()

@value()
def base():
    return double(5)

@value()
def answer():
    return base() + 1

@answer.mistake("Negated.")
def negated():
    return -answer()
"""


def run(reference, tasks, *wrong):
    forms = {
        form.task: form.definition for form in reference.wrong_forms if form.definition.names[0] in wrong
    }
    names = {}
    exec(compose(reference, tasks, forms), names)
    return names


def test_only_what_a_task_needs_is_composed(reference_of):
    names = run(reference_of(REFERENCE), ["quadruple"])
    assert names["quadruple"](3) == 12
    assert set(names) - {"__builtins__"} == {"TABLE", "double", "quadruple"}


def test_variants_belong_to_their_mistake(reference_of):
    forms = reference_of(REFERENCE).wrong_forms
    assert [(form.task, form.mistake) for form in forms[:3]] == [("double", "off")] * 2 + [("Box", "Big")]


@pytest.mark.parametrize(("wrong", "excess"), [("plus_one", 1), ("by_way_of_another_task", 2)])
def test_a_mistake_calls_right_code_while_other_tasks_call_the_mistake(reference_of, wrong, excess):
    names = run(reference_of(REFERENCE), ["double", "quadruple"], wrong)
    assert names["double"](10) == 20 + excess
    assert names["quadruple"](10) == 40 + 3 * excess


def test_classes_and_values(reference_of):
    names = run(reference_of(REFERENCE), ["Box", "base", "answer"], "Big", "negated")
    assert (names["Box"]().size(), names["base"], names["answer"]) == (4, 10, -11)


@pytest.mark.parametrize(
    "options", ['{"Odd": False, "Even": True}', '{"Odd": False, "Even": math.floor(2.5) == 2}']
)
def test_in_a_module_with_a_choice_a_mistake_may_call_a_later_task(reference_of, options):
    source = f'{REFERENCE}\nfrom grader import choice\nchoice("parity", {options})\n'
    names = run(reference_of(source), ["double", "parity"], "by_way_of_another_task")
    assert (names["double"](10), names["parity"][0]) == (22, "B")


def changes(body):
    text = f'def f(x: list[1] = None, y=None):\n    """Add 1 + 2."""\n    {body}'
    return {mutant.after for mutant in mutants(Definition(("f",), text, 1))}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return ('é' + x) <= y", {"return ('é' - x) <= y", "return ('é' + x) < y"}),
        ("return x.max(axis=0)", {"return x.min(axis=0)", "return x.max(axis=1)", "return x.max()"}),
        ("return g(x, y, random_state=0)", {"return g(y, x, random_state=0)"}),
        ("return abs(x.copy())", {"return (x.copy())", "return abs(x)"}),
        ("return x if not y else y", {"return x", "return y", "return x if y else y"}),
        ("x.sort()", {"pass"}),
        ("x = list(x)", {"pass"}),
        ("z = list(x)", set()),
        ("raise ValueError(1 + 2)", set()),
    ],
)
def test_mutants(body, expected):
    assert changes(body) == expected


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "1", "2.5", "True", "'ü + 1'"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["({} - {})", "({}  # a - b\n or {})", "g({}, key={})", "min({}, {})", "({} is not g({}))"]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(EXPRESSIONS)
def test_every_mutant_is_new_valid_code_with_its_comments_intact(expression):
    text = f"def f(x):\n    return {expression}"
    found = mutants(Definition(("f",), text, 1))
    assert len({text, *(mutant.text for mutant in found)}) == len(found) + 1
    for mutant in found:
        assert Definition(("f",), mutant.text, 1).node.name == "f"
        assert mutant.text.count("#") == mutant.text.count("# a - b")


def test_an_equivalent_outlives_edits_to_other_lines():
    entry = Equivalent("f", "return x < y", "return x <= y", "They never tie.")
    moved = Definition(("f",), "def f(x, y):\n    print(x)\n    return x  <  y  # new comment", 40)
    assert [mutant.line for mutant in mutants(moved) if entry.covers(mutant)] == [42]
