"""HTML, through Beautiful Soup and markdownify."""

from prereg_ledger.records.formats.base import Format
from prereg_ledger.text.canonical import decode

# A table of contents repeats the headings, and pandoc's MathML repeats each formula as TeX.
_NOT_PROSE = "head, script, style, nav, img, svg, annotation, #TOC"


def to_markdown(html: str) -> str:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser")
    for element in page.select(_NOT_PROSE):
        element.decompose()
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    return str(converter.convert_soup(page))


FORMAT = Format("HTML", (".html", ".htm", ".xhtml"), convert=lambda content: to_markdown(decode(content) or ""))
