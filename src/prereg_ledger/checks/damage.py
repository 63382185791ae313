"""Words for a document that no longer holds its sealed text."""

from prereg_ledger.checks.appending import Sealed
from prereg_ledger.checks.model import DISCLOSE, Fault
from prereg_ledger.ledger.blocks import has_conflict_markers
from prereg_ledger.text import diffs
from prereg_ledger.text.canonical import is_opaque
from prereg_ledger.text.visible import quoted


def describe(state: Sealed, record: str, commit: int | None, is_block: bool) -> Fault:
    """`is_block` is for a separate amendment file, whose every line is a block's."""
    sealed, actual = state.text, state.actual
    if actual is None:
        rule, what = ("block-edited", "amendment file") if is_block else ("record-deleted", "frozen file")
        return Fault(rule, record, state.path, commit, f"The {what} is gone.", "deleted")
    in_plan = not is_block and not actual.startswith(state.frozen)
    if is_opaque(actual) and not is_opaque(sealed):
        message = "The file is no longer UTF-8 text within the size limit, so its sealed text cannot be found."
    elif has_conflict_markers(actual) and not has_conflict_markers(sealed):
        message = "The file holds conflict markers."
    else:
        message = "The frozen text was changed." if in_plan else "A sealed block was changed, moved or removed."
    diff = diffs.unified(sealed, actual)
    # The changed lines alone make the id, so that it survives a rebase onto other people's blocks.
    key = "\n".join(line for line in diff.split("\n") if line.startswith(("+", "-"))) or actual
    line = diffs.first_difference(sealed, actual) if diff else None
    rule = "frozen-text-edited" if in_plan else "block-edited"
    return Fault(rule, record, state.path, commit, message, key, line=line, diff=diff)


def mark_standing(fault: Fault) -> None:
    fault.standing = True
    fault.fix = "\n".join(
        [
            f"prereg restore {quoted(fault.record or '')}",
            'git commit -m "Restore what was sealed"',
            DISCLOSE,
            "# If it cannot be put back, run only the last command, with --accept-current.",
        ]
    )


def amend_instead(record: str) -> str:
    return f'prereg restore {quoted(record)}\nprereg amend {quoted(record)} --kind amendment -m "what changes, and why"'


def mark_uncommitted(fault: Fault) -> None:
    fault.uncommitted, fault.fix = True, amend_instead(fault.record or "")
