"""Finds predictions that have no label and no section: by their wording, or by a table's column."""

import re

from prereg_ledger.records.items import as_item, wholes
from prereg_ledger.records.model import Item
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.records.sentences import saying
from prereg_ledger.text.patterns import pattern

STATES = pattern(
    r"\b(?:(?:we|I) (?:\w+ ){0,2}(?:hypothesi[sz]ed?|predict(?:ed)?(?= that|:| an? )|(?:expect|anticipate)(?= that|:)"
    r"|(?:expect|predict)(?=, [^,.]{1,60}, that ))"
    r"|(?:it is|it was|is|are) (?:hypothesi[sz]ed|predicted that|expected that)"
    r"|(?:hypothes[ie]s|predictions?|expectations?) (?:is|are|was|states|predicts)(?: that|:)"
    r"|(?:tests?|with) the (?:\w+ )?(?:hypothes[ie]s|predictions?) that"
    r"|(?:I am|I.m|we are|we.re) predicting"
    r"|wir (?:\w+ ){0,2}(?:erwarten|vermuten|nehmen an|gehen davon aus)|(?:erwarten|vermuten) wir"
    r"|es wird (?:erwartet|angenommen|vermutet)|(?:esperamos|predecimos|hipotetizamos|se espera) que)",
    re.I,
)
IN_PASSING = pattern(r"\((?:(?i:(?:\w+ )?(?:hypothes(?:is|e)|hip[óo]tesis)) |H)(\d{1,2}(?:\.\d{1,2})?[a-zA-Z]?)\)")
_MARKED = pattern(r"(?:Predicted|Prediction|Expectation)(?: for [^:.]{1,40})?: \S")
_ANNOUNCES = pattern(
    r"\b(?:following|our|declared|registered|two|three|four|five) (?:\w+ )?(?:hypotheses|predictions)\b[^.:]{0,60}:$",
    re.I,
)
_GUESSES = pattern(
    r"\b(?:we|I) (?:\w+ )?(?:expect|predict|anticipate|(?:think|believe|bet|suspect)(?=.{0,200}(?: will|['’]ll) ))\b"
    r"|\b(?:is|are) (?:expected|predicted) to\b",
    re.I,
)
_EFFECT = pattern(
    r"\b(?:more|less|fewer|higher|lower|greater|larger|smaller|faster|slower|stronger|weaker|better|worse|outperform"
    r"|(?:in|de)crease|improve|reduce|differ|(?:cor)?relat|associat|effect|interact)\w*",
    re.I,
)
_LOGISTICS = pattern(
    r"\b(?:recruit|sample size|power|attrition|drop-?outs?|exclu|missing|data collection|minutes)", re.I
)
_CUES = (
    r"hypothes|predic|expect|anticip|think|believe|i bet|suspect|\(h\d"
    r"|erwart|vermut|nehmen an|davon aus|angenommen|espera|predec|hip[óo]te"
)
_COLUMN = pattern(
    r"(?:(?:our|my) )?(?:predictions?|predicted|expected (?:direction|sign|effect))(?: (?:for|of) .*)?", re.I
)


def in_sentences(prose: list[list[Passage]]) -> list[Item]:
    """The sentences that predict, or each item of a list that is announced as the predictions."""
    items: list[Item] = []
    for whole in prose:
        if len(whole) > 1 and whole[1].form == "item" and _ANNOUNCES.search(whole[0].text[-200:]):
            items += map(as_item, wholes(whole[1:]))
        else:
            items += saying([whole], _predicts, _CUES)
    return items


def marked(prose: list[list[Passage]]) -> list[Item]:
    """The sentences that open with `Predicted:`, and the rows of a table with such a column."""
    found = [passage for whole in prose for passage in whole if passage.form in ("paragraph", "item", "row")]
    rows = [as_item([row]) for row in found if any(map(_COLUMN.fullmatch, row.header))]
    return saying(([passage] for passage in found), _MARKED.match, "predict|expectation") + rows


def _predicts(sentence: str) -> bool:
    """`We expect` alone may speak of the study's course, so it must go on to an effect."""
    if STATES.search(sentence) or IN_PASSING.search(sentence):
        return True
    guess = _GUESSES.search(sentence)
    return bool(guess and _EFFECT.search(sentence, guess.end()) and not _LOGISTICS.search(sentence))
