"""`link`: claims or releases results, enters private ones by their hashes, or names a registration."""

import os

from prereg_ledger.commands.shared.looking import Looking
from prereg_ledger.commands.shared.session import find_study
from prereg_ledger.commands.shared.writing import Writer, Written, now, writing
from prereg_ledger.core import claims
from prereg_ledger.core.model import Study
from prereg_ledger.errors import PreregError, Refusal, did_you_mean
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Link, Seen
from prereg_ledger.ledger.protocol import check_registration
from prereg_ledger.rules.order import CLOCK_SKEW
from prereg_ledger.text import globs
from prereg_ledger.text.visible import counted, listed, quoted


def link(
    id: str,
    *globs: str,
    drop: bool = False,
    reason: str | None = None,
    hash: bool = False,
    results_seen: bool = False,
    registration: str | None = None,
    commit: bool = True,
    repo: Directory = ".",
) -> Written:
    """Claim more results for a record; or, with `drop`, release globs for files that come later.

    `hash` enters the files by their hashes, for data that must stay out of git.
    """
    if not (globs or registration) or (drop and not (reason or "").strip()):
        raise PreregError("a link needs a glob, and --drop needs a reason", 'prereg link ID GLOB --drop --reason "…"')
    if drop and (hash or results_seen):
        raise PreregError("--drop cannot be combined with --hash or --results-seen", "Run them one by one.")
    with writing(repo) as writer:
        study, patterns, looking = find_study(writer.judgement, id), writer.globs(globs), Looking(writer)
        if registration:
            _register(writer, study, registration)
        if not patterns:
            return writer.finish(f"Name the registration of {study.id}", commit)
        if all(pattern.startswith("!") for pattern in patterns):
            raise PreregError("an exclusion alone claims nothing", "To release files, use --drop with a reason.")
        if drop:
            _require_claimed(study, patterns)
        else:
            again = ["prereg link", study.id, *map(quoted, globs), *["--hash"] * hash, "--results-seen"]
            _declare_older(writer, looking, study, patterns, None if results_seen else " ".join(again))
        if hash:
            needs_claim = _enter_hashes(writer, looking, study, patterns)
        elif unsighted := looking.enter_unsighted(study, patterns):
            writer.notes.append(f"This comes after {listed(unsighted, 3)}, which no commit here holds yet.")
        if not hash or needs_claim:
            claimed, released = ((), patterns) if drop else (patterns, ())
            entry = Link(format=layout.FORMAT, entry="link", results=claimed, drop=released, reason=reason)
            writer.add_entry(study.id, entry)
        return writer.finish(f"{'Release results of' if drop else 'Link results to'} {study.id}", commit)


def _register(writer: Writer, study: Study, address: str) -> None:
    try:
        writer.add_entry(study.id, Link(format=layout.FORMAT, entry="link", registration=check_registration(address)))
    except ValueError as error:
        raise PreregError(str(error), "Give the registration's address, or its DOI as an address.") from None


def _require_claimed(study: Study, patterns: tuple[str, ...]) -> None:
    claimed = list(claims.claimed_globs(study))
    for pattern in patterns:
        prefix = globs.literal_prefix(pattern.lstrip("!"))
        if not any(
            prefix.startswith(other) or other.startswith(prefix) for other in map(globs.literal_prefix, claimed)
        ):
            raise Refusal(f"{study.id} claims nothing under `{pattern}`", did_you_mean(pattern, claimed))


def _declare_older(writer: Writer, looking: Looking, study: Study, patterns: tuple[str, ...], fix: str | None) -> None:
    """Enter the uncommitted files that are older than the freeze. With a `fix`, refuse them instead."""
    repo, graph, ignore_case = writer.repo, writer.history.graph, study.entry.ignore_case
    frozen_at, freezes = min(map(graph.time, study.freezes)), [graph.ids[commit] for commit in study.freezes]
    older = {
        path
        for path in looking.on_disk(patterns, ignore_case)
        if os.path.getmtime(repo.absolute(path)) < frozen_at - CLOCK_SKEW
    }
    elsewhere = looking.elsewhere(patterns, ignore_case)
    commits = {each.commit for own in elsewhere.values() for each in own}
    early = {commit for commit in commits if all(repo.commits_since(freeze, commit) for freeze in freezes)}
    older.update(path for path, own in elsewhere.items() if any(each.commit in early for each in own))
    older -= {*(each.path for each in writer.judgement.sightings.listed_by(study.id)), *writer.history.paths}
    if older and fix:
        advice = f"They will be stamped retrospective. To say so, add --results-seen:\n{fix}"
        raise Refusal(f"these are older than the freeze of {study.id}: {listed(sorted(older), 3)}", advice)
    if seen := looking.outside_history(patterns, ignore_case, lambda path: path not in older):
        writer.add_entry(study.id, Seen(format=2, entry="seen", seen=tuple(seen), before_freeze=True))
        writer.notes.append(f"{counted(len(seen), 'result')} will be retrospective, and declared so.")


def _enter_hashes(writer: Writer, looking: Looking, study: Study, patterns: tuple[str, ...]) -> bool:
    """Enter the files that git does not hold, and say whether some of them are not claimed yet."""
    history, tracked = writer.history, writer.disk.staged_blobs()
    paths = [path for path in looking.on_disk(patterns, study.entry.ignore_case) if path not in tracked]
    if not paths:
        raise Refusal(f"no file outside git matches {listed(patterns)}", "Put the files in place first.")
    if in_git := [
        path for path in paths if any(not each.new.startswith("sha256:") for each in history.of(path) if each.new)
    ]:
        raise Refusal(
            "git or DVC has held this file, so no hash can stand for it", "Give it a new name.", path=in_git[0]
        )
    seen = [each for each in map(looking.seen, paths) if each.sha256 != history.now(each.file)]
    unclaimed = set(paths) - claims.claimed_paths(study, paths, writer.judgement.sightings)
    if not (seen or unclaimed):
        raise Refusal(
            "these files are entered already, as they are", "For one that is gone: prereg disclose PATH --reason TEXT"
        )
    if seen:
        writer.add_entry(study.id, Seen(format=2, entry="seen", seen=tuple(seen), kept_outside=True, time=now()))
        writer.notes.append(f"Entered the names, sizes and hashes of {counted(len(seen), 'file')}, and no content.")
    if exposed := sorted(set(paths) - set(writer.disk.ignored(paths))):
        writer.notes.append(f"Git does not ignore {listed(exposed, 3)}. Add private data to .gitignore.")
    return bool(unclaimed)
