"""What a result says, apart from its layout. `gist` is part of ledger format 2."""

import hashlib
import json
from collections.abc import Iterator

from prereg_ledger.text.canonical import decode
from prereg_ledger.text.patterns import pattern

MAX_GIST_BYTES = 16 * 2**20
_PADDING = pattern(r" +(?=[ ,:;|\]})])|(?<=[,:;|\[{(]) +|[\"']")
_NUMBER = pattern(rb"\d+(?:\.\d+)?")
_LONG_DECIMAL = pattern(rb"\.0*[1-9]\d{5,}")
_WORD = pattern(rb"[\w\x80-\xff]+")
_OBJECT = pattern(rb"\s*(?:\{|---|[\w.-]+ ?[:=])")
_JSON_BREAKS = bytes.maketrans(b",[]{}", b"\n" * 5)
_SAMPLE = 2**16


def gist(data: bytes) -> str | None:
    """A digest that no formatter changes; None for a file that is large or not text."""
    text = decode(data) if len(data) <= MAX_GIST_BYTES else None
    if text is None:
        return None
    try:
        text = json.dumps(json.loads(text, parse_float=_number), sort_keys=True)
    except (ValueError, RecursionError):
        text = _PADDING.sub("", "\n".join(filter(None, map(str.rstrip, text.split("\n")))))
    return "gist:" + hashlib.sha256(text.encode()).hexdigest()[:32]


def is_among(names: set[str]) -> bool:
    return any(name.startswith("gist:") for name in names)


def _number(text: str) -> float | int:
    number = float(text)
    return int(number) if number.is_integer() else number


def layouts(data: bytes) -> Iterator[bytes]:
    """The usual ways in which a program may have written this text, before git or a formatter tidied it."""
    bodies = {data.replace(b"\r\n", b"\n").rstrip()}
    try:
        value = json.loads(data)
        bodies |= {json.dumps(value, indent=indent).encode() for indent in (None, 1, 2, 4)}
    except (ValueError, RecursionError):
        pass
    for body in bodies:
        for ending in (b"", b"\n", b"\n\n"):
            yield from (body + ending, (body + ending).replace(b"\n", b"\r\n"))


def rows(data: bytes) -> list[bytes]:
    """The lines of a text without blanks and quotes; of a JSON document, its values with their keys."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    breaks = _JSON_BREAKS if data.lstrip()[:1] in (b"{", b"[") else None
    return list(filter(None, data.translate(breaks, b" \r\"'").split(b"\n")))


def is_one_object(data: bytes) -> bool:
    """Whether the text is named values, as in a JSON object or YAML, and not rows of a table."""
    lines = data.split(b"\n", 3)
    is_lines_of_json = len(lines) > 1 and lines[1].startswith(b"{")
    return not is_lines_of_json and bool(_OBJECT.match(data))


def has_measurements(data: bytes) -> bool:
    """Whether it holds three long decimals, which no setting has."""
    return len(set(_LONG_DECIMAL.findall(data, 0, _SAMPLE))) >= 3


def has_figures(data: bytes) -> bool:
    """Whether its numbers alone could not recur by chance. Three long decimals are enough, and two are not."""
    numbers = {number.replace(b".", b"").strip(b"0") for number in _NUMBER.findall(data, 0, _SAMPLE)}
    return sum(min(len(digits), 8) for digits in numbers if len(digits) > 2) >= 18


def is_distinctive(data: bytes) -> bool:
    """Whether two files with this content cannot be a coincidence."""
    is_wordy = len(data) >= 128 and sum(map(len, set(_WORD.findall(data, 0, _SAMPLE)))) >= 40
    return is_wordy or has_figures(data)


def is_trivial(data: bytes) -> bool:
    """Whether it is a mere marker, such as `[]`, `0` or `done`."""
    return len(data) < 32 and not any(len(number) > 2 for number in _NUMBER.findall(data))
