"""A copy of the evidence for blind review. Every format is made from that copy, so none can leak what another hides."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from prereg_ledger.report.evidence import CommitDetails, Evidence
from prereg_ledger.text.identities import Redactor, named_in

_OUR_WORDS = {
    *("drift", "flag", "found_by", "kind", "paired_by", "relation", "rule"),
    *("severity", "sighted_by", "source", "stamp", "state", "status", "timing"),
}
"""Fields that hold one of the tool's own words. An author may be called Frozen."""


def anonymised(
    evidence: Evidence,
    people: Iterable[tuple[str, str]],
    projects: Iterable[str],
    commits: Sequence[str],
    sources: Iterable[str],
) -> Evidence:
    """`people` are names with addresses, `projects` are such as `lab/naps`, and `commits` is the history in order.

    `sources` are the plans as they were typed, where the text that is shown leaves their authors out.
    """
    names: set[str] = set()
    for name, address in people:
        if not name.endswith("[bot]"):
            names |= {name, _account(address)}
    names.update(owner for project in projects for owner in project.lstrip("~").split("/")[:-1])
    texts = set(sources)
    for record in evidence.report.records:
        study = evidence.studies[record.id]
        files = study.plan, *study.other_files
        texts.update([file.text for file in files], study.block_texts, [edit.after for edit in study.edits])
        names.update(signer.partition("@")[0] for block in record.blocks for signer in block.cosigned_by)
    names.update([name for text in texts for name in named_in(text, names)])
    hidden: Evidence = _mapped(evidence, cache(Redactor(filter(None, names), commits)))
    hidden.name, hidden.anonymous = "Anonymous copy", True
    # A subject often names a branch or an account, and can be searched for.
    hidden.commits = {commit: CommitDetails(details.day, "") for commit, details in hidden.commits.items()}
    for record in hidden.report.records:
        record.digest = ""
        record.registrations = ["⟨a registry⟩"] * len(record.registrations)
        for token in record.timestamps:
            token.authority = "⟨an authority⟩"
    return hidden


def _account(address: str) -> str:
    """The account in an address. GitHub's private ones have the form `123+account@…`."""
    return re.sub(r"^\d+\+", "", address.partition("@")[0])


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    """A deep copy in which `change` was applied to every string."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_mapped(item, change) for item in value]
    if isinstance(value, dict):
        return {change(key): _mapped(item, change) for key, item in value.items()}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in dataclasses.fields(value) if field.name not in _OUR_WORDS]
        return dataclasses.replace(value, **{name: _mapped(getattr(value, name), change) for name in names})
    return value
