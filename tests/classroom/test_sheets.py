import io
from datetime import datetime

import openpyxl
import pytest

from grader.classroom.gradebook.feedback_zip import feedback_paths
from grader.classroom.gradebook.grades import Grade, as_csv
from grader.classroom.gradebook.roster import read_roster
from grader.classroom.gradebook.students import list_students
from grader.classroom.gradebook.uploads import choose_column, fill_sheet, is_excused
from grader.intake.downloads.handin import Handin
from grader.intake.downloads.lms import moodle_feedback_path
from grader.model.errors import InputError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,HW1 (770),HW2 (771),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"King, Ada",4410,0042,aking,A1,4.00,,80.00
"King, Ada",4411,4410,aking2,A1,3.00,7.00,60.00
"Lind, Bo",4412,0044,blind,A1,1.00,EX,20.00
"Poe, Cy",4413,0045,cpoe,A1,2.00,9.00,40.00
"Student, Test",4999,,abc,A1,,,
"""
MOODLE = (
    "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);"
    "Zuletzt geändert (Bewertung);Feedback als Kommentar\r\n"
    "Teilnehmer/in318;Ada King;Abgegeben;;;10,00;-;-;Gut gemacht\r\n"
    "Teilnehmer/in319;Bo Lind;Abgegeben;;;10,00;-;-;\r\n"
)


@pytest.fixture
def roster(tmp_path):
    def read(content, name="sheet.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(tmp_path / name)

    return read


def filled(roster, layout, marks, column=None, zero=False, warnings=None):
    """`marks` maps (id, name) in the download to a score out of 10."""
    students = list_students([Handin(id, {}, name) for id, name in marks], layout, roster, {})
    by_id = {id: score for (id, _), score in marks.items()}
    everyone = [(s, Grade(s.id, "", by_id.get(s.id, 0), 10, {}, 0, bool(s.handin), [], [])) for s in students]
    return fill_sheet(
        roster, choose_column(roster, column), everyone, zero, [] if warnings is None else warnings
    )


def test_canvas_changes_only_the_cells_that_have_a_mark(roster):
    marks = {("4410", "kingada"): 8.5, ("4411", "kingada"): None, ("4412", "lindbo"): 10}
    warnings = []
    sheet = filled(roster(CANVAS), "Canvas", marks, "hw2", warnings=warnings)
    assert sheet.decode() == CANVAS.replace("4.00,,80.00", "4.00,17.00,80.00")
    assert "scaled from 10 points to its 20" in warnings[0] and len(warnings) == 4


def test_a_zero_for_nothing_never_replaces_a_mark(roster):
    sheet = filled(roster(CANVAS), "Canvas", {("4411", "kingada"): 1}, "HW2 (771)", zero=True)
    assert sheet.decode() == CANVAS.replace("4.00,,", "4.00,0.00,").replace("3.00,7.00", "3.00,2.00")


@pytest.mark.parametrize("wanted", [None, "HW3"])
def test_the_column_is_never_guessed(roster, wanted):
    with pytest.raises(InputError, match="--column and one of: 'HW1', 'HW2'"):
        choose_column(roster(CANVAS), wanted)


@pytest.mark.parametrize(("written", "maximum"), [("20", 20), ('"1,000.50"', 1000.5), ("20.00000", 20)])
def test_the_maximum_as_it_is_written(roster, written, maximum):
    assert choose_column(roster(CANVAS.replace("5.00,20.00", f"5.00,{written}")), "HW2").maximum == maximum


def test_an_ambiguous_maximum_is_refused(roster):
    with pytest.raises(InputError, match="maximum '1.000'"):
        choose_column(roster(CANVAS.replace("5.00,20.00", "5.00,1.000")), "HW2")


def test_a_german_moodle_worksheet(roster):
    sheet = filled(roster("\ufeff" + MOODLE), "Moodle", {("318", "Ada King"): 8.5, ("319", "Bo Lind"): 11})
    expected = MOODLE.replace(";;10,00", ";8,50;10,00", 1).replace(";;;10,00", ";;10,00;10,00")
    assert sheet.decode() == "\ufeff" + expected


def test_the_moodle_worksheet_of_another_assignment_is_refused(roster):
    with pytest.raises(InputError, match="this assignment's sheet"):
        filled(roster(MOODLE), "Moodle", {("318", "Bo Lind"): 1, ("319", "Ada King"): 2})


def test_a_moodle_team_is_not_the_participant_with_its_number(roster):
    text = (
        "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 7,Ada King,Blue,,10,-\nParticipant 8,Bo Lind,Red,,10,-\nParticipant 9,Cy Poe,Red,,10,-\n"
    )
    assert filled(roster(text), "Moodle", {("7", "Red"): 5}).decode() == text.replace("Red,,", "Red,5.00,")


def test_blackboard_in_utf16_with_tabs(roster):
    text = (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 10 Score] |5"\t'
        '"HW2 [Total Pts: 10 Score] |771"\r\n"Müller"\t"Zoë"\t"zm"\t"007"\t""\t"Needs Grading"\r\n'
    )
    sheet = filled(roster(text.encode("utf-16"), "gc.xls"), "Blackboard", {("zm", ""): 7})
    assert sheet.decode("utf-16") == text.replace("Needs Grading", "7.00")


def test_brightspace_is_matched_by_name_only_where_that_is_certain(roster):
    text = (
        "OrgDefinedId,Last Name,First Name,HW2 Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\n"
        "#001,King,Ada,,#\n#002,King,Ada,,#\n#7012,Lee,Amy,,#\n#004,Lee,May,,#\n"
    )
    sheet = filled(roster(text), "Brightspace", {("7011", "Ada King"): 2, ("7012", "May Lee"): 8})
    assert sheet.decode() == text.replace("May,,", "May,4.00,")
    students = list_students([Handin("7011", {}, "Ada King")], "Brightspace", roster(text), {"7011": "002"})
    assert students[0].roster_id == "002"


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n0042,Zoë Müller\n7,Bo Lind\nTotal,\n",
        "\ufeffID;NAME\r\n0042;Zoë Müller\r\n;\r\n7;Bo Lind\r\n",
        "Students of week 3\n\nStudent ID\tFirst name\tSurname\n0042\tZoë\tMüller\n\n 7 \tBo\tLind",
        'sep=,\nNo.,Student number,Full Name\n1,="0042",Zoë Müller\n2,7.0,Bo Lind\n',
    ],
)
def test_a_plain_roster_as_people_save_it(roster, text):
    assert [(m.ids, m.name) for m in roster(text).members] == [(["0042"], "Zoë Müller"), (["7"], "Bo Lind")]


def test_a_workbook_keeps_its_zeros_and_formulas(roster):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    tab = book.create_sheet("Marks")
    tab.append(["Username", "HW2 Points Grade", "Check", "End-of-Line Indicator"])
    tab.append([42, None, "=B2*2", "#"])
    tab["A2"].number_format = "0000"
    book.save(saved := io.BytesIO())
    read = roster(saved.getvalue(), "sheet.xlsx")
    assert read.members[0].ids == ["0042"]
    tab = openpyxl.load_workbook(io.BytesIO(filled(read, "plain", {("0042", ""): 3})))["Marks"]
    assert [cell.value for cell in tab[2]] == [42, 3, "=B2*2", "#"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no heading"),
        ("colour,size\nred,1\n", "no heading"),
        ("id,name\n", "no students"),
        ("id,name\n1,Ada\n1,Bo\n", "rows 2 and 3"),
        ("id,name\n1.23E+11,Ada\n", "rounded"),
        ("name,id\nKing, Ada,1\n", "more cells"),
        ('id,name\n1,"Ada\n2,Bo\n3,Cy\n', "not closed"),
        (b"id,name\n1,Zo\x81\n", "line 2, is not UTF-8"),
        (b"PK\x03\x04 cut short", "workbook"),
    ],
)
def test_an_unusable_roster_names_the_cause(roster, content, cause):
    with pytest.raises(InputError, match=cause):
        roster(content)


def test_matching_forgives_case_zeros_and_repository_prefixes(roster):
    listed = roster("id,github,email\n42,,\n2,ada-k,\n3,k,\n4,,Cy@example.org\n5,,\n")
    handins = [
        Handin("0042", {}),
        Handin("hw-ada-k", {}, aliases=["ada-k", "k"]),
        Handin("CY", {}),
        Handin("x", {}),
    ]
    students = list_students(handins, "plain", listed, {})
    assert [(s.id, s.roster_id, bool(s.handin)) for s in students] == [
        ("0042", "42", True),
        ("hw-ada-k", "2", True),
        ("CY", "4", True),
        ("x", "", True),
        ("3", "3", False),
        ("5", "5", False),
    ]


def test_text_is_never_a_formula_and_no_mark_is_not_zero():
    assert as_csv([["=1+1", "\t@x", "-2", -2.0, None, 0.0]]) == "'=1+1,'\t@x,'-2,-2,,0\r\n"


def test_canvas_columns_may_come_in_any_order(roster):
    text = (
        "SIS User ID,Section,ID,HW (771),Student\n,,,20.00,Points Possible\n"
        '12,A,11,,"King, Ada"\n11,A,12,,"Lind, Bo"\n'
    )
    sheet = filled(roster(text), "Canvas", {("11", "kingada"): 5})
    assert sheet.decode() == text.replace("A,11,,", "A,11,10.00,")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["Zoë", "Søren Kjær", "Siobhán O’Brien", "Šimon Žak", "João Muñoz", "Weiß"])
def test_a_sheet_is_read_and_written_back_in_its_own_encoding(roster, name, encoding):
    text = f"Username;Name;HW Points Grade;End-of-Line Indicator\r\nzm;{name};;#\r\n"
    read = roster(text.encode(encoding))
    assert read.members[0].name == name
    assert filled(read, "plain", {("zm", ""): 7.125}) == text.replace(";;", ";7,13;").encode(encoding)


def test_the_sheet_says_who_is_excused(roster):
    read = roster(CANVAS)
    students = list_students([Handin("4410", {})], "Canvas", read, {})
    assert [s.id for s in students if is_excused(read, choose_column(read, "HW2"), s)] == ["4412"]


@pytest.mark.parametrize(
    "text",
    [
        "Student,ID,Section,HW (7),Current Score (2026),Labs Unposted Final Points (1)\nAda,1,A,,,\n",
        "Student,ID,Section,HW (7),Summe (2026)\nPoints Possible,,,10,(schreibgeschützt)\nAda,1,A,,\n",
        "Username,Overall Grade [Total Pts: up to 55 Letter] |1,HW [Total Pts: 10 Score] |2\nada,,\n",
        "Username,Nota [Puntos totales: hasta 55 Letra] |1,HW [Puntos totales: 10 Puntuación] |2\nada,,\n",
    ],
)
def test_a_calculated_column_is_no_assignment(roster, text):
    assert choose_column(roster(text), None).title == "HW"


def test_names_that_differ_only_in_a_vowel_sign_are_two_people(roster):
    handins = [Handin("11", {}, "शर्माकिरण"), Handin("12", {}, "शर्माकरण")]
    students = list_students(handins, "Canvas", roster("id,name\na,करण शर्मा\nb,किरण शर्मा\n"), {})
    assert [student.roster_id for student in students] == ["b", "a"]


WORKSHEETS = {
    "Identifier|Full name|Status|Group|Grade|Maximum Grade|Grade can be changed|"
    "Last modified (submission)|Last modified (grade)": (
        "Draft (not submitted) - Extension granted until: Wednesday, 7 October 2026, 9:05 PM - "
    ),
    "ID|Vollständiger Name|Status|Gruppe|Bewertung|Bestwertung|Änderbar|"
    "Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)": (
        "Entwurf (nicht abgegeben) - Verlängert bis: Mittwoch, 7. Oktober 2026, 21:05"
    ),
    "Identifiant|Nom complet|Statut|Groupe|Note|Note maximale|Modifiable|"
    "Dernière modification (travail remis)|Dernière modification (note)": (
        "Brouillon (non remis) - Prolongation jusqu'au mercredi 7 octobre 2026, 21:05"
    ),
    "ID|フルネーム|ステータス|グループ|評点|最大評点|変更可|最終更新日時 (提出)|最終更新日時（評定）": (
        "下書き (未提出) - 延長: 2026年 10月 7日(水曜日) 21:05"
    ),
}
ENGLISH = next(iter(WORKSHEETS))


def worksheet(headings, *people, maximum="10"):
    rows = (f"P {n}|{name}|{status}|{team}||{maximum}|Yes|then {n}|-" for n, name, status, team in people)
    return "\n".join([headings, *rows, ""])


@pytest.mark.parametrize(("headings", "status"), WORKSHEETS.items(), ids=["en", "de", "fr", "ja"])
def test_a_worksheet_gives_teams_drafts_and_extensions_in_any_language(roster, headings, status):
    people = [(7, "Ada", "x - 2 days late", "Blue"), (8, "Bo", "x", "Red"), (9, "Cy", status, "Red")]
    read = roster(worksheet(headings, *people))
    red, blue = list_students([Handin("7", {}, "Red"), Handin("8", {}, "Blue")], "Moodle", read, {})
    assert (red.roster_id, red.extension, red.rows[0].submitted) == (
        "8 9",
        datetime(2026, 10, 7, 21, 5),
        "then 8",
    )
    assert "draft" in red.attention[0]
    assert (blue.roster_id, blue.extension, blue.attention) == ("7", None, [])
    assert choose_column(read, None).index == 4


def test_a_due_date_of_their_own_is_an_extension(roster):
    dates = ["5 October 2026, 9:00 AM"] * 2 + ["8 October 2026, 9:00 AM"]
    text = worksheet(ENGLISH.replace("Group", "Due date"), *((n, "Ada", "x", d) for n, d in enumerate(dates)))
    students = list_students([Handin("0", {}, "Ada")], "Moodle", roster(text), {})
    assert [student.extension for student in students] == [None, None, datetime(2026, 10, 8, 9)]


def test_an_unreadable_extension_is_never_ignored(roster):
    read = roster(worksheet(ENGLISH, (7, "Ada", "x - Extension granted until: 7/10/2026, 21:05", "")))
    with pytest.raises(InputError, match=r"Row 2 .* \[extensions\]"):
        assert list_students([Handin("7", {}, "Ada")], "Moodle", read, {})[0].extension


@pytest.mark.parametrize(("score", "word"), [(0, "Poor"), (2.49, "Poor"), (2.5, "Fair"), (12, "Good")])
def test_a_scale_takes_its_own_words(roster, score, word):
    text = worksheet(
        ENGLISH.replace("Maximum Grade", "Scale"), (7, "Ada", "x", "A"), maximum='"Poor\n Fair\nGood"'
    )
    warnings = []
    sheet = filled(roster(text), "Moodle", {("7", "Ada"): score}, warnings=warnings)
    assert sheet.decode() == text.replace("A||", f"A|{word}|")
    assert len(warnings) == 1 and "'Fair' from 25%, 'Good' from 75%" in warnings[0]


@pytest.mark.parametrize(
    ("teams", "numbers"),
    [
        ({"1": "Red", "2": "Blue"}, {"1": ["1", "8", "9"], "2": ["2", "7"]}),
        ({"7": "Red", "2": "Blue"}, {"7": ["8", "9"], "2": ["2"]}),
        ({"1": "Red"}, {"1": ["1"]}),  # Blue's number is unknown, and could be 8 or 9
        ({"7": "Red"}, {}),
    ],
)
def test_a_teams_feedback_reaches_no_outsider_in_any_version_of_moodle(roster, teams, numbers):
    read = roster(worksheet(ENGLISH, (7, "Ada", "x", "Blue"), (8, "Bo", "x", "Red"), (9, "Cy", "x", "Red")))
    handins = [Handin(n, {}, name, feedback_path=moodle_feedback_path(name, n)) for n, name in teams.items()]
    warnings = []
    paths = feedback_paths(list_students(handins, "Moodle", read, {}), "Moodle", read, warnings)
    assert {id: [name.split("_")[1] for name in names] for id, names in paths.items()} == numbers
    assert bool(warnings) == (not numbers)


def test_teams_get_no_feedback_zip_without_the_worksheet():
    students = list_students([Handin("7", {}, "Gruppe 1", feedback_path="x")], "Moodle", None, {})
    warnings = []
    assert feedback_paths(students, "Moodle", None, warnings) == {} and "--roster" in warnings[0]
