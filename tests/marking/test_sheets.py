"""A task as a sheet, out and back."""

import csv
import io

import openpyxl
import pytest
from marking.samples import ACCURACY, CURVE
from marking.test_marks import held

URL = f"/sheet/{ACCURACY}.csv"
COMMENT = "- Naïve; “yes”,\nbut why?"


def download(person):
    return list(csv.reader(io.StringIO(person.get(URL).data.decode("utf-8-sig"), newline="")))


def row_of(rows, start):
    return next(row for row in rows if start in row[2])


def send(person, content, url=URL):
    return person.post(url, sheet=(io.BytesIO(content), "sheet.csv"))


def as_text(rows, delimiter=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding, "replace")


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([1.5 if cell == "1.5" else cell for cell in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SAVES = {
    "utf-8": as_text,
    "european": lambda rows: as_text([[c.replace("1.5", "1,5") for c in row] for row in rows], ";", "cp1252"),
    "unicode text": lambda rows: as_text(rows, "\t", "utf-16"),
    "tidied": lambda rows: as_text(
        [["Week 3"], [], *(row[::-1] for row in [rows[0], *sorted(rows[1:])]), [""] * 8]
    ),
    "xlsx": as_workbook,
}


@pytest.mark.parametrize("save", SAVES)
def test_a_sheet_comes_back_however_it_was_saved(team, save):
    kim, rows = team[1], download(team[1])
    assert len(rows) == 5 and row_of(rows, "1+1")[2].startswith("'=")
    row_of(rows, "Yes, 99%")[3:5] = ["X", "x"]
    row_of(rows, "1+1")[5:7] = ["1.5", COMMENT]
    for _ in range(2):
        assert send(kim, SAVES[save](rows)).status_code == 200
        assert held(kim, ACCURACY) == {"s10002": 3, "s10003": 3, "s10005": 1.5}
    assert row_of(download(kim), "1+1")[6] == f"'{COMMENT}"


def test_an_old_sheet_overwrites_no_newer_mark(team):
    _, kim, lee = team
    kim.mark(ACCURACY, "s10001", item=0, comment="=Good")
    rows = download(kim)
    lee.mark(ACCURACY, "s10001", total=1)
    lee.mark(ACCURACY, "s10005", total=1)
    row_of(rows, "1+1")[5] = row_of(rows, "Yes, 99%")[5] = "2"
    reply = send(kim, as_text(rows))
    assert reply.status_code == 409 and reply.json["error"].count("Lee gave") == 1
    assert held(kim, ACCURACY) == {"s10001": 1, "s10005": 1, "s10002": 2, "s10003": 2}


@pytest.mark.parametrize(("column", "cell"), [(5, "4"), (5, "1 May"), (3, "maybe"), (0, "zzz"), (7, "")])
def test_a_bad_row_is_named_and_nothing_is_taken(team, column, cell):
    rows = download(team[1])
    rows[1][5], rows[2][column] = "1", cell
    assert "Row 3:" in send(team[1], as_text(rows)).json["error"] and not held(team[1], ACCURACY)


def test_a_deleted_column_takes_no_mark_away(team):
    team[1].mark(ACCURACY, "s10001", item=0)
    rows = [row[:3] + row[4:] for row in download(team[1])]
    assert "deleted" in send(team[1], as_text(rows)).json["error"] and held(team[1], ACCURACY) == {
        "s10001": 2
    }


def test_a_comment_in_another_script_comes_back_whole(team):
    rows = download(team[1])
    rows[1][5:7] = ["1", "汾猾缓豺" * 4]
    send(team[1], as_text(rows))
    assert download(team[1])[1][6] == "汾猾缓豺" * 4


def test_another_file_is_refused(team):
    assert "another task" in send(team[1], as_text(download(team[1])), f"/sheet/{CURVE}.csv").json["error"]
    assert "needs the columns" in send(team[1], b"a,b\n1,2\n").json["error"]
