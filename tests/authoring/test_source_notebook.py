"""A topic whose source is a notebook, or a module with markers."""

import base64
import json
import re
import shutil

import nbformat
import pytest
from nbformat import v4

from grader.authoring.build import build
from grader.authoring.scaffold import new_course
from grader.classroom.output.dependencies import TopicDependencies
from grader.course.handout import handout
from grader.course.layout import Course
from grader.course.outline import Outline
from grader.course.source import Source
from grader.model.errors import CourseError, InputError

IMPORTS = "from grader import choice, task, value, visible, written"
TOTAL = 'total = sum(n**2 for n in range(30))  # SOLUTION\nvalue("total")'


def save(file, *cells):
    """A cell that starts with "md:" is Markdown."""
    made = [
        v4.new_markdown_cell(cell[3:]) if cell.startswith("md:") else v4.new_code_cell(cell)
        for cell in (IMPORTS, *cells)
    ]
    file.parent.mkdir(exist_ok=True)
    nbformat.write(v4.new_notebook(cells=made), file)
    return file


def handed_out(tmp_path, *cells):
    outline = Outline(Source(save(tmp_path / "hw.ipynb", *cells)))
    return outline.handout.of(range(2, len(outline.source.lines) + 1))


def problems(course, mode="write"):
    return "\n".join(outcome.message for outcome in build(course, mode=mode) if outcome.is_problem)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("notebook"), ["first_homework"])
    assert problems(course) == ""
    return course


@pytest.fixture
def course(built, tmp_path):
    return Course(shutil.copytree(built.root, tmp_path / "course"))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("x = secret(1) # SOLUTION\nx", "x = ...\nx"),
        ("a, b = secret()  #SOLUTION", "a, b = ..., ..."),
        ('t["a"] = secret(\n    1,  # SOLUTION\n    2,\n)', 't["a"] = ...'),
        ("x = 1; y = secret()  # SOLUTION", "x = ..."),
        ("secret()  # SOLUTION NO PROMPT\nx = 1", "x = 1"),
        ("for x in secret():  # SOLUTION\n    print(x)", "for x in ...:\n    print(x)"),
        ("if a:\n    b\nelif secret():  # SOLUTION\n    c", "if a:\n    b\nelif ...:\n    c"),
        ("while secret():  # SOLUTION\n    secret()", "..."),
        ("%time x = secret()  # SOLUTION", "x = ..."),
        (
            '### BEGIN SOLUTION\nh = secret()\nx = h\n### END SOLUTION\nvalue("x")',
            "# YOUR CODE HERE\nx = ...",
        ),
        (
            "def f(x):\n    y = 1\n    # BEGIN SOLUTION\n    return secret(y)\n    # END SOLUTION",
            "def f(x):\n    y = 1\n    # YOUR CODE HERE\n    raise NotImplementedError",
        ),
        (
            "@task(\n    points=2,\n)\nclass A:\n    def given(self):\n        return 1\n    def f(self):\n"
            "        return secret()  # SOLUTION",
            "class A:\n    def given(self):\n        return 1\n    def f(self):\n        return ...",
        ),
        (
            '# BEGIN SOLUTION NO PROMPT\nx = secret()\n# END SOLUTION\n""" # BEGIN PROMPT\nx = [1, ...]\n'
            '"""; # END PROMPT',
            "x = [1, ...]",
        ),
        ("x = 1\n### BEGIN HIDDEN TESTS\nassert secret\n### END HIDDEN TESTS", "x = 1"),
        (
            "md:Why?\n<!-- BEGIN SOLUTION -->\nsecret\n<!-- END SOLUTION -->",
            "Why?\n_Write your answer here._",
        ),
        ("md:Why?\n\n**SOLUTION:** secret\n\nsecret", "Why?\n\n_Write your answer here._"),
        ("md:Why?\n=== BEGIN MARK SCHEME ===\nsecret\n=== END MARK SCHEME ===", "Why?"),
        ("def _secret(): ...\ndef _shown(): ...\nx = _shown()", "def _shown(): ...\nx = _shown()"),
        ("x = 1  # resolution\n# the solution of a linear system", None),
        ('x = 1\nA = {}\nA["secret"] = True\nchoice("c", A)', "x = 1"),
        ("def test_demo(): ...\ntest_demo()", None),
        (
            "import secret\nx = 1\nCASES = [secret.a]\nCASES.append(x)\nprint(x)\n# secret\ndef test_f(f):\n"
            "    CASES\n# secret",
            "x = 1\nprint(x)",
        ),
    ],
)
def test_what_students_get(tmp_path, written, expected):
    assert handed_out(tmp_path, written) == (expected or written)


