"""Rich Text Format, through striprtf."""

from prereg_ledger.records.formats.base import Format
from prereg_ledger.text.canonical import decode


def convert(content: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    # Each line that it gives is a paragraph.
    return "\n\n".join(
        line.strip() for line in rtf_to_text(decode(content) or "", errors="replace").split("\n") if line.strip()
    )


FORMAT = Format("RTF", (".rtf",), convert=convert)
