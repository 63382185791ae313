"""Why a study has its stamp, in sentences that hold for that study and need no knowledge of git."""

from prereg_ledger.core.stamp import Relation
from prereg_ledger.render.phrases import Study, changes_no_word, changes_plan
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import ResultReport
from prereg_ledger.text.visible import counted, listed

_NOT_AFTER: dict[Relation, str] = {
    "result-first": "{} {was} on record before the plan.",
    "same-commit": "{} {was} recorded in the same commit as the plan, not after it.",
    "parallel": "{} {was} recorded on a line of work that did not hold the plan.",
    "seen-at-freeze": "{} existed when the plan was frozen.",
    "possible-origin": "{} came after the plan, but may repeat content that is older.",
    "unknown": "{} cannot be placed, because this copy of the history is incomplete.",
    "no-record": "{} {was} not covered by a plan.",
}
_DRIFTS = {
    "rewritten": "Passages of the plan were rewritten or removed {when}.",
    "inserted": "Text was inserted into the plan {when}.",
    "outcome-only": "The outcome was later written into the plan, whose own words were left alone.",
    "status-only": "The plan's status line was changed later.",
    "appended": "Labelled text was later added at the end of the plan.",
    "none": "No later change to the plan's text was found.",
}
"""From the largest change to the smallest."""
_DAMAGE = {
    "frozen-text-edited": "The frozen text was edited",
    "block-edited": "An addition to the plan was edited",
    "record-deleted": "The plan was deleted",
    "ledger-rewritten": "An entry in the study's ledger was changed",
    "ledger-invalid": "An entry in the study's ledger failed its check",
}
_RESTORABLE = ("frozen-text-edited", "block-edited", "record-deleted")


def account(study: Study) -> str:
    return " ".join([*_order(study), *_integrity(study)])


def _order(study: Study) -> list[str]:
    total = len(study.results)
    if not total:
        return ["No result was found for this plan." if study.audited else "No result is on record."]
    by_relation: dict[Relation, list[ResultReport]] = {}
    for result in study.results:
        by_relation.setdefault(result.relation, []).append(result)
    after = len(by_relation.pop("strict-ancestor", []))
    sentences = []
    if after == total:
        which = {1: "its result", 2: "both of its results"}.get(total, f"all {total:,} of its results")
        sentences.append(f"The plan was on record before {which}.")
    elif after:
        sentences.append(f"The plan was on record before {after:,} of its {total:,} results.")
    for relation, results in by_relation.items():
        subject = _subject(study, results)
        sentences.append(_NOT_AFTER[relation].format(subject, was="was" if len(results) == 1 else "were"))
    early = {result.path for results in by_relation.values() for result in results}
    if declared := early.intersection(study.record.seen):
        what = "this" if declared == early else listed(sorted(declared), 3)
        sentences.append(f"The authors declared {what} at the freeze.")
    return sentences


def _subject(study: Study, results: list[ResultReport]) -> str:
    if len(results) == len(study.results) > 1:
        return "Both results" if len(results) == 2 else f"All {len(results):,} results"
    if len(results) > 1:
        return counted(len(results), "result")
    if results[0].path == study.record.path:
        return "The outcome that is written in the plan"
    return f"The result {results[0].path}"


def _integrity(study: Study) -> list[str]:
    """Whether the plan still reads as it did. Nothing is said where that was not checked."""
    sentences = []
    drifts = {result.drift for result in study.results}
    registered = study.record.audit and study.record.audit.registered_by
    if study.record.deleted and study.audited:
        sentences.append("The plan was deleted later.")
    elif worst := next((drift for drift in _DRIFTS if drift in drifts), None):
        when = "after it was registered" if registered else "with or after a result"
        sentences.append(_DRIFTS[worst].format(when=when))
    if study.audited:
        return sentences
    damaged = False
    is_whole = not any(each.standing or not each.commit for each in study.findings if each.rule in _DAMAGE)
    for rule, what in _DAMAGE.items():
        if found := [finding for finding in study.findings if finding.rule == rule]:
            damaged = True
            sentences.append(_damage(what, found, study.checked and is_whole and rule in _RESTORABLE))
    if study.checked and not damaged:
        text = "The text as it was adopted" if study.record.adopted else "The frozen text"
        changed = any(changes_plan(each) and each.timing != "frozen" for each in study.record.blocks)
        sentences.append(
            f"{text} is intact, and later changes are appended to it." if changed else f"{text} is intact."
        )
    return sentences


def _damage(what: str, findings: list[Finding], restored: bool) -> str:
    same_words = all(map(changes_no_word, findings))
    sentence = "A frozen file was changed" if same_words else what
    if all(finding.commit is None for finding in findings):
        sentence += " in the working copy"
    elif any(finding.standing for finding in findings):
        sentence += ", and remains so"
    elif restored:
        sentence += ", and later put back"
    return f"{sentence}; the words that can be read from it are the same." if same_words else f"{sentence}."
