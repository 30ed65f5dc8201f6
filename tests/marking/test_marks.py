"""What markers enter, and how it reaches the results."""

import random
import re
import sqlite3
import threading
from contextlib import closing

import nbformat
import pytest
from classroom.samples import edit, scores, table
from marking.samples import (
    ACCURACY,
    CLASS,
    CURVE,
    ODDS,
    RECALL,
    RIGHT,
    batch,
    grade,
    hand_in_screening,
    running,
)

from grader import publish
from grader.classroom.batch import republish
from grader.classroom.output.folder import Output
from grader.marking.claims import SECONDS, Claims
from grader.marking.order import similar_together
from grader.marking.rubrics import with_authored
from grader.model.marks import Rubric, RubricItem
from grader.reports.text import task_text

ITEMS = [("Sees that the classes are unequal", "2"), ("Names a better measure", "1")]


def held(person, task):
    """Return the scores that people have given, by student."""
    with person.book.opened() as book:
        found = book.answers.tasks[task]
        marked = [answer for answer in found.answers.values() if answer.mark]
        return {a.student: book.rubric(found).score(a.mark, a.by_checks, found.maximum) for a in marked}


def test_items_and_comments_reach_every_result(root, team):
    _, kim, _ = team
    kim.mark(ACCURACY, "s10002", item=1, comment="Think of <b>how few</b> are ill.")
    published = publish(root / "out")
    assert [scores(published)[id] for id in ("s10001", "s10002", "s10003")] == [None, 1, 1]
    assert [row.split(",")[2] for row in published.uploads[0].read_text().splitlines()[1:4]] == [
        "",
        "1.00",
        "1.00",
    ]
    assert published.exit_status == 0
    assert any("wait for a person to mark them: 4" in warning for warning in published.warnings)
    said = "Names a better measure (+1); Not met: Sees that the classes are unequal (+0); "
    said += "Think of <b>how few</b> are ill."
    assert table(root / "out/grades.csv")["s10003"]["comments"] == f"{ACCURACY}: {said}"
    assert "Marker: Names a better measure (+1)" in task_text(
        published.result("s10002").tasks[0], hidden=True
    )
    for page in ("index.html", "students/s10002/feedback.html"):
        text = (root / "out" / page).read_text("utf-8")
        assert "Names a better measure" in text and "&lt;b&gt;how few" in text and "Kim" not in text


def test_marked_answers_follow_the_rubric_within_the_range(root, team):
    _, kim, lee = team
    kim.mark(ACCURACY, "s10002", item=[0, 1])
    kim.mark(ACCURACY, "s10004", item=1, total="1,5")
    kim.mark(ACCURACY, "s10005", total="2")
    publish(root / "out")
    stale = kim.open(ACCURACY, "s10001")
    assert (
        lee.set_rubric(ACCURACY, [(ITEMS[0][0], "3"), (ITEMS[1][0], "0.5"), ("Rude", "-1")]).status_code
        == 200
    )
    assert [scores(publish(root / "out"))[id] for id in ("s10002", "s10004", "s10005")] == [3, 1, 6]
    lee.set_rubric(ACCURACY, [("", "3"), (ITEMS[1][0], "0.5"), ("Rude", "-1")])
    assert held(kim, ACCURACY)["s10002"] == 0.5 and stale(item=0).status_code == 409
    kim.mark(ACCURACY, "s10001", item=2)
    lee.post(f"/task/{ACCURACY}/undo")
    assert held(kim, ACCURACY) == {"s10001": 0, "s10002": 3, "s10003": 3, "s10004": 1, "s10005": 2}


def test_the_app_publishes_with_the_policy_and_keeps_cases_revealed(root, team):
    (root / "policy.toml").write_text(f'[points]\n"{ACCURACY}" = 6\n')
    batch(root, policy=root / "policy.toml", reveal=True)
    team[1].mark(ACCURACY, "s10002", item=0)
    republish(Output(root / "out"), reveal=None)
    row = table(root / "out/grades.csv")["s10002"]
    assert row["score"] == "4" and "unequal (+4)" in row["comments"]
    assert "90417" in (root / "out/students/s10002/feedback.html").read_text("utf-8")


def test_a_rubric_of_deductions_starts_from_full_marks(team):
    assert team[1].get(team[1].url(CURVE, "s10001")).text.count("data:image/png") == 2  # and the model's
    team[1].mark(CURVE, "s10001")
    assert held(team[1], CURVE) == {"s10001": 2}
    team[1].mark(CURVE, "s10001", item=0)
    assert held(team[1], CURVE) == {"s10001": 1}


