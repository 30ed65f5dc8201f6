import ast
import io
import zipfile

import nbformat
from nbconvert.filters import markdown2html_mistune

from grader.classroom.gradebook.feedback_zip import feedback_file
from grader.model.results import Adjustment, Result

COMMENT = "Zoë\rimport os\n```\n<b>x</b>\0"
RESULT = Result(1, "ada", 1.5, 6, [], adjustments=[Adjustment(1.5, COMMENT)])


def test_feedback_named_as_a_notebook_is_one():
    notebook = nbformat.reads(feedback_file("f.ipynb", b"", RESULT).decode(), 4)
    nbformat.validate(notebook)
    shown = markdown2html_mistune(notebook.cells[0].source)
    assert "1.5 of 6 points" in shown and "Zoë" in shown and "<b>" not in shown


def test_feedback_named_as_a_module_is_only_comments():
    content = feedback_file("f.py", b"", RESULT)
    assert ast.parse(content).body == [] and b"# Total: 1.5 of 6 points" in content


def test_feedback_named_as_a_page_or_a_zip_is_the_page():
    assert feedback_file("f.html", b"page", RESULT) == b"page"
    assert (
        zipfile.ZipFile(io.BytesIO(feedback_file("f.zip", b"page", RESULT))).read("feedback.html") == b"page"
    )
