"""`link`: claims or releases results."""

from prereg_ledger.commands.shared.session import find_study
from prereg_ledger.commands.shared.writing import Written, writing
from prereg_ledger.core.model import Study
from prereg_ledger.errors import PreregError, Refusal, did_you_mean
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Link
from prereg_ledger.text import globs


def link(
    id: str, *globs: str, drop: bool = False, reason: str | None = None, commit: bool = True, repo: Directory = "."
) -> Written:
    """Claim more results for a record; or, with `drop`, release globs for files that are introduced later."""
    if not globs or (drop and not (reason or "").strip()):
        raise PreregError("a link needs a glob, and --drop needs a reason", 'prereg link ID GLOB --drop --reason "…"')
    with writing(repo) as writer:
        study, patterns = find_study(writer.judgement, id), writer.globs(globs)
        if all(pattern.startswith("!") for pattern in patterns):
            raise PreregError("an exclusion alone claims nothing", "To release files, use --drop with a reason.")
        if drop:
            _require_claimed(study, patterns)
        claimed, released = ((), patterns) if drop else (patterns, ())
        writer.add_entry(
            study.id, Link(format=layout.FORMAT, entry="link", results=claimed, drop=released, reason=reason)
        )
        return writer.finish(f"{'Release results of' if drop else 'Link results to'} {study.id}", commit)


def _require_claimed(study: Study, patterns: tuple[str, ...]) -> None:
    claimed = [globs.literal_prefix(glob) for glob in study.globs]
    for pattern in patterns:
        prefix = globs.literal_prefix(pattern.lstrip("!"))
        if not any(prefix.startswith(other) or other.startswith(prefix) for other in claimed):
            raise Refusal(f"{study.id} claims nothing under `{pattern}`", did_you_mean(pattern, list(study.globs)))
