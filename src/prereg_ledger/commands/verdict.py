"""`verdict`: what a record's gates say of its results, or would say of the files on disk."""

import os
from collections.abc import Mapping
from dataclasses import replace

from prereg_ledger.commands.shared.session import examine_head, find_study, require_readable
from prereg_ledger.errors import PreregError, Unproven
from prereg_ledger.git.repo import Directory, Repo
from prereg_ledger.report.verdicts import Verdict
from prereg_ledger.text.visible import quoted


def verdict(id: str, repo: Directory = ".", *, preview: bool = False, data: Mapping[str, str] | None = None) -> Verdict:
    """What a record's gates say of its committed results.

    With `preview`, the results are read from disk, `id` may be a draft's path, and `data` gives tables other globs.
    """
    if data and not preview:
        raise PreregError("--data is for a preview: a verdict rests on the frozen tables alone", "Add --preview.")
    opened = Repo(repo)
    judgement = examine_head(opened)
    is_file = os.path.isfile(os.path.join(opened.start, id))
    try:
        study = find_study(judgement, opened.relative(id) if is_file and id not in judgement.studies else id)
    except PreregError:
        # `prereg new ID` writes the draft ID.md.
        draft = id if is_file else f"{id}.md"
        frozen = {each.path for each in judgement.studies.values()}
        if not os.path.isfile(os.path.join(opened.start, draft)) or opened.relative(draft) in frozen:
            raise
        if not preview:
            raise PreregError(f"{draft} is not frozen", f"prereg verdict {quoted(draft)} --preview") from None
        from prereg_ledger.commands.shared.preview import preview_draft

        return preview_draft(opened, draft, data or {})
    require_readable(judgement, study)
    if not (found := judgement.verdict(study)):
        raise Unproven(f"{study.id} has no gates", "Add `gates` in an amendment, before there are results.")
    if preview:
        from prereg_ledger.commands.shared.preview import preview_study

        found = preview_study(opened, study, found, data or {})
    return replace(found, state=study.state, findings=[each for each in judgement.findings if each.record == study.id])
