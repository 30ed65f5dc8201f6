"""Writing and fingerprinting files, and finding the ones that ship with the package."""

import hashlib
import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds templates/, exercises/ and datasets/ inside the package; a checkout holds them beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
TEMPLATES = BUNDLED / "templates"


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` so that a reader, or a crash, sees the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def digest(content: bytes | str) -> str:
    """Fingerprint text, whichever line endings and byte-order mark an editor or git gave it."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).hexdigest()[:20]
