"""The words and the order that every format shares."""

import datetime
from collections import Counter
from dataclasses import dataclass

from prereg_ledger.core.stamp import STAMPS, Relation
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import BlockReport, RecordReport, Report, ResultReport
from prereg_ledger.report.verdicts import Observed
from prereg_ledger.text.visible import counted

RELATIONS: dict[Relation, str] = {
    "strict-ancestor": "after the plan",
    "result-first": "before the plan",
    "same-commit": "in one commit with the plan",
    "parallel": "on a branch without the plan",
    "seen-at-freeze": "existed at the freeze",
    "possible-origin": "may be older than the plan",
    "unknown": "history is incomplete",
    "no-record": "no record claims it",
}
TIMINGS = {
    "frozen": "in the text from the start",
    "before-results": "before results",
    "after-results": "after results",
    "unknown": "order unknown",
    "outcome": "a result",
}
STAMP_MEANINGS = {
    "prospective": "The plan was committed before the result, and still reads as it did.",
    "altered": "The plan came first, but its text was changed.",
    "unproven": "The history cannot show the order. This is neither a pass nor an accusation.",
    "retrospective": "The plan was not committed before the result.",
}
_NAMED_CLAIMS = 4
_TOLD_BY_RESULTS = ("retrospective-result", "possible-origin", "record-drifted")


@dataclass
class Study:
    """A record with its results, the worst first, and its findings."""

    record: RecordReport
    results: list[ResultReport]
    findings: list[Finding]

    @property
    def late(self) -> list[BlockReport]:
        return [block for block in self.record.blocks if block.timing == "after-results" and block.kind != "outcome"]

    @property
    def trouble(self) -> tuple[bool, int, bool, bool]:
        """Larger for a study that a reader should look at sooner."""
        stamp = STAMPS.index(self.record.stamp or "prospective")
        return any(each.fails for each in self.findings), stamp, self.record.deleted, bool(self.findings or self.late)


def studies(report: Report) -> list[Study]:
    """The troubled ones first, then those with results."""
    results, findings = report.results_by_record(), report.findings_by_record()
    found = [Study(record, results[record.id], findings[record.id]) for record in report.records]
    for study in found:
        if study.record.stamp != "prospective":
            study.results.sort(key=lambda result: -STAMPS.index(result.stamp or "prospective"))
    return sorted(found, key=lambda study: (study.trouble, bool(study.results)), reverse=True)


def remarks(study: Study) -> list[str]:
    """What sets a study apart, in a few words each."""
    disclosed = sum(each.disclosed for each in study.findings)
    found = [tally(study.results)] if len({result.stamp for result in study.results}) > 1 else []
    found += [counted(count, f"late {kind}") for kind, count in Counter(block.kind for block in study.late).items()]
    troubled = [result for result in study.results if result.stamp != "prospective"]
    found += dict.fromkeys(map(_trouble, troubled))
    failing = (each.rule for each in study.findings if each.fails and each.rule not in _TOLD_BY_RESULTS)
    found += dict.fromkeys(rule.replace("-", " ") for rule in failing)
    found += [counted(disclosed, "disclosed finding")] if disclosed else []
    return found + [f"timestamp {status}" for status in dict.fromkeys(each.status for each in study.record.timestamps)]


def _trouble(result: ResultReport) -> str:
    if result.stamp != "altered":
        return f"result: {RELATIONS[result.relation]}"
    return "text added later" if result.drift == "inserted" else "text changed"


def alike(findings: list[Finding]) -> list[list[Finding]]:
    """Findings that differ in their place alone."""
    groups: dict[tuple[str | None, ...], list[Finding]] = {}
    for each in findings:
        groups.setdefault((each.rule, each.message, each.reason, each.diff), []).append(each)
    return list(groups.values())


def tally(results: list[ResultReport]) -> str:
    counts = Counter([result.stamp for result in results])
    return ", ".join(f"{counts[stamp]:,} {stamp}" for stamp in STAMPS if counts[stamp])


def totals(report: Report) -> str:
    claimed = [result for result in report.results if result.record is not None]
    results = f"{counted(len(claimed), 'result')}: {tally(claimed)}" if claimed else "no results yet"
    return f"{counted(len(report.records), 'record')}, {results}."


def conclusion(report: Report) -> str:
    counts = Counter("disclosed finding" if each.disclosed else each.severity for each in report.findings)
    listed = ", ".join(
        counted(counts[name], name) for name in ("error", "warning", "disclosed finding") if counts[name]
    )
    if report.exit_code == 1:
        return f"{'Blocked' if report.source == 'staged' else 'Failed'}: {listed}."
    if report.exit_code == 0:
        return f"OK, with {listed}." if listed else "OK: all holds."
    if report.records or report.findings:
        return f"Nothing is proven: {'the history is incomplete' if report.records else 'there is no record'}."
    if not report.head:
        return "Nothing is proven: this repository has no commits yet."
    return f"Nothing is proven: no record was {'found' if report.source == 'audit' else 'ever frozen'}."


def state(record: RecordReport, source: str) -> str:
    """An audited record was never frozen by this tool."""
    word = "found" if source == "audit" and record.state == "frozen" else record.state
    return ", ".join([word, *["adopted"] * record.adopted, *["deleted"] * record.deleted])


def verdicts(by_claim: dict[str, str | None], brief: bool = False) -> str:
    if list(by_claim) == ["primary"] or not any(by_claim.values()):
        return next(iter(by_claim.values()), None) or "no verdict"
    parts = []
    for verdict in dict.fromkeys(by_claim.values()):
        claims = [claim for claim, own in by_claim.items() if own == verdict]
        named = counted(len(claims), "claim") if brief and len(claims) > _NAMED_CLAIMS else ", ".join(claims)
        parts.append(f"{named} {verdict or 'open'}")
    return "; ".join(parts)


def verdict_of(record: RecordReport) -> str:
    return verdicts(record.verdict.verdicts, brief=True) if record.verdict and record.stamp else ""


def block_name(block: BlockReport) -> str:
    return f"{block.kind} of {block.date}" if block.date else f"{block.kind} at line {block.line}"


def result_notes(result: ResultReport) -> str:
    notes = [RELATIONS[result.relation], *["deleted"] * result.deleted]
    notes += [f"drift: {result.drift}"] if result.drift not in (None, "none") else []
    notes += [f"paired by {result.paired_by}"] if result.paired_by else []
    return "; ".join(notes)


def value(observed: Observed) -> str:
    if isinstance(observed, list):
        return f"[{', '.join(map(value, observed))}]"
    return "unknown" if observed is None else str(observed).lower() if isinstance(observed, bool) else observed


def short(commit: str | None) -> str:
    return (commit or "")[:7]


def day(seconds: int) -> str:
    """Git takes any number for a date."""
    return (datetime.date(1970, 1, 1) + datetime.timedelta(min(seconds // 86400, 2_900_000))).isoformat()
