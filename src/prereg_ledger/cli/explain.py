from typing import Annotated

from typer import Argument

from prereg_ledger.errors import PreregError, did_you_mean
from prereg_ledger.render.screen import Screen, styled


def explain(
    rule: Annotated[str | None, Argument(metavar="RULE", help="Without one, all are listed.")] = None,
) -> None:
    """Say what a rule means, and how it is mended.

    Example: prereg explain possible-origin
    """
    from prereg_ledger.rules import RULES

    name = rule and rule.lower().replace("_", "-")
    if name and name not in RULES:
        raise PreregError(f"there is no rule `{rule}`", did_you_mean(name, list(RULES)))
    with Screen() as screen:
        for each in [name] if name else RULES:
            screen.line((each, "bold"), "  ", styled(RULES[each].severity))
            screen.text(RULES[each].meaning, 2)
            if name:
                screen.text(RULES[each].why, 2, lead="Why: ")
                screen.text(RULES[each].remedy, 2, lead="Fix: ")
