"""fairmark's public names. Each loads on first use, so that importing the package costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.classroom.api import grade_batch as grade_batch
    from grader.classroom.api import read_batch as read_batch
    from grader.practice.notebook import check as check
    from grader.records.data import load_dataset as load_dataset
    from grader.records.declare import task as task
    from grader.records.declare import value as value
    from grader.records.errors import InputError as InputError
    from grader.records.matchers import any_of as any_of
    from grader.records.matchers import partition as partition
    from grader.records.matchers import unordered as unordered
    from grader.records.matchers import up_to_sign as up_to_sign
    from grader.records.matchers import within as within
    from grader.records.pictures import heatmap as heatmap
    from grader.records.pictures import lines as lines

__version__ = "0.1.0"

_HOMES = {
    "task": "records.declare",
    "value": "records.declare",
    "any_of": "records.matchers",
    "partition": "records.matchers",
    "unordered": "records.matchers",
    "up_to_sign": "records.matchers",
    "within": "records.matchers",
    "heatmap": "records.pictures",
    "lines": "records.pictures",
    "load_dataset": "records.data",
    "InputError": "records.errors",
    "check": "practice.notebook",
    "grade_batch": "classroom.api",
    "read_batch": "classroom.api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{_HOMES[name]}"), name)
