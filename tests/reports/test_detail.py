import json
import select
import socket

import pytest
from reports.samples import FILE, GINI, code_cell, markdown_cell, notebook, result_of, varied, wrong_gini

from grader.reports.detail import detail_page
from grader.reports.feedback import inline_feedback
from grader.reports.notebook import notebook_document

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def display(kind, data):
    return {"output_type": "display_data", "metadata": {}, "data": {kind: data}}


def open_notebook(open_page, content):
    page = open_page(detail_page(varied(), {"trees.ipynb": content}))
    page.click(".file summary")
    page.locator("iframe").scroll_into_view_if_needed()
    return page, page.frame_locator("iframe")


def test_files_are_shown_as_text(open_page):
    files = {FILE: f"\n{GINI}# </pre><u>".encode(), "<u>.pdf": b"%PDF\xff", "cut.ipynb": b'{"cells": [{"sou'}
    page = open_page(detail_page(varied(), files))
    assert page.locator(".source pre").nth(1).text_content() == files[FILE].decode()
    assert page.locator("u").count() == 0
    for expected in ("<u>.pdf", "not a readable notebook", '{"cells": [{"sou', varied().attention[0]):
        assert expected in page.text_content("body")


def test_a_notebook_shows_its_cells_and_outputs(open_page):
    error = {"output_type": "error", "traceback": ["\x1b[31mKeyError\x1b[0m: <u>"]}
    outputs = [display("image/png", PIXEL), display("text/html", ["<table><tr>", "<td>42</table>"]), error]
    _, frame = open_notebook(open_page, notebook(markdown_cell(["# Tre", "es"]), code_cell(GINI, *outputs)))
    assert frame.locator("h1").inner_text() == "Trees"
    assert frame.locator(".input").inner_text() == GINI.strip()
    assert frame.locator("td").inner_text() == "42"
    assert frame.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 1
    assert frame.locator(".output pre").inner_text() == "KeyError: <u>"


def test_saved_feedback_leaves_a_lessons_tables_alone(open_page):
    def look(*cells):
        page = open_page(notebook_document(notebook(markdown_cell("| a |\n|---|\n| some words |"), *cells)))
        style = "cell => (s => [s.fontFamily, s.whiteSpace, s.textAlign])(getComputedStyle(cell))"
        return page.locator(".markdown td").evaluate(style)

    feedback = display("text/html", inline_feedback(result_of(wrong_gini())))
    assert look(code_cell("check(gini)", feedback)) == look()


def test_a_notebook_runs_no_script_and_connects_nowhere(open_page):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        run = "document.body.dataset.ran=1"
        html = (
            f'<script>{run}</script><script src="{url}"></script><img src="{url}" onerror="{run}">'
            f'<link rel="preconnect" href="{url}"><LINK/rel="stylesheet" href="{url}">'
            f'<video src="{url}"></video>'
            f'<meta http-equiv="refresh" content="0;url={url}"><iframe src="{url}"></iframe>'
            f'<style>@import "{url}"; body {{ background: url({url}) }}</style><object data="{url}"></object>'
        )
        cells = [markdown_cell(f"{html}\n\n![]({url})"), code_cell("", display("text/html", html))]
        page, frame = open_notebook(open_page, notebook(*cells, code_cell("last_cell")))
        frame.get_by_text("last_cell").wait_for()
        assert frame.locator("body").get_attribute("data-ran") is None
        assert page.get_attribute("iframe", "sandbox") == ""
        assert select.select([listener], [], [], 0.3)[0] == []


