"""Turns a file that a person saved into text."""

# What Excel, Notepad and the LMSs write. Offered more, a detector misreads a short list of Western names.
_NARROW, _WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def encoding_of(content: bytes) -> str:
    from charset_normalizer import from_bytes

    offered = _WIDE if b"\0" in content[:4096] else _NARROW
    readings = from_bytes(content, cp_isolation=offered, threshold=100, preemptive_behaviour=False)
    # Valid UTF-8 is no accident, though a few Chinese words among English can look less likely than cp1252.
    found = next((each for each in readings if each.encoding == "utf_8"), readings.best())
    encoding = found.encoding if found else "utf_8"
    return "utf_8_sig" if found and found.bom and encoding == "utf_8" else encoding


def decoded(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace")
