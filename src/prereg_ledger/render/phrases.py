"""The words and the order that every format shares."""

import shlex
from collections import Counter
from dataclasses import dataclass

from prereg_ledger.core.stamp import STAMPS, Relation, Source, Stamp
from prereg_ledger.report.audits import PAIRED_BY
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import BlockReport, RecordReport, Report, ResultReport, RunReport
from prereg_ledger.report.verdicts import Observed
from prereg_ledger.text.diffs import NO_WORD_CHANGED
from prereg_ledger.text.visible import counted, listed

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
SOURCES: dict[Source, str] = {
    "commit": "a commit",
    "pointer": "a DVC or Git LFS pointer",
    "run": "a logged run",
    "entry": "a ledger entry",
}
TIMINGS = {
    "frozen": "in the text from the start",
    "before-results": "before results",
    "after-results": "after results",
    "unknown": "order unknown",
    "outcome": "a result",
}
STAMP_MEANINGS: dict[Stamp, str] = {
    "prospective": "The plan was on record before every result. Any later additions to it are listed.",
    "altered": "The plan came first, but what was on record was later changed or removed.",
    "unproven": "The history cannot show which came first. This is neither a pass nor an accusation.",
    "retrospective": "At least one result is on record before the plan, together with it, or independently of it.",
}
_DRIFTS = {
    "appended": "labelled text was added to the plan",
    "status-only": "the plan's status line changed",
    "outcome-only": "the outcome was written into the plan",
    "inserted": "text was inserted into the plan",
    "rewritten": "the plan was rewritten",
}
_KEYS = {
    "gates": "decision rules",
    "metrics": "measures",
    "pins": "pinned files",
    "data": "data to be read",
    "due": "due date",
}
_NAMED_CLAIMS = 4


@dataclass
class Study:
    """A record with its results, the worst first, and its findings."""

    record: RecordReport
    results: list[ResultReport]
    findings: list[Finding]
    audited: bool
    checked: bool
    """False in a clone that lacks part of the history."""

    @property
    def late(self) -> list[BlockReport]:
        """The changes to the plan that came after a result."""
        return [each for each in self.record.blocks if each.timing == "after-results" and changes_plan(each)]

    @property
    def trouble(self) -> tuple[bool, int, bool, bool]:
        """Larger for a study that a reader should look at sooner."""
        stamp = STAMPS.index(self.record.stamp or "prospective")
        return any(each.fails for each in self.findings), stamp, self.record.deleted, bool(self.findings or self.late)


def changes_plan(block: BlockReport) -> bool:
    """Whether the block changes the plan or departs from it. A note does so only if it restates keys."""
    return block.kind in ("amendment", "correction", "deviation") or bool(block.overrides)


def studies(report: Report) -> list[Study]:
    """The troubled ones first, then those with results."""
    results, findings, audited = report.results_by_record(), report.findings_by_record(), report.source == "audit"
    checked = not is_incomplete(report)
    found = [Study(record, results[record.id], findings[record.id], audited, checked) for record in report.records]
    for study in found:
        if study.record.stamp != "prospective":
            study.results.sort(key=lambda result: -STAMPS.index(result.stamp or "prospective"))
    return sorted(found, key=lambda study: (study.trouble, bool(study.results)), reverse=True)


def changes_no_word(finding: Finding) -> bool:
    """Whether a frozen file was only saved again or wrapped anew, as far as its words show."""
    return finding.rule == "frozen-text-edited" and NO_WORD_CHANGED in finding.message


def is_incomplete(report: Report) -> bool:
    return any(finding.rule == "history-incomplete" for finding in report.findings)


def alike(findings: list[Finding]) -> list[list[Finding]]:
    """Groups of findings that differ in their place alone."""
    groups: dict[tuple[str | None, ...], list[Finding]] = {}
    for each in findings:
        groups.setdefault((each.rule, each.severity, each.message, each.reason, each.diff), []).append(each)
    return list(groups.values())


def tally(stamped: list[ResultReport] | list[RecordReport]) -> str:
    counts = Counter([each.stamp for each in stamped])
    return ", ".join(f"{counts[stamp]:,} {stamp}" for stamp in STAMPS if counts[stamp])


def totals(report: Report) -> str:
    """Counts studies, not files: one study with a thousand results weighs as much as any other."""
    total = counted(len(report.records), "study", "studies")
    waiting = sum(record.stamp is None for record in report.records)
    if waiting == len(report.records):
        return f"{total}, with no result."
    return f"{total}: {tally(report.records)}{f', {waiting:,} with no result' if waiting else ''}."


def standing(finding: Finding) -> str:
    """`error`, `warning` or `disclosed`."""
    return "disclosed" if finding.disclosed else finding.severity


