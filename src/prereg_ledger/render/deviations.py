"""The table that journals ask for: what was planned, what was done, why, to what effect, and when."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prereg_ledger.ledger.deviations import FIELDS, Deviation, read_deviations
from prereg_ledger.render import phrases
from prereg_ledger.render.changes import Change
from prereg_ledger.render.phrases import Study, short
from prereg_ledger.report.evidence import Edit, Evidence, RestatedKey
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.model import BlockReport
from prereg_ledger.text.lines import RULE, scan
from prereg_ledger.text.visible import counted, listed

_NEW_SECTION_WORDS = 60
_KEYS_FENCE = re.compile(r"^ *(```+|~~~+) *prereg *\n(?:.*\n)*? *\1[`~]* *$", re.M)


class Row(NamedTuple):
    date: str
    """That of the commit, since the date in a block's heading is whatever its author typed."""
    kind: str
    timing: str = ""
    description: str = ""
    planned: str = ""
    actual: str = ""
    reason: str = ""
    impact: str = ""
    commit: str = ""


def rows_of(study: Study, evidence: Evidence, changes: list[Change]) -> list[Row]:
    """The blocks that change the plan, then the edits to its text. A note is no deviation."""
    rows: list[Row] = []
    details = evidence.studies[study.record.id]
    for block, text, restated in zip(study.record.blocks, details.block_texts, details.restated, strict=True):
        if is_deviation(block):
            rows += _block_rows(study, block, deviations_in(body_of(text, block), restated), evidence)
    for change in changes:
        rows += _edit_rows(study, change, evidence)
    return rows


def is_deviation(block: BlockReport) -> bool:
    """An undated section of the frozen text says how deviations will be handled, and reports none."""
    return phrases.changes_plan(block) and (block.timing != "frozen" or block.date is not None)


def finding_row(group: list[Finding], evidence: Evidence) -> Row:
    """One row for findings that differ in their place alone."""
    first, paths = group[0], list(dict.fromkeys(finding.path for finding in group if finding.path))
    return Row(
        evidence.day(first.commit),
        "Disclosed finding" if first.disclosed else f"Finding ({first.severity})",
        description=f"{first.message} ({listed(paths, 3)})" if paths else first.message,
        reason=first.reason or "",
        commit=short(first.commit),
    )


def body_of(text: str, block: BlockReport) -> str:
    """A block's text without its heading, if that says no more than its kind and date."""
    lines = text.split("\n")
    first = next((line for line in scan(lines) if not RULE.match(line.text)), None)
    if not first or not first.level:
        return text.strip()
    is_bare = first.text.casefold().split() in ([block.kind], [block.kind, block.date])
    return "\n".join([*([] if is_bare else [f"{first.text.rstrip('.:')}."]), *lines[first.at + 1 :]]).strip()


def edit_timing(study: Study, edit: Edit) -> str:
    if edit.is_snapshot:
        return "between the freeze and this date"
    if together := [result.path for result in study.results if result.introduced == edit.commit]:
        return f"in the same commit as {'the outcome' if together == [edit.path] else listed(together, 2)}"
    return "before the results were committed" if edit.timing == "before-results" else phrases.TIMINGS[edit.timing]


def deviations_in(body: str, restated: list[RestatedKey]) -> list[Deviation]:
    """What a block's body reports. Each key that it restates is one more, with its old and new wording."""
    if not restated:
        return read_deviations(body)
    keys = [Deviation(f"Restates the {phrases.key_name(each.key)}.", each.before, each.after) for each in restated]
    written = [each for each in read_deviations(_KEYS_FENCE.sub("", body, count=1)) if any(each)]
    if len(written) == 1 and not (written[0].planned or written[0].actual):
        first, *keys = keys
        text = f"{written[0].text} {first.text}".strip()
        written = [written[0]._replace(text=text, planned=first.planned, actual=first.actual)]
    return written + keys


def filled_fields(found: list[Deviation]) -> list[str]:
    return [name for name in FIELDS if any(getattr(each, name.lower()) for each in found)]


def _block_rows(study: Study, block: BlockReport, found: list[Deviation], evidence: Evidence) -> Iterator[Row]:
    place = block.path, block.line
    late = (each for each in study.findings if each.rule == "late-amendment" and (each.path, each.line) == place)
    disclosed = next((each.reason for each in late if each.reason), "")
    for each in found:
        yield Row(
            evidence.day(block.commit),
            block.kind.capitalize(),
            phrases.block_timing(block),
            each.text if any(each) else f"See {block.path}.",
            each.planned,
            each.actual,
            " ".join(filter(None, [each.reason, disclosed])),
            each.impact,
            short(block.commit),
        )


def _edit_rows(study: Study, change: Change, evidence: Evidence) -> Iterator[Row]:
    edit = change.edit
    about_text = (each for each in study.findings if each.diff or each.rule == "frozen-text-edited")
    reasons = (each.reason for each in about_text if each.reason and each.commit == edit.commit)
    row = Row(
        evidence.day(edit.commit),
        "Change to the manuscript" if edit.is_snapshot else "Edit to the text",
        edit_timing(study, edit),
        reason=next(reasons, ""),
        commit=short(edit.commit),
    )
    if edit.restores:
        yield row._replace(kind="Text put back", description=f"{edit.path} reads as it did before the edits")
        return
    if edit.note:
        yield row._replace(description=edit.note)
    grown = 0
    for passage in change.passages:
        added = len(passage.words("added").split())
        # A manuscript is meant to gain its results. That is no deviation.
        if edit.is_snapshot and added > _NEW_SECTION_WORDS and not passage.words("removed"):
            grown += added
            continue
        where = f"Under “{passage.heading}”" if passage.heading else f"In {edit.path}"
        yield row._replace(
            description=where, planned=passage.words("same", "removed"), actual=passage.words("same", "added")
        )
    if grown:
        yield row._replace(description=f"New passages of {grown:,} words in all were added to {edit.path}")
    if change.left_out:
        yield row._replace(description=f"{counted(change.left_out, 'more change')} of wording, with no number")
