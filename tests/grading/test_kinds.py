"""Values, choices, files and written answers, from the handout to the mark."""

import copy
import json
import re
import sys

import msgspec
import pytest
from answers import task
from courses import make_course, submission
from homework import FILES, RIGHT, filled, saved, source_notebook

from grader.execution.programs import StudentProgram
from grader.grading.judge import Judge
from grader.model.settings import Settings
from grader.platforms.gradescope.results import results

WRONG_SLOPE = "slope = np.var(x, ddof=1) / np.cov(x, y)[0, 1]"
WAITING = {"discussion": "unmarked", "trend": "unmarked"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("homework"), FILES)


@pytest.fixture(scope="module")
def judge(course):
    with Judge(course, Settings(hidden=True, confined=sys.platform == "linux")) as judge:
        yield judge


@pytest.fixture(scope="module")
def home(course):
    with Judge(course, Settings(hidden=False)) as judge:
        yield judge


@pytest.fixture
def loads(monkeypatch):
    counted, load = [], StudentProgram.load
    monkeypatch.setattr(StudentProgram, "load", lambda self: counted.append(self) or load(self))
    return counted


def grade(judge, notebook=None, files=None, **answers):
    notebook = notebook or filled(judge.course, RIGHT | answers)
    return judge.grade(submission({"sales.ipynb": saved(notebook), **(files or {})}), ["sales"])


def not_passed(graded):
    return {t.name: t.status for t in graded.result.tasks if t.status != "passed"}


def lost(graded):
    return {t.name: t.max_score - t.score for t in graded.result.tasks if t.score not in (None, t.max_score)}


def without_ids(notebook):
    return notebook | {"cells": [{k: v for k, v in cell.items() if k != "id"} for cell in notebook["cells"]]}


def position(notebook, name):
    return [cell["id"] for cell in notebook["cells"]].index(f"task-{name}")


def cell(text, kind="code"):
    return {"cell_type": kind, "source": text}


def test_right_answers_in_other_words_earn_all_in_one_load(judge, loads):
    graded = grade(judge)
    assert not_passed(graded) == WAITING
    assert len(loads) == 1
    assert graded.result.score is None
    assert graded.result.max_score == 24
    responses = {response.task: response.text for response in graded.responses}
    assert responses["sales.discussion"] == RIGHT["discussion"]
    assert responses["sales.trend"] == RIGHT["trend"]
    assert len(responses) == len(RIGHT)
    assert task(graded, "trend").pictures[0].png.startswith(b"\x89PNG")


@pytest.mark.parametrize("who", ["judge", "home"])
def test_an_untouched_handout_is_missing_everywhere(course, who, request, loads):
    handout = json.loads(course.notebook("sales").read_text("utf-8"))
    for files in (
        {"sales.ipynb": saved(handout)},
        {"sales.ipynb": saved(without_ids(handout))},
        {"sales.py": course.stub("sales").read_bytes()},
    ):
        graded = request.getfixturevalue(who).grade(submission(files), ["sales"])
        assert {t.status for t in graded.result.tasks} == {"missing"}
        assert graded.result.score == 0
    assert not loads


@pytest.mark.parametrize("keep_ids", [True, False])
def test_one_answer_leaves_the_others_missing(judge, keep_ids):
    notebook = filled(judge.course, {"metric": 'metric = "b"'})
    graded = grade(judge, notebook if keep_ids else without_ids(notebook))
    assert not_passed(graded) == dict.fromkeys(RIGHT.keys() - {"metric"}, "missing")


def test_answers_are_found_without_ids_or_without_headings(judge):
    notebook = filled(judge.course, RIGHT)
    assert not_passed(grade(judge, without_ids(notebook))) == WAITING
    for name, answer in RIGHT.items():
        notebook["cells"][position(notebook, name)]["source"] = answer
    assert not_passed(grade(judge, notebook)) == WAITING
    assert not_passed(grade(judge, without_ids(notebook))) == WAITING


def test_answers_may_go_on_in_new_cells_and_in_copies(judge):
    notebook = filled(judge.course, {n: a for n, a in RIGHT.items() if n not in ("good_days", "discussion")})
    cells = notebook["cells"]
    cells.insert(position(notebook, "discussion") + 1, cell("It is fair.", "markdown") | {"id": "a"})
    twin = copy.deepcopy(cells[position(notebook, "good_days")]) | {"id": "b"}
    twin["source"] = f"# Answer to good_days\n{RIGHT['good_days']}"
    cells.insert(position(notebook, "good_days") + 1, twin)
    cells.append(cell('sales = None\nslope = 0\ncheck("complete")'))
    graded = grade(judge, notebook)
    assert not_passed(graded) == WAITING
    assert task(graded, "discussion").code.text == "It is fair."


