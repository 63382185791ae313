"""A verdict in a terminal: each gate, with the values that it saw."""

from prereg_ledger.render import phrases
from prereg_ledger.render.screen import STYLES, Screen
from prereg_ledger.report.verdicts import Verdict


def print_verdict(screen: Screen, verdict: Verdict) -> None:
    screen.text(phrases.verdicts(verdict.verdicts), style="bold", lead=f"Verdict of {verdict.record}: ")
    if verdict.stamp:
        screen.text(verdict.stamp, style=STYLES[verdict.stamp], lead="The data are ")
    if verdict.cause:
        screen.text(verdict.cause, lead=("Cause: ", "yellow"))
    if verdict.post_hoc:
        screen.text(phrases.verdicts(verdict.post_hoc), lead=("Post hoc, by a later amendment: ", "yellow"))
    screen.gap()
    for name, observed in verdict.metrics.items():
        screen.text(phrases.value(observed), 2, lead=f"{name} = ")
    screen.gap()
    for gate in verdict.gates:
        claims = f" for {', '.join(gate.claims)}" if gate.claims else ""
        outcome = (f"{phrases.value(gate.outcome):8}", "bold" if gate.outcome else "dim")
        condition = f"if {gate.when}" if gate.when else "if no gate above is true"
        screen.text(f"{gate.id}: {gate.verdict}{claims} {condition}", 2, lead=outcome)
        for name, observed in gate.observed.items():
            screen.text(f"{name} = {phrases.value(observed)}", 10, "dim")
