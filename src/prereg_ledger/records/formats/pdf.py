"""PDF, through PDFium. A page has only lines, so paragraphs and headings are inferred from gaps and type."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from prereg_ledger.records.formats.base import Format
from prereg_ledger.text.patterns import pattern

_BOLD = pattern(r"bold|black|heavy|demi|medi|cmbx|sfbx|cmssbx|sfsx", re.I)
_OPENS_ITEM = pattern(r"[•◦▪●○■\uf0b7\uf0a7–-] |\(?\d{1,2}[.)] |H\d{1,2}[a-z]?[:.] ")
_BREAK_HYPHEN = "\x02"  # How PDFium gives a hyphen at the end of a line.


@dataclass(frozen=True)
class _Line:
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: int
    bold: bool
    lead: int
    """How many characters at its start are bold, if the rest is not: a run-in or side heading."""


def convert(content: bytes) -> str:
    import pypdfium2

    pages = [list(_lines(page.get_textpage(), number)) for number, page in enumerate(pypdfium2.PdfDocument(content))]
    lines = _without_margins(pages)
    if not lines:
        return ""
    body_size = Counter(line.size for line in lines for _ in line.text).most_common(1)[0][0]
    steps = Counter(round(a.baseline - b.baseline) for a, b in pairwise(lines) if a.size == body_size)
    leading = min((step for step, count in steps.items() if step > 0 and count * 4 >= max(steps.values())), default=0)
    margin = sorted(line.right for line in lines)[len(lines) * 9 // 10]
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        if _starts_paragraph(paragraphs[-1][-1], line, leading, margin, body_size):
            paragraphs.append([])
        paragraphs[-1].append(line)
    sizes = sorted({line.size for line in lines if line.size > body_size}, reverse=True)
    return "\n\n".join(_as_markdown(paragraph, sizes) for paragraph in paragraphs)


def _lines(page: Any, number: int) -> Iterator[_Line]:
    from pypdfium2 import raw

    text = "".join(chr(raw.FPDFText_GetUnicode(page, index)) for index in range(page.count_chars()))
    for found in re.finditer(rf"\S(?:[^\r\n{_BREAK_HYPHEN}]*\S)?", text):
        first, last = found.start(), found.end() - 1
        styles = [_style(page, index) for index in (first, (first + last) // 2, last)]
        left, baseline, _, _ = page.get_charbox(first, loose=True)
        size, bold = sorted(size for size, _ in styles)[1], all(bold for _, bold in styles)
        words = re.finditer(r"\S+", found[0]) if styles[0][1] and not bold else iter(())
        lead = next((word.start() for word in words if not _style(page, first + word.start())[1]), 0)
        yield _Line(found[0], number, left, page.get_charbox(last)[2], baseline, size, bold, lead)


def _style(page: Any, index: int) -> tuple[int, bool]:
    """The size of a character on the page, and whether it is bold."""
    import ctypes

    from pypdfium2 import raw

    name, matrix = ctypes.create_string_buffer(200), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    raw.FPDFText_GetMatrix(page, index, matrix)
    size = raw.FPDFText_GetFontSize(page, index) * abs(matrix.d)
    return round(size), bool(_BOLD.search(name.value.decode(errors="replace")))


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Leaves out page numbers, and heads and feet that recur on most pages."""
    edges = [line for page in pages for line in dict.fromkeys(page[:2] + page[-3:])]
    places = Counter(_place(line) for line in edges)
    ends = [line for page in pages for line in page[:1] + page[-1:]]
    dropped = {line for line in edges if places[_place(line)] > max(len(pages) // 2, 1)}
    dropped |= {line for line in ends if line.text == str(line.page + 1)}
    return [line for page in pages for line in page if line not in dropped]


def _place(line: _Line) -> tuple[str, int]:
    return re.sub(r"\d+", "", line.text), round(line.baseline)


def _starts_paragraph(above: _Line, line: _Line, leading: float, margin: float, body_size: int) -> bool:
    if above.text.endswith(_BREAK_HYPHEN):
        return False
    if (above.size, above.bold) != (line.size, line.bold) and not line.text[0].islower():
        return True
    gap = above.baseline - line.baseline
    if above.page == line.page and gap > max(leading, line.size * 1.25) * 1.2:
        return True
    if line.size == above.size > body_size and gap > 0:
        return False  # A heading goes on.
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    ends_early = above.right + first_word * 1.5 < margin
    ends_sentence = above.text.endswith((".", ":", "?", "!"))
    if _OPENS_ITEM.match(line.text) or (line.lead and line.text[0].isupper()):
        return ends_early or ends_sentence
    return not line.text[0].islower() and (ends_early and (ends_sentence or not line.bold) and gap > 0)


def _as_markdown(paragraph: list[_Line], heading_sizes: list[int]) -> str:
    import unicodedata

    text = " ".join(line.text for line in paragraph).replace(_BREAK_HYPHEN + " ", "")
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    size = paragraph[0].size
    if size in heading_sizes and len(text) < 250:
        return f"{'#' * min(heading_sizes.index(size) + 1, 6)} {text}"
    if (lead := text[: paragraph[0].lead].rstrip()) and lead[0].isalpha():
        text = f"**{lead}**{text[len(lead) :]}"
    return f"**{text}**" if all(line.bold for line in paragraph) else re.sub(r"^[•◦▪●○■\uf0b7\uf0a7–] *", "- ", text)


FORMAT = Format("PDF", (".pdf",), convert=convert)
