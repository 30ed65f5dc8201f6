import html
import re
import shutil
from contextlib import closing

import pytest
from marking.samples import write_class
from reports.conftest import browser  # noqa: F401

from grader.classroom.output.folder import Output
from grader.classroom.store.database import Store
from grader.marking.access import Access, form_token
from grader.marking.app import create_app
from grader.marking.markbook import Markbook
from grader.marking.publisher import Publisher


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory):
    return write_class(tmp_path_factory.mktemp("class"))


@pytest.fixture
def root(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "course")


class Person:
    """A marker who has opened their link, without a browser."""

    def __init__(self, app, book, name):
        self.book, self.client, marker = book, app.test_client(), book.team.markers[name]
        self.token = form_token(book.team, marker)
        self.client.get(f"/enter/{marker.secret}")

    def get(self, url):
        return self.client.get(url)

    def post(self, url, **form):
        return self.client.post(url, data=form, headers={"X-Token": self.token})

    def url(self, task, student):
        return f"/task/{task}/{self.book.team.alias(task, student)}"

    def open(self, task, student, query=""):
        """Load an answer's page. Return a function that saves it."""
        url = self.url(task, student) + query
        page = self.get(url).text
        seen = {
            name: re.search(f'name="{name}" value="(.*?)"', page)[1] for name in ("response", "last_mark")
        }
        seen |= {"shared": "on"} if 'name="shared" checked' in page else {}
        return lambda **form: self.post(url, **(seen | form))

    def mark(self, task, student, query="", **form):
        reply = self.open(task, student, query)(**form)
        assert reply.status_code == 200, reply.json
        return reply.json

    def set_rubric(self, task, items, **form):
        version = re.search('name="version" value="(.*?)"', self.get(f"/task/{task}").text)[1]
        texts, points = zip(*items, strict=True)
        return self.post(
            f"/task/{task}/rubric", version=version, text=list(texts), points=list(points), **form
        )

    def read(self, url):
        return html.unescape(re.sub("<[^>]+>", "", self.get(url).text))


@pytest.fixture
def team(root):
    """The instructor, and the markers Kim and Lee."""
    output = Output(root / "out")
    with closing(Store(output.store, 0.2)) as store:
        book = Markbook(store)
        app = create_app(book, Access("https://marking.example.edu"), Publisher(book, output), output)
        instructor = Person(app, book, "Instructor")
        for name in ("Kim", "Lee"):
            instructor.post("/team", action="add", name=name)
        yield instructor, Person(app, book, "Kim"), Person(app, book, "Lee")
