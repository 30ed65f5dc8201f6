import io
import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.image import imsave
from reports.samples import PURITY, result_of, saying, task, varied, wrong_gini

from grader.model.pictures import Image, lines
from grader.reports import charts
from grader.reports.detail import detail_page
from grader.reports.feedback import feedback_page, inline_feedback, revealed_page
from grader.reports.highlight import coloured

MARKUP = "\"'></pre></title></style><script>window.ran=1</script><u id=planted>{{ 7*7 }}`<u>`"


def test_the_page_explains_the_mark(open_page):
    page = open_page(feedback_page(varied().result))
    text = page.inner_text("body")
    for expected in ("Ada Example", "One day late.", PURITY.message, "exercises/trees.py, line 40"):
        assert expected in text
    assert "fix gini first" in text and "Marked with a correct gini" in text
    assert page.inner_text(".score").split() == ["3", "/", "14"]
    assert text.count("ZeroDivisionError") == 1
    assert page.locator(".got mark").all_inner_texts() == ["0", "0"]
    assert page.locator(".expected mark").all_inner_texts() == ["25.15", "42.5"]
    assert page.inner_text(".line.failing").strip() == "return -1 / total * weigh(labels, 'bits')"
    assert page.locator("script").count() == 0


def test_hints_open_one_at_a_time(open_page):
    page = open_page(feedback_page(result_of(wrong_gini())))
    assert not page.is_visible("text=Count each class first.")
    page.click("text=Hint 1 of 3")
    assert page.is_visible("text=Count each class first.") and page.is_visible("text=Hint 2 of 3")
    assert not page.is_visible("text=not the counts") and not page.is_visible("text=Hint 3 of 3")


def test_hidden_cases_show_only_when_revealed():
    assert "SECRET" not in feedback_page(varied().result)
    assert "gini(SECRET)" in revealed_page(varied())
    assert "gini(SECRET)" in detail_page(varied(), {})
    assert varied().attention[0] not in revealed_page(varied())


def test_a_task_that_was_not_graded_leaves_no_total(open_page):
    page = open_page(feedback_page(result_of(task("a"), task("b", "not_graded"))))
    assert page.inner_text(".score") == "No total yet"
    assert "Well done" not in page.inner_text("body")


@pytest.mark.parametrize("render", [feedback_page, inline_feedback])
def test_student_text_stays_text(open_page, render):
    page = open_page(render(saying(MARKUP)))
    assert page.locator("script, u").count() == 0
    assert page.inner_text(".got td") == MARKUP


@pytest.mark.parametrize("result", [varied().result, saying("x" * 400)], ids=["usual", "long"])
def test_a_phone_needs_no_sideways_scrolling(open_page, result):
    page = open_page(feedback_page(result), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_dark_mode_follows_the_system(open_page):
    def brightness(scheme, part):
        page = open_page(feedback_page(varied().result), scheme=scheme)
        return int(page.evaluate(f"getComputedStyle(document.body).{part}.match(/\\d+/)[0]"))

    assert brightness("dark", "backgroundColor") < 60 < 200 < brightness("dark", "color")
    assert brightness("light", "color") < 60 < 200 < brightness("light", "backgroundColor")


def test_inline_styles_reach_nothing_outside(open_page):
    outside = '<!doctype html><meta charset="utf-8"><pre id="outside" class="card row mark failed">x</pre>'
    style = "(s => [...s].map(name => s.getPropertyValue(name)))(getComputedStyle(outside))"
    with_feedback = open_page(outside + inline_feedback(result_of(wrong_gini())))
    assert with_feedback.is_visible(f"text={PURITY.message}")
    assert with_feedback.evaluate(style) == open_page(outside).evaluate(style)


def test_inline_code_keeps_its_look_under_a_notebooks_styles(open_page):
    # As specific as JupyterLab's own rules.
    host = "<style>.lab .output :is(pre, :not(pre) > code, pre > code) { word-break: break-all; color: red }"
    host += ".lab .output pre > code { background: white; font-size: 20px }</style>"
    feedback = f'<div class="lab"><div class="output">{inline_feedback(result_of(wrong_gini()))}</div></div>'
    looks = """[...document.querySelectorAll("pre, code")].map(element => getComputedStyle(element))
        .map(style => [style.wordBreak, style.color, style.backgroundColor, style.fontSize])"""
    assert open_page(feedback + host).evaluate(looks) == open_page(feedback).evaluate(looks)


def test_a_students_figure_is_in_the_file(open_page):
    png = io.BytesIO()
    imsave(png, [[0, 1, 2]], format="png")
    page = open_page(feedback_page(result_of(wrong_gini(pictures=[Image("Your figure", png.getvalue())]))))
    assert page.evaluate("document.images[0].naturalWidth") == 3


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=5))
def test_any_numbers_are_drawn_inside_the_chart(points):
    plot = charts.plot(lines("", [x for x, _ in points], {"y": [y for _, y in points]}))
    assert 2 <= len(plot.x.labels()) <= 8
    for x, y in plot.curves[0].dots:
        assert charts.LEFT <= x <= charts.RIGHT and charts.TOP <= y <= charts.BOTTOM


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.lists(st.sampled_from(['"""', "'", "f'{", "#", "<b>", "&", "\n", "\f", "\\", "def ", "x"])).map(
        "".join
    )
)
def test_colouring_keeps_every_line_as_written(source):
    texts = [unescape(re.sub("</?span[^>]*>", "", html)) for html in coloured(source)]
    assert texts == source.rstrip("\n").split("\n")
