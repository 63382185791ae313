"""Turns a judgement into the report."""

from dataclasses import replace

from prereg_ledger.core import claims, protocols
from prereg_ledger.core.history import History, MissingObject, is_hash
from prereg_ledger.core.model import Result, SealedBlock, Study
from prereg_ledger.core.stamp import Source, worst
from prereg_ledger.core.studies import timing
from prereg_ledger.judgement.model import Judgement
from prereg_ledger.ledger.entries import Freeze, Link, Run, Seen
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.ledger.runs import own_outputs
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import (
    BlockReport,
    DisclosureReport,
    LinkReport,
    RecordReport,
    Report,
    ResultReport,
    RunReport,
)
from prereg_ledger.text import globs
from prereg_ledger.text.visible import quoted

SCHEMA = 1


def assemble(judgement: Judgement, strict: bool = False) -> Report:
    graph, ids, studies = judgement.graph, judgement.graph.ids, list(judgement.studies.values())

    def rank(finding: Finding) -> tuple[bool, bool, int]:
        return finding.disclosed, not finding.fails, graph.number.get(finding.commit or "", len(ids))

    results = [each for study in studies for each in _results(study, judgement)]
    results += [_result(result, None, judgement) for result in judgement.unclaimed]
    records = [_record(judgement, study) for study in studies]
    report = Report(SCHEMA, ids[-1] if ids else None, False, records, results, sorted(judgement.findings, key=rank))
    report.disclosures = [
        DisclosureReport(list(entry.findings), entry.reason, ids[committed.commits[0]])
        for entry, committed in judgement.disclosures
    ]
    by_record = report.findings_by_record()
    successors: dict[str, list[str]] = {}
    for study in studies:
        for name in protocols.superseded_by(study):
            successors.setdefault(name, []).append(study.id)
    for record, study in zip(records, studies, strict=True):
        record.superseded_by = successors.get(study.id.casefold(), [])
        record.next_step = _next_step(record, study, by_record[record.id], by_record[None])
        if record.verdict:
            record.verdict = replace(record.verdict, state=study.state, findings=by_record[record.id])
    return conclude(report, strict)


def conclude(report: Report, strict: bool, needs_records: bool = True) -> Report:
    """Set the exit code from the findings."""
    incomplete = [finding for finding in report.findings if finding.rule == "history-incomplete"]
    open_findings = [each for each in report.findings if not each.disclosed and each.rule != "history-incomplete"]
    if any(finding.fails or strict for finding in open_findings):
        report.exit_code = 1
    else:
        report.exit_code = 3 if needs_records and (incomplete or not report.records) else 0
    report.ok = report.exit_code == 0
    return report


def _results(study: Study, judgement: Judgement) -> list[ResultReport]:
    reports = [_result(result, study.id, judgement) for result in study.results]
    if study.baseline:
        from prereg_ledger.drafts.baseline import drifts

        found = drifts(study)
        for report, result in zip(reports, study.results, strict=True):
            report.drift, report.diff = found.get(result, (None, ""))
    return reports


def _result(result: Result, record: str | None, judgement: Judgement) -> ResultReport:
    graph, versions, in_git = judgement.graph, result.trail.versions, _is_in_git(judgement.history, result)
    commit, freezes = result.introduced, result.freeze.commits if result.freeze else []
    source = result.deciding.source
    if result.relation == "strict-ancestor":
        sources = (each.source for each in result.sightings if each.source == "run" or each.commit <= commit)
        source = min(sources, key=["run", "entry", "pointer", "commit"].index)
    freezes = [each for each in freezes if graph.reaches(each, commit)] or freezes
    return ResultReport(
        path=result.path,
        record=record,
        stamp=result.stamp,
        relation=result.relation,
        introduced=graph.ids[commit],
        deleted=not result.blob,
        former_paths=result.trail.paths[1:],
        blobs=[version.new for version in result.trail.versions],
        freeze=graph.ids[freezes[0]] if freezes else None,
        versions=1 if result.inline else len(judgement.sightings.contents.distinct(versions, exact=True)),
        latest=graph.ids[result.latest.commit],
        in_git=in_git,
        sighted_by=_outside_source(result) if source == "commit" and not in_git else source,
    )


def _outside_source(result: Result) -> Source:
    if not result.latest.new.startswith("sha256:"):
        return "pointer"
    return "run" if any(each.source == "run" for each in result.sightings) else "entry"


