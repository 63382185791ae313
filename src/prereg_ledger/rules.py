"""Every rule: its name, why it matters, and how it is mended."""

from typing import Literal, NamedTuple


class Rule(NamedTuple):
    severity: Literal["error", "warning"]
    meaning: str
    why: str
    remedy: str
    blocks_commit: bool = False
    """Whether the pre-commit hook stops a commit that would newly break it."""


_RESTORE = (
    "Run `prereg restore ID`, commit, and disclose the finding. Say what you meant to change with `prereg amend`. "
    "If it cannot be put back, disclose it with `--accept-current`."
)
_DISCLOSE = "History cannot be mended: run `prereg disclose FINDING --reason TEXT`."

RULES = {
    "frozen-text-edited": Rule(
        "error",
        "The record no longer begins with the text that was frozen.",
        "A plan that can be edited predicts nothing.",
        _RESTORE,
        True,
    ),
    "block-edited": Rule(
        "error",
        "A sealed block was changed, removed or displaced, or conflict markers were committed.",
        "A block is part of the plan from the commit that adds it.",
        _RESTORE,
        True,
    ),
    "record-deleted": Rule(
        "error",
        "A frozen record was deleted, or a merge left it out.",
        "A study that vanishes cannot be counted as a failure.",
        f"{_RESTORE} To end a study, append a `withdrawal`.",
        True,
    ),
    "ledger-rewritten": Rule(
        "error",
        "A ledger entry was changed or removed, or two branches froze one ID.",
        "Entries are the evidence, and are only ever added.",
        _RESTORE,
        True,
    ),
    "ledger-invalid": Rule(
        "error",
        "An entry or the config is unreadable, or a digest does not match the text in the entry's own commit.",
        "What cannot be read proves nothing.",
        "Correct or remove the file, then disclose the finding. For a digest, restore the text that was frozen.",
        True,
    ),
    "protocol-invalid": Rule(
        "error",
        "The `prereg` keys of a record or an amendment cannot be used.",
        "A promise that cannot be read is not checked.",
        "Append an amendment with correct keys, and disclose the finding.",
        True,
    ),
    "retrospective-result": Rule(
        "error",
        "The freeze is not a strict ancestor of the result, or the result existed at the freeze.",
        "The plan may have been written with the result in hand.",
        f"{_DISCLOSE} The stamp stays. For a prospective result, run again into a new path.",
    ),
    "possible-origin": Rule(
        "error",
        "The result's content may be older than the freeze.",
        "It may be an old result under a new name, or an honest, deterministic baseline.",
        f"{_DISCLOSE} Next time, list such a baseline under `pins`.",
    ),
    "result-deleted": Rule(
        "error",
        "A result was deleted or emptied after the freeze.",
        "Dropping unwelcome results biases those that remain.",
        "Bring the file back if you can, and disclose the finding. An unchanged `git mv` is no deletion.",
        True,
    ),
    "result-after-withdrawal": Rule(
        "error",
        "A result was introduced after its record was withdrawn.",
        "A withdrawn plan predicts nothing.",
        f"{_DISCLOSE} Freeze a new record for new work.",
    ),
    "dates-disagree": Rule(
        "error",
        "A result's author date is over two minutes before that of the freeze, or of a block that governs it.",
        "Rebasing an old result onto a new plan leaves this trace. So does a wrong clock.",
        _DISCLOSE,
    ),
    "squash-would-lose-order": Rule(
        "error",
        "A result and the freeze or block before it are both new since `--base`.",
        "A squash merge would fold them into one commit, and the order would be lost for good.",
        "Merge the plan in a pull request of its own first. If you never squash, set `squash_merges: false`.",
    ),
    "history-rewritten": Rule(
        "error",
        "Something known at `--trusted` is gone, or now looks better than it did.",
        "A rewritten history can put any plan before any result.",
        "Merge the trusted commit back in. If the rewrite was needed, run `prereg disclose` with the same `--trusted`.",
    ),
    "record-drifted": Rule(
        "error",
        "In an audit, text was inserted or rewritten after the result came.",
        "Today's text is not the plan that stood before the result.",
        "Read the diff. Authors can put the old text back and append the change as a labelled block.",
    ),
    "pin-changed": Rule(
        "error",
        "A pinned file differed from its frozen state when a result was committed.",
        "The result may come from other data or another script than the plan named.",
        f"{_DISCLOSE} To change a pin before a run, commit the file and then restate `pins` in an amendment.",
    ),
    "built-before-freeze": Rule(
        "error",
        "A file under `precedes` does not descend from the freeze.",
        "The record promised to come before this code.",
        _DISCLOSE,
    ),
    "stage-out-of-order": Rule(
        "error",
        "A file of a later stage under `order` does not descend from all of the earlier stage.",
        "The earlier stage was promised as a condition of the later one.",
        _DISCLOSE,
    ),
    "result-overwritten": Rule(
        "error",
        "A result of a `one_attempt` record has a second version.",
        "Running again until the numbers please is selection.",
        _DISCLOSE,
        True,
    ),
    "result-while-held": Rule(
        "error",
        "A held record has a result that no admission governs.",
        "The record promised that nothing would run until it was admitted.",
        f"{_DISCLOSE} Before further runs, append an `admission`.",
    ),
    "cosign-missing": Rule(
        "error",
        "An amendment or admission lacks the valid signature of a co-signer.",
        "Until it is signed, it overrides and admits nothing.",
        "The co-signer runs `prereg cosign ID --key FILE`.",
    ),
    "verdict-mismatch": Rule(
        "error",
        "A result declares a verdict other than the computed one, or outside the vocabulary.",
        "The frozen rule decides the verdict.",
        "Correct the result. `prereg verdict ID` shows each gate.",
    ),
    "timestamp-invalid": Rule(
        "error",
        "A timestamp token is malformed, covers other text, or does not lead to a root that you named.",
        "A bad token claims a time that nobody vouches for.",
        "Check `--tsa-roots`. If the token is bad, disclose the finding.",
        True,
    ),
    "late-amendment": Rule(
        "warning",
        "An amendment or correction does not precede all of the record's results.",
        "It may have been written with a result in hand, so it does not govern that result.",
        "Report it as post hoc. Disclose it to give the reason.",
    ),
    "unlabelled-block": Rule(
        "warning",
        "Appended text has no label, and counts as an amendment.",
        "A reader cannot tell it from the frozen plan.",
        "Append with `prereg amend`, or start with a heading such as `## Amendment 2027-01-05`.",
    ),
    "unclaimed-result": Rule(
        "warning",
        "A file under `results/` belongs to no record.",
        "Nothing predicted it.",
        "Claim it with `prereg link ID GLOB`, or set `results` in the config.",
    ),
    "shared-result": Rule(
        "warning",
        "Several records claim one result.",
        "With several plans for one result, the one that fits can be chosen afterwards.",
        "Disclose why, or narrow a claim for later files with `prereg link ID --drop GLOB`.",
    ),
    "forbidden-phrase": Rule(
        "warning",
        "A phrase under `forbidden_phrases` stands outside quotations.",
        "The record promised not to claim this without the verdict for it.",
        "Reword the line.",
    ),
    "overdue": Rule(
        "warning",
        "The `due` date has passed without a result.",
        "Studies that are never reported bias those that are.",
        "Commit the result, withdraw the record, or amend `due`.",
    ),
    "history-incomplete": Rule(
        "warning",
        "The clone is shallow, or lacks an object that a check needs.",
        "Order cannot be proven from part of a history.",
        "Run `git fetch --unshallow`, or clone without `--filter`. In GitHub Actions, set `fetch-depth: 0`.",
    ),
}

NOT_PROVEN = (
    "When an experiment ran, or when someone first looked at its data. Git shows only when a result was committed.",
    "That no other plan was kept elsewhere, and that every run was reported.",
    "That the whole history was not rebuilt, if this is the only copy that you have seen.",
    "That the plan is sound, or that the study followed it.",
)
