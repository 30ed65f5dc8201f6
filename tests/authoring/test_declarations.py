"""A bad declaration gets its file, its cell and a remedy."""

import pytest
from homework import source_notebook

from grader.course.layout import Course
from grader.files.disk import write_atomically
from grader.grading.judge import Judge
from grader.model.errors import CourseError
from grader.model.settings import Settings


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    root = tmp_path_factory.mktemp("declarations")
    write_atomically(root / "solutions/seed.txt", "1")
    (root / "exercises").mkdir()
    with Judge(Course(root), Settings(hidden=True)) as judge:
        yield judge


@pytest.mark.parametrize(
    ("code", "remedy"),
    [
        ('value("n", pionts=2)', "did you mean 'points'"),
        ("value(n)", "in quotes"),
        ('value("n", 2)', "in quotes"),
        ('value("n", points="2")', "an option of `n` is wrong"),
        ('value("n", points=-1)', "points must be 0 or more"),
        ('value("n", plot=True)', "one of these"),
        ('value("n", uses=["m"])', "There is no task 'm'"),
        ('value("n", compare=0.1)', "compare takes a function"),
        ('value("n", name="my answer")', "cannot name a task"),
        ('value(printed=True, name="said")', "prints nothing"),
        ('n = value("n")', "use another name"),
        ('value("n")\nvalue("n")', "another name"),
        ('value("n")\n@n.mistake("Wrong.")\ndef wrong(): return 2', "Keep the declaration"),
        ('v = value("n")\n@v.mistake("Wrong.")\ndef wrong(x): return 2', "takes no parameters"),
        ('choice("c", ["A", "B"])', "as a dict"),
        ('choice("c")', "name each option"),
        ('choice("c", {"A": "No.", "B": False})', "no option is right"),
        ('choice("c", {"A": True})', "from 2 to 26"),
        ('choice("c", {"A": True, "B": False})\ndef test_c(c): assert c()', "takes no checks"),
        ('written("w", answer="Yes.", rubric=["Clear"])', "rubric as a dict"),
        ('written("w", answer=3)', "an option of `w` is wrong"),
        ('file("../out.csv")', "path in quotes"),
        ('file("out.csv")', "There is no file out.csv"),
        ('with open("o.txt", "w") as file: pass\nfile("o.txt")', "grader.file(...)"),
        ('n = object()  # SOLUTION\nvalue("n")', "not plain data"),
    ],
)
def test_a_bad_declaration(judge, request, code, remedy):
    topic = f"topic{request.node.callspec.indices['code']}"
    cells = ["from grader import *", f"n = 1  # SOLUTION\n{code}"]
    write_atomically(judge.course.solutions / f"{topic}.ipynb", source_notebook(cells))
    with pytest.raises(CourseError) as raised:
        judge.topic(topic).rehearse()
    assert str(raised.value).startswith(f"solutions/{topic}.ipynb, cell 2, line ")
    assert remedy in str(raised.value)
    assert "TypeError" not in str(raised.value)
