"""Signs that a plan was registered outside the history: a tag, or a registry."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from prereg_ledger.audits import names
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.versions import subject
from prereg_ledger.text.patterns import pattern

_TAG_WORDS = {names.PREREG, "registration", "registered", "stage1", "ipa", "pap", "sap", "analysisplan"}
_LATER_WORDS = {*names.RESULT_WORDS, *names.AMENDMENT_WORDS, "post", "after", "before", "draft"}
_REGISTRY = pattern(
    r"osf\.io/(?!preprints|registries)[a-z0-9]{5}\b|aspredicted\.org/[\w.?=-]*\w|AsPredicted #\s?\d[\d,]*\d"
    r"|\bNCT\d{8}\b|\bCRD42\d{9,10}\b|\bAEARCTR-\d+|\bISRCTN\d{8}\b|\bDRKS\d{8}\b|socialscienceregistry\.org/trials/\d+",
    re.I,
)
_EXPORTS = {"AsPredicted": pattern(r"As ?Predicted|aspredicted|\(#\d+\)\W+Created:"), "OSF": pattern("OSF Registries")}
_NEAR = 150


class Registration(NamedTuple):
    """A commit that holds the registered version of a plan."""

    commit: int
    name: str
    """The tag, or the revision as it was typed."""


def tagged(
    index: DocumentIndex, plan: str, tags: Mapping[str, int], alone: bool, results: list[int]
) -> Registration | None:
    """The tag that marks this plan as registered. Of several, the last before the results, or else the first."""
    found = sorted(Registration(commit, tag) for tag, commit in tags.items() if _marks(index, plan, tag, commit, alone))
    graph = index.history.graph
    before = [each for each in found if all(graph.precedes(each.commit, result) for result in results)]
    return before[-1] if before else next(iter(found), None)


def is_registering(tag: str) -> bool:
    own = set(names.split_words(tag))
    return bool(own & _TAG_WORDS) and not own & _LATER_WORDS


def registry(index: DocumentIndex, plan: str) -> str | None:
    """The registry entry that the plan cites, or that its study's README calls a registration."""
    text = index.text(plan)
    for source, is_plan in (text, True), (_readme(index, plan), False):
        for found in _REGISTRY.finditer(source):
            # An OSF address is as often that of data, or of somebody else's study.
            named = "regist" in source[max(found.start() - _NEAR, 0) : found.end() + _NEAR // 5].lower()
            if named or (is_plan and not found[0].lower().startswith("osf")):
                return found[0]
    if names.has_suffix(plan, (".pdf",)):
        return next((name for name, sign in _EXPORTS.items() if sign.search(f"{plan}\n{text}")), None)
    return None


def _readme(index: DocumentIndex, plan: str) -> str:
    path = names.readme_of(names.home(plan))
    return index.text(path) if index.exists(path) and not subject(plan) else ""


def _marks(index: DocumentIndex, plan: str, tag: str, commit: int, alone: bool) -> bool:
    version = index.draft(plan).version_at(commit)
    if not version:
        return False
    own, theirs = names.study_words(plan), [word for word in names.split_words(tag) if word.startswith("study")]
    if own and theirs:
        return own[-1] in theirs
    about = set(subject(plan)) or set(names.folder_words(names.home(plan).rpartition("/")[2]))
    return alone or version.commit == commit or bool(about and about <= set(names.split_words(tag)))
