import runpy
from pathlib import Path

import pandas as pd
import pytest

from grader import load_dataset

DATASETS = Path(__file__).resolve().parents[2] / "datasets"


@pytest.mark.parametrize("generator", sorted(DATASETS.glob("generators/*.py")), ids=lambda file: file.stem)
def test_a_generator_writes_the_tables_that_are_shipped(generator, tmp_path):
    runpy.run_path(str(generator))["main"](tmp_path)
    written = list(tmp_path.glob("*.csv"))
    assert written
    for file in written:
        pd.testing.assert_frame_equal(pd.read_csv(file), load_dataset(file.stem))


def test_every_table_is_listed_with_its_source():
    page = (DATASETS / "README.md").read_text("utf-8")
    assert all(f"`{file.stem}`" in page for file in DATASETS.glob("*.csv"))


def test_the_loader_works_from_any_folder_and_suggests_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_dataset("iris").shape == (150, 5)
    with pytest.raises(FileNotFoundError, match="did you mean 'iris'"):
        load_dataset("irs")


def test_the_capstone_generator_writes_the_public_tables_and_the_private_labels(tmp_path):
    root = DATASETS.parent
    runpy.run_path(str(root / "solutions/datasets/generators/synthetic_pumps.py"))["main"](tmp_path)
    written = [file.relative_to(tmp_path) for file in tmp_path.rglob("*.csv")]
    assert len(written) == 3
    for file in written:
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / file), pd.read_csv(root / file))
