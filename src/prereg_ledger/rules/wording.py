"""Rules on what results and public pages say: the verdicts that they declare, and forbidden phrases."""

import json
import re
from collections.abc import Iterator

from prereg_ledger.core import protocols
from prereg_ledger.core.history import History, MissingObject
from prereg_ledger.core.model import Result, Study
from prereg_ledger.judgement.model import Breach, Judgement
from prereg_ledger.ledger.protocol import ForbiddenPhrase
from prereg_ledger.rules.registry import rule
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import canonical, is_opaque, line_at
from prereg_ledger.text.lines import plain, scan
from prereg_ledger.text.patterns import pattern

_DECLARATION = pattern(
    r"[\W\d]{0,8}(?:(?:final|overall|primary) |([\w.-]+) )?verdict"
    r"(?: (?:for |on )?\(?([\w.-]+)\)?)?\s*(?:[:=|—]\W*(.*))?$",
    re.I,
)
_QUOTED = pattern(r'"[^"]{0,400}"|“[^“”]{0,400}”|‘[^‘’]{0,400}’|«[^«»]{0,400}»|`[^`\n]{0,400}`')


@rule(
    "verdict-mismatch",
    "error",
    meaning="A result declares a verdict other than the computed one, or outside the vocabulary.",
    why="The frozen rule decides the verdict.",
    remedy="Correct the result. `prereg verdict ID` shows each gate.",
)
def verdict_mismatch(judgement: Judgement) -> Iterator[Breach]:
    for study in judgement.judged:
        yield from _mismatches(judgement.history, study, _computed(judgement, study))


@rule(
    "forbidden-phrase",
    "warning",
    meaning="A phrase under `forbidden_phrases` stands outside quotations.",
    why="The record promised not to claim this without the verdict for it.",
    remedy="Reword the line.",
)
def forbidden_phrase(judgement: Judgement) -> Iterator[Breach]:
    for study in judgement.judged:
        yield from _phrases(judgement.history, study, set(_computed(judgement, study).values()))


def _computed(judgement: Judgement, study: Study) -> dict[str, str | None]:
    verdict = judgement.verdict(study)
    return verdict.verdicts if verdict else {}


def _mismatches(history: History, study: Study, computed: dict[str, str | None]) -> Iterator[Breach]:
    for result in study.results:
        vocabulary = result.protocol.vocabulary if result.protocol else ()
        if not vocabulary:
            continue
        for text, first_line in _texts(history, study, result, b"verdict"):
            for claim, declared, line in _declarations(text, vocabulary, computed):
                expected = [computed[claim]] if claim else list(computed.values())
                if declared not in vocabulary:
                    message = f"It declares the verdict {declared}, which is not among {', '.join(vocabulary)}."
                elif expected and all(expected) and declared not in expected:
                    message = f"It declares {declared}, and the gates give {', '.join(map(str, expected))}."
                else:
                    continue
                commit, fix = result.trail.versions[-1].commit, f"prereg verdict {study.id}\n# Then correct that line."
                key = result.path + message
                yield Breach(study.id, result.path, commit, message, key, fix, first_line + line - 1)


def _phrases(history: History, study: Study, verdicts: set[str | None]) -> Iterator[Breach]:
    """A phrase in a result is judged by the keys that governed it; one on a page, by those that governed any."""
    bound = [result.protocol for result in study.results] or [protocols.current(study)]
    for phrase in dict.fromkeys(phrase for protocol in bound if protocol for phrase in protocol.forbidden_phrases):
        if verdicts and verdicts <= set(phrase.unless):
            continue
        for path in globs.select(phrase.where, history.paths):
            if path != study.path and (text := _text(history, history.now(path))):
                yield from _occurrences(study, phrase, path, history.versions(path)[-1].commit, text, 1)
        for result in () if phrase.where else study.results:
            if result.protocol and phrase in result.protocol.forbidden_phrases:
                for text, line in _texts(history, study, result):
                    yield from _occurrences(study, phrase, result.path, result.trail.versions[-1].commit, text, line)


