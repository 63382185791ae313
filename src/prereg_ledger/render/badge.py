"""A badge with the worst stamp, and counts of what bears on it. It holds none of the authors' text."""

from collections import Counter

from prereg_ledger.core.stamp import worst
from prereg_ledger.render import phrases
from prereg_ledger.report.model import Report
from prereg_ledger.text.visible import counted

_GREEN, _AMBER, _RED, _GREY = "#1a7f37", "#9a6700", "#cf222e", "#57606a"
_COLOURS = {"prospective": _GREEN, "altered": "#8250df", "unproven": _AMBER, "retrospective": _RED}
_LABEL = "prereg"


def as_badge(report: Report) -> str:
    headline, colour = _headline(report)
    cautions = _cautions(report)
    words = ", ".join([headline, *cautions])
    if cautions and colour == _GREEN:
        colour = _AMBER
    title = "; ".join([words, *_background(report)])
    left, right = (7 * len(text) + 12 for text in (_LABEL, words))
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" aria-label="{_LABEL}: {title}">
<title>{_LABEL}: {title}</title>
<rect width="{left + right}" height="20" rx="3" fill="{colour}"/>
<path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#444"/>
<g fill="#fff" text-anchor="middle" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="{left / 2}" y="14">{_LABEL}</text><text x="{left + right / 2}" y="14">{words}</text>
</g>
</svg>
"""


def _headline(report: Report) -> tuple[str, str]:
    """The first words, and their colour."""
    stamps = [record.stamp for record in report.records if record.stamp]
    stamp = worst([*stamps])
    if stamp in (None, "prospective") and not report.ok:
        return ("failing", _RED) if report.exit_code == 1 else ("unproven", _GREY)
    if not stamp:
        return "no result yet", _GREY
    share = f"{stamps.count(stamp)} of {len(stamps)} " if len(set(stamps)) > 1 else ""
    return share + stamp, _COLOURS[stamp]


def _cautions(report: Report) -> list[str]:
    """What would make the stamp alone misleading."""
    stamped = [record for record in report.records if record.stamp] or report.records
    states = Counter(record.state for record in stamped if record.state != "frozen")
    found = [state if len(report.records) == 1 else f"{count} {state}" for state, count in states.items()]
    if late := sum(len(study.late) for study in phrases.studies(report)):
        found.append(counted(late, "late change"))
    if report.findings:
        found.append(phrases.finding_counts(report.findings))
    return found


def _background(report: Report) -> list[str]:
    """Counts for the tooltip and for screen readers."""
    records, results = report.records, report.results
    counts = {
        "results with several versions": sum(result.versions > 1 for result in results),
        "results outside git": sum(not result.in_git for result in results),
        "ignored files not entered": sum(len(record.not_entered) for record in records),
        "logged runs": sum(len(record.runs) for record in records),
        "earlier verdicts": sum(len(record.verdict.earlier) for record in records if record.verdict),
        "late links": sum(link.late for record in records for link in record.links),
        "data files that came first": sum(len(record.data_at_freeze) for record in records),
        "registrations stated": sum(len(record.registrations) for record in records),
        "snapshots": sum(bool(record.snapshot_of) for record in records),
    }
    return [f"{name}: {count:,}" for name, count in counts.items() if count]
