"""What a push hook prints. It is silent on a push that holds."""

from prereg_ledger.render.findings import print_findings
from prereg_ledger.render.screen import Screen
from prereg_ledger.report.model import Report

_TAKE_BACK = """\
# If the commit at fault is not pushed yet, you can take it back. `git reflog` shows where the branch stood:
git reset --soft COMMIT
# Otherwise, follow the fix above and push again."""


def print_push(screen: Screen, ref: str, report: Report | None, abandoned: list[str], stopped: bool) -> None:
    if abandoned:
        screen.text(f"prereg: deleting {ref} abandons the records {', '.join(abandoned)}, which HEAD does not have.")
    if not report:
        return
    incomplete = [finding for finding in report.findings if finding.rule == "history-incomplete"]
    if not report.ok:
        print_findings(screen, [finding for finding in report.findings if finding.fails])
        screen.text(f"prereg: the push of {ref} is stopped.", style="bold red")
        screen.advice(_TAKE_BACK, 2)
    elif stopped:
        print_findings(screen, incomplete)
        screen.text(f"prereg: the push of {ref} is stopped, because it could not be checked.", style="bold red")
    elif incomplete:
        screen.text(f"prereg: this clone is shallow, so the order of freezes and results in {ref} was not checked.")
