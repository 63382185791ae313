"""Rules on the data that gates read: what they gave earlier, and what this clone cannot read of them."""

from collections.abc import Iterator

from prereg_ledger.core import claims
from prereg_ledger.core.history import Change
from prereg_ledger.core.model import Study
from prereg_ledger.errors import InvalidInput
from prereg_ledger.judgement.model import DISCLOSE, Breach, Judgement
from prereg_ledger.rules.registry import each_study, rule
from prereg_ledger.text import globs


@rule(
    "verdict-changed",
    "error",
    meaning="The gates gave another verdict on an earlier state of the data. A warning where the data only grew.",
    why="That verdict could be known when the data were changed, so both are reported.",
)
@each_study
def verdict_changed(judgement: Judgement, study: Study) -> Iterator[Breach]:
    if not (decision := judgement.decision(study)):
        return
    for turn in decision.turns:
        words = ", ".join(
            word if len(turn.verdicts) == 1 else f"{claim} {word}" for claim, word in turn.verdicts.items() if word
        )
        how = "replaced, cut or removed" if turn.replaced else "added to"
        message = f"The gates gave {words} in {judgement.graph.ids[turn.commit][:7]}. The data were {how} afterwards."
        key = "\n".join([words, *turn.replaced])
        yield Breach(study.id, turn.path, turn.changed_in, message, key, severity=None if turn.replaced else "warning")


@rule(
    "content-unchecked",
    "warning",
    meaning="This clone lacks content outside git that a check needs: a replaced data file, or a DVC folder's listing.",
    why="An earlier verdict, a deleted file or an edit after a run may lie in it.",
    remedy="Run `git lfs fetch --all` or `dvc fetch --all-commits`. If the content is gone, disclose why.",
)
@each_study
def content_unchecked(judgement: Judgement, study: Study) -> Iterator[Breach]:
    if decision := judgement.decision(study):
        yield from _unread_versions(judgement, study, decision.unread)
    if judgement.history.folders:
        yield from _unlisted_folders(judgement, study)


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
            owners = (
                each.id
                for each in judgement.judged
                if globs.select(claims.claimed_globs(each), sorted([path, path.removesuffix(".dvc")]))
            )
            yield Breach(
                next(owners, None),
                path,
                commit,
                f"It cannot be read: {error.message}.",
                path + blob,
                f"# {error.fix}\n{DISCLOSE}",
                error.line,
            )


def _unread_versions(judgement: Judgement, study: Study, versions: list[Change]) -> Iterator[Breach]:
    history = judgement.history
    for commit, path, _, content in versions:
        replaced_in = next((each.commit for each in history.of(path) if each.old == content), commit)
        fetch = "dvc fetch --all-commits" if content.startswith("md5:") else "git lfs fetch --all"
        fix = DISCLOSE if content.startswith("sha256:") else fetch
        message = (
            f"It was replaced, and its version of {judgement.graph.ids[commit][:7]} is not here to give a verdict."
        )
        yield Breach(study.id, path, replaced_in, message, path + content, fix)


def _unlisted_folders(judgement: Judgement, study: Study) -> Iterator[Breach]:
    history = judgement.history
    for folder in globs.may_hold(claims.claimed_globs(study), history.folders):
        changes = history.of(folder)
        logged = any(each.run and each.path.startswith(folder) for each in judgement.sightings.listed_by(study.id))
        if (
            logged
            or any(change.old for change in changes)
            or any(map(folder.__ne__, globs.below(folder, history.paths)))
        ):
            message = "DVC's listing of this folder is not here, so its files were not compared with runs or versions."
            yield Breach(
                study.id, folder, changes[-1].commit, message, folder + changes[-1].new, "dvc fetch --all-commits"
            )
