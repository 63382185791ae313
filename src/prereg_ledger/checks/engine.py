"""Runs every check, in order. `verify`, `status`, `audit` and the hooks all come through here."""

from collections.abc import Iterator

from prereg_ledger.checks import blocks, claims, drafts, protocols
from prereg_ledger.checks.drafts import Draft
from prereg_ledger.checks.judgement import Judgement
from prereg_ledger.checks.ledger import read_ledger
from prereg_ledger.checks.model import Fault, Result, Study, World
from prereg_ledger.checks.origins import Origins
from prereg_ledger.checks.promises import Pins, check_promises
from prereg_ledger.checks.sealing import Document, Taken
from prereg_ledger.checks.stamps import stamp_results
from prereg_ledger.checks.timestamps import check_timestamps
from prereg_ledger.core.history import History, MissingObject
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import BlockFile, Disclosure

_ABSENT = "an object that it needs is not in this clone"
_DAMAGE = ("frozen-text-edited", "block-edited", "record-deleted", "ledger-rewritten", "ledger-invalid")


def judge(history: History, world: World) -> Judgement:
    judgement = Judgement(history, read_ledger(history))
    studies = list(judgement.studies.values())
    faults = judgement.ledger.faults
    taken: Taken = {}
    for study in studies:
        taken.setdefault(study.entry.path, []).append(study.freezes)
    history.prefetch(history.blobs_of(taken))
    for study in studies:
        study.missing = history.gap or (study.missing and _ABSENT)
        try:
            faults += _read_study(judgement, study, taken, world)
        except MissingObject:
            study.missing = _ABSENT
            judgement.documents.pop(study.id, None)
    _set_states(studies)
    records = _record_paths(judgement)
    for study in studies:
        _claim_results(judgement, study, records)
    faults += judge_results(judgement, world)
    known = {path for study in studies for result in study.results for path in result.trail.paths}
    folders = judgement.ledger.config.results if judgement.ledger.config else (layout.DEFAULT_RESULTS,)
    if not judgement.ledger.missing:
        judgement.strays = claims.unclaimed(judgement.moves, folders, lambda path: path in known or path in records)
        faults += [claims.unclaimed_fault(result) for result in judgement.strays if not history.gap]
    judgement.add(fault for fault in faults if _is_certain(judgement, fault))
    _judge_verdicts(judgement)
    return judgement


def judge_results(judgement: Judgement, world: World) -> list[Fault]:
    """Stamp the results that each study has been given, and check all that depends on order."""
    studies = list(judgement.studies.values())
    origins = Origins(judgement.moves, (result for study in studies for result in study.results))
    faults: list[Fault] = []
    for study in studies:
        try:
            faults += [] if study.missing else list(_judge_study(judgement, study, origins, world))
        except MissingObject:
            study.missing = _ABSENT
        for result in study.results if study.missing else ():
            result.relation, result.stamp, result.drift = "unknown", "unproven", None
            result.deciding = result.trail.introductions[0].commit
    faults += claims.check_shared([study for study in studies if not study.missing])
    unread = [study.id for study in studies if study.missing] or list(judgement.ledger.missing)
    if gap := judgement.history.gap or (unread and f"objects of {', '.join(unread[:3])} are not in this clone"):
        fix = "git fetch --unshallow" if "shallow" in gap else "git fetch --refetch --no-filter"
        faults.append(Fault("history-incomplete", None, None, None, f"Nothing can be proven: {gap}.", "", fix))
    return faults


def _read_study(judgement: Judgement, study: Study, taken: Taken, world: World) -> list[Fault]:
    """Follow the study's documents through history, and read its blocks and its protocol."""
    moves, entry, documents = judgement.moves, study.entry, judgement.documents[study.id]
    record = Document(moves, study.id, entry, study.freezes, taken)
    documents.append(record)
    study.path, study.deleted = record.head.path, record.head.actual is None
    study.blocks = list(blocks.frozen_blocks(study, record))
    has_outcome = any(sealed.block.kind == "outcome" for sealed in study.blocks)
    if (entry.adopted or has_outcome) and judgement.history.blob(entry.path, study.freezes[0]):
        draft = Draft(moves, entry.path, study.freezes[0])
        for sealed in study.blocks:
            timed = draft.timed(sealed.block)
            if timed.commits and (entry.adopted or sealed.block.kind == "outcome"):
                sealed.commits, sealed.frozen = timed.commits, timed.frozen or not entry.adopted
        if entry.adopted:
            judgement.drafts[study.id], study.first_commits = draft, draft.first_commits
    study.blocks += blocks.appended_blocks(record)
    for block_entry, filed in study.entries(BlockFile):
        documents.append(Document(moves, study.id, block_entry, filed.commits, taken))
        sealed = blocks.file_block(block_entry, filed.commits, documents[-1])
        if (
            entry.adopted
            and filed.commits == study.freezes
            and judgement.history.blob(block_entry.path, filed.commits[0])
        ):
            sealed.commits = drafts.as_block(Draft(moves, block_entry.path, filed.commits[0]), sealed.block).commits
        study.blocks += [sealed, *blocks.appended_blocks(documents[-1])]
    if len(documents) > 1:
        study.blocks.sort(key=lambda sealed: -1 if sealed.frozen else sealed.commits[0])
    keys = None
    if entry.protocol_file:
        documents.append(Document(moves, study.id, entry.protocol_file, study.freezes, taken))
        keys = documents[-1].frozen
    return [
        *(fault for document in documents for fault in document.faults),
        *protocols.read_protocols(study, record.frozen, keys),
        *protocols.check_cosigns(study, world),
        *check_timestamps(study, record, world),
    ]


