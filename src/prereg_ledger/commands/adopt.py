"""`adopt`: writes what an audit finds into the ledger, so that it is guarded from today on."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from prereg_ledger.audits.auditing import Audit, file_kind
from prereg_ledger.audits.plans import FoundPlan
from prereg_ledger.commands.audit import Pairs, audit_history
from prereg_ledger.commands.shared.intake import Intake
from prereg_ledger.commands.shared.writing import Writer, writing
from prereg_ledger.core.claims import candidates
from prereg_ledger.core.history import History
from prereg_ledger.core.model import Study
from prereg_ledger.errors import Refusal, Unproven
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import BlockFile, Freeze, Seal
from prereg_ledger.records import ids
from prereg_ledger.records.summary import Summary, summarise
from prereg_ledger.report.model import Report
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import digest, line_count
from prereg_ledger.text.visible import counted, listed


@dataclass
class Adoption:
    """The entries, and the audit whose stamps their earlier results keep."""

    entries: list[Freeze]
    audit: Report
    commit: str | None
    notes: list[str]


def adopt(
    repo: Directory = ".",
    *,
    pairs: Pairs = (),
    records: Sequence[str] = (),
    frozen_at: str | None = None,
    dry_run: bool = False,
    commit: bool = True,
) -> Adoption:
    """Adopt the studies that `audit` finds with the same arguments. A frozen record is never adopted."""
    with writing(repo) as writer:
        audited = audit_history(writer.repo, writer.history, pairs, records, frozen_at)
        studies = list(audited.judgement.studies.values())
        if missing := writer.history.gap or next((each.missing for each in studies if each.missing), None):
            raise Unproven(f"nothing can be adopted: {missing}", "Use a full clone.")
        chosen = _adoptable(writer, audited, named=bool(pairs))
        if not chosen:
            raise Refusal("there is no record to adopt", "Name one with --pair RECORD RESULT or --records GLOB.")
        plans = [audited.plans[study.id] for study in chosen]
        sealed = {path: "" for plan in plans for path in (plan.path, *plan.amendments, *_renderings(writer, plan))}
        for path in writer.disk.changed({path: writer.history.now(path) for path in sealed}):
            raise Refusal("this file has changes that are not committed", "Commit or discard them first.", path=path)
        intake = Intake(writer)
        intake.records.update(sealed)
        entries = [_adopt(writer, intake, study, audited) for study in chosen]
        made = None if dry_run else writer.finish(f"Adopt {counted(len(entries), 'record')}", commit).commit
        return Adoption(entries, audited.report(), made, writer.notes)


def _adoptable(writer: Writer, audited: Audit, named: bool) -> list[Study]:
    """The studies whose plan exists and is not in the ledger. A note tells of each other one."""
    ledger = writer.judgement.studies.values()
    frozen, chosen = {path: each.id for each in ledger for file in each.files for path in file.paths}, []
    for study in audited.judgement.studies.values():
        paths = [*(study.baseline.paths if study.baseline else ()), *audited.plans[study.id].files]
        name = next((frozen[path] for path in paths if path in frozen), None)
        if name and named:
            raise Refusal(f"frozen already, as {name}", f"Claim results with: prereg link {name} GLOB", path=study.path)
        if name or study.deleted:
            writer.notes.append(f"{study.path} is left out: it is {f'frozen as {name}' if name else 'deleted'}.")
        else:
            chosen.append(study)
    return chosen


def _adopt(writer: Writer, intake: Intake, study: Study, audited: Audit) -> Freeze:
    history, path, plan = writer.history, study.path, audited.plans[study.id]
    text = history.text(history.now(path))
    summary = summarise(text, path)
    record_id = _free_id(intake, summary, path)
    claimed = (*_claims(history, study, record_id), *(summary.protocol.claimed if summary.protocol else ()))
    for amendment in plan.amendments:
        date = next(sealed.block.date for sealed in study.blocks if sealed.path == amendment)
        keys = {"format": layout.FORMAT, "entry": "block", "kind": file_kind(amendment), "date": date}
        writer.add_entry(record_id, BlockFile.model_validate(keys | dict(_seal(history, amendment))))
    if plan.inputs:
        writer.notes.append(f"{record_id} does not claim what is taken for its input: {listed(plan.inputs, 2)}.")
    if guessed := plan.guessed_paths():
        writer.notes.append(f"{record_id} does not claim what may be its results: {listed(guessed, 2)}.")
    registration = audited.registrations[study.id]
    return intake.entry(
        record_id,
        path,
        text,
        summary,
        [sealed.block for sealed in study.blocks if sealed.path == path],
        results=tuple(dict.fromkeys(claimed)),
        seen=intake.existing(claimed, in_history=False),
        adopted=True,
        files=[_seal(history, each) for each in _renderings(writer, plan)],
        registered_at=registration and history.graph.ids[registration.commit],
    )


def _renderings(writer: Writer, plan: FoundPlan) -> list[str]:
    stem = posixpath.splitext(plan.path)[0]
    return [path for path in plan.files if posixpath.splitext(path)[0] == stem and writer.history.now(path)]


def _seal(history: History, path: str) -> Seal:
    text = history.text(history.now(path))
    return Seal(path=path, digest=digest(text), lines=line_count(text))


def _claims(history: History, study: Study, record_id: str) -> list[str]:
    """Globs for the audit's results and for those to come, which match no other file that was ever committed."""
    own = {path for result in study.results if not result.inline for path in result.trail.paths}

    @cache
    def is_exact(glob: str) -> bool:
        return own.issuperset(candidates([glob], history.paths))

    paths = [result.path for result in study.results if not result.inline]
    sizes = Counter(map(posixpath.dirname, paths))
    found = []
    for path in paths:
        folder = posixpath.dirname(path)
        whole = f"{globs.escape(folder)}/"
        is_whole = folder and sizes[folder] > 1 and candidates([whole], [path]) and is_exact(whole)
        found.append(whole if is_whole else globs.escape(path))
    later = (*ids.same_stem_globs(study.path), f"{layout.DEFAULT_RESULTS}{record_id}/")
    return [*found, *filter(is_exact, later)]


def _free_id(intake: Intake, summary: Summary, path: str) -> str:
    base = ids.id_from_path(path) or "record"
    wanted = [*([summary.id.value] if summary.id else []), base]
    numbered = (f"{base[:90]}-{number}" for number in range(2, 10**6))
    return next(name for names in (wanted, numbered) for name in names if not intake.holder(name, path))