def test_the_module_handout_takes_every_kind(judge):
    text = judge.course.stub("sales").read_text("utf-8")
    text = text.replace("Write your answer here.", "It is fair.").replace("return ...", "return values - 1")
    for name in RIGHT.keys() - {"discussion", "centred"}:
        start = text.index("\n", text.index(f"# Answer to {name}\n"))
        text = f"{text[:start]}\n{RIGHT[name]}\n{text[text.index('# End of answer', start) :]}"
    graded = judge.grade(submission({"sales.py": text}), ["sales"])
    assert not_passed(graded) == WAITING | {"centred": "failed"}
    assert task(graded, "discussion").code.text == "It is fair."


def test_a_wrong_slope_costs_its_one_point_and_one_more_load(judge, loads):
    graded = grade(judge, slope=WRONG_SLOPE)
    assert lost(graded) == {"slope": 1}
    assert len(loads) == 2
    assert task(graded, "slope").mistake.message == "You divided the wrong way round."
    assert task(graded, "errors").followed_through == ["slope"]


@pytest.mark.parametrize(
    ("answers", "points"),
    [
        ({"complete": "sales = sales.fillna(9)"}, {"complete": 1}),
        ({"profit_column": 'sales["profit"] = sales.units * sales.price'}, {"profit_column": 2}),
        ({"slope": "slope = ..."}, {"slope": 1}),
        ({"slope": "slope = np.polyfit(x, y, one)[0]"}, {"slope": 1}),
        ({"slope": WRONG_SLOPE, "intercept": "intercept = y.mean() + slope"}, {"slope": 1, "intercept": 2}),
    ],
)
def test_each_mistake_costs_once(judge, answers, points):
    assert lost(grade(judge, **answers)) == points


def test_a_constant_gains_nothing_and_the_stand_in_stays_secret(judge):
    right = judge.topic("sales").suite.checks_of("slope")[0].cases[0]
    secret = f"{judge.topic('sales').suite.scripts[right].calls[0].answer.value:.4f}"[:-1]
    graded = grade(
        judge, slope=WRONG_SLOPE, intercept="intercept = 20.5", errors="raise ValueError(f'{slope}')"
    )
    assert lost(graded) == {"slope": 1, "intercept": 2, "errors": 3}
    assert secret not in msgspec.json.encode(graded.result).decode()


def test_a_value_but_no_choice_is_read_again_at_the_end(judge):
    notebook = filled(judge.course, RIGHT | {"metric": 'metric = "A"', "errors": "residuals = mse = 0"})
    notebook["cells"].append(cell(f'{RIGHT["errors"]}\nmetric = "B"'))
    assert lost(grade(judge, notebook)) == {"metric": 1}


def test_a_wrong_option_gets_its_reply_only_at_marking(judge, home):
    answers = {"metric": 'metric = "A"', "linear": 'linear = "A, B"'}
    marked = grade(judge, **answers)
    assert lost(marked) == {"metric": 1, "linear": 1}
    assert task(marked, "metric").mistake.message == "Always saying no is accurate."
    tries = [task(grade(home, metric=f'metric = "{letter}"'), "metric") for letter in "ABC"]
    assert {(each.status, each.score, each.mistake) for each in tries} == {("passed", 1, None)}
    assert task(grade(home, **answers), "linear").mistake.message == "B: A tree has steps."


@pytest.mark.parametrize("answer", ['["A", "B"]', '"AB"', '"Z"', "1", "None", '""'])
def test_a_single_choice_takes_one_letter(home, answer):
    result = task(grade(home, metric=f"metric = {answer}"), "metric")
    assert result.status == "failed"
    assert "The options are A, B, C" in result.checks[0].failure.summary


def test_the_key_holds_no_secret(course):
    key = course.key("sales")
    text = course.key_file("sales").read_text("utf-8")
    assert not any(secret in text for secret in ("Always saying no", "no pattern", "leftovers", "Has labels"))
    assert list(key.guides) == ["linear"]
    assert list(key.answers) == ["visible/test_few/0"]


def test_markers_get_prompt_model_answer_and_rubric(judge):
    guides = judge.topic("sales").guides
    assert guides["discussion"].prompt == "Is a line a fair model here? Say why."
    assert guides["discussion"].model_answer == "Yes, since no pattern remains in what is left over."
    assert guides["discussion"].rubric == {"Mentions the leftovers": 2, "Concludes": 1}
    assert "plt.scatter(x, y)" in guides["trend"].model_answer


def test_at_home_only_type_and_shape_are_checked(home):
    graded = grade(home, slope="slope = 7", intercept='intercept = "3"', errors="residuals = [1]\nmse = 2")
    assert not_passed(graded) == WAITING | {"intercept": "failed", "errors": "failed"}
    assert (
        task(graded, "intercept").checks[0].failure.summary
        == "`intercept` should be a number, but it is text."
    )