@pytest.mark.parametrize(
    "line",
    [
        *("x = 1  # SOLUTON", "x = 1  # solution", "x = 1  # SOLUTION: easy", "# SOLUTION"),
        *("### BEGIN SOLTUION", "### begin solution", "# BEGIN_SOLUTION", "### START SOLUTION"),
        *("### BEGIN SOLUTION", "### END SOLUTION", "x = 1 ### BEGIN SOLUTION", "### BEGIN HIDEN TESTS"),
        *("md:### BEGIN SOLUTION", "md:**Solution**", "md:<!-- BEGIN SOLUTON -->"),
    ],
)
def test_a_faulty_marker_is_refused(tmp_path, line):
    with pytest.raises(CourseError, match=r"hw.ipynb, cell 2, line 1: .*### (BEGIN|END) "):
        handed_out(tmp_path, line)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["x = 1", 'value("x")'], "cell 2, line 1: the answer to x has no marker"),
        (
            ["a = 1 # SOLUTION\nb = a + 1", 'value("a", "b", name="ab")'],
            "cell 2, line 2: .* no marker for `b`",
        ),
        (
            ['a = [] # SOLUTION\nvalue("a")', 'a.append(1)\nvalue("a", name="more")'],
            "cell 3, line 1: .* no marker",
        ),
        (['a = 1 # SOLUTION\nvalue("a")', 'print(a)\nvalue(printed=True, name="p")'], "cell 3, .* no marker"),
        (["md:Why? Because.", 'written("why")'], "cell 3, line 1: why has no model answer"),
        (['value("x")', "x = 1 # SOLUTION"], "no code above sets `x`"),
        (['for n in "ab":\n    choice(n, {"yes": True})'], "cell 2, line 2: .* left margin"),
        (['A = {"yes": True}\nprint(*A)', 'choice("c", A)'], "cell 3, line 1: students would get `A`"),
        ([TOTAL, TOTAL], "cell 3, line 2: the task `total` is defined again"),
        (["x = = 1"], "cell 2, line 1: invalid syntax"),
    ],
)
def test_an_answer_that_would_go_out_is_refused(tmp_path, cells, message):
    with pytest.raises(CourseError, match=message):
        handed_out(tmp_path, *cells)


def test_provided_code_may_finish_an_answer(tmp_path):
    cells = ["model = fit()  # SOLUTION", 'score = rate(model)\nvalue("score")']
    assert handed_out(tmp_path, *cells) == "model = ...\nscore = rate(model)"


def test_students_get_the_prose_and_nothing_secret(built):
    files = handout(built, built.topics, "release").files
    everything = b"".join(files.values()).decode()
    for secret in (
        "max(numbers)",
        ".mean()",
        "all_plants()",
        "any_list",
        "very few",
        "one large",
        "SOLUTION",
    ):
        assert secret not in everything
    made = nbformat.reads(files["exercises/first_homework.ipynb"].decode(), 4)
    nbformat.validate(made)
    tasks = ("sunny_height", "spread", "robust", "conclusion")
    ids = [cell.id for cell in made.cells if cell.id.startswith(("task-", "check-"))]
    assert ids == [f"{role}-{task}" for task in tasks for role in ("task", "check")]
    for name in ("exercises/first_homework.py", "exercises/first_homework.ipynb"):
        assert b"Which summary changes least?" in files[name] and b"The median" in files[name]
        assert b"plants = pd.DataFrame(" in files[name] and b"pytest" not in files[name]
    assert b"test_short_lists" in files["exercises/checks/test_first_homework.py"]


def test_running_the_source_changes_nothing(course):
    file, before = course.reference("first_homework"), TopicDependencies(course, False).of("first_homework")
    saved = nbformat.read(file, 4)
    for cell in saved.cells:
        cell.id, cell.metadata["note"] = f"new-{cell.id}", "34.17"
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = 7, [v4.new_output("stream", text="34.17 example_plants")]
    saved.cells.append(v4.new_code_cell(""))
    file.write_text(json.dumps(saved, indent=4), encoding="utf-8")
    assert problems(course, "check") == ""
    assert TopicDependencies(course, False).of("first_homework") == before
    file.write_text(file.read_text("utf-8").replace("44.0", "45.0"), encoding="utf-8")
    assert "run `grade build`" in problems(course, "check")
    assert TopicDependencies(course, False).of("first_homework") != before


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (
            ["md:Try `sum(n ** 2 for n in range(30))`.", TOTAL],
            "cell 2, line 1: students would get the answer",
        ),
        (["md:It is about\n8,555.", TOTAL], "cell 2, line 2: 8,555 is the hidden value of total"),
        (
            ["md:It is 0.667.", 'print(2 / 3) # SOLUTION\nvalue(printed=True, name="p")'],
            "0.667 is the hidden value",
        ),
        ([TOTAL, "assert total == 8555"], "cell 3, line 1: 8555 is the hidden value"),
        ([TOTAL, "def test_total(total):\n    total == 3"], "cell 3, line 2: test_total works out a verdict"),
        (
            [TOTAL, "SEEN = []\ndef test_total(total):\n    SEEN.append(total)\n    assert total"],
            "cell 3, line 3: test_total changes `SEEN`",
        ),
        (
            ["x = 2 # SOLUTION\nvalue('x')", "@visible\ndef test_x(total):\n    assert total == x", TOTAL],
            "a visible check needs `x`",
        ),
        (
            [TOTAL, "@visible\ndef test_total(total):\n    return total == 3"],
            "cell 3, line 3: test_total returns its verdict",
        ),
    ],
)
def test_the_build_refuses(course, cells, message):
    save(course.solutions / "hw.ipynb", *cells)
    assert re.search(message, problems(course))
    assert not course.notebook("hw").exists()


