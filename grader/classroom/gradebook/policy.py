"""Reads the instructor's policy file. docs/policy.md describes it."""

import math
import re
import tomllib
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from grader.files.formats import refuse_newer
from grader.files.text import decoded
from grader.intake.times import written_time
from grader.model.errors import InputError, unknown

POLICY_FORMAT = 1
Percent = Annotated[float, Meta(ge=0, le=100)]


class Late(Struct, forbid_unknown_fields=True):
    percent_per_day: Percent = 0
    percent_per_hour: Percent = 0
    max_percent: Percent = 100
    grace_minutes: Annotated[int, Meta(ge=0)] = 0


class ManualAdjustment(Struct, forbid_unknown_fields=True):
    student: str | int
    points: float
    comment: Annotated[str, Meta(min_length=1)]


class _Written(Struct):
    format: int = POLICY_FORMAT
    time_zone: str = ""
    download_time_zone: str = ""
    deadline: Any = None
    late: Late = msgspec.field(default_factory=Late)
    extensions: dict[str, Any] = {}
    submitted: dict[str, Any] = {}
    drop: list[str] | str = []
    points: dict[str, Any] = {}
    adjustments: list[ManualAdjustment] = []
    nothing_handed_in: str = "leave"
    same_student: dict[str, Any] = {}
    groups: dict[str, Any] = {}


@dataclass
class Policy:
    path: Path = Path()
    zone: tzinfo | None = None
    download_zone: tzinfo | None = None
    deadline: datetime | None = None
    late: Late = field(default_factory=Late)
    extensions: dict[str, datetime] = field(default_factory=dict)
    submitted: dict[str, datetime] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)  # task or topic -> points; 0 drops it
    adjustments: list[ManualAdjustment] = field(default_factory=list)
    zero_for_nothing: bool = False
    same_student: dict[str, str] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)


def read_policy(path: Path) -> Policy:
    if not path.is_file():
        raise InputError(f"There is no policy file {path}.")
    try:
        return _policy(path, _parse(decoded(path.read_bytes())))
    except (ValueError, msgspec.ValidationError, InputError) as error:
        raise InputError(
            f"{path}: {str(error).replace('`$.', '`').rstrip('.')}.".replace("?.", "?")
        ) from None


def _parse(text: str) -> _Written:
    table = _toml(text.replace("\N{NO-BREAK SPACE}", " "))
    refuse_newer(table.get("format"), POLICY_FORMAT, "It")
    for key, value in table.items():
        if key not in _Written.__struct_fields__:
            raise InputError(unknown("setting", key, _Written.__struct_fields__))
        if key == "adjustments" and isinstance(value, dict):
            raise InputError("Start each adjustment with [[adjustments]], in double brackets.")
        for inner in value if isinstance(value, dict) else ():
            if inner in _Written.__struct_fields__:
                raise InputError(f"{inner} is below [{key}]; move it above the first [heading].")
            if key == "late" and inner not in Late.__struct_fields__:
                raise InputError(unknown("setting", inner, Late.__struct_fields__))
    return msgspec.convert(table, _Written, strict=False)


def _toml(text: str) -> dict[str, Any]:
    # TOML wants two digits for the hour, and seconds; people write 9:30.
    padded = re.sub(r"(= *\d{4}-\d\d-\d\d[ T])(?=\d:)", r"\g<1>0", text)
    padded = re.sub(r"(= *\d{4}-\d\d-\d\d[ T]\d\d:\d\d)(?![:\d])", r"\1:00", padded)
    try:
        return tomllib.loads(padded)
    except tomllib.TOMLDecodeError as error:
        lines = text.split("\n")
        found = re.search(r"at line (\d+)", str(error))
        number = int(found[1]) if found else len(lines)
        if re.match("Cannot (declare|overwrite)", str(error)):
            advice = "repeats an earlier heading or setting; keep one"
        else:
            advice = (
                'is not valid; write a number as 10, a time as 2026-10-05 23:59, and other text "in quotes"'
            )
        raise InputError(f"Line {number}, `{lines[number - 1].strip()}`, {advice}.") from None


def _policy(path: Path, written: _Written) -> Policy:
    zone = _zone(written.time_zone)
    policy = Policy(path, zone, _zone(written.download_time_zone), late=written.late)
    if written.deadline is not None:
        policy.deadline = _time("deadline", written.deadline, zone)
    elif written.extensions or written.late != Late():
        raise InputError(
            "A late penalty or an extension needs a deadline, such as deadline = 2026-10-05 23:59."
        )
    if written.late.percent_per_day and written.late.percent_per_hour:
        raise InputError("Give percent_per_day or percent_per_hour, not both.")
    policy.extensions = {who: _time(who, when, zone) for who, when in _flat(written.extensions).items()}
    policy.submitted = {who: _time(who, when, zone) for who, when in _flat(written.submitted).items()}
    for task, points in _flat(written.points).items():
        if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < math.inf:
            raise InputError(f"The points of {task} must be a number from 0 up, without quotes.")
        policy.points[task] = float(points)
    policy.points |= dict.fromkeys([written.drop] if isinstance(written.drop, str) else written.drop, 0.0)
    if not all(math.isfinite(adjustment.points) for adjustment in written.adjustments):
        raise InputError("The points of an adjustment must be a number.")
    policy.adjustments = written.adjustments
    if written.nothing_handed_in.lower() not in ("leave", "zero"):
        raise InputError('nothing_handed_in must be "leave" or "zero".')
    policy.zero_for_nothing = written.nothing_handed_in.lower() == "zero"
    policy.same_student = {who: str(id) for who, id in _flat(written.same_student).items()}
    for group, members in _flat(written.groups).items():
        if not (group and isinstance(members, list)):
            raise InputError('Give each group a name and a list, such as red = ["aking", "blind"].')
        policy.groups[group] = [str(member) for member in members]
    return policy


def _flat(table: dict[str, Any]) -> dict[str, Any]:
    """Undo TOML's nesting of a dotted key, such as metrics.f1 or ada.lovelace."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= (
            {f"{key}.{k}": v for k, v in _flat(value).items()} if isinstance(value, dict) else {key: value}
        )
    return flat


def _zone(name: str) -> tzinfo | None:
    if not name:
        return None
    from zoneinfo import ZoneInfo, available_timezones

    if name.upper() in ("EST", "MST", "HST"):
        raise InputError(f"The zone {name} ignores summer time; name a place, such as America/New_York.")
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        word = name.replace(" ", "_").lower()
        near = sorted(
            zone for zone in available_timezones() if word in (zone.lower(), *zone.lower().split("/"))
        )
        example = near[0] if near else "Europe/London"
        raise InputError(f"There is no time zone {name!r}; write one such as {example!r}.") from None


def _time(what: str, value: Any, zone: tzinfo | None) -> datetime:
    time = written_time(value.isoformat() if isinstance(value, date) else str(value))
    if time is None:
        raise InputError(f"{what} has the time {value!r}; write it as year-month-day, like 2026-10-05 23:59.")
    if time.tzinfo is None and zone is None:
        raise InputError(f'{what} has no time zone; add a first line such as time_zone = "Europe/London".')
    return time if time.tzinfo else time.replace(tzinfo=zone)
