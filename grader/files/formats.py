"""Every stored format has a version, so that an older fairmark never misreads a newer file."""

from grader.model.errors import InputError


def refuse_newer(found: object, known: int, what: object) -> None:
    """Raise InputError if `what`, a file or folder, gives a format version above the `known` one."""
    if isinstance(found, int) and found > known:
        raise InputError(f"{what} is from a newer fairmark; upgrade fairmark to use it.")