def test_a_handout_that_earns_points_is_refused(course):
    save(
        course.solutions / "hw.ipynb",
        'open("a.txt", "w").write("done")',
        "from grader import file\nfile('a.txt')",
    )
    assert re.search("cell 3, line 2: the untouched hw.(py|ipynb) earns 1", problems(course))


def test_attachments_go_out_only_with_their_text(course):
    file = save(course.solutions / "hw.ipynb", "md:![](attachment:a.svg)", TOTAL)
    saved = nbformat.read(file, 4)

    def attach(shown, other):
        files = {"a.svg": shown, "b.svg": other}
        saved.cells[1].attachments = {
            name: {"image/svg+xml": base64.b64encode(text.encode()).decode()} for name, text in files.items()
        }
        nbformat.write(saved, file)
        return problems(course)

    assert "students would get the answer" in attach(TOTAL, "<svg/>")
    assert attach("<svg/>", TOTAL) == ""
    assert [
        list(c.attachments) for c in nbformat.read(course.notebook("hw"), 4).cells if "attachments" in c
    ] == [["a.svg"]]


def test_a_copy_of_the_source_is_not_released(course):
    text = course.reference("first_homework").read_text("utf-8")
    (course.exercises / "draft.ipynb").write_text(text.replace("Do plants", "Will plants"), encoding="utf-8")
    with pytest.raises(InputError, match="draft.ipynb holds"):
        handout(course, course.topics, "release")


def test_an_answer_in_a_visible_check_is_not_released(course):
    copied = 'sunny_height = plants[plants["light"] == "sun"]["height_cm"].mean()'
    course.visible_checks("first_homework").write_text(copied, "utf-8")
    with pytest.raises(InputError, match="holds the answer to first_homework.sunny_height"):
        handout(course, course.topics, "release")


def test_a_scratch_notebook_is_no_topic(course):
    nbformat.write(
        v4.new_notebook(cells=[v4.new_code_cell("from random import choice\nx = choice([1])")]),
        course.solutions / "Untitled.ipynb",
    )
    assert course.topics == ["first_homework"]


def test_a_module_with_markers_provides_its_helpers(course, grade_in):
    (course.solutions / "hw.py").write_text(
        '''"""Squares"""

import pytest

from grader import choice, task, visible


def square(x):
    return x * x


@task
def norm(xs):
    """Return the length of a vector."""
    squares = [square(x) for x in xs]
    return sum(squares) ** 0.5  # SOLUTION


# Can a length be negative?
choice("sign", {"Yes": "It is a square root.", "No": True})


@visible
@pytest.mark.parametrize("xs", [[3, 4], [1]])
def test_short(norm, xs):
    norm.matches_reference(xs)


def test_any(norm, rng):
    for size in (2, 5):
        norm.matches_reference(rng.normal(size=size).tolist())
''',
        encoding="utf-8",
    )
    assert problems(course) == ""
    for file in (course.stub("hw"), course.notebook("hw")):
        text = file.read_text("utf-8")
        assert all(part in text for part in ("return x * x", "[square(x) for", "return ...", "be negative?"))
        assert "0.5" not in text and "square root" not in text
    audited = grade_in(course.root, "audit", "hw", "--jobs", "1")
    assert audited.returncode == 0, audited.stdout


def test_the_audit_finds_a_gap_in_a_notebook(course, grade_in, edit):
    assert "No findings." in grade_in(course.root, "audit", "--jobs", "1").stdout
    edit(
        course.reference("first_homework"), "max(numbers) - min(numbers)", "abs(max(numbers) - min(numbers))"
    )
    assert problems(course) == ""
    found = grade_in(course.root, "audit", "--jobs", "1").stdout
    assert "first_homework.ipynb, cell 7, line 4: this mutant of spread keeps full marks" in found


def test_the_audit_answers_a_choice_whose_options_are_computed(course, grade_in):
    save(
        course.solutions / "hw.ipynb",
        TOTAL,
        'LIMIT = 9\nchoice("big", {"No": total < LIMIT, "Yes": total > LIMIT})',
    )
    assert problems(course) == ""
    assert "No findings." in grade_in(course.root, "audit", "hw", "--jobs", "1").stdout


def test_a_summary_is_the_labelled_question_and_not_the_lesson_above_it(tmp_path):
    course = new_course(tmp_path / "course")
    lesson = "md:## Squares\n\nA square is n times n.\n\n**Task.** Add the first thirty squares. Use sum."
    save(course.solutions / "squares.ipynb", lesson, TOTAL)
    list(build(course, ["squares"]))
    assert course.key("squares").topic.task("total").summary == "Add the first thirty squares."
