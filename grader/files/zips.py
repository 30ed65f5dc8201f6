"""Writes zip files, and looks inside archives."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b\x08": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7z": lzma.decompress,
}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return the same archive for the same files, on any system. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or unzip ignores the mode
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unpacked(name: str, content: bytes, depth: int = 4) -> Iterator[tuple[str, bytes]]:
    """Yield a file and, if it is an archive, all that it holds. There is no size limit: trust the file."""
    yield name, content
    with suppress(Exception):  # each format has its own errors for a damaged or locked archive
        for inner, data in _members(content) if depth else ():
            yield from unpacked(f"{name}/{inner}" if inner else name, data, depth - 1)


def _members(content: bytes) -> Iterator[tuple[str, bytes]]:
    if decompress := _DECOMPRESSORS.get(content[:3]):
        yield "", decompress(content)
    elif content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from ((file.filename, archive.read(file)) for file in archive.filelist if not file.is_dir())
    elif content[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(content)) as tar:
            yield from ((m.name, file.read()) for m in tar if m.isfile() and (file := tar.extractfile(m)))
