"""Finds rows of means or totals among the rows of data.

A label alone is not proof: `mean` is also a kind of pooling, and `SE` is a country. A row is taken for a summary when
its label stands among numbers, when it closes the table, when its column has both a mean and a standard deviation, or
when its figures are that statistic of the other rows. A closing row with no label at all is judged by its figures.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from prereg_ledger.gates import statistics
from prereg_ledger.gates.tables.cells import Cell, Field, column_name

Statistic = Callable[[list[Decimal]], Decimal | int]
Grouping = Callable[[int], list[int]]
Columns = dict[Field, list[Cell]]


class _Label(NamedTuple):
    pattern: str
    statistics: tuple[Statistic, ...]
    """What the word may stand for."""
    is_telling: bool
    """Whether it is seldom a label of data."""


def _population_variance(values: list[Decimal]) -> Decimal:
    """NumPy's default, which divides by n."""
    return statistics.variance(values) * (len(values) - 1) / len(values)


_SPREADS = (statistics.sd, lambda values: _population_variance(values).sqrt())
_LABELS = [
    _Label(r"(?:grand |sub)?totals?|sum|(?-i:All|ALL)|overall|gesamt|summe", (sum, statistics.mean), True),
    _Label(
        r"(?:overall |grand |macro[ _-]?|micro[ _-]?|weighted[ _-]?)?(?:mean|average|avg)|mittelwert",
        (statistics.mean,),
        True,
    ),
    _Label(r"median", (statistics.median,), True),
    _Label(r"std|st(?:d|andard)?[ ._]*dev(?:iation)?", _SPREADS, True),
    _Label(r"std[ ._]*err(?:or)?|standard error", (statistics.se,), True),
    _Label(r"(?:mean|average|avg)(?: ?[(±].*| (?:over|across|of) .*|[ _-]all)", (statistics.mean,), False),
    _Label(r"sd", _SPREADS, False),
    _Label(r"sem?", (statistics.se,), False),
    _Label(r"var(?:iance)?", (statistics.variance, _population_variance), False),
    _Label(r"all", (sum, statistics.mean), False),
    _Label(r"count", (len,), False),
    _Label(r"min(?:imum)?", (min,), False),
    _Label(r"max(?:imum)?", (max,), False),
]
_ANY_LABEL = re.compile(rf"^[ \t]*(?:{'|'.join(f'({label.pattern})' for label in _LABELS)})[ \t.:]*$", re.I | re.M)
_ROWS_TRIED = 20
_CLOSING_ROWS = 3
_FEWEST_ROWS_ABOVE = 3
_ROUNDING = Decimal("0.005")


def summary_labels(texts: Iterable[str]) -> set[str]:
    """The texts that could label a summary."""
    return {found[0].strip() for found in _ANY_LABEL.finditer("\n".join(texts))}


def find_summaries(
    columns: Columns, wanted: Collection[str], labels: dict[str, frozenset[str]], in_order: bool
) -> dict[int, str]:
    """Each summary row, with its label.

    `wanted` names the columns that gates read, and `labels` the words that the protocol expects in each column.
    `in_order` is false where each row is a file, so that being last means nothing.
    """
    numeric = {field: cells for field, cells in columns.items() if _is_numeric(cells) and field != ("",)}
    figures = [cells for field, cells in numeric.items() if column_name(field) in wanted] or list(numeric.values())
    labelled = {field: cells for field, cells in columns.items() if str in set(map(type, cells))}
    found: dict[int, str] = {}
    for field, cells in labelled.items():
        others = [each for name, each in labelled.items() if name != field]
        for word, rows in _summaries_in(cells, others, figures, in_order):
            if word not in labels.get(column_name(field), ()):
                found |= dict.fromkeys(rows, word)
    return found


def unlabelled_summary(figures: list[list[Cell]], all_columns: Callable[[], Columns]) -> int | None:
    """A closing row that holds the mean or sum of the rows above it, and lacks what names each of those.

    `to_csv(index=False)` drops the label of `df.loc["mean"]`, and a spreadsheet's formula often has none.
    """
    figures = list(filter(_is_numeric, figures))
    if not figures:
        return None
    for row in _rows_near_mean_or_sum(figures[0]):
        agrees = any(_agrees(statistic, [row], _rows_above, figures) for statistic in (statistics.mean, sum))
        if agrees and _lacks_name(row, [cells for cells in all_columns().values() if cells not in figures]):
            return row
    return None