def _set_states(studies: list[Study]) -> None:
    superseded = set()
    for study in studies:
        protocol = protocols.current(study)
        if study.entry.state == "withdrawn" or any(sealed.block.withdraws for sealed in study.blocks):
            study.state = "withdrawn"
        elif protocols.is_held(protocol, protocols.signed(study)):
            study.state = "held"
        superseded |= {name.casefold() for name in (protocol.supersedes if protocol else ())} - {study.id.casefold()}
    for study in studies:
        if study.state != "withdrawn" and (study.id.casefold() in superseded or study.entry.state == "superseded"):
            study.state = "superseded"


def _record_paths(judgement: Judgement) -> dict[str, Study]:
    records = {study.entry.path: study for study in judgement.studies.values()}
    for name, documents in judgement.documents.items():
        records.update({path: judgement.studies[name] for document in documents for path in document.paths})
    for name, draft in judgement.drafts.items():
        records.update(dict.fromkeys(draft.paths, judgement.studies[name]))
    return records


def _claim_results(judgement: Judgement, study: Study, records: dict[str, Study]) -> None:
    moves, graph = judgement.moves, judgement.graph

    def is_record(path: str) -> bool:
        """Records are no results, but freezing a retrospective result afterwards does not make it vanish."""
        if path not in records:
            return False
        frozen_later = graph.follows(records[path].freezes[0], study.freezes)
        return not frozen_later or all(graph.follows(commit, study.freezes) for commit in moves.trail(path).commits)

    study.globs = list(dict.fromkeys(glob for claim in claims.claims_of(study) for glob in claim.globs))
    paths = {path for path in claims.claimed_paths(moves, study, judgement.history.paths) if not is_record(path)}
    study.results = [*claims.follow(moves, paths), *claims.outcome_result(judgement.history, study)]
    for result in study.results if study.first_commits else ():
        result.audited = not blocks.precede_all(graph, study.freezes, result)


def _judge_study(judgement: Judgement, study: Study, origins: Origins, world: World) -> Iterator[Fault]:
    history, graph = judgement.history, judgement.graph
    documents, draft = judgement.documents.get(study.id, []), judgement.drafts.get(study.id)
    own_blobs = {blob for document in documents for blob in document.blobs.values()}
    own_blobs |= {version.new for version in draft.versions} if draft else set()
    pins = Pins(history, study)
    sealing = [filed for filed in study.filed if filed.entry.entry in ("freeze", "block")]
    spoiled = (
        bool(study.rivals)
        or any(filed.cause for filed in sealing)
        or not all(document.head.intact and document.verified for document in documents)
    )
    ever_damaged = [document for document in documents if document.faults]

    def altered(result: Result) -> bool:
        states = (document.at(commit) for document in ever_damaged for commit in result.trail.commits)
        return spoiled or result.drift in drafts.ALTERING or any(state and not state.intact for state in states)

    protocols.set_governance(graph, study)
    if draft:
        drafts.set_drift(study, draft)
    faults = [
        *stamp_results(history, study, origins, lambda result: own_blobs | pins.blobs_for(result), altered),
        *(drafts.check_drift(study, draft) if draft else ()),
        *claims.check_deletions(history, study),
        *blocks.check_blocks(study),
        *blocks.check_withdrawal(graph, study),
        *blocks.check_dates(graph, study),
    ]
    if study.protocol or any(sealed.overrides for sealed in study.blocks):
        faults += check_promises(judgement.moves, study, pins, world)
    for fault in faults:
        if study.entry.adopted and fault.commit is not None and graph.precedes(fault.commit, study.freezes[0]):
            fault.reason = "It predates the record's adoption."
        yield fault


def _is_certain(judgement: Judgement, fault: Fault) -> bool:
    """In part of a history, only damage that can be seen in that part is reported."""
    study, history = judgement.studies.get(fault.record or ""), judgement.history
    if not (study and study.missing):
        return True
    if fault.rule not in _DAMAGE or study.entries(Disclosure) or study.id in judgement.ledger.missing:
        return False
    if history.gap and fault.commit is not None and not history.graph.parents[fault.commit]:
        # At the cut, a record that is absent or replaced may have been moved earlier.
        sharers = sum(other.entry.path == fault.path for other in judgement.studies.values())
        return bool(history.blob(fault.path or "", fault.commit)) and sharers <= 1
    return True


def _judge_verdicts(judgement: Judgement) -> None:
    lost = {fault.path or "" for fault in judgement.faults if fault.rule == "result-deleted" and not fault.reason}
    for study in judgement.studies.values():
        keys = [each for each in (study.protocol, *(sealed.overrides for sealed in study.blocks)) if each]
        if not study.missing and any(each.vocabulary or each.forbidden_phrases for each in keys):
            from prereg_ledger.checks import verdicts, wording

            study.verdict = verdicts.compute(judgement.history, study, lost)
            judgement.add(wording.check_declared_verdicts(judgement.history, study))
            judgement.add(wording.check_phrases(judgement.history, study))