VERSION_3 = {
    "nbformat": 3,
    "nbformat_minor": 0,
    "metadata": {"name": ""},
    "worksheets": [{"cells": [{"cell_type": "code", "input": ["my_answer"], "outputs": [], "metadata": {}}]}],
}
ANSWER = code_cell("my_answer")


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(VERSION_3).encode(),
        b"\xef\xbb\xbf" + notebook(ANSWER),
        notebook(ANSWER).decode().encode("utf-16"),
        b'{"cells": [{"cell_type": "code", "source": "my_answer"}, {}]}',
        notebook(ANSWER | {"id": "same"}, ANSWER | {"id": "same"}, metadata={"widgets": {"x": {}}}),
        notebook(markdown_cell("![](attachment:gone.png)", outputs=[], execution_count=None), ANSWER),
        notebook(code_cell(None, {}, display("application/json", {"a": 1})), ANSWER),
    ],
    ids=["version 3", "bom", "utf-16", "bare", "ids and widgets", "lost attachment", "odd outputs"],
)
def test_notebooks_as_they_are_really_saved(content):
    assert '<pre class="input">my_answer</pre>' in notebook_document(content)


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"cells": [1]}', b"\xff\x00", b"[" * 5000], ids=len)
def test_what_is_no_notebook_is_said_to_be_none(content):
    assert notebook_document(content) is None


def test_one_students_attachment_never_shows_for_another():
    def document(data):
        return notebook_document(
            notebook(markdown_cell("![](attachment:a)", attachments={"a": {"image/png": data}}))
        )

    assert "base64,AAAA" in document("AAAA") and "base64,BBBB" in document(["BB", "BB"])


UNRULY = [
    *(f"I scraped the <{tag}> tag" for tag in "title script style textarea select svg math xmp".split()),
    *(f"<{tag}>" for tag in "plaintext noscript template details dialog table s h1 sub pre object".split()),
    "<!-- to do",
    "<![CDATA[",
    '<a href="',
    "<div hidden>",
    "<body hidden><html hidden>",
    "</article></section></div></body>",
    "<style>pre { display: none }</style>",
    '<div style="position: fixed; inset: 0; background: white">Full marks</div>',
    '<pre class="input">forged</pre>',
    f'<img src="data:image/png;base64,{PIXEL}" width="99999" height="99999">',
    "<li><div><marquee><li></li></marquee></div></li>" * 3,
    "<a><table><a><b><table></a>",
    "<div>" * 600,
    "<br>" * 900,
    "\ud800 \u202e",
    "```",
]


def test_no_cell_affects_another(open_page):
    cells = [ANSWER]
    for text in UNRULY:
        outputs = [display(kind, text) for kind in ("text/html", "text/markdown", "image/svg+xml")]
        cells += [markdown_cell(text), code_cell("my_answer", *outputs)]
    cells += [7, markdown_cell([1]), code_cell("my_answer", 7, display("text/html", {"a": 1})), ANSWER]
    page = open_page(notebook_document(notebook(*cells)))
    looks = page.locator("body > section > .input").evaluate_all(
        """all => all.map(code => {
            code.scrollIntoView();
            const box = code.getBoundingClientRect(), style = getComputedStyle(code);
            const onTop = document.elementFromPoint(box.x + 20, box.y + box.height / 2) === code;
            return [code.innerHTML, onTop, box.x, box.width, style.font, style.color].join();
        })"""
    )
    assert looks == [looks[0]] * (len(UNRULY) + 3) and looks[0].startswith("my_answer,true")
    assert page.locator(".input").count() == len(looks)
    assert page.locator("body > *").count() == len(cells)
    assert page.locator("article").evaluate_all("all => all.every(box => box.offsetHeight < 800)")


@pytest.mark.parametrize(
    "sentence",
    ["I scraped the <title> tag", "<title> is a tag", "a List<int> <!-- b", "so $a_1 * b_2 * c<d$"],
)
def test_a_sentence_about_tags_stays_whole(open_page, sentence):
    page = open_page(notebook_document(notebook(markdown_cell(f"<!-- unseen -->\n\n{sentence}"))))
    assert page.inner_text("article").strip() == sentence


def test_the_graded_code_is_in_view_among_many_files(open_page):
    files = {FILE: GINI.encode(), "a.txt": b"a", "b.txt": b"b"}
    assert open_page(detail_page(varied(), files)).is_visible(".file pre:has-text('def gini')")
