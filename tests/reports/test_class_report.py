from datetime import UTC, datetime

import msgspec
import pytest
from reports.samples import PURITY, crash, result_of, saying, task, varied, wrong_gini

from grader.model.graded import Graded, Obstacle
from grader.model.moves import Move
from grader.model.results import Adjustment, Mistake
from grader.reports.class_report import StudentRow, class_page, student_row
from grader.reports.class_summary import ClassSummary
from grader.reports.detail import detail_page
from grader.reports.obstacles import by_obstacle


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


NAMES = ["Jan Łukasiewicz", "Pat O\u2019Brien", "Søren Müller-Weiß", "Ana de la Cruz", "Işık Đặng"]


def mixed_class():
    def one(id, *tasks, name="", late_percent=0, others=(), obstacles=(), **fields):
        result = result_of(*tasks or [task("gini"), task("entropy")], student=id, name=name)
        result = result.adjusted(late_percent, "Handed in 1 d after the deadline: 10% off.", list(others))
        return student_row(Graded(result, obstacles=list(obstacles)), detail="student.html", **fields)

    nothing = [task("gini", "missing"), task("entropy", "missing")]
    return [
        *(one(f"n{n}", name=name, roster_id=f"U00{n}-77") for n, name in enumerate(NAMES)),
        one("slow", late_percent=10),
        one("unpunished", late="5 min"),
        one("helped", others=[Adjustment(1.5, "Found a fault in the data.")]),
        one("ill", *nothing, handed_in=False, excused=True),
        one("away", *nothing, handed_in=False),
        one("essay", task("gini"), task("entropy", "unmarked")),
        one("faulty", task("gini", "not_graded"), task("entropy", "unmarked")),
        one("polar", wrong_gini(), crash(), obstacles=[Obstacle("library", "polars"), Obstacle("network")]),
    ]


def shown_ids(page):
    return [text.split()[0] for text in page.locator(".students tbody td:nth-child(2)").all_inner_texts()]


def test_search_finds_names_as_they_are_typed_and_each_remark(open_page):
    page = open_page(class_page("Trees", mixed_class(), [], []))
    expected = {
        "n0": ["lukasiewicz", "Łukasiewicz, Jan", "u000-77"],
        "n1": ["obrien", "o'brien", "o brien"],
        "n2": ["soren weiss", "mueller", "muller-weiss"],
        "n3": ["delacruz"],
        "n4": ["isik dang"],
        "slow unpunished": ["late"],
        "helped": ["adjusted", "fault in the data"],
        "ill": ["excused"],
        "away": ["nothing handed in"],
        "essay": ["waits"],
        "faulty": ["not graded"],
        "faulty polar": ["needs a look"],
    }
    for ids, queries in expected.items():
        for query in queries:
            page.fill("input", query)
            assert shown_ids(page) == ids.split(), query


def test_back_keeps_the_filter_and_the_order(open_page):
    open_page("<p>A student</p>", name="student.html")
    page = open_page(class_page("Trees", mixed_class(), [], []))
    page.fill("input", "late")
    page.click("th:has-text('Student')")
    page.click(".students a")
    page.wait_for_url("**/student.html")
    page.go_back()
    page.wait_for_selector("output:has-text('2 of')")
    assert shown_ids(page) == ["unpunished", "slow"]


def test_printing_cuts_no_list_short(open_page):
    rows = [row(f"s{n}", task("gini", "not_graded")) for n in range(66)]
    page = open_page(class_page("Trees", rows, ["stray.pdf"] * 66, []))
    page.emulate_media(media="print")
    assert page.evaluate(
        "[...document.querySelectorAll('.card')].every(c => c.scrollHeight <= c.clientHeight)"
    )


@pytest.mark.parametrize("width", [320, 390, 720])
def test_no_figure_is_cut_off_on_a_narrow_screen(open_page, width):
    page = open_page(class_page("Trees", mixed_class(), [], []), width=width)
    assert page.evaluate(
        "[...document.querySelectorAll('html, .card, td')].every(e => e.scrollWidth <= e.clientWidth)"
    )


def test_one_misconception_is_one_row():
    def wrong(name, id, message, topic="trees"):
        return task(name, "failed", topic, mistake=Mistake(id, message))

    shared = [wrong(f"t{n}", "unweighted", "Weigh the groups.") for n in range(6)]
    rows = [
        row("a", *shared, wrong("k", "no_weights", "Weigh the groups.", "knn")),
        row("b", wrong("t7", "unweighted", "Weigh both sides."), wrong("t8", "swapped", "Left is right.")),
        row("c", wrong("r2", "swapped", "Truth is prediction.", "metrics")),
    ]
    first, *others = ClassSummary(rows).mistakes
    assert (first.message, len(first.students), len(first.tasks), len(others)) == (
        "Weigh the groups.",
        2,
        8,
        2,
    )


def test_the_report_names_its_assignment_date_and_moved_marks(open_page):
    moves = [
        Move("n0", 2.5, 4, {"trees.gini": (0.5, 2)}, "the checks changed"),
        Move("gone", 3, None, {}, "no longer in the download", "Kim <u>"),
    ]
    date = datetime(2026, 10, 5, 9, 30, tzinfo=UTC)
    page = open_page(class_page("ML", mixed_class(), [], [], assignment="Week 3", date=date, moves=moves))
    text = " ".join(page.inner_text("main").split())
    assert "Week 3 Graded on 5 October 2026 at 09:30 UTC" in text
    assert "Jan Łukasiewicz 2.5 → 4 the checks changed 1 task trees.gini 0.5 → 2" in text
    assert "Kim <u> 3 → no mark" in text
    assert text.index("imports polars") < text.index("Handed in 11 / 12 and 1 excused")


def test_obstacles_are_grouped_by_cause_and_no_name_becomes_advice():
    polars, odd = Obstacle("library", "polars"), Obstacle("library", "x`; rm\n-rf")
    groups = by_obstacle(
        [
            ("a", [polars, polars, Obstacle("file", "C:\\me\\x.csv"), Obstacle("process", "ls")]),
            ("b", [polars, odd, Obstacle("file", "/content/x.csv"), Obstacle("process", "curl")]),
            ("c", [polars]),
        ]
    )
    assert [group.students for group in groups] == [["a", "b", "c"], ["a", "b"], ["a", "b"], ["b"]]
    assert "`polars`" in groups[0].problem and "`x'; rm -rf`" in groups[3].problem
    assert groups[0].remedy == groups[3].remedy and "pip" not in groups[0].remedy
