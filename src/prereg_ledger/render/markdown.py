"""Markdown in which the authors' text stays text, on a forge and in pandoc."""

import re
from collections.abc import Iterable, Sequence

from prereg_ledger.report.findings import Finding
from prereg_ledger.text.visible import one_line

_MARKUP = re.compile(
    r"[\\`*\[\]|~^&$#@{]|[<!](?![ =])|(?<! )>|(?<![^\W_])_|_(?![^\W_])|:(?=//|:|\w+:)|(?<=www)\.", re.I
)
_WEB_ADDRESS = re.compile(r"https?://[\w./%?=&#~:+()-]+", re.A)
_LIST_MARK = re.compile(r"^(\d*)([-+.)=:])(?=[-=]*(?: |$))")


def literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def paragraph(text: str) -> str:
    """Text on one line, which cannot open a list either."""
    return _LIST_MARK.sub(r"\1\\\2", literal(" ".join(text.split())))


def with_links(markdown: str, addresses: Iterable[str]) -> str:
    """Turns these web addresses, which `literal` has escaped, into links that show where they lead."""
    links = {literal(address): f"<{address}>" for address in addresses if _WEB_ADDRESS.fullmatch(address)}
    longest_first = "|".join(map(re.escape, sorted(links, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: links[found[0]], markdown) if links else markdown


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {paragraph(item)}" for item in items)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([literal(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def standing(finding: Finding) -> str:
    return f"Disclosed: {finding.reason}" if finding.disclosed else "Not disclosed"
