"""How one judge grades. It is passed as an argument, and never changed."""

from msgspec import Struct

from grader.model import limits


class Settings(Struct, frozen=True, kw_only=True):
    hidden: bool  # all checks against the reference; or else the visible ones against the key
    confined: bool = False
    seed: str | None = None  # for the hidden cases; None stands for the course's own
    memory_bytes: int = limits.MEMORY_BYTES
    keeps_runners: bool = True  # the references wait for the next submission, which costs memory
