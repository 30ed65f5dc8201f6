import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reports.samples import PURITY, crash, result_of, saying, task, varied, wrong_gini, wrong_table
from rich.console import Console

from grader.model.results import HiddenCheck, Note
from grader.reports.terminal import print_hint, print_result, print_tasks


def printed(function, *arguments, encoding="utf-8", width=100, **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="")
    function(*arguments, Console(file=stream, width=width, color_system=None), **options)
    return stream.buffer.getvalue().decode(encoding)


def whole_course():
    return [task(f"task{n}", "missing", f"topic{t}", hints=["Think."]) for t in range(12) for n in range(9)]


def test_the_first_thing_to_fix_is_told_in_a_few_lines():
    result = result_of(wrong_gini(), crash(), practice=True, hidden_checks_left_out=4)
    text = printed(print_result, result, report=Path("report.html"))
    assert text.splitlines() == [
        "trees  0 of 2 tasks passed, 0/4 points",
        "  ✗ gini     0/2  failed",
        "  ! entropy  0/2  error",
        "",
        "Fix first: gini  exercises/trees.py, line 10",
        "  Check         Matches the worked example",
        "  Call          gini([0, 0, 0, 1])",
        "  Returned      0.625",
        "  Expected      0.375",
        "  Problem       The answer is 0.625, not 0.375.",
        f"  Likely cause  {PURITY.message}",
        "",
        "Stuck? `grade hint` gives a hint.",
        "Practice score: 4 hidden checks are run at marking and not counted here.",
        "Full report: report.html",
    ]


def test_a_summary_that_only_repeats_the_values_is_left_out():
    gini = wrong_gini()
    gini.checks[0].failure.summary = "Got 0.625, expected 0.375."
    assert printed(print_result, result_of(gini)).count("0.625") == 1


def test_tables_that_read_alike_show_the_row_that_differs():
    text = printed(print_result, result_of(wrong_table()))
    assert "Returned  row 0: age=34, bmi=0" in text and "Expected  row 0: age=34, bmi=25.15" in text


def test_one_cause_is_shown_once():
    text = printed(print_result, result_of(crash("a"), crash("b"), crash("c")))
    assert text.count("ZeroDivisionError") == 1
    assert "`b` and `c`" in text


def test_an_untouched_course_gets_an_overview_and_a_beginning():
    text = printed(print_result, result_of(*whole_course(), practice=True))
    assert len(text.splitlines()) < 24
    assert "Begin with task0" in text and "`grade topic0`" in text and "failed" not in text


def test_the_full_list_names_every_task():
    assert printed(print_tasks, result_of(*whole_course())).count("not started") == 108


def test_the_full_list_ends_with_the_topic_at_work():
    tasks = whole_course()
    latest = result_of(*(task for task in tasks if task.topic == "topic3"))
    text = printed(lambda result, console: print_tasks(result, console, latest), result_of(*tasks))
    assert [line.split()[0] for line in text.splitlines() if line.startswith("topic")][-2:] == [
        "topic11",
        "topic3",
    ]


def test_serious_notes_are_never_left_out():
    notes = [Note(f"minor {n}") for n in range(9)] + [Note(f"serious {n}", serious=True) for n in range(9)]
    text = printed(print_result, result_of(task("a"), notes=notes))
    assert (text.count("serious"), text.count("minor")) == (9, 2)
    assert "7 more notes" in text


def test_a_fault_of_the_grader_is_neither_a_pass_nor_a_zero():
    text = printed(print_result, result_of(task("a"), task("b", "not_graded", reason="A check is broken.")))
    assert "?/4" in text and "A check is broken." in text and "checks pass" not in text


def test_a_task_that_fails_only_hidden_checks_names_them():
    hidden = [HiddenCheck("Handles ties", "failed", 0, 1)]
    assert "Handles ties" in printed(print_result, result_of(task("a", "failed", hidden_checks=hidden)))


def test_hints_come_one_at_a_time():
    second = printed(print_hint, wrong_gini(), 2)
    assert (
        "Hint 2 of 3" in second and "Square" in second and "Count" not in second and "Subtract" not in second
    )
    assert "3. Subtract" in printed(print_hint, wrong_gini(), 4)
    assert "no hints" in printed(print_hint, task("a"), 1)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_without_unicode(encoding):
    assert "x gini" in printed(print_result, varied().result, encoding=encoding)
    assert "\\u4e2d" in printed(print_result, saying("中"), encoding=encoding)


def test_markup_stays_text():
    assert "[bold]x[/red] :smile:" in printed(print_result, saying("[bold]x[/red] :smile:"))


def test_a_huge_value_is_cut():
    assert len(printed(print_result, saying("word " * 100_000))) < 12_000


PIECES = [
    "::error::",
    "##[error]",
    "\x1b[2J",
    "\x9b",
    "\r",
    "\n",
    " ",
    "\u00a0",
    "\u2028",
    "\ud800",
    "x" * 17,
    ":",
]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.integers(30, 70))
def test_student_text_steers_neither_terminal_nor_runner(text, width):
    for line in printed(print_result, saying(text), width=width).splitlines():
        assert not line.lstrip().startswith("::")
        assert not any(piece in line for piece in ("##[", "\x1b", "\x9b"))
