"""Rules that hold results to what logged runs wrote, and verdicts to what the data gave earlier."""

from collections.abc import Iterator

from prereg_ledger.core import claims, protocols
from prereg_ledger.core.history import MissingObject, is_hash
from prereg_ledger.core.listings import Listing
from prereg_ledger.core.model import Result, Study
from prereg_ledger.errors import InvalidInput
from prereg_ledger.judgement.model import DISCLOSE, Breach, Judgement
from prereg_ledger.ledger.entries import Run
from prereg_ledger.rules.registry import each_study, rule
from prereg_ledger.text import gist, globs, roles
from prereg_ledger.text.canonical import sha256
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
    for result in study.results:
        if logged := _differing_run(judgement, study, result):
            commit = max(result.trail.versions[-1].commit, logged.committed.commits[0])
            is_write_up = roles.is_prose(result.path) and not result.is_data
            message, key = "No logged run wrote this content.", logged.path + result.blob
            yield Breach(study.id, result.path, commit, message, key, severity="warning" if is_write_up else None)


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
    outputs = [each for each in judgement.sightings.listed_by(study.id) if each.run]
    if not outputs:
        return
    protocol, tables = protocols.amended(study.protocol, study.before_gates), claims.table_globs(study)
    one_attempt = any(each and each.one_attempt for each in (study.protocol, protocol))
    at_path = {path: result for result in study.results for path in result.trail.paths}
    last = {listing.path: listing for listing in outputs}
    # A later output that only adds to an earlier one carries it.
    carried: set[tuple[str, str | None]] = set()
    for listing in sorted(outputs, key=lambda each: (each.run and each.run.ended) or "", reverse=True):
        result, succeeded = at_path.get(listing.path), listing.run and listing.run.exit_code == 0
        kept = (listing.path, listing.content) in carried or _is_kept(judgement, study, listing, result)
        if kept or succeeded:
            carried |= {(listing.path, listing.content), (listing.path, getattr(listing.fingerprint, "extends", None))}
        if (
            kept
            or not succeeded
            or (result and listing is last[listing.path] and _differing_run(judgement, study, result))
        ):
            continue
        is_error = one_attempt or globs.select(tables, [listing.path], study.entry.ignore_case)
        message = f"A run wrote this file, and {'that content was replaced' if result else 'no commit holds it'}."
        glob = quoted("/" + globs.escape(listing.path))
        fix = f"# Commit it. If it must stay out of git:\n#   prereg link {study.id} {glob} --hash\n"
        yield Breach(
            *(study.id, listing.path, listing.committed.commits[0], message, listing.path + listing.content),
            fix=DISCLOSE if result else f"{fix}# If it is gone:\n{DISCLOSE}",
            severity=None if is_error else "warning",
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
    "verdict-changed",
    "error",
    meaning="The gates gave another verdict on an earlier state of the data. A warning where the data only grew.",
    why="That verdict could be known when the data were changed, so both are reported.",
)
@each_study
def verdict_changed(judgement: Judgement, study: Study) -> Iterator[Breach]:
    decision = judgement.decision(study)
    for turn in decision.turns if decision else []:
        words = ", ".join(
            word if len(turn.verdicts) == 1 else f"{claim} {word}" for claim, word in turn.verdicts.items() if word
        )
        how = "replaced, cut or removed" if turn.replaced else "added to"
        message = f"The gates gave {words} in {judgement.graph.ids[turn.commit][:7]}. The data were {how} afterwards."
        key = "\n".join([words, *turn.replaced])
        yield Breach(study.id, turn.path, turn.changed_in, message, key, severity=None if turn.replaced else "warning")


@rule(
    "earlier-data-unchecked",
    "warning",
    meaning="A data file was replaced or removed, and this clone lacks its earlier content.",
    why="The gates may have given another verdict on it.",
    remedy="Run `git lfs fetch --all` or `dvc fetch --all-commits`. If the content is gone, disclose why.",
)
@each_study
def earlier_data_unchecked(judgement: Judgement, study: Study) -> Iterator[Breach]:
    decision, history = judgement.decision(study), judgement.history
    for commit, path, _, content in decision.unread if decision else []:
        replaced_in = next((each.commit for each in history.of(path) if each.old == content), commit)
        fetch = "dvc fetch --all-commits" if content.startswith("md5:") else "git lfs fetch --all"
        message = f"Its version of {judgement.graph.ids[commit][:7]} is not here, so no verdict was tried on that."
        yield Breach(
            study.id, path, replaced_in, message, path + content, DISCLOSE if content.startswith("sha256:") else fetch
        )


@rule(
    "pointer-invalid",
    "warning",
    meaning="A `.dvc` file or a `dvc.lock` cannot be read.",
    why="The results that it stands for cannot be dated or read.",
    remedy="Resolve any conflict in it, or write it again with `dvc commit`.",
)
def pointer_invalid(judgement: Judgement) -> Iterator[Breach]:
    for (commit, path, _, blob), error in judgement.invalid_pointers.items():
        if isinstance(error, InvalidInput) and judgement.history.now(path) == blob:
            yield Breach(None, path, commit, error.message, path + blob, f"# {error.fix}\n{DISCLOSE}", error.line)


def _differing_run(judgement: Judgement, study: Study, result: Result) -> Listing | None:
    """The last of the study's runs that logged the result's path, if no run at all wrote what it holds now."""
    listings = [each for path in result.trail.paths for each in judgement.sightings.listed_at(path) if each.run]
    own = [each for each in listings if each.record == study.id]
    if not own or not result.blob or result.inline:
        return None
    if not all(_differs(judgement, each, result.blob) for each in reversed(listings)):
        return None
    # Content that is older than every run is not held against them.
    graph, version = judgement.graph, result.trail.versions[-1].commit
    starts = [graph.number.get(each.run.commit, each.committed.commits[0] - 1) for each in own if each.run]
    return None if all(graph.reaches(version, start) for start in starts) else own[-1]


def _is_kept(judgement: Judgement, study: Study, listing: Listing, result: Result | None) -> bool:
    history = judgement.history
    if result and listing.run and listing.run.format == 1:
        return True  # Such an entry may list a file that a job beside it had only begun.
    if any(listing.path.startswith(folder) for folder in history.folders):
        return True  # Without DVC's listing, nothing is known of the folder's files.
    linked = {
        each.content for each in judgement.sightings.listed_at(listing.path) if each.kept_outside and not each.run
    }
    versions = result.trail.versions if result else history.versions(listing.path)
    # An ignored file's earlier contents are listed, but nobody kept them.
    held = [each.new for each in versions if not each.new.startswith("sha256:")]
    held += [*linked, *([result.blob] if result and result.blob else [versions[-1].new] if versions else [])]
    if listing.fingerprint.blob in held or not all(_differs(judgement, listing, content) for content in reversed(held)):
        return True
    renamed = (each for each in study.results if not judgement.sightings.listed_at(each.path) and not each.inline)
    return not result and any(not _differs(judgement, listing, each.blob) for each in renamed if each.blob)


def _differs(judgement: Judgement, listing: Listing, content: str) -> bool:
    contents = judgement.sightings.contents
    try:
        if not contents.differ(listing.content, content):
            return False
        if listing.fingerprint.blob or is_hash(content):
            return True
        # Format 1 holds only the hash of the bytes, which a formatter changes.
        return listing.content not in map(sha256, gist.layouts(contents.data(content, gist.MAX_GIST_BYTES) or b""))
    except MissingObject:
        return False
