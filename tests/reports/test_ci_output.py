from xml.etree import ElementTree

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from reports.samples import GINI, PURITY, crash, result_of, saying, task, varied, wrong_gini

from grader.model.results import Check, Code, Place
from grader.reports.github import annotations, step_summary
from grader.reports.junit import junit_xml
from grader.reports.text import task_text


def test_junit_counts_and_explains():
    root = ElementTree.fromstring(junit_xml(varied().result))
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["7", "4", "1"]
    assert [suite.get("name") for suite in root] == ["trees", "imputation"]
    failure = root.find(".//testcase[@name='gini']/failure")
    assert failure.get("message") == PURITY.message
    assert "gini([0, 0, 0, 1])" in failure.text


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(st.characters(exclude_categories=())))
@example("\x00\x1b]]>&<\ud800\uffff\r::error::x\n##[error]")
def test_any_text_gives_valid_xml_and_no_command_of_its_own(text):
    result = saying(text)
    assert len(ElementTree.fromstring(junit_xml(result)).findall(".//testcase")) == 2
    for command in annotations(result):
        assert command.encode().decode().splitlines() == [command]
        assert "##[" not in command


def test_annotations_point_at_the_line_that_raised_once():
    [command] = annotations(result_of(crash("a"), crash("b")))
    assert command.startswith("::error file=exercises/trees.py,line=22,title=trees.a%3A error::")
    assert "%0AAlso stops: `b`" in command


def test_annotations_escape_file_names_and_give_no_line_within_a_cell():
    [command] = annotations(result_of(wrong_gini(code=Code(Place("a,b::100%.ipynb", 2, 7), GINI))))
    assert command.startswith("::error file=a%2Cb%3A%3A100%25.ipynb,title=")
    assert "cell 7, line 2" in command


def test_annotations_keep_to_ten_errors_and_one_notice():
    tasks = [task(f"{status}{n}", status) for status in ("failed", "missing") for n in range(30)]
    assert [line.split()[0] for line in annotations(result_of(*tasks))] == ["::error"] * 10 + ["::notice"]


def test_the_summary_shows_student_text_as_text():
    summary = step_summary(saying("```\n<img src=x>\n````\n# [link](x) | cell"))
    html = MarkdownIt().enable("table").render(summary)
    assert "&lt;img src=x&gt;" in html and "<td>trees.gini</td>" in html
    assert not any(tag in html for tag in ("<img", "<a ", "<h1"))


def test_the_summary_fits_githubs_limit():
    assert len(step_summary(saying("中" * 1_000_000)).encode()) < 40_000


def test_plain_text_tells_hidden_verdicts_only_when_asked():
    visible = [Check("Matches the worked example", "passed", 0.5, 0.5, 1)]
    assert task_text(wrong_gini(checks=visible), hidden=False) == "[passed] Matches the worked example"
    full = task_text(wrong_gini(checks=visible), hidden=True)
    assert "[failed] Handles any number of classes (hidden)" in full and PURITY.message in full


def test_plain_text_tells_one_cause_once():
    assert task_text(crash(), hidden=False).count("ZeroDivisionError") == 1
