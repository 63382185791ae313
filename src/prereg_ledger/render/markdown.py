"""Markdown for a paper or a pull request: a pre-registration statement, and the table of deviations."""

import re
from collections.abc import Iterable, Iterator, Sequence

from prereg_ledger.errors import place
from prereg_ledger.render import phrases
from prereg_ledger.render.phrases import Study, short
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import Report
from prereg_ledger.text.visible import counted, one_line

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#@!]|(?<![^\W_])_|_(?![^\W_])|:(?=//|:|\w+:)|(?<=www)\.", re.I)
_ROWS_PER_STUDY = 50


def literal(text: str) -> str:
    """Someone's text, which stays text on a forge and in pandoc."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([literal(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def standing(finding: Finding) -> str:
    return f"Disclosed: {finding.reason}" if finding.disclosed else "Not disclosed"


def as_markdown(report: Report) -> str:
    studies = phrases.studies(report)
    checked = f" This was checked at commit {short(report.head)} with prereg-ledger." if report.head else ""
    parts = ["## Pre-registration", *(_statement(study, report.source) for study in studies)]
    parts.append(f"{phrases.totals(report) if studies else ''} {phrases.conclusion(report)}{checked}".strip())
    parts.append("The commit graph shows the order of commits. It does not show when an experiment ran.")
    rows = [row for study in studies for row in _deviations(study)]
    rows += [_finding_row(finding) for finding in report.findings_by_record()[None][:_ROWS_PER_STUDY]]
    header = ["Record", "What", "Where", "Commit", "Timing or reason"]
    parts += ["## Deviations", table(header, rows) if rows else "None is recorded."]
    return "\n\n".join(parts) + "\n"


def _statement(study: Study, source: str) -> str:
    record = study.record
    how = "first committed" if source == "audit" else "adopted into the ledger" if record.adopted else "frozen"
    digest = f", with the digest `{record.digest}`" if source != "audit" else ""
    words = [f"**{literal(record.id)}** was {how} in commit {short(record.freeze_commit)}{digest}."]
    if record.state != "frozen":
        words.append(f"It is {record.state}.")
    if record.deleted:
        words.append("Its file was deleted.")
    if record.stamp:
        words.append(f"It has {counted(len(study.results), 'result')}: {phrases.tally(study.results)}.")
        words.append(phrases.STAMP_MEANINGS[record.stamp])
    else:
        words.append("It has no result.")
    if record.verdict and record.verdict.decided:
        words.append(f"Its gates give {literal(phrases.verdict_of(record))}.")
    if record.verdict and record.verdict.post_hoc:
        words.append(f"Post hoc, a later amendment gives {literal(phrases.verdicts(record.verdict.post_hoc))}.")
    for stamp in record.timestamps:
        words.append(f"A timestamp by {literal(stamp.authority)} ({stamp.status}) says {stamp.time or 'nothing'}.")
    return " ".join(words)


def _deviations(study: Study) -> Iterator[list[str]]:
    record = study.record
    for block in record.blocks:
        if block.kind != "outcome":
            where, timing = place(block.path, block.line), phrases.TIMINGS[block.timing]
            yield [record.id, phrases.block_name(block).capitalize(), where, short(block.commit), timing.capitalize()]
    for glob, reason in record.dropped.items():
        yield [record.id, "Results released", glob, "", reason]
    findings = [finding for finding in study.findings if finding.rule != "late-amendment" or finding.disclosed]
    yield from map(_finding_row, findings[:_ROWS_PER_STUDY])
    if len(findings) > _ROWS_PER_STUDY:
        yield [record.id, counted(len(findings) - _ROWS_PER_STUDY, "more finding"), "", "", ""]


def _finding_row(finding: Finding) -> list[str]:
    where = place(finding.path, finding.line)
    return [finding.record or "", finding.message, where, short(finding.commit), standing(finding)]
