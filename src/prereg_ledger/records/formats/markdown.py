"""Markdown, R Markdown and Quarto."""

import re
from collections.abc import Iterator

from prereg_ledger.records.formats.base import Format, Include
from prereg_ledger.text.patterns import pattern

_COMMENT = pattern(r"(?<!`)<!--.*?(-->|\Z)", re.S)
_QUARTO = pattern(r"""(?<!\{)\{\{< *include +(?:"([^"\n]+)"|'([^'\n]+)'|(\S+?)) *>\}\}""")
_QUOTED = r"""(?:"[^"\n]+"|'[^'\n]+')"""
_NAMES = rf"((?:c|here|here::here|file\.path)\((?:\s*+{_QUOTED}\s*+,?)++\s*\)|{_QUOTED})"
_KNITR = pattern(rf"^ *```+ *\{{r\b[^\n]{{0,300}}?\bchild *= *{_NAMES}|\bknit_child\(\s*(?:input *= *)?{_NAMES}", re.M)
_CHUNK_OPTION = pattern(r"^#\| *child: *(\S.*|(?:\n#\| +- .*)+)", re.M)


def without_comments(text: str) -> str:
    """With spaces in place of each comment, so that lines and offsets stay."""
    return _COMMENT.sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]) if comment[1] else comment[0], text)


def includes(text: str) -> Iterator[Include]:
    """Quarto's `include`, and knitr's `child` in each of its spellings. One inside a comment is switched off."""
    if "include" not in text and "child" not in text:
        return
    text = without_comments(text)
    for found in _QUARTO.finditer(text):
        yield Include(found[1] or found[2] or found[3], *found.span())
    for found in _KNITR.finditer(text):
        value = found[1] or found[2]
        names = [quoted[1:-1] for quoted in re.findall(_QUOTED, value)]
        for name in names if value.startswith("c(") else ["/".join(names)]:
            yield Include(name, *found.span())
    for found in _CHUNK_OPTION.finditer(text):
        for name in re.findall(r"""[^\s"',()\[\]][^\n"',()\[\]]{0,300}\.\w+""", re.sub(r"#\| +- ", "", found[1])):
            yield Include(name, *found.span())


FORMAT = Format(
    "Markdown", (".md", ".markdown", ".mdown", ".mkd", ".rmd", ".rmarkdown", ".qmd"), True, includes=includes
)
