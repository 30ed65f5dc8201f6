import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.classroom.gradebook.policy import Policy, read_policy
from grader.classroom.gradebook.roster import Member
from grader.classroom.gradebook.student_policy import StudentPolicy, student_policies, task_points
from grader.classroom.gradebook.students import Student
from grader.classroom.stages.score import apply_policy
from grader.intake.downloads.handin import Handin
from grader.model.errors import InputError
from grader.model.graded import Graded
from grader.model.results import Adjustment, Check, Result, TaskResult
from grader.model.topic import TaskSpec, TopicSpec

SPECS = [TopicSpec("sums", "Sums", [TaskSpec("double", "", 4), TaskSpec("negate", "", 2)])]
LONDON = 'time_zone = "Europe/London"\ndeadline = 2026-10-24 23:59\n'
DAILY = "[late]\npercent_per_day = 10\nmax_percent = 50\n"


@pytest.fixture
def policies(tmp_path):
    def work_out(text, time=None, warnings=None, late=False, listed="-"):
        (tmp_path / "policy.toml").write_text(text, "utf-8-sig")
        policy = read_policy(tmp_path / "policy.toml")
        ada = Student(
            "ada.k",
            "King, Ada",
            Handin("ada.k", {}, time=time, marked_late=late),
            [Member(4, [], "", submitted=listed)],
        )
        students = [ada, Student("0042", "Bo Lind", None), Student("43", "Bo Lind", None)]
        return student_policies(
            students, policy, task_points(policy, SPECS), False, [] if warnings is None else warnings
        )

    return work_out


def graded(double=4.0):
    tasks = [
        TaskResult("sums.double", "", "passed", double, 4, checks=[Check("Small", "passed", 4, 4, 2)]),
        TaskResult("sums.negate", "", "failed", 1, 2),
    ]
    return Graded(Result.of("ada.k", tasks, []))


@pytest.mark.parametrize(
    ("utc", "percent"),
    [
        ("2026-10-24 22:59:59", 0),
        ("2026-10-24 23:00:00", 10),
        ("2026-10-25 22:59:00", 10),
        ("2026-10-25 23:30:00", 20),  # the clocks went back in between
        ("2026-12-01 00:00:00", 50),
    ],
)
def test_each_day_begun_costs_its_share(policies, utc, percent):
    time = datetime.fromisoformat(utc).replace(tzinfo=UTC)
    assert policies(LONDON + DAILY, time)["ada.k"].late_percent == percent


@pytest.mark.parametrize(
    "excuse",
    ["grace_minutes = 90", "[extensions]\nada.k = 2026-10-25", '[submitted]\n"ada king" = "2026-10-24 9:00"'],
)
def test_grace_an_extension_or_a_known_time_lifts_the_penalty(policies, excuse):
    time = datetime(2026, 10, 25, tzinfo=UTC)
    assert policies(LONDON + DAILY, time)["ada.k"].late_comment.startswith("Handed in 1 h 1 min after")
    assert policies(LONDON + DAILY + excuse, time)["ada.k"] == StudentPolicy()


def test_a_time_without_a_zone_is_not_guessed(policies):
    time = datetime(2026, 10, 24, 20)
    with pytest.raises(InputError, match='add download_time_zone = "Europe/London"'):
        policies(LONDON + DAILY, time)
    assert (
        policies('download_time_zone = "America/New_York"\n' + LONDON + DAILY, time)["ada.k"].late_percent
        == 10
    )


def test_a_time_on_the_roster_counts_unless_it_is_ambiguous(policies):
    policy = 'download_time_zone = "UTC"\n' + LONDON + DAILY
    assert policies(policy, listed="Sunday, 25 October 2026, 9:14 AM")["ada.k"].late_percent == 10
    with pytest.raises(InputError, match="Row 5 of the roster has the time '01/11/2026'"):
        policies(policy, listed="01/11/2026")


def test_no_time_means_no_penalty_and_a_warning(policies):
    warnings = []
    ada = policies(LONDON + DAILY, None, warnings, late=True)["ada.k"]
    assert ada.late_percent == 0 and "marks this late" in ada.attention[0]
    assert "no trustworthy time" in warnings[0]


