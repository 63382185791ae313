"""A badge with the worst stamp. It holds nobody's text but ours."""

from prereg_ledger.core.stamp import worst
from prereg_ledger.report.model import Report

_COLOURS = {"prospective": "#1a7f37", "altered": "#8250df", "unproven": "#9a6700", "retrospective": "#cf222e"}
_GREY = "#57606a"
_LABEL = "prereg"


def as_badge(report: Report) -> str:
    stamps = [record.stamp for record in report.records if record.stamp]
    stamp = worst([*stamps])
    words: str = stamp or "no results yet"
    colour = _COLOURS.get(words, _GREY)
    if stamp and stamps.count(stamp) < len(stamps):
        words = f"{stamps.count(stamp)} of {len(stamps)} {stamp}"
    if stamp in (None, "prospective") and not report.ok:
        words, colour = ("failing", _COLOURS["retrospective"]) if report.exit_code == 1 else ("unproven", _GREY)
    left, right = (7 * len(text) + 12 for text in (_LABEL, words))
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" aria-label="{_LABEL}: {words}">
<title>{_LABEL}: {words}</title>
<rect width="{left + right}" height="20" rx="3" fill="{colour}"/>
<path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#444"/>
<g fill="#fff" text-anchor="middle" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="{left / 2}" y="14">{_LABEL}</text><text x="{left + right / 2}" y="14">{words}</text>
</g>
</svg>
"""
