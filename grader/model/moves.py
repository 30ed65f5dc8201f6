"""How a student's marks changed between two runs of a batch."""

from msgspec import Struct


class Move(Struct):
    student: str
    before: float | None
    after: float | None
    tasks: dict[str, tuple[float | None, float | None]]  # task id -> its score before and after
    why: str
    name: str = ""
