"""A verdict in a terminal: each gate, with the values that it saw."""

from prereg_ledger.render import phrases
from prereg_ledger.render.findings import print_findings
from prereg_ledger.render.screen import STYLES, Screen
from prereg_ledger.render.verdict_figures import TEXT_DIGITS, readable
from prereg_ledger.report.verdicts import Verdict


def print_verdict(screen: Screen, verdict: Verdict, digits: int | None = None) -> None:
    """Without the record's state and findings, for a view that shows those itself."""
    _print_outcome(screen, verdict)
    _print_gates(screen, readable(verdict, digits or TEXT_DIGITS))


def print_verdict_alone(screen: Screen, verdict: Verdict, digits: int | None = None) -> None:
    """With all that bears on it."""
    _print_outcome(screen, verdict)
    found = phrases.finding_counts(verdict.findings)
    if verdict.state:
        is_clean = verdict.state == "frozen" and not found
        screen.text(
            f"{verdict.state}, with {found or 'no findings'}", style="" if is_clean else "yellow", lead="The record is "
        )
    for note in verdict.notes:
        screen.text(note, lead=("Note: ", "yellow"))
    _print_gates(screen, readable(verdict, digits or TEXT_DIGITS))
    print_findings(screen, verdict.findings)


def _print_outcome(screen: Screen, verdict: Verdict) -> None:
    lead = f"{'Preview' if verdict.preview else 'Verdict'} of {verdict.record}: "
    screen.text(phrases.verdicts(verdict.verdicts), style="bold", lead=lead)
    if verdict.cause:
        screen.text(verdict.cause, lead=("Cause: ", "yellow"))
    for earlier in verdict.earlier:
        since = "replaced or cut" if earlier.replaced else "added to"
        words = f"{phrases.verdicts(earlier.verdicts)}, in commit {phrases.short(earlier.commit)}"
        screen.text(f"{words}; those data were later {since}", lead=("Earlier: ", "yellow"))
    if verdict.post_hoc:
        screen.text(phrases.verdicts(verdict.post_hoc), lead=("Post hoc, by a later amendment: ", "yellow"))
    if verdict.preview:
        screen.text("The data were read from disk, so they have no stamp.")
    elif verdict.stamp:
        commit = f", as of commit {phrases.short(verdict.commit)}" if verdict.commit else ""
        screen.line("The data are ", (verdict.stamp, STYLES[verdict.stamp]), commit)


def _print_gates(screen: Screen, verdict: Verdict) -> None:
    """Each value is printed once: a metric above the gates, and anything else under the first gate that saw it."""

    def why(name: str) -> str:
        return f" ({verdict.unknown[name]})" if name in verdict.unknown else ""

    screen.gap()
    for name, observed in verdict.metrics.items():
        screen.text(phrases.value(observed) + why(name), 2, lead=f"{name} = ")
    screen.gap()
    printed = set(verdict.metrics)
    otherwise = "where no gate above decides" if len(verdict.verdicts) > 1 else "if no gate above is true"
    for gate in verdict.gates:
        claims = f" for {', '.join(gate.claims)}" if gate.claims else ""
        outcome = (f"{phrases.value(gate.outcome):8}", "bold" if gate.outcome else "dim")
        condition = f"if {gate.when}" if gate.when else otherwise
        screen.text(f"{gate.id}: {gate.verdict}{claims} {condition}", 2, lead=outcome)
        for name, observed in gate.observed.items():
            if name not in printed:
                screen.text(f"{name} = {phrases.value(observed)}{why(name)}", 10, "dim")
        printed.update(gate.observed)