def test_weights_then_penalty_then_adjustments(policies):
    own = policies("[points]\nsums.double = 8\n")["ada.k"]
    own.late_percent, own.adjustments = 10, [Adjustment(1, "Neat")]
    result = apply_policy(graded(), own).result
    assert (result.score, result.max_score, result.tasks[0].checks[0].max_score) == (9.1, 10, 8)
    assert apply_policy(graded(), StudentPolicy(adjustments=[Adjustment(-9, "Copied")])).result.score == 0
    assert apply_policy(graded(None), own).result.score is None


def test_a_dropped_task_leaves_the_total(policies):
    result = apply_policy(graded(None), policies('drop = ["sums.double"]')["ada.k"]).result
    assert (result.score, result.max_score, len(result.tasks)) == (1, 2, 1)
    assert "dropped sums.double" in result.notes[0].message


def test_a_topic_is_reweighted_in_proportion(policies):
    assert policies("[points]\nsums = 3")["ada.k"].points == {"sums.double": 2, "sums.negate": 1}


def test_an_id_may_be_written_as_a_number(policies):
    found = policies('[[adjustments]]\nstudent = 42\npoints = 2\ncomment = "Oral exam"')
    assert found["0042"].adjustments == [Adjustment(2, "Oral exam")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("deadline = 2026-10-24 23:59", "no time zone"),
        ('time_zone = "London"', "'Europe/London'"),
        ('time_zone = "UTC"\ndeadline = "01/02/2026"', "year-month-day"),
        ("dedline = 1", "did you mean 'deadline'"),
        (DAILY, "needs a deadline"),
        (LONDON + DAILY + 'drop = ["sums"]', "move it above"),
        (LONDON + "[late]\npercent_per_day = 110", "late.percent_per_day"),
        ('drop = ["sums.dubble"]', "did you mean 'sums.double'"),
        ("[points]\nsums = -1", "from 0 up"),
        ('[[adjustments]]\nstudent = "adak"\npoints = 1\ncomment = "x"', "did you mean 'ada.k'"),
        ('[[adjustments]]\nstudent = "Bo Lind"\npoints = 1\ncomment = "x"', "could be '0042' or '43'"),
        ('[[adjustments]]\nstudent = "43"\npoints = 1', "comment"),
        ("format = 2\nnovelty = 1", "newer fairmark"),
        ("deadline: tomorrow", "Line 1, `deadline: tomorrow`, is not valid"),
        (LONDON + "[late]\npercent_per_day = 10%\n", "Line 4, `percent_per_day = 10%`"),
        (LONDON + DAILY + DAILY, "Line 6, .*repeats an earlier heading"),
        (LONDON + "[late]\npercent_per_dya = 10", "did you mean 'percent_per_day'"),
        ('[adjustments]\nstudent = "43"\npoints = 1', "double brackets"),
    ],
)
def test_a_faulty_policy_names_the_cause(policies, text, cause):
    with pytest.raises(InputError, match=cause):
        policies(text)


@pytest.mark.parametrize("page", ["policy.md", "instructors.md"])
def test_the_examples_in_the_docs_are_valid(tmp_path, page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    (tmp_path / "policy.toml").write_text(re.findall(r"```toml\n(.*?)```", text, re.S)[0], "utf-8")
    assert read_policy(tmp_path / "policy.toml").late.percent_per_day == 10


def test_shares_of_a_topic_that_do_not_divide_evenly_add_up():
    thirds = [TopicSpec("t", "T", [TaskSpec(name, "", 1) for name in "abc"])]
    assert task_points(Policy(points={"t": 10}), thirds) == {"t.a": 3.33, "t.b": 3.34, "t.c": 3.33}


def test_a_time_at_the_end_of_the_calendar_is_merely_late(policies):
    text = LONDON + DAILY + "[submitted]\nada.k = 9999-12-31T23:59:00-10:00"
    assert policies(text)["ada.k"].late_percent == 50


@pytest.mark.parametrize("time", ["2026-10-25 9:30", "2026-10-25T9:30:00", '"Oct 25, 2026 at 9:30am"'])
def test_a_name_and_a_time_as_people_write_them(policies, time):
    ada = policies(f'{LONDON}{DAILY}[submitted]\n"Ada King" = {time}')["ada.k"]
    assert ada.late_comment.startswith("Handed in 10 h 31 min after")


@pytest.mark.parametrize(("late", "warned"), [(False, 0), (None, 1)])
def test_work_that_the_lms_calls_on_time_needs_no_time(policies, late, warned):
    warnings = []
    assert policies(LONDON + DAILY, None, warnings, late=late)["ada.k"] == StudentPolicy()
    assert len(warnings) == warned
