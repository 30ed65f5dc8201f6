"""One loader for data sets, for students, lessons and checks alike."""

import csv
import gzip
import io
import os
import re
import sys
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from grader.files.disk import BUNDLED
from grader.files.text import decoded
from grader.model.errors import unknown

if TYPE_CHECKING:
    import pandas as pd

# Set in a runner, whose working folder is a scratch folder outside the course.
FOLDER_VARIABLE = "FAIRMARK_DATASETS"
_ENDINGS = (".csv", ".csv.gz", ".tsv", ".tsv.gz")


def load_dataset(name: str) -> "pd.DataFrame":
    """Return the table `datasets/<name>.csv` of the course at hand, from any folder and offline.

    The file may also end in `.csv.gz` or `.tsv`, and be saved as Excel saves it in any Western country.
    Code under `solutions/` also finds the private tables in `solutions/datasets/`.
    """
    folders = _folders(sys._getframe(1).f_globals.get("__file__"))
    names = [name] * name.endswith(_ENDINGS) + [_stem(name) + ending for ending in _ENDINGS]
    for file in (folder / name for folder in folders for name in names):
        if file.is_file():
            return read_table(file.read_bytes(), file.name)
    files = (file for folder in folders for ending in _ENDINGS for file in folder.glob(f"*{ending}"))
    raise FileNotFoundError(unknown("data set", name, sorted({_stem(file.name) for file in files})))


def _stem(name: str) -> str:
    return re.sub(r"\.[ct]sv(\.gz)?$", "", name)


def read_table(content: bytes, name: str) -> "pd.DataFrame":
    import pandas as pd

    content = gzip.decompress(content) if name.endswith(".gz") else content
    if not re.search(rb"[;\t\0]|sep=", content[:4096].lstrip().partition(b"\n")[0]):
        with suppress(UnicodeDecodeError):  # the usual file, at pandas' full speed
            return pd.read_csv(io.BytesIO(content))
    text = re.sub(r"^sep=.\r?\n", "", decoded(content))
    delimiter = _delimiter(text)
    return pd.read_csv(io.StringIO(text), sep=delimiter, decimal=_decimal_mark(text, delimiter))


def written_like(table: "pd.DataFrame", content: bytes, name: str) -> bytes:
    """Return a file that holds `table`, and that code which reads the file `content` can read too."""
    is_packed = name.endswith(".gz")
    text = decoded(gzip.decompress(content) if is_packed else content)
    delimiter = _delimiter(text)
    decimal = _decimal_mark(text, delimiter)
    written: bytes = table.to_csv(index=False, sep=delimiter, decimal=decimal, lineterminator="\n").encode()
    return gzip.compress(written, mtime=0) if is_packed else written


def _delimiter(text: str) -> str:
    """Return the character that splits the heading and most rows alike. A comma wins a tie."""

    def columns(delimiter: str) -> int:
        # A comma between digits may be a decimal mark, so it is no evidence against a semicolon.
        sample = re.sub(r"(?<=\d),(?=\d)", ".", text[:100_000])
        lines = io.StringIO(sample, newline="")
        rows = islice(filter(None, csv.reader(lines, delimiter=delimiter)), 50)
        heading, *widths = [len(row) for row in rows] or [1]
        return heading if Counter(widths or [heading]).most_common(1)[0][0] >= heading else 1

    return max(",;\t", key=columns)


def _decimal_mark(text: str, delimiter: str) -> str:
    """Semicolons go with decimal commas. Among tabs, 1,250 alone could as well be a thousand and more."""
    if delimiter == ",":
        return "."
    numbers = re.findall(
        rf'(?:^|{delimiter})[" ]*-?(\d+[.,]\d+)(?:[eE][-+]?\d+)?(?=[" ]*(?:{delimiter}|\r|$))', text, re.M
    )
    if any("." in number for number in numbers):
        return "."
    sure = (delimiter == ";" or not re.fullmatch(r"[1-9]\d{0,2},\d{3}", number) for number in numbers)
    return "," if any(sure) else "."


def _folders(caller: str | None) -> list[Path]:
    if FOLDER_VARIABLE in os.environ:
        return [Path(folder) for folder in os.environ[FOLDER_VARIABLE].split(os.pathsep)]
    here = Path.cwd()
    for start in (Path(caller).resolve().parent if caller else here, here):
        for root in (start, *start.parents):
            if (root / "exercises").is_dir() and (root / "datasets").is_dir():
                private = (
                    [root / "solutions" / "datasets"] if start.is_relative_to(root / "solutions") else []
                )
                return [root / "datasets", *private]
    return [BUNDLED / "datasets"]
