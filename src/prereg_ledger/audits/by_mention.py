"""Pairs results with plans by what one says of the other."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from prereg_ledger.audits import contents, names
from prereg_ledger.audits.by_name import Pair
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.mentions import mentions
from prereg_ledger.audits.plans import could_be_plan
from prereg_ledger.audits.results import is_labelled_result, kind_of
from prereg_ledger.core.history import MissingObject
from prereg_ledger.records.outputs import beside, read_result_paths
from prereg_ledger.text import globs

_MOST_CITED = 3


class Citations(NamedTuple):
    own: list[str]
    """The documents that a text calls its plan."""
    early: list[str]
    """The known plans that its opening names, with nothing to say that they are another study's."""
    mentioned: list[str]
    """All known plans that it names."""


def read_citations(index: DocumentIndex, path: str, plans: Collection[str]) -> Citations:
    """A label may make a plan of a document that is not among the known plans."""
    text = index.text(path)
    is_result = is_labelled_result(path) or contents.is_titled_as_result(text)
    if names.names_amendment(path) or (not is_result and (names.is_overview(path) or names.names_plan(path))):
        return Citations([], [], [])
    labels: dict[str, set[str | None]] = defaultdict(set)
    for name, label in dict.fromkeys(mentions(text, is_result)):
        if (label or is_result) and (target := _resolve(index, name, path, plans)):
            labels[target].add(label)
    own = [
        target
        for target, given in labels.items()
        if given & {"registered", "spec"} and (target in plans or _is_citable(index, target, given))
    ]
    if own and not is_result:
        # A roadmap gains citations as it grows. A result names its plan at the top, from the start.
        first = index.text(path, index.moves.trail(path).versions[0].new)
        opening = "" if contents.is_titled_as_plan(text) else first[: contents.OPENING]
        own = [target for target in own if target.rpartition("/")[2] in opening]
    mentioned = [target for target in labels if target in plans]
    early = [target for target in mentioned if "opening" in labels[target] and _are_related(target, path)]
    return Citations(own if len(own) <= _MOST_CITED else [], early, mentioned)


def pair_by_named_path(index: DocumentIndex, plans: list[str]) -> Iterator[Pair]:
    """A path counts if one plan alone says that it writes there, and said so no later than any file came."""
    namers: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for plan in plans:
        for named, _ in read_result_paths(index.prose(plan)):
            namers[beside(plan, named)].append((plan, named))
    # The longest first, so that a folder does not take what another plan names inside it.
    for glob in sorted(namers, key=len, reverse=True):
        (plan, named), *rivals = namers[glob]
        paths = [path for path in globs.select([glob], index.files) if path == glob or kind_of(path)]
        if paths and not rivals and _is_named_in_advance(index, plan, named, paths):
            yield from ((plan, path, "named-path") for path in paths)


def _is_named_in_advance(index: DocumentIndex, plan: str, named: str, paths: list[str]) -> bool:
    history, needle = index.history, globs.literal_prefix(named)
    try:
        naming = [each.commit for each in index.draft(plan).versions if needle in history.text(each.new)]
    except MissingObject:
        return False
    # A plan that came in a plain result's own commit is no better for being left out of the audit.
    together = set(index.first_commits(plan)).intersection(naming)
    return all(
        history.graph.follows(commit, naming) or (commit in together and is_labelled_result(path))
        for path in paths
        for commit in index.moves.trail(path).commits
    )


def _are_related(plan: str, result: str) -> bool:
    """Whether two files share a study folder or a word, and do not count differently, as `rung1` and `rung2` do."""
    ours, theirs = (names.without_roles(names.without_dates(names.words(path))) for path in (plan, result))
    our_numbers, their_numbers = names.numbers(ours), names.numbers(theirs)
    if any(our_numbers[series].isdisjoint(their_numbers[series]) for series in our_numbers.keys() & their_numbers):
        return False
    return names.home(plan) == names.home(result) or len(set(ours) & set(theirs)) > 1


def _is_citable(index: DocumentIndex, path: str, labels: set[str | None]) -> bool:
    if "registered" in labels:
        return not (names.names_result(path) or names.is_overview(path))
    return could_be_plan(index, path)


def _resolve(index: DocumentIndex, name: str, citing: str, plans: Collection[str]) -> str | None:
    """The one document that a file name, or a plan's ID or stem, means."""
    if "." in name:
        found = index.resolve(name, citing)
    else:
        own = names.split_words(name)
        found = [path for path in plans if own in (names.words(path), names.without_dates(names.plan_key(path)))]
        if not found and any(map(names.is_numbered, own)):
            found = [path for path in plans if names.words(path)[: len(own)] == own]
    latest = found if len(found) == 1 and index.exists(found[0]) else index.latest(found)
    return latest[0] if len(latest) == 1 and citing not in latest else None
