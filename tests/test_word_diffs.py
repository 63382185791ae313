"""Differences word by word."""

import random
import textwrap

from prereg_ledger.text.diffs import Hunk, Span, marked, same_words, word_diff

TEXT = "We test 120 people. Each of them naps for twenty minutes, and then recalls a list of thirty words."


def test_wrapping_changes_no_word():
    wrapped = textwrap.fill(TEXT, 30)
    assert same_words(TEXT, wrapped) and word_diff(TEXT, wrapped) == []


def test_a_change_is_found_in_rewrapped_text():
    hunks = word_diff(TEXT, textwrap.fill(TEXT.replace("thirty", "ten"), 30), context=1)
    spans = Span("same", "of"), Span("removed", "thirty"), Span("added", "ten"), Span("same", "words.")
    assert hunks == [Hunk(1, 3, spans)]
    assert marked(hunks) == "@@ -1 +3 @@\nof [-thirty-] {+ten+}\nwords.\n"


def test_spans_give_back_both_texts():
    chance = random.Random(1)
    for _ in range(300):
        old, new = (" ".join(chance.choices(["a", "b.", "c\n", "d:"], k=chance.randrange(12))) for _ in range(2))
        spans = [span for hunk in word_diff(old, new, context=99) for span in hunk.spans]
        assert bool(spans) != same_words(old, new)
        if spans:
            assert same_words(" ".join(span.text for span in spans if span.kind != "added"), old)
            assert same_words(" ".join(span.text for span in spans if span.kind != "removed"), new)


def test_marks_keep_the_line_breaks():
    old = "One.\n\nWe test 120\n\n# Next\n"
    assert (
        marked(word_diff(old, old.replace("120", "80"), context=2)) == "@@ -3 +3 @@\nWe test [-120-] {+80+}\n# Next\n"
    )
