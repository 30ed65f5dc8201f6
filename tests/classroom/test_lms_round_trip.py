"""From an LMS's download and sheet to its uploads, through the command."""

import zipfile

import nbformat
import pytest
from classroom.samples import RIGHT, SQUARES, run, write, write_course, zipped


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = write_course(tmp_path_factory.mktemp("course"))
    write(root, {"datasets/factors.csv": "name;factor\r\nZoë;2,0\r\n".encode("cp1252")})
    return root


def uploads(course, folder, files, sheet, policy=""):
    write(folder, {"sheet.csv": sheet, "policy.toml": policy})
    options = ["--roster", "sheet.csv", "--policy", "policy.toml", "--topics", "sums", "--out", "out"]
    done = run(zipped(folder / "in.zip", files), "--course", course, *options, "--jobs", 1, cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    upload = folder / "out" / "upload"
    with zipfile.ZipFile(next(upload.glob("*.zip"))) as archive:
        return next(upload.glob("*.csv")).read_bytes(), {n: archive.read(n) for n in archive.namelist()}


def test_canvas(course, tmp_path):
    from_table = (
        "from grader import load_dataset\nK = int(load_dataset('factors').set_index('name').factor['Zoë'])\n"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SQUARES)])
    files = {
        "शर्माकिरण_11_901_sums.ipynb": nbformat.writes(notebook),
        "mu\u0308llerzoe\u0308_12_902_sums.py": from_table + RIGHT.replace("x + x", "K * x"),
    }
    sheet = 'Student,ID,Section,HW (7),Current Score (2026)\n"शर्मा, किरण",11,A,{},\n"Müller, Zoë",12,A,{},\n'
    marks, feedback = uploads(course, tmp_path, files, sheet.format("", ""))
    assert marks.decode() == sheet.format("2.00", "6.00")
    cells = nbformat.reads(feedback["शर्माकिरण_11_901_feedback.ipynb"].decode(), 4).cells
    assert "Total: 2 of 6" in cells[0].source and "That squares the number." in cells[1].source
    assert b"# Total: 6 of 6" in feedback["mu\u0308llerzoe\u0308_12_902_feedback.py"]
    assert not any(b"90417" in content for content in feedback.values())


def test_german_moodle_teams_saved_by_excel(course, tmp_path):
    late, extended = "Dienstag, 6. Oktober 2026, 10:00", "Verlängert bis: Mittwoch, 7. Oktober 2026, 12:00"
    sheet = (
        "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);"
        "Zuletzt geändert (Bewertung)\r\n"
        f"Teilnehmer/in7;Zoë Müller;Abgegeben;Standard-Gruppe;{{}};6,00;{late};-\r\n"
        f"Teilnehmer/in8;Jörg Weiß;Abgegeben - {extended};Rot;{{}};6,00;{late};-\r\n"
    )
    policy = (
        'time_zone = "Europe/Berlin"\ndownload_time_zone = "Europe/Berlin"\ndeadline = 2026-10-05 23:59\n'
        "[late]\npercent_per_day = 50\n"
    )
    files = {f"{team}_assignsubmission_file/sums.py": RIGHT for team in ("Standard-Gruppe", "Rot_7")}
    marks, feedback = uploads(course, tmp_path, files, sheet.format("", "").encode("cp1252"), policy)
    assert marks == sheet.format("3,00", "6,00").encode("cp1252")
    assert list(feedback) == ["Rot_8_assignsubmission_file_/feedback.html"]
