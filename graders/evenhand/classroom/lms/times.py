"""Reads the time of a submission, as an LMS writes it. One that could mean two things is not read."""

import re
from contextlib import suppress
from datetime import datetime

# In English, German, French, Spanish, Portuguese, Italian and Dutch. `strptime` knows only the machine's language.
_MONTHS = (
    "january januar janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
_IN_WORDS = re.compile(
    r"(?:[^\d ]+ )??(?:(?P<month>[^\W\d]+)\.? (?P<day>\d\d?)|(?P<day_first>\d\d?)\.? (?P<month_last>[^\W\d]+)\.?),? "
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)\D?(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?:(?P<half>[ap])\.?m\.?)?"
)


def parse_time(text: str) -> datetime | None:
    """The time, with a zone only if the text has one. It takes the year first, or a month's name."""
    text = " ".join(text.split())
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}(-\d\d){5}", text):
            return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
        if re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", text):
            return datetime.fromisoformat(re.sub(r" (?=Z$|[-+]\d)", "", text.replace("UTC", "Z")))
        if found := _IN_WORDS.fullmatch(re.sub(" (de|às|at)(?= )", "", text.lower())):
            return _from_words(found)
    return None


def _from_words(found: re.Match[str]) -> datetime | None:
    name = found["month"] or found["month_last"]
    months = [number for number, names in enumerate(_MONTHS, 1) if f" {name}" in f" {names}"]
    if len(months) != 1 or len(name) < 3:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    day = int(found["day"] or found["day_first"])
    return datetime(int(found["year"]), months[0], day, hour, int(found["minute"]), int(found["second"] or 0))
