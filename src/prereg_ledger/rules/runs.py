"""Rules that hold results to what logged runs wrote."""

from collections.abc import Iterator

from prereg_ledger.core import claims, protocols
from prereg_ledger.core.model import Study
from prereg_ledger.judgement.model import DISCLOSE, Breach, Judgement
from prereg_ledger.judgement.outputs import Outputs, succeeded
from prereg_ledger.ledger.entries import Run
from prereg_ledger.report.findings import Severity
from prereg_ledger.rules.registry import each_study, rule
from prereg_ledger.text import globs, roles
from prereg_ledger.text.visible import quoted


@rule(
    "result-differs-from-run",
    "error",
    meaning="Runs logged this path, and none wrote the committed content. A warning for prose that no gate reads.",
    why="The file was changed after its run, or comes from a run that was not logged.",
    remedy="Commit the file as the run wrote it, or disclose what changed it.",
)
@each_study
def result_differs_from_run(judgement: Judgement, study: Study) -> Iterator[Breach]:
    outputs = Outputs(judgement, study)
    for result in study.results:
        if logged := outputs.that_differ_from(result):
            message, commit = (
                "No logged run wrote this content.",
                max(result.latest.commit, logged[-1].committed.commits[0]),
            )
            is_error = any(map(succeeded, logged)) and (result.is_data or not roles.is_prose(result.path))
            if outputs.may_be_formatted(logged[-1], result.blob):
                message = "No logged run wrote these bytes. The content is not here to show if only its layout differs."
                is_error = False
            key = logged[-1].path + result.blob
            yield Breach(study.id, result.path, commit, message, key, severity=None if is_error else "warning")


@rule(
    "run-output-missing",
    "error",
    meaning="A successful run's output was left out or replaced before any commit held it. "
    "A warning unless the gates would read it, or the record allows one attempt.",
    why="A report is complete only if it accounts for every result that existed.",
    remedy="Commit the file, or enter it with `prereg link ID PATH --hash`. If it is gone, disclose why.",
)
@each_study
def run_output_missing(judgement: Judgement, study: Study) -> Iterator[Breach]:
    if not judgement.sightings.listed_by(study.id):
        return
    outputs, tables = Outputs(judgement, study), claims.table_globs(study)
    protocol = protocols.amended(study.protocol, study.before_gates)
    one_attempt = any(each and each.one_attempt for each in (study.protocol, protocol))
    for listing in outputs.lost():
        path, is_data = listing.path, bool(globs.select(tables, [listing.path], study.entry.ignore_case))
        if not is_data and (not listing.run or (roles.is_setup(path) and judgement.history.of(path))):
            continue
        who = "A run wrote" if listing.run else "An entry saw"
        message, fix = f"{who} this file, and that content was replaced.", DISCLOSE
        if not judgement.history.of(path):
            message = f"{who} this file, and no commit holds it."
            link = f"prereg link {study.id} {quoted('/' + globs.escape(path))} --hash"
            fix = f"# Commit it. If it must stay out of git:\n#   {link}\n# If it is gone:\n{DISCLOSE}"
        severity: Severity = "error" if (is_data or one_attempt) and outputs.is_certain(listing) else "warning"
        yield Breach(
            study.id, path, listing.committed.commits[0], message, path + listing.content, fix, severity=severity
        )


@rule(
    "run-from-uncommitted-code",
    "warning",
    meaning="At the start of a run, tracked files had changes that no commit holds.",
    why="The history does not show the code that gave the result.",
    remedy="Commit the files as they were at the run, or disclose what differed.",
)
def run_from_uncommitted_code(judgement: Judgement) -> Iterator[Breach]:
    runs = [(study, *pair) for study in judgement.judged for pair in study.entries_of(Run) if pair[0].uncommitted]
    held = judgement.history.holders({blob for _, run, _ in runs for blob in run.uncommitted.values()})
    reported = set()
    for study, run, committed in runs:
        for path, blob in run.uncommitted.items():
            if run.exit_code == 0 and run.wrote and blob not in held and (study, path, blob) not in reported:
                reported.add((study, path, blob))
                message = "A run started with changes to this file that no commit holds."
                yield Breach(study.id, path, committed.commits[0], message, path + blob)


@rule(
    "run-not-committed",
    "warning",
    meaning="This clone logged a run whose entry is neither committed nor staged, as after a reset.",
    why="Until its entry is committed, no report shows the run.",
    remedy="Run `prereg restore ID`, and commit.",
)
def run_not_committed(judgement: Judgement) -> Iterator[Breach]:
    if not (disk := judgement.inputs.disk):
        return
    for record, path in disk.unstaged_runs(judgement.history):
        if record in judgement.studies:
            fix = f'prereg restore {record}\ngit commit -m "Enter a run"'
            yield Breach(record, path, None, "The entry of this run is in no commit.", path, fix, uncommitted=True)
