"""`grade mark` as its users meet it: a real server, and a real browser."""

import sys
from urllib.parse import urlsplit

import pytest
from classroom.samples import table
from marking.samples import ACCURACY, running
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture
def window(browser):
    contexts = []

    def open_link(link):
        contexts.append(browser.new_context())
        page = contexts[-1].new_page()
        page.goto(link)
        return page

    yield open_link
    for context in contexts:
        context.close()


def press(page, *keys):
    """Type keys, of which the last leads to a new page."""
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)


def go_to(page, words):
    page.goto(f"http://{urlsplit(page.url).netloc}/task/{ACCURACY}")
    with page.expect_navigation():
        page.locator("a.row", has_text=words).click()


def test_two_markers_at_once(root, window):
    with running(root / "out") as (_, link):
        instructor = window(link)
        instructor.get_by_role("link", name="Team").click()
        instructor.get_by_placeholder("A new marker").fill("Kim")
        press(instructor, "Enter")
        kim = window(instructor.get_by_label("Link of Kim").input_value())
        instructor.goto(link)
        for page in (instructor, kim):
            press(page, "Enter")
        assert "/task/" in kim.url and kim.url != instructor.url

        kim.goto(instructor.url)
        expect(kim.locator("#colleague")).to_contain_text("Instructor has this answer open")
        press(instructor, "1", "Enter")
        for key in ("2", "c", *"Why?", "Enter"):
            kim.keyboard.press(key)
        expect(kim.locator("#mark .problem")).to_contain_text("Instructor gave this answer 2 of 3")
        expect(kim.locator("textarea")).to_have_value("Why?")
        with kim.expect_navigation():
            kim.get_by_text("Replace it with mine").click()

        press(kim, "f", "q", "Enter")
        expect(kim.locator("#said")).to_contain_text("3 of 3")
        press(kim, "u")
        expect(kim.locator("#said")).to_contain_text("Undone")
        press(kim, "s", "Enter")
        expect(kim.locator("#said")).to_contain_text("1 of 3")
        for page in (kim, instructor):
            while "end" not in page.url:
                press(page, "0", "Enter")
        instructor.goto(link)
        instructor.get_by_text("Publish now").click()
        expect(instructor.locator("#publication")).to_contain_text("hold every mark")
        grades = table(root / "out/grades.csv").values()
        assert {row[ACCURACY] for row in grades} == {"0", "1"} and any(
            "Why?" in row["comments"] for row in grades
        )


def test_a_killed_server_loses_nothing_and_a_failed_save_says_so(root, window):
    with running(root / "out") as (server, link):
        page = window(link)
        go_to(page, "Yes, 99%")
        press(page, "1", "Enter")
        go_to(page, "Few patients")
        server.kill()
        server.wait()
        page.keyboard.press("2")
        page.keyboard.press("Enter")
        expect(page.locator("#mark .problem")).to_contain_text("Not saved")
    with running(root / "out", urlsplit(link).port) as (server, _):
        page.reload()
        press(page, "Enter")
        if sys.platform == "win32":  # which has no gentle way to stop another process
            page.goto(link)
            expect(page.locator("#publication")).to_contain_text("hold every mark")
        else:
            server.terminate()
            assert server.wait(120) == 0
    grades = table(root / "out/grades.csv")
    assert [grades[id][ACCURACY] for id in ("s10002", "s10003", "s10005")] == ["2", "2", "1"]


def test_a_students_content_is_inert(root, window):
    with running(root / "out") as (_, link):
        page = window(link)
        go_to(page, "hacked")
        answered, url = [], page.url
        page.on("response", lambda response: answered.append(urlsplit(response.url).path))
        page.reload()
        page.keyboard.press("n")
        expect(page.frame_locator("#file").locator("body")).to_contain_text("top.hacked")
        page.locator("#answer a", has_text="click").click()
        assert page.evaluate("() => window.hacked") is None and page.url == url and "/log.csv" not in answered
        for body in (page.locator("#answer"), page.frame_locator("#file").locator("body")):
            assert body.locator("script, form, style, meta, [href], [onerror], #out").count() == 0
        page.frame_locator("#file").locator("header").first.click()
        press(page, "1", "Enter")  # keys work from inside the frame too
