import gzip

import pandas as pd
import pytest

from grader import load_dataset
from grader.course.datasets import FOLDER_VARIABLE

TABLE = pd.DataFrame({"name": ["Zoë; Jr", "Muñoz, J"], "weight, kg": [61.5, 0.25], "n": [1, 2]})


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))

    def saved(content, name="t.csv"):
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        pd.testing.assert_frame_equal(load_dataset("t"), load_dataset(name))
        return load_dataset("t")

    return saved


@pytest.mark.parametrize("name", ["t.csv", "t.csv.gz", "t.tsv"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(("sep", "decimal"), [",.", ";,", ";.", "\t.", "\t,"])
def test_a_table_as_people_save_it(load, name, encoding, sep, decimal):
    text = TABLE.to_csv(index=False, sep=sep, decimal=decimal, lineterminator="\r\n")
    pd.testing.assert_frame_equal(load(text.encode(encoding), name), TABLE)


@pytest.mark.parametrize(
    "text",
    [
        "items\nmilk;bread\ntea;jam\n",
        "note; free text\nfine\ngood\n",
        '"a;b"\n"1;2"\n',
        "full name\nAda King\n",
        "id,tags;more\n1,a;b\n2,c;d\n",
        "x;y,z\n1,2\n3,4\n",
    ],
)
def test_one_column_or_commas_are_read_as_pandas_reads_them(load, tmp_path, text):
    pd.testing.assert_frame_equal(load(text.encode()), pd.read_csv(tmp_path / "t.csv"))


def test_a_comma_that_may_mark_thousands_is_not_guessed(load):
    assert load(b"a\tb\n1,250\tx\n")["a"].tolist() == ["1,250"]


def test_an_accent_far_down_a_file(load):
    assert load(b"a,b\n" + b"1,x\n" * 100_000 + b"2,Zo\xeb\n")["b"].iloc[-1] == "Zoë"
