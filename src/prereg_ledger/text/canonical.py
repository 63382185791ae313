"""Canonical text and its digest: the comparison that all integrity rests on."""

import codecs
import hashlib
import unicodedata

MAX_RECORD_BYTES = 10 * 2**20
UTF_8 = ("utf-8",)
ENCODINGS = ("utf-8", "utf-16", "cp1252")
_OPAQUE = "\0"


def decode(data: bytes, encodings: tuple[str, ...] = ENCODINGS) -> str | None:
    """A file's text with LF line ends and no BOM, in the first encoding that fits; None if it is not text."""
    for encoding in encodings:
        if encoding == "utf-16" and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            continue
        try:
            text = data.decode(encoding).lstrip("\ufeff")
        except UnicodeDecodeError:
            continue
        if "\0" in text or data.startswith(b"%PDF-"):
            return None
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return None


def canonical(data: bytes, encodings: tuple[str, ...] = ENCODINGS) -> str:
    """The canonical text of a file.

    A file that is not text becomes a one-line token made of its hash. No text equals or extends such a
    token, so the append-only comparison serves both kinds.
    """
    text = decode(data, encodings)
    if text is None:
        return opaque(hashlib.sha256(data).hexdigest())
    text = unicodedata.normalize("NFC", text)
    if " \n" in text or "\t\n" in text:
        text = "\n".join([line.rstrip(" \t") for line in text.split("\n")])
    text = text.rstrip(" \t\n")
    return text + "\n" if text else ""


def opaque(hexdigest: str) -> str:
    return f"{_OPAQUE}{hexdigest}\n"


def is_opaque(text: str) -> bool:
    return text.startswith(_OPAQUE)


def digest(text: str) -> str:
    return f"sha256:{text[1:-1]}" if is_opaque(text) else sha256(text.encode())


def sha256(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def line_count(text: str) -> int:
    """Whole lines of a canonical text; 0 for an opaque file."""
    return 0 if is_opaque(text) else text.count("\n")


def first_lines(text: str, count: int) -> str:
    """The start of a canonical text; an opaque file has no parts."""
    if is_opaque(text) or text.count("\n") <= count:
        return text
    return text[: len(text) - len(text.split("\n", count)[-1])]


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
