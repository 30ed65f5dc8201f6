"""Who gets in, and what they may see."""

import socket

import psutil
import pytest
from marking.samples import ACCURACY, CLASS, CURVE, RECALL, grade, running

from grader.classroom.gradebook.grades import Grade
from grader.marking.anonymity import Redactor
from grader.marking.prose import prose

INSTRUCTORS = ["/team", "/students", "/student?id=s10001", "/log", "/log.csv", f"/mistakes/{RECALL}"]
INSTRUCTORS += ["/publication", "/results/grades.csv", "/results/index.html"]


def markers_pages(person):
    for task in (ACCURACY, CURVE, RECALL):
        yield from ("/", f"/task/{task}", f"/sheet/{task}.csv")
        for student in CLASS:
            yield from (person.url(task, student) + end for end in ("", "?alike=1", "/file"))


def test_a_marker_gets_no_name_and_none_of_the_instructors_pages(team):
    instructor, kim, _ = team
    kim.mark(ACCURACY, "s10001", item=0)
    kim.post(kim.url(RECALL, "s10002") + "/flag", note="Odd")
    for url in markers_pages(kim):
        reply = kim.get(url)
        assert reply.status_code == 200, url
        for word in ("s1000", "quill", "marsh", "cytarn", "fenwick", "max orr", "maxorr", "example.edu"):
            assert word not in reply.text.lower(), url
    for url in INSTRUCTORS:
        assert (kim.get(url).status_code, instructor.get(url).status_code) == (403, 200)
    assert kim.post("/team", action="names", anonymous=0).status_code == 403
    instructor.post("/team", action="names", anonymous=0)
    assert "Bo Marsh" in kim.read(kim.url(RECALL, "s10002"))


@pytest.mark.parametrize("path", ["state/store.sqlite", "students/../state/store.sqlite", "../sheet.csv"])
def test_only_results_are_served_as_files(team, path):
    assert team[0].get(f"/results/{path}").status_code == 404


def test_nothing_opens_without_a_link_or_after_it_is_revoked(team):
    instructor, kim, _ = team
    link = f"/enter/{kim.book.team.markers['Kim'].secret}"
    stranger = kim.client.application.test_client()
    for url in ["/", "/enter/wrong", "/enter/é", "/nowhere", kim.url(ACCURACY, "s10001"), *INSTRUCTORS]:
        assert stranger.get(url).status_code == 403
    instructor.post("/team", action="revoke", name="Kim")
    assert (
        [kim.get(url).status_code for url in ("/", link)] == [403, 403] == [stranger.get("/").status_code] * 2
    )


@pytest.mark.parametrize("name", ["checks", "kim", " ", "x" * 61])
def test_a_marker_needs_a_name_of_their_own(team, name):
    assert team[0].post("/team", action="add", name=name).status_code == 422


def test_forged_requests_change_nothing(team):
    instructor, kim, _ = team
    own = {"X-Token": instructor.token}
    origins = ("https://other.example", "http://localhost:9999", "null")
    for headers in [{}, {"X-Token": kim.token}, *(own | {"Origin": origin} for origin in origins)]:
        reply = instructor.client.post("/team", data={"action": "add", "name": "Eve"}, headers=headers)
        assert reply.status_code == 403 and "Eve" not in instructor.book.team.markers


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9000", 303), ("[::1]:8470", 303), ("marking.example.edu", 303)]
    + [(host, 400) for host in ("other.example", "localhost.other.example", "localhost:1@other.example", "")],
)
def test_only_our_own_host_names_are_answered(team, host, status):
    link = f"/enter/{team[1].book.team.markers['Kim'].secret}"
    reply = team[1].client.get(link, environ_overrides={"HTTP_HOST": host})
    assert reply.status_code == status
    assert ("Secure" in reply.headers.get("Set-Cookie", "")) == (host == "marking.example.edu")


def test_the_command_names_what_is_wrong(root):
    assert "holds no batch" in grade("mark", root / "none").stderr and not (root / "none").exists()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in grade("mark", root / "out", "--port", taken.getsockname()[1]).stderr
    with running(root / "out") as (server, _):
        assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
        assert "running" in grade("mark", root / "out", "--port", 0, "--no-browser").stderr


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Orr, Max and max_orr.py and ORR", "▒▒▒ and ▒▒▒.py and ▒▒▒"),
        ("max(a, 1.5) for Maximum, 0.123456", "max(a, 1.5) for Maximum, 0.123456"),
        ("**Name:** Maxie\nid 123456", "**Name:** ▒▒▒\nid ▒▒▒"),
        ("C:\\Users\\mo7\\hw or /home/mo7/hw, mo7@uni.ac.uk", "C:\\Users\\▒▒▒\\hw or /home/▒▒▒/hw, ▒▒▒"),
        ("X.T@X.dot(w) + a@b.T", "X.T@X.dot(w) + a@b.T"),
    ],
)
def test_names_are_taken_out_of_the_work(text, shown):
    assert Redactor([Grade("123456", "Max Orr", 0, 0, {}, 0, True, [], [])]).text(text) == shown


@pytest.mark.parametrize(
    "source",
    ["$a_1^2 * b_2$", "$$\n\\frac{a}{b}\n$$", "\\(a<b\\)", "\\begin{align}\na &= b \\\\\n&= c\n\\end{align}"],
)
def test_maths_is_drawn(source):
    assert prose(source).count("<math") == 1 and "\\" not in prose(source) and "&amp;" not in prose(source)


def test_prices_and_broken_maths_stay_text():
    assert "<math" not in prose("It costs $5 or $6.") and "\\left(" in prose("$\\left( x$")
