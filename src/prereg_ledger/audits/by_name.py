"""Pairs results with plans by their names and titles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from prereg_ledger.audits import contents, names
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.plans import could_be_plan
from prereg_ledger.audits.results import is_labelled_result
from prereg_ledger.report.audits import PairedBy

Pair = tuple[str, str, PairedBy]
"""A plan's file, a result, and the sign that ties them."""
_SHORTEST_TITLE = 4


def pair_by_stem(index: DocumentIndex, plans: list[str], possible: list[str], results: Iterable[str]) -> Iterator[Pair]:
    """A result may make a plan of one of the `possible` documents, if it is named after it."""
    known = set(plans)
    by_key: dict[names.Words, list[str]] = defaultdict(list)
    by_id: dict[names.Words, list[str]] = defaultdict(list)
    for path in (*plans, *possible):
        key = names.plan_key(path)
        by_key[key].append(path)
        if (undated := names.without_dates(key)) and undated != key:
            by_key[undated].append(path)
        for length in range(1, len(undated)):
            if names.is_numbered(undated[length - 1]) and not undated[length][0].isdigit():
                by_id[undated[:length]].append(path)

    def usable(paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path in known or could_be_plan(index, path)]

    def rank(path: str) -> tuple[bool, bool, int]:
        """`X_PREREG.md` outranks `X_SPEC.md`, its own PDF, and a name that has been deleted."""
        return not index.exists(path), names.PREREG not in names.words(path), names.format_rank(path)

    for path in filter(is_labelled_result, results):
        named, folder, keys = names.names_result(path), names.folder_of(path), names.result_keys(path)
        keys += filter(None, [names.without_dates(keys[0])])
        beside = (usable(each for each in by_key.get(key, ()) if names.folder_of(each) == folder) for key in keys)
        if named and (partners := next(filter(None, beside), None)):
            yield min(partners, key=rank), path, "same-stem"
            continue
        # Away from the plan's folder, or by its number alone, a name must leave no choice.
        key = names.without_dates(keys[0])
        is_distinctive = len(key) > 1 or any(map(names.is_numbered, key))
        if not is_distinctive or names.names_plan(path):
            continue
        tables: dict[PairedBy, dict[names.Words, list[str]]] = {"same-stem": by_key, "same-id": by_id}
        for sign, table in tables.items():
            near = usable(each for each in table.get(key, ()) if names.home(each) == names.home(path))
            if len(partners := index.latest(near)) == 1:
                yield partners[0], path, sign
                break


def pair_by_title(index: DocumentIndex, plans: list[str], write_ups: Iterable[str]) -> Iterator[Pair]:
    """A write-up whose title starts with the whole of one plan's title, and adds no number to it."""
    by_title: dict[names.Words, list[str]] = defaultdict(list)
    for path in plans:
        by_title[_subject(index, path)].append(path)
    for path in write_ups:
        own = _subject(index, path)
        for length in range(len(own), _SHORTEST_TITLE - 1, -1):
            if partners := by_title.get(own[:length]):
                if len(partners) == 1 and len(own) - length <= 1:
                    yield partners[0], path, "same-title"
                break
            if names.is_numbered(own[length - 1]):
                break


def pair_siblings(paired: dict[str, str], results: Iterable[str]) -> Iterator[Pair]:
    """`gain_results.json` belongs where `GAIN_RESULTS.md` does. `paired` gives each write-up's plan."""

    def key(path: str) -> tuple[str, names.Words]:
        return names.home(path), names.without_dates(names.result_keys(path)[0])

    plans: dict[tuple[str, names.Words], set[str]] = defaultdict(set)
    for path, plan in paired.items():
        plans[key(path)].add(plan)
    for path in filter(is_labelled_result, results):
        if key(path)[1] and len(owners := plans.get(key(path), ())) == 1:
            yield min(owners), path, "sibling"


def _subject(index: DocumentIndex, path: str) -> names.Words:
    return names.without_dates(names.without_roles(contents.title_words(index.prose(path))))
