"""Rules on what results and public pages say: the verdicts that they declare, and forbidden phrases."""

import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from itertools import product

from prereg_ledger.core import protocols
from prereg_ledger.core.history import History, MissingObject
from prereg_ledger.core.model import Result, Study
from prereg_ledger.judgement.model import Breach, Judgement
from prereg_ledger.ledger.protocol import ForbiddenPhrase
from prereg_ledger.rules.declarations import declared_verdicts, in_plain_words, unmatched_figure
from prereg_ledger.rules.registry import rule
from prereg_ledger.text import globs, roles
from prereg_ledger.text.canonical import canonical, is_opaque, line_at
from prereg_ledger.text.lines import scan
from prereg_ledger.text.patterns import pattern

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
    "figure-mismatch",
    "warning",
    meaning="A write-up gives a frozen metric by name, and no such figure agrees with the computed one.",
    why="A figure that was typed by hand may be from another run, or mistyped.",
    remedy="Correct the figure. `prereg verdict ID --format latex` or `csv` gives every metric.",
)
def figure_mismatch(judgement: Judgement) -> Iterator[Breach]:
    for study in judgement.judged:
        write_ups = [result for result in study.results if result.inline or _is_write_up(result)]
        if not (write_ups and (verdict := judgement.verdict(study))):
            continue
        values = {name: value for name, shown in verdict.metrics.items() if (value := _number(shown)) is not None}
        for result in write_ups:
            for (text, first), (name, value) in product(_texts(judgement.history, study, result), values.items()):
                if found := unmatched_figure(text, name, value):
                    message = f"It gives {name} as {found[0]}, and the data give {value:.6g}."
                    fix, key = (
                        f"prereg verdict {study.id}\n# Then correct that figure.",
                        f"{result.path} {name} {found[0]}",
                    )
                    commit = result.latest.commit
                    yield Breach(study.id, result.path, commit, message, key, fix, first + found[1] - 1)


def _is_write_up(result: Result) -> bool:
    return roles.is_prose(result.path) and not result.is_data and not result.path.endswith(".ipynb")


def _number(shown: object) -> Decimal | None:
    try:
        return value if isinstance(shown, str) and (value := Decimal(shown)).is_finite() else None
    except InvalidOperation:
        return None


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
        for text, first_line in _texts(history, study, result, b"" if roles.is_prose(result.path) else b"verdict"):
            for claim, declared, line in declared_verdicts(text, study.id, vocabulary, computed):
                expected = [computed[claim]] if claim else list(computed.values())
                if declared not in vocabulary:
                    message = f"It declares the verdict {declared}, which is not among {', '.join(vocabulary)}."
                elif expected and all(expected) and declared not in expected:
                    message = f"It declares {declared}, and the gates give {', '.join(map(str, expected))}."
                else:
                    continue
                commit, fix = result.latest.commit, f"prereg verdict {study.id}\n# Then correct that line."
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
        for result in study.results:
            if not phrase.where and result.protocol and phrase in result.protocol.forbidden_phrases:
                for text, line in _texts(history, study, result):
                    yield from _occurrences(study, phrase, result.path, result.latest.commit, text, line)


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
    return [(in_plain_words(text, study.id), 1)] if text else []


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
    if not words:
        return
    for found in re.finditer(rf"(?<![^\W_]){words}(?![^\W_])", text, re.I):
        line = line_at(text, found.start())
        unless = f" unless the verdict is {' or '.join(phrase.unless)}" if phrase.unless else ""
        message = f'The record forbids "{phrase.text}"{unless}.'
        key = "\n".join([path, phrase.text, lines[line - 1]])
        yield Breach(study.id, path, commit, message, key, "# Reword that line.", first + line - 1)
