"""The table of deviations as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re

from prereg_ledger.render import phrases
from prereg_ledger.render.changes import compare
from prereg_ledger.render.deviations import Row, finding_row, rows_of
from prereg_ledger.report.evidence import Evidence
from prereg_ledger.text.visible import inert, shorten, visible

_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 in the local code page.
_LONGEST_CELL = 32_000  # Excel holds 32,767 characters in a cell.
_FORMULA_START = "=+-@＝＋－＠"
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
# Where the list separator is a semicolon, a spreadsheet starts a new cell at each one, quoted or not.
_AFTER_SEMICOLON = re.compile(rf';(?="*[{re.escape(_FORMULA_START)}])')


def as_csv(evidence: Evidence) -> str:
    """It lists findings too: an empty table must mean that nothing is on record."""
    rows = []
    for study in phrases.studies(evidence.report):
        changes = [compare(edit) for edit in evidence.studies[study.record.id].edits]
        own = rows_of(study, evidence, changes)
        # A late amendment has its row already.
        findings = [finding for finding in study.findings if finding.rule != "late-amendment"]
        own += [finding_row(group, evidence) for group in phrases.alike(findings)]
        rows += [(study.record.id, *row) for row in own]
    general = phrases.alike(evidence.report.findings_by_record()[None])
    rows += [("", *finding_row(group, evidence)) for group in general]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["Study", *map(str.capitalize, Row._fields)])
    writer.writerows(map(as_cell, row) for row in rows)
    return _BYTE_ORDER_MARK + text.getvalue()


def as_cell(cell: str) -> str:
    """A cell on one line that no spreadsheet takes for a formula."""
    cell = _AFTER_SEMICOLON.sub("; ", shorten(inert(visible(" ".join(cell.split()))), _LONGEST_CELL))
    return f"'{cell}" if cell.startswith(tuple(_FORMULA_START)) and not _NUMBER.fullmatch(cell) else cell