def _is_in_git(history: History, result: Result) -> bool:
    content = result.latest.new
    try:
        return result.inline or not history.is_outside(content)
    except MissingObject:
        return not is_hash(content)


def _block(study: Study, sealed: SealedBlock, ids: list[str]) -> BlockReport:
    block, commit = sealed.block, ids[sealed.commits[0]]
    report = BlockReport(block.kind, block.date, commit, timing(study, sealed), sealed.path, block.line, block.key)
    if not study.missing:
        report.governs = [result.path for result in study.results if sealed in result.governing]
        report.late_for = [result.path for result in study.results if sealed not in result.governing]
        if sealed not in study.before_results and not sealed.frozen:
            report.late_for = report.late_for or list(dict.fromkeys(each.path for each in study.unkept))
    report.cosigned_by = [name for name, commits in sealed.signatures.items() if commits]
    report.overrides = sorted(sealed.overrides.model_fields_set) if sealed.overrides else []
    return report


def _record(judgement: Judgement, study: Study) -> RecordReport:
    ids, links = judgement.graph.ids, [link for link, _ in study.entries_of(Link)]
    declaring: list[Freeze | Seen] = [study.entry, *(each for each, _ in study.entries_of(Seen) if each.before_freeze)]
    stating: list[Protocol | Link | None] = [study.protocol, *(sealed.overrides for sealed in study.blocks), *links]
    return RecordReport(
        id=study.id,
        path=study.path,
        state=study.state,
        stamp=worst(result.stamp for result in study.results),
        digest=study.entry.digest,
        freeze_commit=ids[study.freezes[0]],
        adopted=study.entry.adopted,
        blocks=[_block(study, sealed, ids) for sealed in study.blocks],
        title=study.entry.title,
        deleted=study.deleted,
        globs=list(claims.claimed_globs(study)),
        seen=[each.file for entry in declaring for each in entry.seen],
        dropped={glob: link.reason or "" for link in links for glob in link.drop},
        verdict=judgement.verdict(study),
        timestamps=[each.report for each in judgement.timestamps[study.id]],
        runs=_runs(study),
        links=[
            LinkReport(
                list(link.drop or link.results),
                bool(link.drop),
                link.reason,
                ids[each.commits[0]],
                each in study.late_links,
            )
            for link, each in study.entries_of(Link)
            if link.drop or link.results
        ],
        not_entered=judgement.not_entered.get(study.id, []),
        files=[file.head.path for file in study.files if file.seal in study.entry.files],
        snapshot_of=study.entry.snapshot_of,
        data_at_freeze=list(study.entry.data_at_freeze),
        registrations=list(dict.fromkeys(each.registration for each in stating if each and each.registration)),
    )


def _runs(study: Study) -> list[RunReport]:
    runs = sorted((run for run, _ in study.entries_of(Run)), key=lambda run: run.started)
    return [
        RunReport(run.started, list(run.command), run.exit_code, run.commit, run.ended, wrote)
        for run, wrote in zip(runs, own_outputs(runs), strict=True)
    ]


def _next_step(record: RecordReport, study: Study, own: list[Finding], general: list[Finding]) -> str:
    pressing = [finding for finding in own if finding.fails or (finding.rule == "overdue" and not finding.disclosed)]
    pressing += [finding for finding in general if study.missing and finding.rule == "history-incomplete"]
    if pressing:
        lines = pressing[0].fix.split("\n")
        return next((line for line in lines if not line.startswith("#")), lines[0])
    if record.not_entered:
        matching = [quoted("/" + glob) for glob in record.globs if globs.select([glob], record.not_entered)]
        return f"prereg link {study.id} {' '.join(matching)} --hash"
    if study.state == "held":
        return f'prereg amend {study.id} --kind admission -m "why it may now run"'
    if study.state == "frozen" and not study.results:
        protocol = protocols.current(study)
        if record.runs or (protocol and (protocol.pins or protocol.one_attempt)):
            return f"prereg run {study.id} -- COMMAND"
        place = next(iter(record.globs), "its globs")
        return f"Commit the results under {place} when you have them, or enter private data with `prereg link --hash`."
    if study.state == "frozen" and record.verdict and not record.verdict.decided:
        return f"prereg verdict {study.id}"
    return ""
