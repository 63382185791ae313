"""Small files in the formats that plans have."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

_OFFICE = "http://schemas.openxmlformats.org"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def word(*paragraphs, saved_by="Word"):
    """A paragraph that starts with `# ` is a heading, and one that starts with `<` is XML already."""

    def as_xml(text):
        if text.startswith("<"):
            return f"<w:p>{text}</w:p>"
        style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' if text.startswith("# ") else ""
        return f"<w:p>{style}<w:r><w:t>{escape(text.removeprefix('# '))}</w:t></w:r></w:p>"

    names = f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:m="{_OFFICE}/officeDocument/2006/math"'
    document = f"<w:document {names}><w:body>{''.join(map(as_xml, paragraphs))}</w:body></w:document>"
    return zipped({"word/document.xml": document, "docProps/app.xml": f"<Application>{saved_by}</Application>"})


def pdf(*pages):
    """Each page is a text. A line that starts with `# ` is set in larger type, and `*a start*` in bold."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    kind = "/Type /Font /Subtype /Type1 /BaseFont"
    font = f"<< /Font << /F << {kind} /Courier >> /B << {kind} /Courier-Bold >> >> >>"

    def shown(line):
        if line.startswith("*"):
            return "/B 10 Tf ({1}) Tj /F 10 Tf ({2}) Tj".format(*line.split("*"))
        return f"/F {14 if line.startswith('# ') else 10} Tf ({line.removeprefix('# ')}) Tj"

    for page in pages:
        stream = "\n".join(f"BT 60 {800 - 12 * n} Td {shown(line)} ET" for n, line in enumerate(page.split("\n")))
        contents = f"/Resources {font} /Contents {len(objects) + 2} 0 R"
        objects.append(f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] {contents} >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    # Readers rebuild the table of offsets where it is missing.
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.5\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()


def notebook(*cells, kernel="python3"):
    """A cell that starts with `>>> ` is code."""
    listed = [
        {
            "cell_type": "code" if text.startswith(">>> ") else "markdown",
            "id": f"ab12cd{n}",
            "metadata": {},
            "source": text.removeprefix(">>> ").splitlines(keepends=True),
        }
        for n, text in enumerate(cells)
    ]
    whole = {"cells": listed, "metadata": {"kernelspec": {"name": kernel}}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1).encode()


def latex(body):
    preamble = "\\documentclass{article}\n\\usepackage[margin=1in]{geometry}\n\\title{Naps}\n"
    return f"{preamble}\\begin{{document}}\n\\maketitle\n{body}\n\\end{{document}}\n".encode()
