"""One loader for data sets, for students, lessons and checks alike."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from grader.files.disk import BUNDLED
from grader.model.errors import unknown

if TYPE_CHECKING:
    import pandas as pd

# Set in a runner, whose working folder is a scratch folder outside the course.
FOLDER_VARIABLE = "FAIRMARK_DATASETS"


def load_dataset(name: str) -> "pd.DataFrame":
    """Return the table `datasets/<name>.csv` of the course at hand, from any folder and offline.

    Code under `solutions/` also finds the private tables in `solutions/datasets/`.
    """
    import pandas as pd

    folders = _folders(sys._getframe(1).f_globals.get("__file__"))
    for folder in folders:
        file = folder / f"{name.removesuffix('.csv')}.csv"
        if file.is_file():
            return pd.read_csv(file)
    known = sorted({file.stem for folder in folders for file in folder.glob("*.csv")})
    raise FileNotFoundError(unknown("data set", name, known))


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
