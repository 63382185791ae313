"""Fitting edits into a budget."""

import random
import re

import pytest

from prereg_ledger.render.changes import changes_within, fair_share
from prereg_ledger.report.evidence import Edit

WORDS = ["the", "arm", "beats", "control.", "by", "at", "least", "points\n", "\n## Part\n"]


@pytest.mark.parametrize("seed", range(20))
def test_no_changed_number_is_dropped(seed):
    chance = random.Random(seed)

    def words(count):
        return [f"{chance.random():.6f}" if chance.random() < 0.03 else chance.choice(WORDS) for _ in range(count)]

    before = words(600)
    after = list(before)
    for _ in range(25):
        at = chance.randrange(len(after))
        after[at : at + chance.choice([0, 1, 1, 40])] = words(chance.choice([0, 1, 1, 80]))
    edit = Edit("", "", " ".join(before), " ".join(after), "unknown")
    ((change,),) = changes_within([[edit]], chance.choice([0, 3000]))
    for kind, gone in ("removed", set(before) - set(after)), ("added", set(after) - set(before)):
        shown = " ".join(passage.words(kind) for passage in change.passages).split()
        assert {word for word in gone if re.match(r"\d", word)} <= set(shown)
    assert change.shortened


def test_small_items_leave_their_share_to_large_ones():
    assert fair_share([10, 500, 900], 310) == 150
    assert fair_share([10, 500], 600) == 500
