"""Jupyter notebooks: the cells' sources, without their outputs, IDs and metadata."""

import json

from prereg_ledger.records.formats.base import Format, Unreadable


def convert(content: bytes) -> str:
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable("it is not valid JSON with a list of cells") from None
    return "\n\n".join(f"````code\n{source}\n````" if kind == "code" else source for kind, source in cells if source)


FORMAT = Format("Jupyter notebook", (".ipynb",), convert=convert, isolated=False)