def finding_counts(findings: list[Finding]) -> str:
    counts = Counter(map(standing, findings))
    nouns = {"error": "error", "warning": "warning", "disclosed": "disclosed finding"}
    return ", ".join(counted(counts[kind], noun) for kind, noun in nouns.items() if counts[kind])


def conclusion(report: Report) -> str:
    found, stamped = finding_counts(report.findings), any(record.stamp for record in report.records)
    if report.exit_code == 1:
        return f"{'Blocked' if report.source == 'staged' else 'Failed'}: {found}."
    if report.exit_code == 0 and (stamped or report.source == "staged"):
        return f"OK, with {found}." if found else "OK: all holds."
    if report.exit_code == 0:
        return f"No result yet, so no order was checked. {found or 'No findings'}."
    if is_incomplete(report):
        return "Nothing is proven: the history is incomplete."
    if report.records:
        return "Nothing was checked: no record was paired with a result."
    if not report.head:
        return "Nothing is proven: this repository has no commits yet."
    if report.source == "audit":
        return "Nothing was checked: no record was found."
    return f"Nothing is proven: {'there is no record' if report.findings else 'no record was ever frozen'}."


def state(record: RecordReport, source: str) -> str:
    """An audited record was never frozen by this tool, so it is called `found`."""
    words: list[str] = ["found" if source == "audit" and record.state == "frozen" else record.state]
    if record.adopted:
        words.append("adopted")
    if record.deleted:
        words.append("deleted")
    return ", ".join(words)


def verdicts(by_claim: dict[str, str | None], brief: bool = False) -> str:
    if list(by_claim) == ["primary"] or not any(by_claim.values()):
        return next(iter(by_claim.values()), None) or "no verdict"
    parts = []
    for verdict in dict.fromkeys(by_claim.values()):
        claims = [claim for claim, own in by_claim.items() if own == verdict]
        named = counted(len(claims), "claim") if brief and len(claims) > _NAMED_CLAIMS else ", ".join(claims)
        parts.append(f"{named} {verdict or 'open'}")
    return "; ".join(parts)


def verdicts_in_prose(by_claim: dict[str, str | None]) -> str:
    """`ACCEPT`, or with several claims `ACCEPT for H1 and H2; no verdict for H3`."""
    if list(by_claim) == ["primary"] or not any(by_claim.values()):
        return verdicts(by_claim)
    claims: dict[str, list[str]] = {}
    for claim, verdict in by_claim.items():
        claims.setdefault(verdict or "no verdict", []).append(claim)
    return "; ".join(f"{verdict} for {listed(names, len(names))}" for verdict, names in claims.items())


def verdict_of(record: RecordReport) -> str:
    return verdicts(record.verdict.verdicts, brief=True) if record.verdict and record.stamp else ""


def key_name(key: str) -> str:
    return _KEYS.get(key, f"setting “{key}”")


def block_name(block: BlockReport) -> str:
    return f"{block.kind} of {block.date}" if block.date else f"{block.kind} at line {block.line}"


def block_timing(block: BlockReport) -> str:
    if block.kind != "outcome" and block.timing == "after-results" and block.governs and block.late_for:
        return f"after {counted(len(block.late_for), 'result')} and before {len(block.governs):,}"
    return TIMINGS["outcome" if block.kind == "outcome" else block.timing]


def result_notes(result: ResultReport) -> str:
    notes = [RELATIONS[result.relation]]
    if result.sighted_by != "commit":
        notes.append(f"first seen in {SOURCES[result.sighted_by]}")
    if not (result.in_git or result.deleted):
        notes.append("kept outside git, known by its hash")
    if result.versions > 1:
        notes.append(f"{result.versions:,} versions, the last in commit {short(result.latest)}")
    if result.deleted:
        notes.append("deleted")
    if result.drift in _DRIFTS:
        notes.append(_DRIFTS[result.drift])
    if result.stamp == "altered" and result.drift not in ("inserted", "rewritten"):
        notes.append("the plan or its entry did not stay as it was")
    notes += [f"paired because {reason}" for sign, reason in PAIRED_BY.items() if sign == result.paired_by]
    return "; ".join(notes)


def command_line(run: RunReport) -> str:
    return shlex.join(run.command)


def ending(run: RunReport) -> str:
    if run.exit_code is None:
        return "killed"
    return f"failed (exit {run.exit_code})" if run.exit_code else "succeeded"


def value(observed: Observed) -> str:
    if isinstance(observed, list):
        return f"[{', '.join(map(value, observed))}]"
    if isinstance(observed, bool):
        return str(observed).lower()
    return "unknown" if observed is None else observed


def short(commit: str | None) -> str:
    return (commit or "")[:7]