def _rows_near_mean_or_sum(cells: list[Cell]) -> Iterator[int]:
    """A quick look at the closing rows, since every table passes through it."""
    first = max(len(cells) - _CLOSING_ROWS, _FEWEST_ROWS_ABOVE)
    above = [cell for cell in cells[:first] if type(cell) is Decimal]
    total, count = sum(above, Decimal(0)), len(above)
    for row, cell in enumerate(cells[first:], first):
        if isinstance(cell, Decimal):
            if count and any(abs(cell - each) <= _ROUNDING + abs(each) / 10**9 for each in (total, total / count)):
                yield row
            total, count = total + cell, count + 1


def _rows_above(row: int) -> list[int]:
    return list(range(row))


def _lacks_name(row: int, columns: list[list[Cell]]) -> bool:
    """The rows above are named by their columns of text or, without any, by a column of different whole numbers."""
    if texts := [cells for cells in columns if set(map(type, cells[:row])) == {str}]:
        return all(cells[row] is None for cells in texts)
    for cells in columns:
        whole = {cell for cell in cells[:row] if isinstance(cell, Decimal) and cell == cell.to_integral_value()}
        if len(whole) == row and all(abs(cell.adjusted()) < 100 and cell.is_finite() for cell in whole):
            mean = statistics.mean(list(whole))
            if cells[row] is None or (cells[row] == mean and (mean in whole or mean != mean.to_integral_value())):
                return True
    return False


def _summaries_in(
    cells: list[Cell], other_labels: list[list[Cell]], figures: list[list[Cell]], in_order: bool
) -> Iterator[tuple[str, list[int]]]:
    """The words of one column that label a summary, with their rows."""
    meanings = {word: _meaning(word) for word in summary_labels(cell for cell in set(cells) if isinstance(cell, str))}
    plain = [row for row, cell in enumerate(cells) if cell not in meanings]
    among_numbers = _is_numeric([cells[row] for row in plain])
    has_mean_and_sd = {(statistics.mean,), _SPREADS} <= {label.statistics for label in meanings.values()}
    marked: dict[str, list[int]] = defaultdict(list)
    for row, cell in enumerate(cells):
        if isinstance(cell, str) and cell in meanings:
            marked[cell].append(row)
    for word, rows in marked.items():
        label = meanings[word]
        closes = in_order and len(rows) == 1 and bool(plain) and rows[0] > plain[-1]
        is_footer = closes and len(plain) > 1 and all(meanings[str(each)].is_telling for each in cells[rows[0] :])
        if has_mean_and_sd or is_footer or (among_numbers and (label.is_telling or closes)):
            yield word, rows
        # In data of few values, many a row equals the least or the greatest by chance.
        elif closes or label.statistics not in ((min,), (max,)):
            ways = product(label.statistics, _groupings(plain, other_labels))
            if any(_agrees(statistic, rows[:_ROWS_TRIED], group_of, figures) for statistic, group_of in ways):
                yield word, rows


def _meaning(word: str) -> _Label:
    found = _ANY_LABEL.match(word)
    assert found and found.lastindex
    return _LABELS[found.lastindex - 1]


def _is_numeric(cells: list[Cell]) -> bool:
    return set(map(type, cells)) - {type(None)} == {Decimal}


def _groupings(plain: list[int], labelled: list[list[Cell]]) -> list[Grouping]:
    """What each row may sum up: all rows of data, the run of them above it, or those with its other labels."""
    is_plain = set(plain)

    def run_above(row: int) -> list[int]:
        end = next((at for at in range(row, 0, -1) if at - 1 in is_plain), 0)
        return list(range(next((at for at in range(end, 0, -1) if at - 1 not in is_plain), 0), end))

    def alike(row: int) -> list[int]:
        group = plain
        for cells in labelled:
            if cells[row] is not None:
                group = [at for at in group if cells[at] == cells[row]]
        return group

    return [lambda _: plain, run_above, alike]


def _agrees(statistic: Statistic, rows: list[int], group_of: Grouping, figures: list[list[Cell]]) -> bool:
    """Whether every figure of these rows is the statistic of its group, at the precision that it is printed with."""
    compared = False
    for row in rows:
        group = group_of(row)
        for cells in figures:
            printed = cells[row]
            values = [cell for at in group if isinstance(cell := cells[at], Decimal)]
            if not isinstance(printed, Decimal) or not values or min(values) == max(values):
                continue
            if not all(value.is_finite() and abs(value.adjusted()) < 400 for value in [printed, *values]):
                return False
            places = -int(printed.normalize().as_tuple().exponent)
            rounding = Decimal(5).scaleb(-max(places, 2) - 1) if places > 0 else 0
            if abs(printed - statistic(values)) > rounding + abs(printed).scaleb(-12):
                return False
            compared = True
    return compared
