"""Gathers a study's blocks from its documents, and says which of them govern which results."""

from collections.abc import Iterator
from dataclasses import replace

from prereg_ledger.checks.model import DISCLOSE, Fault, Result, SealedBlock, Study
from prereg_ledger.checks.sealing import Document
from prereg_ledger.core.graph import Graph
from prereg_ledger.core.stamp import Timing
from prereg_ledger.ledger.blocks import Block, make_block
from prereg_ledger.ledger.entries import BlockFile
from prereg_ledger.text.canonical import digest, is_opaque
from prereg_ledger.text.visible import counted

AMENDING = ("amendment", "correction")
_CLOCK_SKEW = 120


def frozen_blocks(study: Study, document: Document) -> Iterator[SealedBlock]:
    lines = document.frozen.split("\n") if study.entry.blocks else []
    for listed in study.entry.blocks:
        text = "\n".join(lines[listed.line - 1 : listed.line - 1 + listed.lines]) + "\n"
        block = Block(listed.kind, text, listed.line, listed.date)
        yield SealedBlock(block, f"{digest(text)}@{listed.line}", document.head.path, study.freezes, frozen=True)


def file_block(entry: BlockFile, commits: list[int], document: Document) -> SealedBlock:
    lines = [] if is_opaque(document.frozen) else document.frozen.split("\n")
    read = make_block(lines, 0, len(lines), None)
    withdraws = read.withdraws or entry.kind == "withdrawal"
    block = Block(entry.kind, read.text, 1, entry.date, withdraws=withdraws)
    return SealedBlock(block, entry.digest, document.head.path, commits)


def appended_blocks(document: Document) -> Iterator[SealedBlock]:
    line = document.frozen.count("\n") + 1 if document.head.pieces else 1
    for key, block, gap in document.head.pieces:
        yield SealedBlock(replace(block, line=line + gap), key, document.head.path, document.sealed_by[key])
        line += gap + block.text.count("\n")


def precede_all(graph: Graph, copies: list[int], result: Result) -> bool:
    """Whether every introduction of the result has one of these commits as a strict ancestor."""
    return all(graph.follows(change.commit, copies) for change in result.trail.introductions)


def timing(study: Study, block: SealedBlock) -> Timing:
    if block.frozen:
        return "frozen"
    if study.missing:
        return "unknown"
    return "before-results" if all(block in result.governing for result in study.results) else "after-results"


def check_blocks(study: Study) -> Iterator[Fault]:
    for sealed in study.blocks:
        block, commit = sealed.block, sealed.commits[0]
        if block.kind in AMENDING and timing(study, sealed) == "after-results":
            late = [result.path for result in study.results if sealed not in result.governing]
            others = f" and {counted(len(late) - 1, 'other result')}" if len(late) > 1 else ""
            message = f"This {block.kind} does not precede {late[0]}{others}."
            yield Fault("late-amendment", study.id, sealed.path, commit, message, sealed.key, line=block.line)
        if not block.labelled:
            message = "The appended text has no label, and counts as an amendment."
            fix = f"# Next time, append with `prereg amend {study.id}`.\n{DISCLOSE}"
            yield Fault("unlabelled-block", study.id, sealed.path, commit, message, sealed.key, fix, block.line)


def check_withdrawal(graph: Graph, study: Study) -> Iterator[Fault]:
    withdrawals = [commit for sealed in study.blocks if sealed.block.withdraws for commit in sealed.commits]
    if study.entry.state == "withdrawn":
        withdrawals += study.freezes
    for result in study.results if withdrawals else ():
        # Putting a deleted result back is a remedy, not a new result.
        known = {change.new for change in result.trail.versions if not graph.follows(change.commit, withdrawals)}
        for change in result.trail.introductions:
            if change.new not in known:
                message = "This result came after the record was withdrawn."
                key = change.path + change.new
                yield Fault("result-after-withdrawal", study.id, result.path, change.commit, message, key)
                break


def check_dates(graph: Graph, study: Study) -> Iterator[Fault]:
    """One fault for each result that was authored before something that the graph puts ahead of it."""
    for result in study.results:
        if result.relation not in ("strict-ancestor", "possible-origin"):
            continue
        ahead = [("the freeze", study.baseline(result))]
        ahead += [(f"the {each.block.kind} above it", each.commits) for each in result.governing if not each.frozen]
        leads = (
            (lead, name, change)
            for change in result.trail.introductions
            for name, copies in ahead
            if (lead := _lead(graph, copies, change.commit)) > _CLOCK_SKEW
        )
        for lead, name, change in leads:
            span = counted(lead // 86400, "day") if lead >= 86400 else counted(lead // 60, "minute")
            message = f"The result was authored {span} before {name}, though the graph puts it after."
            yield Fault("dates-disagree", study.id, result.path, change.commit, message, change.path + change.new)
            break


def _lead(graph: Graph, copies: list[int], commit: int) -> int:
    """By how many seconds the commit was authored before the earliest of the copies that precede it."""
    return min(graph.time(copy) for copy in copies if graph.precedes(copy, commit)) - graph.time(commit)