def test_wrong_plots_and_prints_earn_nothing(judge):
    graded = grade(judge, histogram="plt.hist(residuals, bins=5)", report="print(slope)", trend="z = 1")
    assert lost(graded) == {"histogram": 1, "report": 1}
    assert "draws no plot" in task(graded, "trend").reason


@pytest.mark.parametrize(
    ("content", "score"),
    [("units\n40\n44\n45\n", 2), ("\ufeffunits\r\n41\r\n43\r\n45\r\n", 2), ("units\n1\n2\n3\n", 0), ("", 0)],
)
def test_a_file_may_be_all_that_is_handed_in(judge, content, score):
    graded = judge.grade(submission({"work/Predictions (1).csv": content.encode()}), ["sales"])
    assert task(graded, "predictions").status != "missing"
    assert graded.result.score == score


def test_a_handed_in_file_counts_if_the_written_one_is_wrong(judge):
    poor = 'pd.DataFrame({"units": [1, 2, 3]}).to_csv("predictions.csv", index=False)'
    assert lost(grade(judge, predictions=poor)) == {"predictions": 2}
    assert not lost(grade(judge, files={"predictions.csv": "units\n40\n44\n45\n"}, predictions=poor))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("centred", "def centred(values):\n    return [v - np.mean(values) for v in values]"),
        (
            "centred",
            "def mean(values):\n    total = 0\n    for v in values:\n        total += v\n"
            "    return total / len(values)\n\ndef centred(v):\n    return np.array(v) - mean(v)",
        ),
        ("errors", "residuals = y - intercept - slope * x\nmse = sum(r * r for r in residuals) / len(x)"),
    ],
)
def test_a_loop_earns_nothing_where_it_is_ruled_out(judge, name, answer):
    graded = grade(judge, **{name: answer})
    assert list(lost(graded)) == [name]
    assert task(graded, name).score == 0
    assert "without loops" in task(graded, name).reason


def test_gradescope_shows_nothing_of_a_choice_before_publication(judge):
    def shown_at_once(**answers):
        tasks = {each.id: each for each in grade(judge, **answers).result.tasks}
        tests = results(dict.fromkeys(tasks, 0), tasks, [], 0)["tests"]
        return [test for test in tests if test["visibility"] == "visible"], tests

    visible, tests = shown_at_once(discussion="")
    assert shown_at_once(discussion="", metric='metric = "A"', slope=WRONG_SLOPE)[0] == visible
    assert sum(test.get("max_score", 0) for test in tests) == 19  # without the tasks that a person marks


def test_a_hidden_check_in_the_source_is_mended_without_a_build(tmp_path):
    course = make_course(tmp_path, FILES)
    source = course.reference("sales")
    source.write_text(source.read_text("utf-8").replace("error < 2", "error < 0"), "utf-8")
    with Judge(course, Settings(hidden=True)) as judge:
        assert re.match(
            r"solutions/sales.ipynb, cell \d+, line 7: test_is_close fails",
            judge.topic("sales").fault("predictions"),
        )


def test_data_beside_the_source_must_be_handed_out_too(tmp_path):
    cells = ["from grader import value", 'n = int(open("n.txt").read())  # SOLUTION\nvalue("n")']
    files = {"solutions/count.ipynb": source_notebook(cells), "solutions/n.txt": "7"}
    with pytest.raises(AssertionError, match=r"cell 2, line 1: .*copy it to exercises/n\.txt"):
        make_course(tmp_path, files)
    make_course(tmp_path, files | {"exercises/n.txt": "7"})


def test_a_known_mistake_in_a_plot_is_named(tmp_path):
    cells = [
        "import matplotlib.pyplot as plt\nfrom grader import value",
        'plt.bar(["a", "b"], [3, 5])  # SOLUTION\nbars = value(plot=True, name="counts")',
        '@bars.mistake("These are shares.")\ndef shares():\n    plt.bar(["a", "b"], [3 / 8, 5 / 8])',
    ]
    course = make_course(tmp_path, {"solutions/bars.ipynb": source_notebook(cells)})
    with Judge(course, Settings(hidden=True)) as judge:

        def result(code):
            files = {"bars.ipynb": saved(filled(course, {"counts": code}, "bars"))}
            return judge.grade(submission(files), ["bars"]).result.tasks[0]

        assert result("fig, ax = plt.subplots()\nax.barh([0, 1], [3, 5], color='red')").status == "passed"
        assert result("plt.bar([0, 1], [0.375, 0.625], width=0.2)").mistake.message == "These are shares."
