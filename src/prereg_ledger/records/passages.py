"""A plan's prose as a flat list of passages, each with the section and the topic that it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from prereg_ledger.records import forms
from prereg_ledger.records.items import SENTENCE_END, labelled
from prereg_ledger.records.paragraphs import Passage, parse
from prereg_ledger.records.topics import Topic, heading_topic, named_topic, title_of
from prereg_ledger.text.lines import plain
from prereg_ledger.text.patterns import pattern

_UNMARKED = 7
"""The level of a heading that is only bold or short: below all of Markdown's."""
_LABEL = pattern(r"\*\*([^*\n]{1,80})\*\*|\*([^*\n]{1,60})\*|([^\n:.—*]{1,60})(?::(?:\s|$)|\. | —|\t|\* )")
_NUMBERED_QUESTION = pattern(r"\*\*\d{1,2}[.)] [^*]{1,200}[.?]\*\*")
_FIELD = pattern(r"[*_]{0,2}\w[\w ()-]{0,30}[*_]{0,2}:[*_]{0,2}(?:\s|$)")
_NUMBERED_CLAIM = r"[*_(]{0,3}(?:H ?|(?:Hypothes[ie]s?|Hip[óo]tesis|Prediction) )\d{1,2}(?:\.\d)?[a-z]?"
_NEXT_CLAIM = pattern(
    rf"(?:(?<=\n)|(?<=[.:;] )|(?<=[.:;]  ))(?={_NUMBERED_CLAIM}[*_]{{0,2}}(?: \([^()]{{1,60}}\))?[*_]{{0,2}}"
    r"(?::| [—–-] |[.)][*_]{0,2} +[A-Z]))"
)


def passages(lines: list[str], numbers: list[int]) -> list[Passage]:
    """All passages, a form's prompts among them."""
    parsed = list(parse(lines, numbers))
    marked = sum(passage.form == "heading" for passage in parsed) > 1
    found = [
        _as_heading(part, marked and not _is_lone_item(parsed, at))
        for at, passage in enumerate(parsed)
        for part in _split(passage)
    ]
    _place_in_sections(found)
    return found


def answers(found: list[Passage]) -> list[Passage]:
    """Without a form's guidance and placeholders. Guidance stands at the start of a section."""
    kept, at_start = [], True
    for passage in found:
        if passage.form == "heading":
            at_start = True
        elif passage.form in ("paragraph", "item"):
            if (at_start and forms.is_guidance(passage.text)) or _is_placeholder(passage):
                continue
            at_start = False
        kept.append(passage)
    _follow_labels(kept)
    return kept


def _is_placeholder(passage: Passage) -> bool:
    """Also after a label: `**Sample size** Enter your response here.`"""
    answer = passage.text.removeprefix(label_of(passage)).lstrip(":.* ")
    return forms.is_placeholder(passage.text) or (bool(answer) and forms.is_placeholder(answer))


def label_of(passage: Passage) -> str:
    """The words that open a paragraph as its name: `Sample size` in `**Sample size.** We test 120.`"""
    found = _LABEL.match(passage.raw)
    return plain(found[1] or found[2] or found[3]).strip(":. ") if found else ""


def _split(passage: Passage) -> Iterator[Passage]:
    """Text without blank lines runs together what are several things: a question and its answer, or H1 and H2."""
    if passage.form not in ("heading", "paragraph", "item"):
        yield passage
        return
    form, line, counted = passage.form, passage.line, 0
    for offset, text, topic in forms.split_questions(passage.raw):
        for start, end in pairwise([0, len(text)] if topic or form == "heading" else _breaks(text)):
            part = text[start:end].strip()
            if not part:
                continue
            begins = offset + text.index(part, start)
            line, counted = line + passage.raw.count("\n", counted, begins), begins
            if topic:
                yield Passage("heading", part, line, level=passage.level or _UNMARKED, topic=topic)
                form, passage = "paragraph", replace(passage, depth=0, level=0)
            else:
                yield replace(passage, form=form, raw=part, line=line)


