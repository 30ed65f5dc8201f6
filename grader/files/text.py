"""Turns a file that a person saved into text."""

# What Excel, Notepad and the LMSs write. Offered more, a detector misreads a short list of Western names.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def encoding_of(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"


def decoded(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace")
