import json
import re

import pytest

from grader.authoring.build import build
from grader.authoring.release import release
from grader.authoring.scaffold import add_topic, new_course
from grader.model.errors import InputError

TOPIC = "first_steps"


def states(course, mode="write", topics=None):
    found = [outcome for outcome in build(course, topics, mode) if outcome.state != "current"]
    return {
        next(w for w in outcome.message.split() if "/" in w).rstrip(","): outcome.state for outcome in found
    }


def test_a_built_course_is_current_whatever_its_line_endings(starter):
    for file in starter.root.rglob("*.*"):
        if file.suffix in (".py", ".md", ".json", ".ipynb", ".csv", ".toml"):
            file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert states(starter, "check") == {}
    assert states(starter) == {}


def test_a_changed_reference_is_noticed_and_check_writes_nothing(starter, edit):
    edit(starter.reference(TOPIC), "the middle value", "the central value")
    generated = [
        f"exercises/{name}" for name in ("first_steps.py", "first_steps.ipynb", "keys/first_steps.json")
    ]
    assert states(starter, "check") == dict.fromkeys(generated, "stale")
    assert "central" not in starter.stub(TOPIC).read_text("utf-8")
    assert states(starter) == dict.fromkeys(generated, "written")
    assert "central" in starter.stub(TOPIC).read_text("utf-8")


def test_a_current_topic_is_not_run_again(starter, edit, tmp_path):
    ran = tmp_path / "ran"
    edit(starter.reference(TOPIC), "IMPORTS =", f"open({str(ran)!r}, 'w').close()\nIMPORTS =")
    states(starter)
    ran.unlink()
    edit(starter.lesson(TOPIC), "# ", "# More: ")
    assert states(starter) == {"exercises/first_steps.ipynb": "written"}
    assert not ran.exists()


def test_a_syntax_error_in_a_lesson_is_placed(starter):
    lesson = starter.lesson(TOPIC)
    lesson.write_text("```python\n%matplotlib inline\nprint(1 +)\n```\n" + lesson.read_text("utf-8"), "utf-8")
    [problem] = [outcome for outcome in build(starter) if outcome.is_problem]
    assert problem.message.startswith(f"solutions/lessons/{TOPIC}.md:3: SyntaxError")


def test_changed_data_makes_the_key_stale(starter, edit):
    edit(starter.visible_checks(TOPIC), "[5]]", '[5], load_dataset("example_plants")["plant"].tolist()]')
    edit(starter.visible_checks(TOPIC), "import pytest", "import pytest\nfrom grader import load_dataset")
    states(starter)
    edit(starter.datasets / "example_plants.csv", "10,sun", "11,sun")
    assert states(starter, "check") == {"exercises/keys/first_steps.json": "stale"}


@pytest.mark.parametrize("ledger_is_lost", [False, True])
def test_an_edited_stub_is_kept_until_forced_and_then_copied(starter, edit, ledger_is_lost):
    edit(starter.stub(TOPIC), "raise NotImplementedError", "return 'my work'")
    if ledger_is_lost:
        (starter.solutions / "built" / f"{TOPIC}.json").unlink()
    for _ in range(2):
        assert states(starter) == {"exercises/first_steps.py": "edited"}
    assert "my work" in starter.stub(TOPIC).read_text("utf-8")
    assert states(starter, "force")["exercises/first_steps.py"] == "written"
    assert "my work" not in starter.stub(TOPIC).read_text("utf-8")
    assert "my work" in (starter.state / "replaced/1/exercises/first_steps.py").read_text("utf-8")


def test_running_a_notebook_is_no_edit(starter):
    saved = json.loads(starter.notebook(TOPIC).read_bytes())
    saved["cells"][0]["execution_count"] = 1
    starter.notebook(TOPIC).write_text(json.dumps(saved), encoding="utf-8")
    assert states(starter) == {"exercises/first_steps.ipynb": "written"}


def test_a_faulty_topic_does_not_hold_back_the_others(starter, edit, grade_in):
    add_topic(starter, "zebra")
    edit(starter.visible_checks(TOPIC), "def test_short_lists(median,", "def test_short_lists(medain,")
    done = grade_in(starter.root, "build")
    assert done.returncode == 3
    assert "exercises/checks/test_first_steps.py:" in done.stdout
    assert "Traceback" not in done.stdout
    assert starter.key("zebra").topic.tasks[0].name == "count_above"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("reference", "def median(", "def middle(", r"solutions/first_steps.py:\d+: .*median"),
        ("reference", "unchanged=True", 'uses=["median"]', r"solutions/first_steps.py:1[56]: .*circle"),
        (
            "reference",
            "sorted(values)[len(values) // 2]",
            "median(values)",
            r"first_steps.py:3\d: .*one_middle",
        ),
        ("visible_checks", "def test_predicts", "def unused", r"first_steps.py:4\d: `MeanRegressor` has no"),
        ("visible_checks", "reference(values)", "reference(len)", r"test_first_steps.py:12: .*TypeError"),
    ],
)
def test_an_authors_error_has_its_file_and_line(starter, edit, file, old, new, message):
    edit(getattr(starter, file)(TOPIC), old, new)
    [problem] = [outcome for outcome in build(starter) if outcome.is_problem]
    assert problem.state == "error"
    assert re.search(message, problem.message)