def _text(history: History, blob: str, needle: bytes = b"") -> str:
    try:
        data = (history.read(blob) if blob else None) or b""
    except MissingObject:
        return ""
    text = canonical(data) if needle in data.lower() else ""
    return "" if is_opaque(text) else text


def _texts(history: History, study: Study, result: Result, needle: bytes = b"") -> list[tuple[str, int]]:
    """A result's text with its first line. For an outcome in the record, that is the outcome blocks alone."""
    if result.inline:
        return [(each.block.text, each.block.line) for each in study.blocks if each.block.kind == "outcome"]
    text = _text(history, result.blob, needle)
    return [(text, 1)] if text else []


def _declarations(
    text: str, vocabulary: tuple[str, ...], claims: dict[str, str | None]
) -> Iterator[tuple[str, str, int]]:
    """The claim (or nothing), the verdict and the line of each declaration."""
    if text.lstrip().startswith("{"):
        yield from _json_declarations(text, vocabulary, claims)
        return
    heading = False
    for line in scan(text.split("\n")):
        if line.fence is not None or not (heading or "verdict" in line.text[:80].lower()):
            continue
        words = plain(line.text[:400])
        found = _DECLARATION.match(words)
        claim = (found[1] or found[2] or "") if found else ""
        value = found[3] if found else re.sub(r"^\W+", "", words) if heading else None
        heading = bool(found and line.level and not value and not claim)
        if value and (not claim or claim in claims) and (verdict := _verdict_in(value, vocabulary)):
            yield claim, verdict, line.at + 1


def _json_declarations(
    text: str, vocabulary: tuple[str, ...], claims: dict[str, str | None]
) -> Iterator[tuple[str, str, int]]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return
    for key, value in document.items():
        if key.lower() in ("verdict", "verdicts"):
            line = line_at(text, max(text.find(f'"{key}"'), 0))
            for claim, declared in value.items() if isinstance(value, dict) else [("", value)]:
                if isinstance(declared, str) and declared and (not claim or claim in claims):
                    yield claim, _verdict_in(declared, vocabulary) or declared[:60], line


def _verdict_in(value: str, vocabulary: tuple[str, ...]) -> str | None:
    """A word of the vocabulary, or else one that is set as a verdict: alone, or in capitals. Prose declares nothing."""
    for verdict in sorted(vocabulary, key=len, reverse=True):
        if re.match(re.escape(verdict).replace("_", "[_ -]") + r"(?![\w-])", value, re.I):
            return verdict
    found = re.match(r"([A-Z][A-Z_-]{2,}(?: [A-Z_-]{2,})*)\b|([^\W\d]{3,})\W*$", value)
    return found[1] or found[2] if found else None


def _occurrences(
    study: Study, phrase: ForbiddenPhrase, path: str, commit: int, text: str, first: int
) -> Iterator[Breach]:
    lines = text.split("\n")
    if not path.lower().endswith((".json", ".jsonl", ".csv")):
        kept = {line.at for line in scan(lines) if line.fence is None and not line.text.lstrip().startswith(">")}
        text = "\n".join(line if at in kept else "" for at, line in enumerate(lines))
        text = "\n\n".join(
            _QUOTED.sub(lambda quote: re.sub(r"[^\n]", "\0", quote[0]), each) for each in text.split("\n\n")
        )
    words = r"[\s*_]+".join(map(re.escape, phrase.text.split()))
    for found in re.finditer(rf"(?<![^\W_]){words}(?![^\W_])", text, re.I) if words else ():
        line = line_at(text, found.start())
        unless = f" unless the verdict is {' or '.join(phrase.unless)}" if phrase.unless else ""
        message = f'The record forbids "{phrase.text}"{unless}.'
        key = "\n".join([path, phrase.text, lines[line - 1]])
        yield Breach(study.id, path, commit, message, key, "# Reword that line.", first + line - 1)
