"""The ID and the result names that follow from a record's file name."""

import posixpath
import re
import unicodedata

from prereg_ledger.ledger.ids import is_id
from prereg_ledger.text import globs
from prereg_ledger.text.patterns import pattern

PREREG_WORD = pattern(r"(?<![a-z])pre[-_ ]?reg(?:ist[a-z]*)?s?(?![a-z])", re.I)
_GENERIC = {"", "readme", "index"}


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
