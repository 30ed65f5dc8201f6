"""The names that each LMS gives to downloaded files. docs/lms.md shows them.

Each reader takes a folder's listing and returns every attempt that it recognises there.
"""

import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from os.path import commonprefix
from pathlib import PurePosixPath

from grader.intake.downloads.containers import Container, join
from grader.intake.downloads.handin import Handin, Layout, plain_text
from grader.intake.times import written_time
from grader.model.errors import InputError

Listing = dict[str, bool]

_NAME = r"(?P<name>[\w\x80-\U0010ffff]*?)"  # Canvas keeps combining marks, which are not in Python's \w
_CANVAS = re.compile(_NAME + r"(?P<late>_LATE)?_(?P<user>\d+)_(?P<upload>\d+)_(?P<file>.+)", re.I)
_CANVAS_TEXT = re.compile(_NAME + r"(?P<late>_LATE)?_(?P<user>\d+)_(?P<file>(text|link)\.html)", re.I)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)_(?P<upload>\d+)_(?P<file>.+)"
)
_CANVAS_COPY = re.compile(r"-([1-7]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.py$)")
# Canvas gives feedback the name of the file that it is attached to. These kinds can hold it, the best first.
_CANVAS_FEEDBACK = (".html", ".ipynb", ".py", ".zip", ".txt", ".md")
_MOODLE = re.compile(r"(?P<name>.*?)(_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(_(?P<file>.*))?")
_BLACKBOARD = re.compile(r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))")
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>[^-]*\d{4}[^-]*?)( - (?P<file>.+))?")


