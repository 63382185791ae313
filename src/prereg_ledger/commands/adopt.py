"""`adopt`: writes what an audit finds into the ledger, so that it is guarded from today on."""

from collections.abc import Sequence
from dataclasses import dataclass

from prereg_ledger.audits.auditing import file_kind
from prereg_ledger.commands.audit import Pairs, audit_report, survey_history
from prereg_ledger.commands.shared.intake import Intake
from prereg_ledger.commands.shared.writing import Writer, writing
from prereg_ledger.core.model import Study
from prereg_ledger.errors import Refusal, Unproven
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import BlockFile, Freeze
from prereg_ledger.records import ids
from prereg_ledger.records.summary import Summary, summarise
from prereg_ledger.report.model import Report
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import digest, line_count
from prereg_ledger.text.visible import counted


@dataclass
class Adoption:
    """The entries, and the audit whose stamps their earlier results keep."""

    entries: list[Freeze]
    audit: Report
    commit: str | None
    notes: list[str]


def adopt(
    repo: Directory = ".", *, pairs: Pairs = (), records: Sequence[str] = (), dry_run: bool = False, commit: bool = True
) -> Adoption:
    """Adopt the records that `audit` finds with the same arguments. A frozen record is never adopted."""
    with writing(repo) as writer:
        audited, survey = survey_history(writer.repo, writer.history, pairs, records)
        if missing := writer.history.gap or next(
            (each.missing for each in audited.studies.values() if each.missing), None
        ):
            raise Unproven(f"nothing can be adopted: {missing}", "Use a full clone.")
        intake, chosen = Intake(writer), []
        frozen = {
            path: each.id for each in writer.judgement.studies.values() for file in each.files for path in file.paths
        }
        for study in audited.studies.values():
            name = next(
                (frozen[path] for path in (study.baseline.paths if study.baseline else ()) if path in frozen), None
            )
            if name and pairs:
                raise Refusal(
                    f"frozen already, as {name}", f"Claim results with: prereg link {name} GLOB", path=study.path
                )
            if name or study.deleted:
                writer.notes.append(
                    f"{study.path} is left out: " + (f"it is frozen as {name}." if name else "it is deleted.")
                )
            else:
                chosen.append(study)
        if not chosen:
            raise Refusal("there is no record to adopt", "Name one with --pair RECORD RESULT or --records GLOB.")
        documents = {path: "" for study in chosen for path in (study.path, *survey.finds[study.id].amendments)}
        for path in writer.disk.changed({path: writer.history.now(path) for path in documents}):
            raise Refusal("this file has changes that are not committed", "Commit or discard them first.", path=path)
        intake.records.update(documents)
        entries = [_adopt(writer, intake, study, survey.finds[study.id].amendments) for study in chosen]
        made = None if dry_run else writer.finish(f"Adopt {counted(len(entries), 'record')}", commit).commit
        return Adoption(entries, audit_report(audited, survey), made, writer.notes)


def _adopt(writer: Writer, intake: Intake, study: Study, amendments: list[str]) -> Freeze:
    history, path = writer.history, study.path
    text = history.text(history.now(path))
    summary = summarise(text, path)
    record_id = _free_id(intake, summary, path)
    earlier = [globs.escape(result.path) for result in study.results if not result.inline]
    later = (*ids.same_stem_globs(path), f"{layout.DEFAULT_RESULTS}{record_id}/")
    # A default glob is for files to come: one that matches an existing file would pair what the audit did not.
    later = tuple(
        glob for glob in later if set(globs.select([glob], history.paths)) <= {each.path for each in study.results}
    )
    claimed = tuple(dict.fromkeys([*earlier, *later, *(summary.protocol.claimed if summary.protocol else ())]))
    own = [sealed.block for sealed in study.blocks if sealed.path == path]
    seen = intake.existing(claimed, in_history=False)
    for amendment in amendments:
        content = history.text(history.now(amendment))
        date = next(sealed.block.date for sealed in study.blocks if sealed.path == amendment)
        keys = {"path": amendment, "digest": digest(content), "lines": line_count(content), "date": date}
        entry = BlockFile.model_validate(
            {"format": layout.FORMAT, "entry": "block", "kind": file_kind(amendment), **keys}
        )
        writer.add_entry(record_id, entry)
    return intake.entry(record_id, path, text, summary, own, results=claimed, seen=seen, adopted=True)


def _free_id(intake: Intake, summary: Summary, path: str) -> str:
    base = ids.id_from_path(path) or "record"
    wanted = [*([summary.id.value] if summary.id else []), base]
    numbered = (f"{base[:90]}-{number}" for number in range(2, 10**6))
    return next(name for names in (wanted, numbered) for name in names if not intake.holder(name, path))
