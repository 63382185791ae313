"""Dates as people spell them."""

import datetime
import re

from prereg_ledger.text.patterns import pattern

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
DATE = (
    r"(?:\d{4}[-/.‑–]\d\d?[-/.‑–]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    rf"|{_DAY}(?: of)?[ -]{_MONTH},?[ -]\d{{4}}|{_MONTH} {_DAY},? \d{{4}})(?!\d)"
)
ANY_DATE = pattern(rf"(?<!\d){DATE}")


def first_date(text: str) -> str | None:
    """The first date in the text, as YYYY-MM-DD. None where there is none, or it is ambiguous like 01/02/2027."""
    found = ANY_DATE.search(text)
    if not found:
        return None
    numbers = [int(number) for number in re.findall(r"\d+", found[0])]
    if name := re.search(_MONTH, found[0]):
        (day, year), month = numbers, _MONTHS.index(name[0][:3].casefold().replace("ſ", "s")) + 1
    elif numbers[0] > 99:
        year, month, day = numbers
    else:
        day, month, year = numbers
        if month > 12:
            day, month = month, day
        elif day <= 12 and day != month and "." not in found[0]:
            return None
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None
