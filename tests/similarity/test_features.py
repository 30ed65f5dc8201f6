"""What a disguise leaves unchanged, and that no text stops the reading."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.similarity.features import of_code
from grader.classroom.similarity.helpers import Helpers
from grader.model.results import Code, Place

ORIGINAL = """
def f(xs, k):
    kept = []
    for x in xs:
        if x > k and x % 2 == 0:
            kept.append(x * 3)
    if len(kept) == 0:
        return -1
    return max(kept)
"""
END = "    if len(kept) == 0:\n        return -1\n    return max(kept)\n"
LOOP = "    for x in xs:\n        if x > k and x % 2 == 0:\n            kept.append(x * 3)\n"
DISGUISES = {
    "names": ("kept", "found", "xs", "data"),
    "comments": ("    kept = []", '    """Mine."""\n\n    kept = [\n    ]  # start'),
    "idle lines": (
        "    for x",
        "    n = 0\n    print(xs)\n    for x",
        "        if x",
        "        n += 1\n        if x",
    ),
    "temporary": ("kept.append(x * 3)", "y = 3 * x\n            kept += [y]"),
    "turned comparison": ("x > k and x % 2 == 0", "not (k >= x or 0 != x % 2)"),
    "turned branches": (END, "    if kept:\n        return max(kept)\n    else:\n        return -1\n"),
    "conditional value": (END, "    return max(kept) if len(kept) > 0 else -1\n"),
    "comprehension": (LOOP, "    kept = [x * 3 for x in xs if x > k if x % 2 == 0]\n"),
    "index": ("for x in xs:", "for i in range(0, len(xs)):\n        x = xs[i]"),
    "while": ("for x in xs:", "i = 0\n    while len(xs) > i:\n        x = xs[i]\n        i = i + 1"),
    "endless while": (
        "for x in xs:",
        "i = 0\n    while True:\n        if i >= len(xs): break\n        x = xs[i]\n        i += 1",
    ),
    "shifted range": ("for x in xs:", "for i in range(1, len(xs) + 1):\n        x = xs[i - 1]"),
    "counting down": (
        "for x in xs:",
        "n = len(xs)\n    while n >= 1:\n        x = xs[len(xs) - n]\n        n -= 1",
    ),
    "skipping": (
        "if x > k and x % 2 == 0:\n           ",
        "if x % 2 != 0: continue\n        if x <= k: continue\n       ",
    ),
    "idle container": ("    for x in xs:", "    log = {}\n    for x in xs:\n        log[x] = 1"),
    "dead branch": ("    for x in xs:", "    debug = 1 > 2\n    for x in xs:\n        if debug: return 0"),
    "idle arithmetic": ("x * 3", "x + 2 * x + 1 - 1", "== 0:\n        return", "<= 0:\n        return"),
    "one exit": (END, "    best = -1\n    if kept != []:\n        best = max(kept)\n    return best\n"),
    "testing helper": (
        "x > k and x % 2 == 0",
        "fits(x, k)",
        "def f(",
        "def fits(v, k):\n    if v <= k:\n        return False\n    return v % 2 == 0\ndef f(",
    ),
    "helper": ("x * 3", "triple(x)", "def f", "def triple(v):\n    return v * 3\ndef f"),
    "library": ("max(kept)", "np.array(kept).max()"),
    "no colon": ("for x in xs:", "for x in xs"),
    "open bracket": ("max(kept)", "max(kept"),
    "stray line": ("    kept = []", "    kept = []\n    this is not Python"),
}


def logic(text):
    return {feature for feature, _ in of_code(text, "f", ["f"]).logic}


def overlap(text):
    return len(logic(text) & logic(ORIGINAL)) / len(logic(text) | logic(ORIGINAL))


@pytest.mark.parametrize("edits", DISGUISES.values(), ids=DISGUISES)
def test_a_disguise_leaves_the_logic_as_it_was(edits):
    text = ORIGINAL
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    assert overlap(text) == 1


# Each group has the bodies of one function. A semicolon starts a new line.
ALIKE = {
    "search": [
        "for i, x in enumerate(xs):; if k <= x:;  return i;return len(xs)",
        "at = len(xs);for i in range(len(xs)):; if xs[i] >= k:;  at = i;  break;return at",
        "n = 0;for x in xs:; if x < k:;  n += 1; else:;  break;return n",
        "i = 0;while i < len(xs) and xs[i] < k:; i += 1;return i",
        "at = -1;for i, x in enumerate(xs):; if k <= x:;  at = i;  break;return len(xs) if at == -1 else at",
        "return next((i for i, x in enumerate(xs) if x >= k), len(xs))",
    ],
    "count": [
        "n = 0;for row in xs:; if row[1] == k:;  n += 1;return n == 1",
        "n = 0;for _, b in xs:; n += 1 if k == b else 0;if n != 1:; return False;return True",
        "n = 0;for row in xs:; n += int(row[1] == k);return n == 1",
        "found = [row for row in xs if row[1] == k];return len(found) == 1",
        "return sum(row[1] == k for row in xs) == 1",
        "return len(list(filter(lambda row: row[1] == k, xs))) == 1",
    ],
    "flag": [
        "for x in xs:; if x > k:;  return True;return False",
        "none = True;for x in xs:; if x > k:;  none = False;  break;return not none",
        "return any(x > k for x in xs)",
        "return not all([x <= k for x in xs])",
    ],
    "largest": [
        "top = k;for x in xs[1:]:; if x > top:;  top = x;return top",
        "top = k;for i in range(1, len(xs)):; top = max(top, xs[i]);return top",
    ],
    "either": [
        "if k < 0 or k > 9:; return 0;return xs[k]",
        "if k > 9:; return 0;elif k < 0:; return 0;else:; return xs[k]",
        "return xs[k] if 0 <= k <= 9 else 0",
    ],
    "sort": [
        "xs.sort(key=lambda p: p[1], reverse=True);return xs",
        "def age(p):; return p[1];return sorted(xs, key=age)[::-1]",
        "def order(rows):; rows.sort(key=lambda p: p[1]); rows.reverse();order(xs);return xs",
    ],
    "take": [
        "out = [xs.pop(k)];out.extend(xs);return out",
        "first = xs[k];del xs[k];out = [first];for x in xs:; out = out + [x];return out",
    ],
}


def body(lines):
    return frozenset(logic("def f(xs, k):\n " + lines.replace(";", "\n ")))


@pytest.mark.parametrize("bodies", ALIKE.values(), ids=ALIKE)
def test_ways_to_write_one_method_have_one_logic(bodies):
    assert [lines for lines in bodies if body(lines) != body(bodies[0])] == []


@pytest.mark.parametrize(("old", "new"), [("<=", "<"), ("return i", "return i + 1"), (";return", "; return")])
def test_a_small_change_of_meaning_changes_the_logic(old, new):
    original = ALIKE["search"][0]
    assert body(original.replace(old, new)) != body(original)


def test_another_method_has_other_logic():
    assert overlap("def f(xs, k):\n    return 3 * sorted(set(xs) - set(range(k)))[-1]\n") < 0.2


PIECES = [
    *'def f( ) x xs : = + [ ] , . 1 if else for in while return lambda not class # \' """'.split(),
    "\n",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "\n    ", "\0", "\r", "\x0c", "é"]), max_size=30))