def test_the_author_and_the_markers_can_both_change_a_rubric():
    stored = Rubric((RubricItem("Clear", 0.5, authored=("Neat", 1)), RubricItem("Ours", 1)))
    assert with_authored(stored, {"Neat": 1}) == stored
    changed = with_authored(stored, {"New": 1, "Neat": 2})
    assert [(item.text, item.points) for item in changed.items] == [("Clear", 2), ("Ours", 1), ("New", 1)]


@pytest.mark.parametrize("form", [{}, {"total": "3.5"}, {"total": "-1"}, {"total": "nan"}, {"item": 7}])
def test_an_unusable_mark_is_refused(team, form):
    assert team[1].open(ACCURACY, "s10001")(**form).status_code == 422 and not held(team[1], ACCURACY)


def test_a_stale_save_is_a_conflict_and_stays_in_the_log(team):
    instructor, kim, lee = team
    late = lee.open(ACCURACY, "s10003")
    kim.mark(ACCURACY, "s10002", item=0)
    refused = late(item=1, comment="My own words")
    assert refused.status_code == 409 and "Kim gave this answer 2 of 3" in refused.json["error"]
    assert held(kim, ACCURACY)["s10003"] == 2 and "My own words" in instructor.read("/log.csv")
    assert late(item=0).status_code == 200  # they agree
    assert late(item=1, last_mark=refused.json["last_mark"]).status_code == 200
    assert held(kim, ACCURACY) == {"s10002": 1, "s10003": 1}
    assert kim.post(f"/task/{ACCURACY}/undo").status_code == 409


def test_undo_goes_back_step_by_step(team):
    kim, states = team[1], []
    for student, total in [("s10002", 1), ("s10001", 2), ("s10002", 3)]:
        states.append(held(kim, ACCURACY))
        kim.mark(ACCURACY, student, total=total)
    for state in reversed(states):
        kim.post(f"/task/{ACCURACY}/undo")
        assert held(kim, ACCURACY) == state
    assert kim.post(f"/task/{ACCURACY}/undo").status_code == 422


def test_a_dispute_moves_one_of_two_identical_answers(team):
    instructor, kim, _ = team
    kim.mark(ACCURACY, "s10002", total=1)
    instructor.mark(ACCURACY, "s10003", "?only=1", total=3)
    kim.mark(ACCURACY, "s10002", total=0)
    assert held(kim, ACCURACY) == {"s10002": 0, "s10003": 3}


def test_an_override_needs_a_reason_and_a_comment_moves_no_mark(root, team):
    instructor, kim, _ = team
    assert instructor.open(RECALL, "s10004")(total=2).status_code == 422
    instructor.mark(RECALL, "s10004", total=2, comment="The question was unclear.")
    kim.mark(RECALL, "s10002", "?alike=1", comment="Those are the odds.")
    published = publish(root / "out")
    overridden, commented = (published.result(id).tasks[2] for id in ("s10004", "s10003"))
    assert (overridden.score, overridden.remarks[-1].text) == (2, "The question was unclear.")
    assert (commented.score, commented.remarks[0].text) == (0, "Those are the odds.") and commented.checks


