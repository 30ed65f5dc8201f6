import msgspec
from reports.samples import PURITY, crash, result_of, saying, task, varied, wrong_gini

from grader.model.graded import Graded
from grader.reports.class_report import StudentRow, class_page, student_row
from grader.reports.class_summary import ClassSummary
from grader.reports.detail import detail_page


def row(student, *tasks, behaviour="", handed_in=True, **fields):
    graded = Graded(result_of(*tasks, student=student, **fields), behaviours={"trees.entropy": behaviour})
    return student_row(graded, detail=f"{student}.html", handed_in=handed_in)


def small_class():
    return [
        row("s10", task("gini"), task("entropy"), name="Émile Example"),
        row("s2", wrong_gini(), crash(), behaviour="a"),
        row("s3", wrong_gini(), crash(), behaviour="b"),
        row("s4", task("gini"), crash(), behaviour="b"),
        row("s5", task("gini", "not_graded"), task("entropy", "missing")),
        row("s6", task("gini", "missing"), task("entropy", "missing"), handed_in=False),
    ]


def test_sums_leave_out_the_absent_and_the_ungraded():
    summary = ClassSummary(small_class())
    assert (summary.mean, summary.median) == (1.5, 1.0)
    assert summary.bins == [2, 0, 0, 0, 0, 1, 0, 0, 0, 1]
    gini = summary.tasks["trees.gini"]
    assert (gini.statuses["passed"], gini.graded) == (2, 4)
    assert ("Handles any number of classes", True, 2) in gini.check_rates()


def test_wrong_answers_are_grouped_by_mistake_or_else_by_behaviour():
    summary = ClassSummary(small_class())
    assert [(g.message, [s.student for s in g.students]) for g in summary.mistakes] == [
        (PURITY.message, ["s2", "s3"])
    ]
    assert [[student.student for student in group.students] for group in summary.behaviours] == [
        ["s3", "s4"],
        ["s2"],
    ]
    assert ("Call", "entropy([])") in summary.behaviours[0].example


def test_a_row_survives_being_stored():
    rows = small_class()
    assert msgspec.json.decode(msgspec.json.encode(rows), type=list[StudentRow]) == rows


def test_the_table_sorts_and_searches(open_page):
    page = open_page(class_page("Trees", iter(small_class()), ["stray.pdf"], ["The times are unknown."]))
    ids = page.locator(".students tbody td:nth-child(2)")
    assert ids.all_inner_texts() == ["s10", "s2", "s3", "s4", "s5", "s6"]
    page.click("th:has-text('Score')")
    page.click("th:has-text('Score')")
    assert ids.all_inner_texts() == ["s10", "s4", "s2", "s3", "s6", "s5"]
    page.fill("input", "EMILE")
    assert ids.all_inner_texts() == ["s10"]
    page.fill("input", "nothing handed")
    assert ids.all_inner_texts() == ["s6"]
    assert "s5" in page.inner_text(".flagged")
    assert page.is_visible("text=stray.pdf") and page.is_visible("text=The times are unknown.")


def test_a_mistake_leads_to_its_students_task(open_page):
    open_page(detail_page(varied(), {}), name="ada #1.html")
    page = open_page(class_page("Trees", [student_row(varied(), detail="ada%20%231.html")], [], []))
    page.click(f"text={PURITY.message}")
    page.click(".group[open] .people a")
    assert "gini(SECRET)" in page.locator(":target").text_content()


def test_student_text_stays_text(open_page):
    text = 'javascript:"></script><u>'
    graded = Graded(saying(text), attention=[text])
    page = open_page(class_page(text, [student_row(graded, detail=text)], [text], [text]))
    assert page.locator("u").count() == 0
    assert page.inner_text(".students a") == text
    assert set(page.evaluate("[...document.links].map(link => link.protocol)")) == {"file:"}


def test_an_empty_class():
    assert "Nothing was handed in." in class_page("Trees", [], [], [])


def test_two_thousand_students(open_page):
    rows = (row(f"s{n}", wrong_gini(), crash(), behaviour=str(n)) for n in range(2000))
    html = class_page("Trees", rows, [], [])
    assert len(html) < 1_500_000
    page = open_page(html, width=360)
    page.fill("input", "s1999")
    assert page.inner_text("output") == "1 of 2000 shown"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
