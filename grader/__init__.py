"""fairmark's public names. Each loads on first use, so that importing the package costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.authoring.declare import choice as choice
    from grader.authoring.declare import file as file
    from grader.authoring.declare import other_data as other_data
    from grader.authoring.declare import question as question
    from grader.authoring.declare import task as task
    from grader.authoring.declare import value as value
    from grader.authoring.declare import visible as visible
    from grader.authoring.declare import written as written
    from grader.checking.questions import credit as credit
    from grader.checking.questions import inside as inside
    from grader.checking.questions import prints as prints
    from grader.checking.questions import shown as shown
    from grader.classroom.api import grade_batch as grade_batch
    from grader.classroom.api import publish as publish
    from grader.classroom.api import read_batch as read_batch
    from grader.classroom.similarity.api import find_similar as find_similar
    from grader.course.datasets import load_dataset as load_dataset
    from grader.model.errors import InputError as InputError
    from grader.model.matchers import any_of as any_of
    from grader.model.matchers import ignore_index as ignore_index
    from grader.model.matchers import in_order as in_order
    from grader.model.matchers import partition as partition
    from grader.model.matchers import unordered as unordered
    from grader.model.matchers import up_to_sign as up_to_sign
    from grader.model.matchers import within as within
    from grader.model.pictures import heatmap as heatmap
    from grader.model.pictures import lines as lines
    from grader.student.notebook import check as check
    from grader.student.own_data import my_data as my_data

__version__ = "0.2.0"

_HOMES = {
    "task": "authoring.declare",
    "value": "authoring.declare",
    "choice": "authoring.declare",
    "written": "authoring.declare",
    "file": "authoring.declare",
    "other_data": "authoring.declare",
    "question": "authoring.declare",
    "credit": "checking.questions",
    "inside": "checking.questions",
    "prints": "checking.questions",
    "shown": "checking.questions",
    "visible": "authoring.declare",
    "any_of": "model.matchers",
    "ignore_index": "model.matchers",
    "in_order": "model.matchers",
    "partition": "model.matchers",
    "unordered": "model.matchers",
    "up_to_sign": "model.matchers",
    "within": "model.matchers",
    "heatmap": "model.pictures",
    "lines": "model.pictures",
    "load_dataset": "course.datasets",
    "InputError": "model.errors",
    "check": "student.notebook",
    "my_data": "student.own_data",
    "grade_batch": "classroom.api",
    "publish": "classroom.api",
    "read_batch": "classroom.api",
    "find_similar": "classroom.similarity.api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{_HOMES[name]}"), name)
