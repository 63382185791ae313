"""Word documents, through mammoth. Tracked changes are read as if accepted."""

import io
import re

from prereg_ledger.records.formats.base import Format, unpack
from prereg_ledger.records.formats.html import to_markdown
from prereg_ledger.text.patterns import pattern

_EQUATION = pattern(r"<(m:oMathPara|m:oMath)[ >].*?</\1>", re.S)


def convert(content: bytes) -> str:
    import zipfile

    import mammoth

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, member in unpack(content).items():
            archive.writestr(name, _equations_as_text(member) if name == "word/document.xml" else member)
    html = mammoth.convert_to_html(
        packed, style_map="p[style-name='Title'] => h1:fresh", convert_image=lambda image: []
    )
    return to_markdown(html.value)


def _equations_as_text(document: bytes) -> str:
    """mammoth leaves equations out, and a threshold is often typed as one."""

    def as_run(equation: re.Match[str]) -> str:
        symbols = "".join(re.findall(r"<m:t(?: [^>]*)?>([^<]*)", equation[0]))
        return f"<w:r><w:t>{symbols}</w:t></w:r>"

    return _EQUATION.sub(as_run, document.decode())


FORMAT = Format("Word", (".docx",), convert=convert)