def _breaks(text: str) -> list[int]:
    offsets, offset, above = {0, len(text)}, 0, ""
    offsets.update(found.start() for found in _NEXT_CLAIM.finditer(text))
    for line in text.split("\n") if "\n" in text else []:
        opens = not line.lstrip("*")[:1].islower()
        if opens and len(line) < 60 and not SENTENCE_END.search(line) and _is_only_a_topic(plain(line)):
            offsets.update((offset, offset + len(line)))
        elif _FIELD.match(line) and (_FIELD.match(above) or (opens and named_topic(plain(line).partition(":")[0]))):
            offsets.add(offset)
        offset, above = offset + len(line) + 1, line
    return sorted(offsets)


def _is_only_a_topic(text: str) -> bool:
    return not (text.endswith(",") or re.search(r"[:—–] *\S| - ", text)) and named_topic(text) is not None


def _is_lone_item(parsed: list[Passage], at: int) -> bool:
    """`3. Hypotheses` between paragraphs is a numbered heading, and no list."""
    neighbours = parsed[max(at - 1, 0) : at] + parsed[at + 1 : at + 2]
    return parsed[at].form == "item" and all(each.form != "item" for each in neighbours)


def _as_heading(passage: Passage, marked: bool) -> Passage:
    """Word, PDF and pasted forms have headings that are only bold, or only short. `marked` text has real ones too."""
    if passage.form == "paragraph" and _NUMBERED_QUESTION.fullmatch(passage.raw) and forms.is_asking(passage.text):
        return Passage(
            "heading", passage.raw, passage.line, level=_UNMARKED, topic=heading_topic(passage.text) or "other"
        )
    if passage.form not in ("paragraph", "item") or len(passage.raw) > 100 or "\n" in passage.raw:
        return passage
    text, bold = passage.text, bool(re.fullmatch(r"\*\*[^*]+\*\*:?", passage.raw))
    if not text or text[0].islower():
        return passage
    if re.fullmatch(r"[^*.:]+\*", text):  # How a form marks a field that is required.
        is_heading = True
    elif _is_only_a_topic(text):
        is_heading = bold or (not marked if passage.form == "item" else not (marked and text.endswith(":")))
    else:
        short = title_of(text).count(" ") < (8 if bold else 4) and not re.search(r"[.!?,;:]$|[=<>]", text)
        is_heading = (
            short and passage.form == "paragraph" and (bold or (not marked and text.replace(" ", "").isalpha()))
        )
    return Passage("heading", passage.raw, passage.line, level=_UNMARKED) if is_heading else passage


def _place_in_sections(found: list[Passage]) -> None:
    """A passage has the topic of the nearest heading above it that has one."""
    open_headings: list[Passage] = []
    titled = False
    for position, passage in enumerate(found):
        if passage.form == "heading":
            is_title = not titled and passage.level == 1 and not (passage.topic or named_topic(passage.text))
            titled = True
            if is_title:
                continue
            own: Topic | None = passage.topic or heading_topic(passage.text)
            if passage.level == _UNMARKED and open_headings and not own:
                # A bold line right below another is its subheading, and so are those that follow.
                passage.level += open_headings[-1].level > _UNMARKED or open_headings[-1] is found[position - 1]
            open_headings = [heading for heading in open_headings if heading.level < passage.level]
            # `Hypothesis 1` inside the analysis plan heads the test of that hypothesis.
            refers_back = own == "hypotheses" and re.search(r"[sS] (?:\d|[IVX]+\b)", passage.text)
            passage.topic = None if refers_back and open_headings and open_headings[-1].topic == "analysis" else own
        if open_headings:
            passage.section, passage.topic = open_headings[-1].text[:80], passage.topic or open_headings[-1].topic
        if passage.form == "heading":
            open_headings.append(passage)


def _follow_labels(found: list[Passage]) -> None:
    """A label such as `Sample size:` outranks the section, for its own item."""
    for topic, item in labelled(found, _topic_of_label):
        for passage in item:
            passage.topic = topic


def _topic_of_label(passage: Passage) -> Topic | None:
    topic = named_topic(label_of(passage)) if passage.form in ("paragraph", "item", "row") else None
    # `Participants:` inside a section on exclusions is about exclusions.
    is_vague = topic in ("other", "sampling") and passage.topic not in (None, "hypotheses")
    return None if is_vague else topic
