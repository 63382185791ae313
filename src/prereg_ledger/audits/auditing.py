"""Hands the studies that were found to the core, each with its plan's own past in place of a freeze."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from prereg_ledger.audits import names
from prereg_ledger.audits.by_place import BY_PLACE
from prereg_ledger.audits.discovery import Discovery
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.guesses import best_guess
from prereg_ledger.audits.notes import describe
from prereg_ledger.audits.past import baseline_of
from prereg_ledger.audits.plans import FoundPlan
from prereg_ledger.audits.registration import Registration, is_registering, tagged
from prereg_ledger.audits.renderings import result_commits
from prereg_ledger.core.entries import Ledger
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.model import Record
from prereg_ledger.core.verify import judge_claims
from prereg_ledger.drafts.draft import as_block
from prereg_ledger.judgement.assemble import assemble
from prereg_ledger.judgement.model import Inputs, Judgement
from prereg_ledger.ledger.blocks import Block
from prereg_ledger.ledger.entries import Config, Freeze
from prereg_ledger.ledger.labels import Kind
from prereg_ledger.records import header
from prereg_ledger.records.formats import readable
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import Report, ResultReport
from prereg_ledger.rules import apply_rules
from prereg_ledger.text.canonical import digest, is_opaque
from prereg_ledger.text.dates import first_date
from prereg_ledger.text.visible import counted, quoted


class Audit:
    """A discovery, judged. `frozen_at` names the registered version of the plans that it holds, as a tag may."""

    def __init__(
        self,
        index: DocumentIndex,
        discovery: Discovery,
        inputs: Inputs,
        tags: Mapping[str, int],
        frozen_at: Registration | None = None,
    ) -> None:
        self._index, self._discovery, self._frozen_at = index, discovery, frozen_at
        self._tags = {tag: commit for tag, commit in tags.items() if is_registering(tag)}
        self._is_alone = sum(index.exists(plan.path) for plan in discovery.plans) == 1
        self.registrations: dict[str, Registration | None] = {}
        claimed = {self._record(plan): index.moves.follow(set(plan.results)) for plan in discovery.plans}
        self.plans = {plan.path: plan for plan in discovery.plans}
        self.judgement = judgement = Judgement(judge_claims(index.moves, Ledger(), claimed), inputs)
        known = {path for study in judgement.studies.values() for each in study.results for path in each.trail.paths}
        unclaimed = judgement.without_record(path for path in discovery.unclaimed if path not in known)
        # One finding stands for all the files that no plan has.
        judgement.unclaimed, judgement.config = unclaimed[:1], Config.model_construct()
        apply_rules(judgement)
        judgement.unclaimed = unclaimed
        for finding in judgement.findings:
            self._reword(finding)

    def report(self, strict: bool = False) -> Report:
        report = assemble(self.judgement, strict)
        report.source, report.suggestions = "audit", list(self._discovery.suggestions)
        for record in report.records:
            plan, study = self.plans[record.id], self.judgement.studies[record.id]
            record.next_step, record.files = "", list(filter(self._index.exists, plan.files))
            record.audit = describe(self._index, plan, study, self.registrations.get(record.id))
        for result in report.results:
            if result.record:
                result.paired_by = self._sign(result)
            else:
                result.stamp = None
        folders = (names.folder_of(result.path) or "." for result in report.results if not result.record)
        report.unclaimed = dict(sorted(Counter(folders).items()))
        if not any(record.stamp for record in report.records):
            report.exit_code, report.ok = 3, False
            report.suggestions = report.suggestions or [*filter(None, [best_guess(self._index, self._discovery)])]
        return report

    def _sign(self, result: ResultReport) -> str:
        if result.path == result.record:
            return "own-outcome"
        signs = self.plans[result.record or ""].results
        return next(signs[path] for path in (result.path, *result.former_paths, *signs) if path in signs)

    def _reword(self, finding: Finding) -> None:
        """An auditor can only look: the fixes of the rules are for a repository's authors."""
        if finding.rule == "unclaimed-result":
            if others := len(self.judgement.unclaimed) - 1:
                finding.message = f"No record claims this file, nor {counted(others, 'other result')}."
            finding.fix = f"prereg audit --pair RECORD {quoted(finding.path or '')}"
        elif finding.commit:
            finding.fix = f"git show {finding.commit[:12]} -- {quoted(finding.path or '')}"
        if finding.rule == "result-deleted":
            self._soften_deletion(finding)

    def _soften_deletion(self, finding: Finding) -> None:
        """It is no error to build a file again, or to tidy away one that only lay near the plan."""
        index, path = self._index, finding.path or ""
        if index.exists(path):
            finding.severity, finding.message = "warning", "The result was deleted or emptied, and is there again."
        elif self.plans[finding.record or ""].results.get(path) in BY_PLACE:
            finding.severity = "warning"

    def _record(self, plan: FoundPlan) -> Record:
        index, history = self._index, self._index.history
        try:
            registration = self._registration(plan)
            baseline = baseline_of(index, plan.path, history.graph.head, registration and registration.commit)
            blocks = baseline.blocks()
            text = "" if is_opaque(baseline.last_text) else baseline.last_text
            title = _title(index, plan.path, text)
            state = header.read_state(text, [sealed.block for sealed in blocks])
            for amendment in plan.amendments:
                own = index.draft(amendment)
                blocks.append(as_block(own, Block(file_kind(amendment), "", 1, first_date(own.last_text[:400]))))
        except MissingObject:
            return replace(_bare_record(index, plan.path), missing="its text is not in this clone")
        record = _bare_record(index, plan.path)
        self.registrations[plan.path] = registration
        return replace(
            record,
            entry=record.entry.model_copy(
                update={"digest": digest(baseline.last_text), "title": title and title.value}
            ),
            freezes=baseline.first_commits,
            blocks=tuple(blocks),
            baseline=baseline,
            state="frozen" if not state or state[0] == "draft" else state[0],
        )

    def _registration(self, plan: FoundPlan) -> Registration | None:
        if self._frozen_at or not self._tags:
            return self._frozen_at
        return tagged(self._index, plan.path, self._tags, self._is_alone, result_commits(self._index, plan))


def file_kind(path: str) -> Kind:
    words = " ".join(names.words(path))
    if "deviation" in words or "abweichung" in words:
        return "deviation"
    return "correction" if "errat" in words else "amendment"


def _title(index: DocumentIndex, path: str, text: str) -> header.Found | None:
    text = index.prose(path) or text
    if names.has_suffix(path, (".tex",)):
        text = readable(path, text.encode()).text or ""
    return header.read_title(text, names.has_suffix(path, names.KEYED))


def _bare_record(index: DocumentIndex, path: str) -> Record:
    entry = Freeze.model_construct(id=path, path=path, digest="", lines=0, state="frozen", results=())
    commits = index.moves.trail(path).commits
    return Record(path, entry, commits, path, missing=index.history.gap, deleted=not index.exists(path))
