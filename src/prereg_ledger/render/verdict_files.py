"""A verdict as LaTeX macros or CSV rows, so that a paper's figures are never typed by hand."""

import csv
import io
import re
from decimal import Decimal

from prereg_ledger.render.spreadsheet import as_cell
from prereg_ledger.render.verdict_figures import figures
from prereg_ledger.report.verdicts import Verdict
from prereg_ledger.text.visible import one_line

LATEX_DIGITS = 3
_MACROS = r"""% Written by `prereg verdict --format latex`. Do not edit it: run that again.
% \preregVerdict{ID}{primary}, \preregMetric{ID}{NAME} and \preregStatus{ID}{stamp} give the values below.
\providecommand{\preregLookUp}[1]{\ifcsname prereg/\detokenize{#1}\endcsname
  \csname prereg/\detokenize{#1}\expandafter\endcsname
  \else\PackageError{prereg}{There is no \detokenize{#1}}{Check the ID and the name.}\fi}
\providecommand{\preregVerdict}[2]{\preregLookUp{#1/verdict/#2}}
\providecommand{\preregMetric}[2]{\preregLookUp{#1/metric/#2}}
\providecommand{\preregStatus}[2]{\preregLookUp{#1/status/#2}}
\providecommand{\preregDefine}[2]{\expandafter\gdef\csname prereg/\detokenize{#1}\endcsname{#2}}
"""
_LATEX_TEXT = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "{}$&#%_"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": "'",
        '"': "''",
    }
)


def as_latex(verdict: Verdict, digits: int | None) -> str:
    """The files of several records can stand in one document."""
    lines = []
    for kind, name, value in figures(verdict, digits or LATEX_DIGITS):
        text = _latex_number(value) if isinstance(value, Decimal) else one_line(value).translate(_LATEX_TEXT)
        lines.append(f"\\preregDefine{{{_latex_name(verdict.record)}/{kind}/{_latex_name(name)}}}{{{text}}}\n")
    return _MACROS + "".join(lines)


def as_csv(verdict: Verdict, digits: int | None) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["record", "kind", "name", "value"])
    for kind, name, value in figures(verdict, digits):
        is_number = isinstance(value, Decimal) and value.is_finite()
        writer.writerow([as_cell(verdict.record), kind, as_cell(name), value if is_number else as_cell(str(value))])
    return text.getvalue()


def _latex_name(name: str) -> str:
    """A character that TeX would act on is written as `+`, its code in hex, and `+`."""
    return re.sub(r"[^\w .,:=()@'?-]|(?<= ) ", lambda found: f"+{ord(found[0]):x}+", name)


def _latex_number(number: Decimal) -> str:
    """It serves in text and in formulas."""
    if number.is_infinite():
        return rf"\ensuremath{{{'-' * number.is_signed()}\infty}}"
    if number and not -5 < number.adjusted() < 15:
        digits, _, power = f"{number:e}".partition("e")
        return rf"\ensuremath{{{digits}\times10^{{{int(power)}}}}}"
    return rf"\ensuremath{{{number:f}}}" if number < 0 else f"{number.copy_abs():f}"
