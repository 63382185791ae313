"""Gives what a survey found to the engine, with each record's first commit as its freeze."""

from dataclasses import replace

from prereg_ledger.audits import names
from prereg_ledger.audits.survey import Find, Survey
from prereg_ledger.core.entries import Ledger
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.model import Record
from prereg_ledger.core.verify import judge_claims
from prereg_ledger.drafts.draft import as_block
from prereg_ledger.judgement.model import Inputs, Judgement
from prereg_ledger.ledger.blocks import Block
from prereg_ledger.ledger.entries import Config, Freeze
from prereg_ledger.ledger.labels import Kind
from prereg_ledger.records import header
from prereg_ledger.rules import apply_rules
from prereg_ledger.text.canonical import digest, is_opaque
from prereg_ledger.text.dates import first_date
from prereg_ledger.text.visible import quoted


def judge_survey(survey: Survey, inputs: Inputs, with_unpaired: bool) -> Judgement:
    moves = survey.shelf.moves
    claimed = {
        _record(survey, path, find): moves.follow(set(find.results)) for path, find in sorted(survey.finds.items())
    }
    judgement = Judgement(judge_claims(moves, Ledger(), claimed), inputs)
    known = {path for study in judgement.studies.values() for result in study.results for path in result.trail.paths}
    unpaired = [path for path in survey.unpaired() if path not in known] if with_unpaired else []
    judgement.unclaimed, judgement.config = judgement.without_record(unpaired), Config.model_construct()
    for finding in apply_rules(judgement).findings:
        if finding.rule == "unclaimed-result":
            finding.fix = f"prereg audit --pair RECORD {quoted(finding.path or '')}"
        elif finding.commit:
            finding.fix = f"git show {finding.commit[:12]} -- {quoted(finding.path or '')}"
    return judgement


def file_kind(path: str) -> Kind:
    words = " ".join(names.words(path))
    return "deviation" if "deviation" in words else "correction" if "errat" in words else "amendment"


def _record(survey: Survey, path: str, find: Find) -> Record:
    moves = survey.shelf.moves
    entry = Freeze.model_construct(id=path, path=path, digest="", lines=0, state="frozen", results=())
    gap, deleted = moves.history.gap, not moves.history.now(path)
    record = Record(path, entry, moves.trail(path).commits, path, missing=gap, deleted=deleted)
    try:
        draft = survey.shelf.draft(path)
        blocks = draft.blocks()
        text = "" if is_opaque(draft.last_text) else draft.last_text
        title = header.read_title(text, names.has_suffix(path, names.DATA))
        state = header.read_state(text, [sealed.block for sealed in blocks])
        for amendment in find.amendments:
            own = survey.shelf.draft(amendment)
            blocks.append(as_block(own, Block(file_kind(amendment), "", 1, first_date(own.last_text[:400]))))
    except MissingObject:
        return replace(record, missing="its text is not in this clone")
    return replace(
        record,
        entry=entry.model_copy(update={"digest": digest(draft.last_text), "title": title and title.value}),
        freezes=draft.first_commits,
        blocks=tuple(blocks),
        baseline=draft,
        state="frozen" if not state or state[0] == "draft" else state[0],
    )
