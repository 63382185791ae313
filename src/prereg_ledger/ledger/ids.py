"""What may be a record's ID."""

import re

from prereg_ledger.errors import Refusal
from prereg_ledger.text.patterns import pattern

_ID = pattern(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,98}[A-Za-z0-9_-])?")


_TAKEN = pattern(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|config\.yaml", re.I)


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text)) and not _TAKEN.fullmatch(text)


def check_id(text: str) -> str:
    if not is_id(text):
        raise ValueError(
            f"`{text}` cannot be an ID: use up to 100 ASCII letters, digits, dots, hyphens and underscores, "
            "starting with a letter or digit, and no name that Windows reserves"
        )
    return text


def require_id(text: str) -> None:
    try:
        check_id(text)
    except ValueError as error:
        raise Refusal(str(error), "Choose another ID.") from None