def canvas(source: Container, folder: str, listing: Listing) -> list[Handin]:
    readings = {name: _canvas_readings(name) for name, is_folder in listing.items() if not is_folder}
    plain = sorted(int(r[0]["upload"]) for r in readings.values() if len(r) == 1 and "upload" in r[0])
    found: dict[str, Handin] = {}
    offers: list[tuple[int, str, str]] = []
    for name, choices in readings.items():
        if not choices:
            continue
        # team_1_4410_90217_a.py reads two ways; upload numbers of one assignment lie close together.
        typical = plain[len(plain) // 2] if plain else 10**12
        part = min(choices, key=lambda c: abs(len(c.get("upload", "")) - len(str(typical))))
        handin = found.setdefault(part["user"], Handin(part["user"], {}, part["name"]))
        if handin.name != plain_text(part["name"]):
            return []  # one id under two names: these are dates or the like, not Canvas's numbers
        handin.marked_late = bool(handin.marked_late or part["late"])
        handin.parts[join(folder, name)] = part["file"]
        if "upload" in part and (kind := PurePosixPath(name).suffix.lower()) in _CANVAS_FEEDBACK:
            owner = part["name"].replace("_", "")  # Canvas takes the first two numbers in the name
            owner = f"group{owner}" if owner.isdigit() else owner
            path = f"{owner}_{part['user']}_{part['upload']}_feedback{kind}"
            offers.append((_CANVAS_FEEDBACK.index(kind), part["user"], path))
    for _, user, path in sorted(offers, reverse=True):
        found[user].feedback_path = path
    for handin in found.values():  # so that `import helper` finds helper-1.py, unless it has a rival
        originals = {path: _CANVAS_COPY.sub("", file) for path, file in handin.parts.items()}
        copies = Counter(originals.values())
        handin.parts |= {path: file for path, file in originals.items() if copies[file] == 1}
    return list(found.values())


def _canvas_readings(name: str) -> list[dict[str, str]]:
    if match := _CANVAS_ANONYMOUS.fullmatch(name):
        return [match.groupdict("")]
    readings = []
    start = 0
    while match := _CANVAS.fullmatch(name, start):
        readings.append(match.groupdict("") | {"name": name[: match.end("name")]})
        start = match.end("user")
        if match["late"] or not re.match(r"\d+_", match["file"]):
            break
    if not readings and (match := _CANVAS_TEXT.fullmatch(name)):
        return [match.groupdict("")]
    return readings


def moodle(source: Container, folder: str, listing: Listing) -> list[Handin]:
    found: dict[str, Handin] = {}
    for name, is_folder in listing.items():
        if match := _MOODLE.fullmatch(name):
            student = match["id"] or match["name"]
            handin = found.setdefault(student, Handin(student, {}, match["name"]))
            handin.parts[join(folder, name)] = match["file"] or ("" if is_folder else name)
            if match["id"]:
                handin.feedback_path = moodle_feedback_path(handin.name, match["id"])
            else:  # "Default group", in any language
                handin.attention = ["Moodle counts this as the work of every student who is in no group."]
    return list(found.values())


def moodle_feedback_path(name: str, number: str) -> str:
    return f"{name.replace('_', ' ').lstrip('.~')}_{number}_assignsubmission_file_/feedback.html"


def blackboard(source: Container, folder: str, listing: Listing) -> list[Handin]:
    matches = {name: match for name in listing if (match := _BLACKBOARD.fullmatch(name))}
    owners = sorted({match["owner"] for match in matches.values()})
    title = commonprefix(owners).rpartition("_")[0]
    attempts: dict[tuple[str, str], Handin] = {}
    for name, match in matches.items():
        owner = match["owner"]
        username = owner[len(title) + 1 :] if title else owner.rpartition("_")[2]
        time = written_time(re.sub(r"-(\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3", match["time"]))
        attempt = attempts.setdefault((owner, match["time"]), Handin(username, {}, time=time))
        if match["file"]:
            attempt.parts[join(folder, name)] = match["file"]
        else:
            attempt.receipt = join(folder, name)
    unclaimed = set(listing) - set(matches)
    for (owner, _), attempt in attempts.items():
        if not attempt.receipt:
            continue
        text = source.read(attempt.receipt).decode("utf-8-sig", "replace")
        # Only the first line names the student: the comments further down are the student's own text.
        person = re.match(r"[^:\n]+: *(.*) \(([^()\n]+)\)\s", text)
        if person and owner.endswith(f"_{person[2]}"):
            attempt.name, attempt.student = person[1], person[2]
        files = text.rpartition("\nFiles:")[2]
        for original, stored in re.findall(
            r"^\s+Original filename: (.+?)\s+Filename: (.+?)\r?$", files, re.M
        ):
            if stored in unclaimed or join(folder, stored) in attempt.parts:
                attempt.parts[join(folder, stored)] = original
    return list(attempts.values())


def brightspace(source: Container, folder: str, listing: Listing) -> list[Handin]:
    attempts: dict[tuple[str, str], Handin] = {}
    for name, is_folder in listing.items():
        if (match := _BRIGHTSPACE.fullmatch(name)) and (is_folder or match["file"]):
            blank = Handin(match["id"], {}, match["name"], time=written_time(match["time"]))
            attempt = attempts.setdefault((match["id"], match["time"]), blank)
            attempt.parts[join(folder, name)] = match["file"] or ""
    return list(attempts.values())


def gradescope(source: Container, folder: str, listing: Listing) -> list[Handin]:
    if "submission_metadata.yml" not in listing:
        return []
    import yaml

    path = join(folder, "submission_metadata.yml")
    attempts = []
    try:
        # The base loader keeps every value as text, so ids keep their zeros and Ruby's tags do no harm.
        loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
        for name, record in yaml.load(source.read(path), loader).items():
            parts = {join(folder, name): "" if listing[name] else name} if name in listing else {}
            time: datetime | None = written_time(record.get(":created_at", ""))
            for person in record[":submitters"]:
                ids = [person[key] for key in (":sid", ":email") if person.get(key)]
                full_name = person.get(":name", "")
                student = ids[0] if ids else f"{full_name} ({name})"
                attempts.append(Handin(student, parts, full_name, ids[1:], time))
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise InputError(f"{path} is not as Gradescope writes it; export the submissions again.") from None
    # Students type their own ids, so two may give the same one; an address or a name then tells them apart.
    owners = Counter(student for student, _ in {(a.student, (*a.aliases, a.name)[0]) for a in attempts})
    for attempt in attempts:
        if owners[attempt.student] > 1:
            attempt.student = (*attempt.aliases, f"{attempt.name} ({attempt.student})")[0]
    return attempts


READERS: dict[Layout, Callable[[Container, str, Listing], list[Handin]]] = {
    "Gradescope": gradescope,
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Canvas": canvas,
}
