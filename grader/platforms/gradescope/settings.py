"""What the instructor chose when the zip was written."""

from msgspec import Struct

FILE = "settings.json"


class GradescopeOptions(Struct):
    topics: list[str]
    minutes: float  # the assignment's autograder timeout
    memory_mb: int  # the assignment's container memory
    format: int = 1
