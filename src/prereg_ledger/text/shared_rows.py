"""Finds, among many texts, those whose rows are all in another, without comparing every pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from prereg_ledger.text import gist

_END_LENGTHS = (1, 2, 4, 8, 16, 32, 64)


def shared_rows(texts: dict[str, bytes]) -> Iterator[tuple[str, str, bool]]:
    """Each text with a possible source, and whether their rows are the same.

    Otherwise one has all of the other's rows, and at most as many again. Their order counts unless they hold
    measurements: two people's answers may be the same values in another order.
    """
    distinct = {name: frozenset(map(hash, gist.rows(data))) for name, data in texts.items()}
    counts = Counter(row for rows in distinct.values() for row in rows)
    # Whatever holds all of a text's rows holds its rarest one.
    parts: dict[int, dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, rows in distinct.items():
        if rows and counts[rarest := min(rows, key=counts.__getitem__)] > 1 and gist.is_distinctive(texts[name]):
            for sign in _signs_of_part(texts[name]):
                parts[rarest][sign].append(name)
    for whole, rows in distinct.items():
        if not (shared := rows.intersection(parts)):
            continue
        signs = _signs_of_whole(texts[whole])
        for part in sorted({part for row in shared for sign in signs for part in parts[row].get(sign, ())} - {whole}):
            added = _added_rows(texts[part], texts[whole]) if distinct[part] <= rows else None
            if added == 0:
                yield part, whole, True
            elif added and gist.has_figures(texts[part]):
                yield part, whole, False
                # Settings that a result repeats beside its own values are not its source.
                if not gist.is_one_object(texts[part]) or gist.has_measurements(texts[part]):
                    yield whole, part, False


def _signs_of_part(data: bytes) -> list[object]:
    """Where order counts, a text that holds this one has the same gist, start or end."""
    if gist.has_measurements(data):
        return [None]
    rows = gist.rows(data)
    length = max(each for each in _END_LENGTHS if each == 1 or 2 * each <= len(rows))
    return [gist.gist(data), *_ends(rows, length)]


def _signs_of_whole(data: bytes) -> list[object]:
    rows = gist.rows(data)
    return [None, gist.gist(data), *(end for length in _END_LENGTHS for end in _ends(rows, length))]


def _ends(rows: list[bytes], length: int) -> list[int]:
    return [hash(("start", *rows[:length])), hash(("end", *rows[-length:]))]


def _added_rows(part: bytes, whole: bytes) -> int | None:
    few, many = gist.rows(part), gist.rows(whole)
    remaining = iter(many)
    is_within = Counter(few) <= Counter(many) if gist.has_measurements(part) else all(row in remaining for row in few)
    if is_within and len(many) <= 2 * len(few):
        return len(many) - len(few)
    return 0 if len(few) == len(many) and gist.gist(part) == gist.gist(whole) else None