def test_any_text_is_read_and_its_features_lie_on_its_lines(pieces):
    text = ORIGINAL + " ".join(pieces)
    features = of_code(text, "f", ["f"])
    assert features.spelling and all(line <= text.count("\n") + 1 for kind in features for _, line in kind)


@pytest.mark.parametrize(
    "text",
    [
        "f = " + "(" * 9000,
        "f = " + "-" * 9000 + "1",
        "f = " + "x+" * 900 + "1",
        "f = 0x" + "f" * 9000,
        "x = 1\n" + "x = x + x\n" * 1900 + "f = x",
        "".join(f"def g{n}(x):\n    return g{n + 1}(x) + g{n + 1}(x)\n" for n in range(60)) + "f = g0(1)",
        "def f(x):\n" + "    if x: return 1\n" * 1000,
        "def f(x):\n" + "".join(f"    if a{n} and b{n % 7} or c{n % 11}: x += {n}\n" for n in range(400)),
        "".join(f"a{n}=1\n" for n in range(1200)) + "for x in y:f=x\n" * 700,
        "f = variable > 0; Subscript.append(Not); Sum[times] = len() + range()[And]",
        "? (\n" * 5000,
        "f = " + '"""' * 6001,
    ],
    ids=lambda text: text[:12],
)
def test_odd_code_is_read_quickly(text):
    start = time.process_time()
    assert any(of_code(text, "f", ["f"]))
    Helpers({"t.py": text.encode() * 20}, ["f"], ()).of(Code(Place("t.py", 1), text))
    assert time.process_time() - start < 3


def test_an_answer_takes_the_helpers_that_it_uses():
    answer = "def f(xs):\n    scratch = util.outer(xs)\n    return scratch + given() + g()"
    util = "LIMIT = 3\ndef inner():\n    return LIMIT\ndef outer(v):\n    return inner()\ndef unused(): ...\n"
    own = f"scratch = [1]\ndef given(): ...\ndef g(): ...\n{answer}"
    helpers = Helpers({"util.py": util.encode(), "t.py": own.encode()}, ["f", "g"], {"def given(): ..."})
    assert [code.place for code in helpers.of(Code(Place("t.py", 4), answer))] == [
        Place("util.py", line) for line in (1, 2, 4)
    ]


def test_a_value_takes_the_lines_above_it_once():
    text = "df = load()\ndf['a'] = 1\nother = 2\nmean = df.mean()\ntop = df.max()\ndf = None\n"
    helpers = Helpers({"t.py": text.encode()}, ["mean", "top"], ())
    found = helpers.of(Code(Place("t.py", 4), "mean = df.mean()"))
    assert [code.text for code in found] == ["df = load()", "df['a'] = 1"]
    assert helpers.of(Code(Place("t.py", 5), "top = df.max()")) == []
