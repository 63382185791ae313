"""Tells a form that nobody filled in from a plan."""

import re

from prereg_ledger.ledger.frontmatter import body_start
from prereg_ledger.records.formats.markdown import without_comments
from prereg_ledger.records.forms import is_guidance, is_placeholder, split_questions
from prereg_ledger.records.hypotheses import is_stated_in_heading, name_of
from prereg_ledger.records.paragraphs import Passage
from prereg_ledger.records.passages import answers, passages
from prereg_ledger.records.topics import heading_topic
from prereg_ledger.text.patterns import pattern

_LONGEST_FORM = 200_000
_PROMPTS_OF_A_FORM = 5
_DESIGN = ("hypotheses", "sample_size", "outcomes", "exclusions", "analysis")
_CHOICES = pattern(r"study type|type of study|blinding|^existing data|^data collection$", re.I)
_ABOUT_THE_FILE = pattern(
    r"(?:date|authors?|title|status|created|datum|fecha)\b[^:]{0,12}:|[\W\d]*$|[\w ]{1,40}:$", re.I
)


def is_blank_form(text: str) -> bool:
    """Whether the text asks for a study's design, and holds nothing but a title, questions and prompts."""
    if len(text) > _LONGEST_FORM:
        return False
    body = without_comments(text[body_start(text) :])
    if any(map(_is_plain_statement, re.split(r"(?im)^#.*blinding", body)[0].split("\n\n"))):
        return False
    lines = body.split("\n")
    found = passages(lines, list(range(1, len(lines) + 1)))
    is_form = len(found) - len(answers(found)) >= _PROMPTS_OF_A_FORM
    return any(passage.topic in _DESIGN for passage in found) and not _has_answer(found, is_form)


def _is_plain_statement(paragraph: str) -> bool:
    """A sentence that is surely an answer. Nearly every plan has one, which spares parsing it."""
    if not (paragraph[:1].isalpha() and paragraph.endswith(".")) or _ABOUT_THE_FILE.match(paragraph):
        return False
    parts = [paragraph, *paragraph.split("\n"), re.split(r"[:.*] ", paragraph)[-1]]
    is_prompt = any(is_guidance(part) or is_placeholder(part) for part in parts)
    return not is_prompt and not any(topic for _, _, topic in split_questions(paragraph))


def _has_answer(found: list[Passage], is_form: bool) -> bool:
    has_title = bool(found) and found[0].form == "paragraph" and not (found[0].topic or found[0].text.endswith("."))
    return any(_says_something(passage, is_form) for passage in answers(found[has_title:]))


def _says_something(passage: Passage, is_form: bool) -> bool:
    if passage.form == "heading":
        is_subheading = passage.topic == "hypotheses" and not (heading_topic(passage.text) or "?" in passage.text)
        is_claim = name_of(passage) or (is_subheading and not is_form)
        return is_stated_in_heading(passage) or bool(is_claim and passage.text.count(" ") > 1)
    if passage.topic in _DESIGN and re.search(r"\d", passage.text):
        return True
    # What stands under `Study type` or `Blinding` is the form's own list of choices.
    is_listed = passage.form == "item" or _CHOICES.search(passage.section)
    is_choice = is_form and is_listed and passage.topic not in _DESIGN
    only_code = passage.form == "program" or re.fullmatch(r"`r [^`]*`", passage.raw)
    return not (is_choice or (is_form and only_code) or _ABOUT_THE_FILE.match(passage.text))
