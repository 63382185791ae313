"""Record IDs, and the names that tie a record's file to its results."""

import posixpath
import re
import unicodedata

from prereg_ledger.errors import Refusal
from prereg_ledger.text import globs
from prereg_ledger.text.patterns import pattern

_ID = pattern(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,98}[A-Za-z0-9_-])?")
_TAKEN = pattern(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|config\.yaml", re.I)
PREREG_WORD = pattern(r"(?<![a-z])pre[-_ ]?reg(?:ist[a-z]*)?s?(?![a-z])", re.I)
_GENERIC = {"", "readme", "index"}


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


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def id_from_path(path: str) -> str | None:
    """`X` for `X_PREREG.md`; the folder's name for `X/PREREG.md`."""
    name = PREREG_WORD.sub("", stem(path)).strip("-_. ")
    if name.casefold() in _GENERIC:
        name = posixpath.basename(posixpath.dirname(path)) or stem(path)
    ascii_name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    candidate = re.sub(r"[^\w.-]+", "-", ascii_name)[:100].strip("-_.")
    return candidate if is_id(candidate) else None


def same_stem_globs(path: str) -> list[str]:
    """`X_RESULT*` for `X_PREREG.md`, and `RESULT-X.*` for `PREREG-X.md`, in the same folder and letter case."""
    folder, name = posixpath.dirname(path), stem(path)
    found = PREREG_WORD.search(name)
    if not found:
        return []
    word = "RESULT" if found[0].isupper() else "Result" if found[0][0].isupper() else "result"
    before, after = globs.escape(posixpath.join(folder, name[: found.start()])), globs.escape(name[found.end() :])
    plural = "S" if word.isupper() else "s"
    return [f"{before}{word}{s}{after}.*" for s in ("", plural)] if after else [f"{before}{word}*"]