def test_decorators_take_the_forms_that_authors_try(starter, edit):
    file = starter.reference(TOPIC)
    file.write_text(re.sub(r"@value\(.*", "@value", file.read_text("utf-8")), encoding="utf-8")
    edit(
        file,
        'points=2, hints=["Keep what fit learns in an attribute, such as self.mean_."]',
        'uses=[median], hints="Keep it."',
    )
    assert set(states(starter).values()) == {"written"}
    spec = starter.key(TOPIC).topic
    assert (spec.task("MeanRegressor").uses, spec.task("MeanRegressor").hints) == (["median"], ["Keep it."])
    assert (spec.task("sunny_height").kind, spec.task("sunny_height").points) == ("value", 1)


@pytest.mark.parametrize(
    ("decorator", "advice"),
    [
        ("@median.mistake", "a mistake needs its message"),
        ('@median.mistake(" ")', "a mistake needs its message"),
        ('@median.mistake(("One", "two"))', "a mistake needs its message"),
        ("@task(2)", "name each option"),
        ("@task(compare=0.01)", "compare takes a function"),
    ],
)
def test_a_misused_decorator_is_explained(starter, edit, decorator, advice):
    edit(starter.reference(TOPIC), "@one_middle.variant", decorator)
    [problem] = [outcome.message for outcome in build(starter) if outcome.is_problem]
    assert re.match(rf"solutions/first_steps.py:38: .*{advice}", problem)


def test_the_course_page_and_the_files_of_a_deleted_topic(starter):
    (starter.root / "docs").mkdir()
    add_topic(starter, "zebra")
    assert "docs/course.md" not in states(starter, topics=["zebra"])
    starter.reference("zebra").unlink()
    assert states(starter) == {
        "docs/course.md": "written",
        "exercises/checks/test_zebra.py": "stale",
        "solutions/checks/test_zebra.py": "stale",
        "exercises/zebra.py": "removed",
        "exercises/zebra.ipynb": "removed",
        "exercises/keys/zebra.json": "removed",
    }
    assert "| `first_steps` | 3 | 5 |" in (starter.root / "docs/course.md").read_text("utf-8")


def test_hidden_checks_under_a_mistyped_name_are_noticed(starter):
    starter.hidden_checks(TOPIC).rename(starter.hidden_checks("frist_steps"))
    assert any("did you mean 'first_steps'" in outcome.message for outcome in build(starter, mode="check"))


@pytest.mark.parametrize(
    "stray",
    [
        "solutions/checks/test_frist_steps.py",
        "solutions/checks/first_steps.py",
        "exercises/checks/first_steps_hidden.py",
        "solutions/alternatives/first_steps.py",
    ],
)
def test_a_stray_file_stops_the_release_of_its_topic_only(starter, tmp_path, stray):
    add_topic(starter, "zebra")
    starter.hidden_checks(TOPIC).rename(starter.root / stray)
    assert states(starter, topics=[TOPIC])[stray] == "stale"
    assert stray not in states(starter, topics=["zebra"])
    with pytest.raises(InputError, match=f"{stray} is never used"):
        release(starter, tmp_path / "week1.zip", [TOPIC])


@pytest.mark.parametrize(
    ("options", "body", "checks", "message"),
    [
        ("", "sorted(x)", 1, r"solutions/slip.py:3: shown gives None in every case"),
        ("", "return x", 2, r"test_slip.py:3: test_it replaces the check of that name on line 1"),
        ("", "import matplotlib.pyplot as plt; return plt.figure()", 1, r"Figure is not plain.*plot=True"),
        ("plot=True", "import matplotlib.pyplot as plt; plt.plot(x)", 1, r"test_slip.py:1: .*right figure"),
    ],
)
def test_a_slip_that_would_give_wrong_marks(starter, options, body, checks, message):
    source = f'from grader import task\n@task({options})\ndef shown(x):\n    "Show x."\n    {body}\n'
    starter.reference("slip").write_text(source)
    starter.visible_checks("slip").write_text(
        "def test_it(shown):\n    shown.matches_reference([1, 2])\n" * checks
    )
    [problem] = [outcome for outcome in build(starter, ["slip"]) if outcome.is_problem]
    assert problem.state == "error"
    assert re.search(message, problem.message)


@pytest.mark.parametrize(
    "name", ["Word Counts", "../up", "class", "statistics", "numpy", "batch", "test_sets", TOPIC]
)
def test_unusable_topic_names(starter, name):
    with pytest.raises(InputError):
        add_topic(starter, name, commands=["batch"])
    assert starter.topics == [TOPIC]


@pytest.mark.parametrize("name", ["test_sets", "first_steps copy"])
def test_a_file_that_can_be_no_topic(starter, name):
    starter.reference(name).write_bytes(starter.reference(TOPIC).read_bytes())
    [problem] = [outcome.message for outcome in build(starter) if outcome.is_problem]
    assert f"{name!r} cannot name a topic" in problem


def test_a_new_course_needs_an_empty_folder(starter):
    with pytest.raises(InputError, match="is not empty"):
        new_course(starter.root)


def test_handouts_stay_when_only_the_order_of_imports_differs(starter, edit):
    before = starter.stub(TOPIC).read_bytes(), starter.notebook(TOPIC).read_bytes()
    both = '"import numpy as np", "from grader import load_dataset"'
    edit(starter.reference(TOPIC), both, '"from grader import load_dataset", "import numpy as np"')
    assert states(starter) == {"exercises/keys/first_steps.json": "written"}
    assert (starter.stub(TOPIC).read_bytes(), starter.notebook(TOPIC).read_bytes()) == before
    edit(starter.reference(TOPIC), '"import numpy as np"]', '"import math"]')
    assert states(starter)["exercises/first_steps.py"] == "written"
