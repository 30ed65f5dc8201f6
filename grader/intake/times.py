"""Dates and times, as an LMS or an instructor writes them."""

import re
from datetime import datetime

_MONTHS = "january february march april may june july august september october november december".split()
_IN_WORDS = re.compile(
    r"(?:[a-z]+,? )?(?:(?P<day>\d\d?) (?P<month>[a-z]+)|(?P<month_first>[a-z]+)\.? (?P<day_second>\d\d?))"
    r"\.?,? (?P<year>\d{4}),? (?:at )?"
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[ap]m)?"
)


def written_time(text: str) -> datetime | None:
    """Read an ISO time, or one whose month is a word. Anything else, such as 01/02/2026, gives None.

    A date alone means the last minute of that day.
    """
    text = re.sub(r"^(\d{4})/(\d\d)/", r"\1-\2-", " ".join(text.split()))
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            text += " 23:59"
        if re.match(r"\d{4}-\d\d-\d\d", text):
            text = re.sub(r"(?<=[ T])(?=\d:)", "0", text.removesuffix(" UTC") + "Z" * text.endswith(" UTC"))
            return datetime.fromisoformat(re.sub(r" (?=Z$|[+-]\d)", "", text))
        found = _IN_WORDS.fullmatch(text.lower())
        word = found and (found["month"] or found["month_first"])
        months = [number for number, name in enumerate(_MONTHS, 1) if word and name.startswith(word)]
        if not found or len(months) != 1:
            return _in_another_language(text)
        hour = int(found["hour"])
        if found["half"]:
            hour = hour % 12 + (12 if found["half"] == "pm" else 0)
        month = months[0]
        day = int(found["day"] or found["day_second"])
        return datetime(int(found["year"]), month, day, hour, int(found["minute"]), int(found["second"] or 0))
    except ValueError:
        return None


def _in_another_language(text: str) -> datetime | None:
    # A date in figures could have its day or its month first, so it is not read.
    if re.search(r"\d[./ -]+\d\d?[./ -]+\d{4}", text) or not (
        re.search(r"\b20\d\d", text) and re.search(r"\d:\d\d", text)
    ):
        return None
    import dateparser

    time: datetime | None = dateparser.parse(
        text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    )
    return time
