"""A student's feedback as HTML: one file, with no script and nothing to fetch."""

from grader.model.graded import Graded
from grader.model.results import Result
from grader.reports.pages import render


def feedback_page(result: Result) -> str:
    return render("feedback.html", result=result, hidden={})


def revealed_page(graded: Graded) -> str:
    """Return the feedback page with the hidden cases shown, for after the deadline."""
    return render("feedback.html", result=graded.result, hidden=graded.hidden)


def inline_feedback(result: Result) -> str:
    """Return a fragment for a notebook's output cell; its styles reach nothing outside it."""
    return render("inline.html", result=result, hidden={})
