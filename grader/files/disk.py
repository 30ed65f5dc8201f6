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


def files_in(folder: Path, prefix: str, _above: tuple[Path, ...] = ()) -> dict[str, bytes]:
    """Read a folder, following links and leaving out hidden files and caches."""
    files: dict[str, bytes] = {}
    if folder.resolve() in _above:  # a link back up
        return files
    for path in sorted(folder.glob("[!.]*")):
        if path.is_file():
            files[f"{prefix}/{path.name}"] = path.read_bytes()
        elif path.is_dir() and path.name != "__pycache__":
            files |= files_in(path, f"{prefix}/{path.name}", (*_above, folder.resolve()))
    return files
