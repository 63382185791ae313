"""Globs with the meaning of git's `:(glob)` pathspecs."""

import posixpath
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache

MAX_LENGTH = 1024
MAX_DOUBLE_STARS = 4
_WILD = re.compile(r"[*?\[]")
_PIECE = re.compile(r"\[([!^]?+)(\]?+(?:\[:\w+:\]|[^\]])*+)\]|.", re.S)
_MEMBER = re.compile(r"\[:(\w+):\]|(.)-(.)|.", re.S)
_CLASSES = {"digit": "0-9", "alpha": "A-Za-z", "alnum": "0-9A-Za-z", "upper": "A-Z", "lower": "a-z"}


def normalise(glob: str, folder: str = "") -> str:
    """A glob as typed in `folder`, made relative to the root. Raises ValueError for one that cannot work."""
    sign, body = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
    body = body.strip().replace("\\", "/")
    if not body or len(body) > MAX_LENGTH or "\0" in body:
        raise ValueError(f"a glob needs between 1 and {MAX_LENGTH} characters")
    if body.count("**") > MAX_DOUBLE_STARS:
        raise ValueError(f"a glob may hold `**` at most {MAX_DOUBLE_STARS} times")
    if re.search(r"(?<!\[)\{[^{}]*,[^{}]*\}", body):
        raise ValueError(f"`{glob}`: globs have no {{a,b}} form; write one glob for each")
    joined = posixpath.normpath(posixpath.join(escape(folder), body)).lstrip("/")
    if joined == ".." or joined.startswith("../"):
        raise ValueError(f"`{glob}` points outside the repository")
    if joined in (".", ""):
        return sign + "**"
    return sign + joined + ("/" if body.endswith("/") else "")


def escape(path: str) -> str:
    """The glob that matches just this path."""
    # A leading `!` would exclude, and so would one that opens a bracket.
    return re.sub(r"^!", "[ !]", re.sub(r"[*?\[{]", r"[\g<0>]", path))


def literal_prefix(glob: str) -> str:
    wild = _WILD.search(glob)
    return glob[: wild.start()] if wild else glob


def select(globs: Iterable[str], paths: Sequence[str], ignore_case: bool = False) -> list[str]:
    """The paths, of a sorted sequence, that some glob matches and no `!glob` does. An accent may be decomposed."""
    found: set[str] = set()
    excluded: set[str] = set()
    for glob in globs:
        into, body = (excluded, glob[1:]) if glob.startswith("!") else (found, glob)
        for form in forms(body):
            prefix = literal_prefix(form)
            for spelled in _spellings(prefix, paths) if ignore_case else [prefix]:
                into.update(_among(spelled + form[len(prefix) :], spelled, below(spelled, paths), ignore_case))
    return sorted(found - excluded)


def may_hold(globs: Iterable[str], paths: Iterable[str]) -> list[str]:
    """Of the paths that end in a slash, the folders that may hold a file which some glob matches."""
    return [
        folder
        for folder in paths
        if folder.endswith("/")
        and select(["/".join(glob.split("/")[: folder.count("/")]) for glob in globs if glob[0] != "!"], [folder[:-1]])
    ]


def forms(text: str) -> set[str]:
    """The text as it is, with composed accents and with decomposed ones. Systems differ in which they store."""
    return {text} if text.isascii() else {text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)}


def below(prefix: str, paths: Sequence[str]) -> Sequence[str]:
    """The paths, of a sorted sequence, that start with the prefix."""
    start = bisect_left(paths, prefix)
    return paths[start : bisect_left(paths, prefix + "\U0010ffff", start)]


def _spellings(prefix: str, paths: Sequence[str]) -> list[str]:
    """The prefix in each letter case that some of the sorted paths start with."""
    found = [""]
    for letter in prefix:
        longer = {start + each for start in found for each in (letter, letter.lower(), letter.upper())}
        found = [
            each for each in longer if (at := bisect_left(paths, each)) < len(paths) and paths[at].startswith(each)
        ]
    return found


def _among(glob: str, prefix: str, paths: Sequence[str], ignore_case: bool) -> list[str]:
    """The matches among paths that all start with the glob's literal prefix."""
    folder = glob if glob.endswith("/") else glob + "/"
    if prefix == glob:
        return [path for path in paths if path == glob or path.startswith(folder)]
    # Only what follows the prefix is compiled, so that a thousand `results/<ID>/**` share one pattern.
    start = len(prefix)
    match = _compile(glob[start:], not prefix or prefix.endswith("/"), ignore_case).fullmatch
    return [path for path in paths if match(path, start) or path == glob or path.startswith(folder)]


@cache
def _compile(rest: str, at_segment_start: bool, ignore_case: bool) -> re.Pattern[str]:
    segments = (rest + "**" if rest.endswith("/") else rest).split("/")
    pattern = ""
    for number, segment in enumerate(segments, 1):
        last = number == len(segments)
        if segment == "**" and (at_segment_start or number > 1):
            pattern += ".+" if last else "(?:[^/]*+/)*"
        else:
            pattern += _segment(segment) + ("" if last else "/")
    return re.compile(pattern, re.S | re.I if ignore_case else re.S)


def _segment(segment: str) -> str:
    fixed = [""]
    for piece in _PIECE.finditer(segment):
        if piece[0] == "*":
            fixed.append("")
        elif piece[2]:
            members = "".join(map(_member, _MEMBER.finditer(piece[2])))
            fixed[-1] += f"[^/{members}]" if piece[1] else f"(?!/)[{members}]"
        else:
            fixed[-1] += "[^/]" if piece[0] == "?" else re.escape(piece[0])
    if len(fixed) == 1:
        return fixed[0]
    # Atomic groups keep `*a*a*a*b` linear.
    return fixed[0] + "".join(f"(?>[^/]*?{part})" for part in fixed[1:-1]) + "[^/]*" + fixed[-1]


def _member(member: re.Match[str]) -> str:
    if member[1]:
        return _CLASSES.get(member[1], r"\0")
    if member[2] and member[2] <= member[3]:
        return f"{re.escape(member[2])}-{re.escape(member[3])}"
    return re.escape(member[0][0])