def test_a_comment_becomes_a_known_mistake_that_the_course_takes(root, team):
    instructor, kim, _ = team
    kim.mark(RECALL, "s10003", "?alike=1", comment='Those are the "odds".')
    code = re.search(r"(?s)@recall.*", instructor.read(f"/mistakes/{RECALL}"))[0]
    notebook = nbformat.read(root / "solutions/screening.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(code))
    nbformat.write(notebook, root / "solutions/screening.ipynb")
    assert grade("build", cwd=root).returncode == 0
    assert batch(root).result("s10002").tasks[2].mistake.message == 'Those are the "odds".'


def test_a_batch_keeps_marks_and_reopens_changed_answers(root, team):
    instructor, kim, lee = team
    for student in ("s10001", "s10002", "s10005"):
        kim.mark(ACCURACY, student, item=0)
    kim.mark(CURVE, "s10001")
    instructor.mark(RECALL, "s10002", total=1, comment="Nearly.")
    open_page = lee.open(ACCURACY, "s10005")
    hand_in_screening(root, "s10005", "Max Orr", "Few people are ill, so no.", RIGHT)
    hand_in_screening(root, "s10007", "Gil Roe", CLASS["s10002"][1], ODDS)

    def mark_meanwhile(doing, done, total):
        if doing != "Reading":
            lee.mark(ACCURACY, "s10004", total=done % 3)

    regraded = scores(batch(root, regrade=True, progress=mark_meanwhile))
    assert [regraded[id] for id in ("s10001", "s10002", "s10005", "s10007")] == [8, 3, None, 2]
    assert held(lee, ACCURACY)["s10004"] == 1 and open_page(item=1).status_code == 409
    page = kim.get(kim.url(ACCURACY, "s10005")).text
    assert "Kim gave the earlier one <b>2 of 3" in page and "<del>patients</del><ins>people</ins>" in page


def test_the_same_code_with_another_figure_is_another_answer(root, team):
    name, text, body = CLASS["s10001"]
    for scale in (1, 2):
        hand_in_screening(root, "s10001", name, text, body, "plt.plot(SHARES)")
        edit(next((root / "in/s10001").iterdir()), "as plt", f"as plt; SHARES = [0, 1, {scale}]")
        batch(root)
        assert held(team[1], CURVE) == {}
        team[1].mark(CURVE, "s10001")


def test_a_rubric_that_the_author_changes_reaches_the_markers(root, team):
    edit(root / "solutions/screening.ipynb", "No labels", "No axis titles")
    assert grade("build", cwd=root).returncode == 0
    batch(root)
    assert "No axis titles" in team[1].get(team[1].url(CURVE, "s10001")).text


def test_a_save_that_the_store_refuses_says_so(root, team):
    save = team[1].open(ACCURACY, "s10001")
    with closing(sqlite3.connect(root / "out/state/store.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        refused = save(item=0)
    assert refused.status_code == 503 and "locked" in refused.json["error"] and not held(team[1], ACCURACY)
    assert save(item=0).status_code == 200


def test_a_batch_waits_for_a_publication(root):
    output, order = Output(root / "out"), []

    def claim():
        with output.claimed():
            order.append("batch")

    with output.claimed(briefly=True):
        (waiting := threading.Thread(target=claim)).start()
        waiting.join(0.2)
        order.append("publication")
    waiting.join()
    assert order == ["publication", "batch"]


def test_a_store_of_format_2_keeps_its_marks(root):
    with closing(sqlite3.connect(root / "out/state/store.sqlite", isolation_level=None)) as old:
        old.executescript(
            "DROP TABLE changes; DROP INDEX marks_of_response; ALTER TABLE marks DROP COLUMN record; "
            "PRAGMA user_version = 2; INSERT INTO marks "
            "SELECT NULL, student, task, 2.5, 'Kim', response, given "
            f"FROM marks WHERE student = 's10005' AND task = '{ACCURACY}'"
        )
    with running(root / "out") as (server, _):
        assert server.stdout.readline().endswith(": 5\n")
    assert scores(publish(root / "out"))["s10005"] == 6.5


def test_flagged_answers_wait_for_the_instructor(team):
    instructor, kim, lee = team
    url = kim.url(CURVE, "s10001")
    kim.post(f"{url}/flag", note="Is this copied?")
    assert "Is this copied?" in instructor.read("/") and "end" in lee.post(f"/task/{CURVE}/next").json["go"]
    assert lee.post(f"{url}/flag", clear="").status_code == 403
    instructor.post(f"{url}/flag", clear="")
    assert lee.post(f"/task/{CURVE}/next").json["go"] == url


@pytest.mark.parametrize("seed", range(3))
def test_next_never_gives_two_markers_one_answer(team, seed):
    chance, now, on_screen = random.Random(seed), [0.0], {}
    claims, task = Claims(lambda: now[0]), team[0].book.answers.tasks[ACCURACY]
    for _ in range(200):
        marker = chance.choice("abcdef")
        on_screen[marker] = claims.next(task, marker, on_screen.get(marker), ())
        keys = [group.key for group in on_screen.values() if group]
        assert len(keys) == len(set(keys)) > 0
    assert len(keys) == len(task.groups) and not claims.next(task, "g", None, ())
    now[0] += SECONDS
    assert claims.next(task, "g", None, ())


def test_similar_answers_stand_together():
    texts = [
        "use the recall",
        "it is fair",
        "classes are unequal",
        "yes it is fair",
        "unequal classes",
        "recall",
    ]
    order = similar_together(dict(zip("abcBCA", texts, strict=True)))
    assert order[0] == "a" and [key.lower() for key in order[::2]] == [key.lower() for key in order[1::2]]
