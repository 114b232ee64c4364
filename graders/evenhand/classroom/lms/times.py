"""Reads the time of a submission, as an LMS writes it. One that could mean two things is not read."""

import re
from contextlib import suppress
from datetime import datetime

# Not from `calendar` or `strptime`, whose names follow the machine's locale.
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_IN_WORDS = re.compile(
    r"(?:[a-z]+,? )??(?:(?P<month>[a-z]+)\.? (?P<day>\d\d?)|(?P<day_first>\d\d?) (?P<month_last>[a-z]+)\.?),? "
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)\D?(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?:(?P<half>[ap])\.?m\.?)?"
)


def parse_time(text: str) -> datetime | None:
    """The time, with a zone only if the text has one. It takes the year first, or a month's English name."""
    text = " ".join(text.split())
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}(-\d\d){5}", text):
            return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
        if re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", text):
            return datetime.fromisoformat(re.sub(r" (?=Z$|[-+]\d)", "", text.replace("UTC", "Z")))
        if found := _IN_WORDS.fullmatch(text.lower()):
            return _from_words(found)
    return None


def _from_words(found: re.Match[str]) -> datetime | None:
    name = found["month"] or found["month_last"]
    months = [number for number, month in enumerate(_MONTHS, 1) if len(name) >= 3 and month.startswith(name)]
    if not months:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    day = int(found["day"] or found["day_first"])
    return datetime(int(found["year"]), months[0], day, hour, int(found["minute"]), int(found["second"] or 0))
