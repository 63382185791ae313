"""Pairs results with records by their names alone."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator

from prereg_ledger.audits import names
from prereg_ledger.audits.shelf import Shelf

_Key = tuple[str, ...]


def pair_by_name(shelf: Shelf, records: Collection[str], may_add: bool) -> Iterator[tuple[str, str, str]]:
    """Record, result and rule. With `may_add`, a result may make a record of the plan that it is named after."""
    known = set(records)
    plans = [
        path
        for path in (shelf.documents if may_add else ())
        if path not in known and names.names_plan(path) and names.has_suffix(path, names.DOCUMENTS)
    ]
    by_key: dict[_Key, list[str]] = defaultdict(list)
    by_id: dict[_Key, list[str]] = defaultdict(list)
    for path in (*records, *plans):
        key = names.record_key(path)
        by_key[key].append(path)
        for length in range(1, len(key)):
            if names.is_numbered(key[length - 1]) and not key[length][0].isdigit():
                by_id[key[:length]].append(path)

    def usable(paths: list[str]) -> list[str]:
        return [path for path in paths if path in known or shelf.could_be_record(path)]

    def rank(path: str) -> tuple[bool, ...]:
        """`X_PREREG.md` outranks `X_SPEC.md`, its own PDF, and a name that has been deleted."""
        gone, words = not shelf.history.now(path), names.words(path)
        return gone, names.PREREG not in words, not names.has_suffix(path, names.PROSE)

    for path in shelf.documents:
        named, folder = names.names_result(path), posixpath.dirname(path)
        if path in known or not (named or names.in_result_folder(path)):
            continue
        keys = names.result_keys(path) if named else [names.words(path)]
        beside = (usable([each for each in by_key.get(key, ()) if posixpath.dirname(each) == folder]) for key in keys)
        if named and (partners := next(filter(None, beside), None)):
            yield min(partners, key=rank), path, "same-stem"
        elif keys[0] and not names.names_plan(path):
            # Away from the record's folder, or by its number alone, a name must leave no choice.
            distinctive = len(keys[0]) > 1 or names.is_numbered(keys[0][0])
            for rule, index in ("same-stem", by_key), ("same-id", by_id):
                near = [each for each in index.get(keys[0], ()) if distinctive and names.are_neighbours(each, path)]
                if len(partners := shelf.latest(usable(near))) == 1:
                    yield partners[0], path, rule
                    break
