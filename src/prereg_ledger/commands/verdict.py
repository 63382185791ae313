"""`verdict`: what a record's gates say of its results."""

from dataclasses import replace
from typing import TYPE_CHECKING

from prereg_ledger.commands.shared.session import examine_head, find_study, require_readable
from prereg_ledger.errors import Unproven
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.report.verdicts import Verdict

if TYPE_CHECKING:
    pass


def verdict(id: str, repo: Directory = ".") -> Verdict:
    """What a record's gates say of its committed results."""
    judgement = examine_head(Repo(repo))
    study = find_study(judgement, id)
    require_readable(judgement, study)
    if not (found := judgement.verdict(study)):
        raise Unproven(f"{study.id} has no gates", "Add `gates` in an amendment, before there are results.")
    return replace(found, state=study.state, findings=[each for each in judgement.findings if each.record == study.id])
