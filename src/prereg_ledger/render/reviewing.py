"""Sentences that the page and the statement share. They are for a reader who knows neither git nor this tool."""

from prereg_ledger.render import phrases
from prereg_ledger.render.changes import Change
from prereg_ledger.render.facts import Fact, briefs
from prereg_ledger.render.phrases import Study, short
from prereg_ledger.report.evidence import Evidence
from prereg_ledger.report.findings import DECLARED, Finding
from prereg_ledger.report.model import Report
from prereg_ledger.report.verdicts import GateReport, Observed, Verdict
from prereg_ledger.text.visible import counted, listed, shorten

ANONYMOUS = (
    "This copy is for blind review. Known names, addresses and identifiers were replaced, and commits are numbered "
    "(C1 is the oldest). It cannot be checked against the repository; the editor can ask for the full copy."
)
NOT_HIDDEN = (
    "These may still identify the authors: names that neither git nor an author line gives, initials, places and "
    "institutions in prose, self-citations, project and file names, dates, and any wording that can be searched for."
)
KINDS = {
    "amendment": "It changes the plan.",
    "correction": "It mends a mistake in the plan.",
    "deviation": "It reports where the study did not follow the plan.",
    "note": "It is marked as changing nothing.",
    "admission": "It lets a study that was on hold go ahead.",
    "withdrawal": "It ends the study.",
    "outcome": "It reports a result inside the plan's own file.",
}
_LONGEST_REASON = 5000
_NOTED_ALREADY = ("retrospective-result", "possible-origin", "record-drifted", "late-amendment")
_EDITED = {"rewritten": "text rewritten", "inserted": "text inserted"}


def overview(report: Report) -> list[str]:
    """The count of studies, and what else a reader should know first."""
    sentences = [phrases.totals(report)] if report.records else []
    if report.exit_code == 3:
        return [*sentences, phrases.conclusion(report)]
    if report.source == "audit":
        return sentences
    declared = sum(finding.reason == DECLARED for finding in report.findings)
    disclosed = sum(finding.disclosed for finding in report.findings) - declared
    if undisclosed := [finding for finding in report.findings if not finding.disclosed]:
        sentences.append(f"No reason is recorded for {_counts(undisclosed)}.")
    if disclosed:
        sentences.append(f"The authors give a reason for {counted(disclosed, 'finding')}.")
    if declared:
        sentences.append(f"The authors declared {counted(declared, 'result')} that they had when they froze the plan.")
    return sentences


def disclosure(finding: Finding) -> str:
    """What the authors said about a disclosed finding. Only their own words are quoted."""
    if finding.reason == DECLARED:
        return "The authors declared this at the freeze."
    return f"Reason given: “{shorten(finding.reason or '', _LONGEST_REASON)}”"


def _counts(findings: list[Finding]) -> str:
    return listed(phrases.finding_counts(findings).split(", "))


def to_note(study: Study, changes: list[Change]) -> list[str]:
    """The overview's remarks on a study, in words instead of rule names."""
    record = study.record
    notes = [] if record.state == "frozen" or record.superseded_by else [record.state.replace("held", "on hold")]
    if record.adopted:
        notes.append("adopted later")
    if record.deleted:
        notes.append("plan deleted")
    for result in study.results:
        if result.relation != "strict-ancestor":
            notes.append(f"result: {phrases.RELATIONS[result.relation]}")
        if result.drift in _EDITED:
            notes.append(_EDITED[result.drift])
    for finding in study.findings:
        if finding.disclosed or finding.rule not in _NOTED_ALREADY:
            what = "file changed, same words" if phrases.changes_no_word(finding) else finding.rule.replace("-", " ")
            notes.append(f"{what} ({phrases.standing(finding)})")
    if fact := manuscript_fact(changes):
        notes.append(fact.brief)
    notes += briefs(study)
    return list(dict.fromkeys(notes))


def manuscript_fact(changes: list[Change]) -> Fact | None:
    """What a manuscript has lost of its frozen copy. The stamp says nothing of that."""
    passages = [each for change in changes if change.edit.is_snapshot for each in change.passages]
    if not any(passage.words("removed") for passage in passages):
        return None
    if any(passage.replaces_number for passage in passages):
        what = "replaces or removes a number of the frozen copy"
    else:
        what = "rewords or removes text of the frozen copy"
    return Fact("plan", f"manuscript {what}", f"Today's manuscript {what}.")


def plan_title(study: Study) -> str:
    if not (study.audited or study.record.adopted):
        return "The frozen plan"
    if study.record.audit and study.record.audit.registered_by:
        return "The registered version of the plan"
    came_first = study.results and all(result.relation == "strict-ancestor" for result in study.results)
    return "The plan as it stood before the results" if came_first else "The plan"


def freeze_sentence(study: Study, evidence: Evidence) -> str:
    record = study.record
    verb = "adopted into the ledger" if record.adopted else "frozen"
    if study.audited:
        registered = record.audit and record.audit.registered_by
        verb = "put on record in its registered version" if registered else "first put on record"
    day = evidence.day(record.freeze_commit)
    if not study.checked:
        return f"The plan is {record.path}. This copy of the history cannot show when it was {verb}."
    return f"The plan, {record.path}, was {verb}{f' on {day}' if day else ''} (commit {short(record.freeze_commit)})."


def verdict_sentence(verdict: Verdict, has_results: bool) -> str:
    if not has_results:
        return "There is no result yet, so the rules have not been applied."
    sentence = f"They give {phrases.verdicts_in_prose(verdict.verdicts)}"
    if verdict.stamp and verdict.stamp != "prospective":
        sentence += f", on data that are {verdict.stamp}"
    if not verdict.cause:
        return f"{sentence}."
    # The cause may go on to advise a command, which is for authors.
    cause = verdict.cause.partition(". ")[0].replace("`", "")
    return f"{sentence}. Open because {cause}." if verdict.decided else f"{sentence}: {cause}."


def findings_sentence(study: Study) -> str:
    """It stands beside the stamp, which speaks of order alone. In an audit, most findings only repeat the stamp."""
    if all(study.audited and finding.rule in _NOTED_ALREADY for finding in study.findings):
        return ""
    return f"The check reports {_counts(study.findings)}, listed below."


def figure(verdict: Verdict, name: str, observed: Observed) -> str:
    """`name = value`, and for an unknown value the reason."""
    reason = verdict.unknown.get(name, "").replace("`", "")
    return f"{name} = {phrases.value(observed)}{f' ({reason})' if reason else ''}"


def other_figures(verdict: Verdict) -> list[str]:
    """The metrics that no gate shows."""
    shown = {name for gate in verdict.gates for name in gate.observed}
    return [figure(verdict, name, value) for name, value in verdict.metrics.items() if name not in shown]


def met(gate: GateReport, verdict: Verdict) -> str:
    """Whether the gate's condition holds. Empty where the gates were not run."""
    if gate.outcome is None:
        return "unknown" if verdict.metrics or any(each.observed for each in verdict.gates) else ""
    if not gate.outcome and not gate.when:
        return "not reached"
    return "yes" if gate.outcome else "no"
