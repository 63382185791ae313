"""Gives what a survey found to the engine, with each record's first commit as its freeze."""

from dataclasses import replace

from prereg_ledger.audits import names
from prereg_ledger.audits.survey import Find, Survey
from prereg_ledger.checks import claims, drafts, engine
from prereg_ledger.checks.judgement import Judgement
from prereg_ledger.checks.model import Study, World
from prereg_ledger.core.history import MissingObject
from prereg_ledger.ledger.blocks import Block
from prereg_ledger.ledger.entries import Freeze
from prereg_ledger.ledger.labels import Kind
from prereg_ledger.records import header
from prereg_ledger.text.canonical import digest, is_opaque
from prereg_ledger.text.dates import first_date
from prereg_ledger.text.visible import quoted


def judge_survey(judgement: Judgement, survey: Survey, world: World, with_unpaired: bool) -> None:
    for path in sorted(survey.finds):
        judgement.studies[path] = _study(judgement, survey, path, survey.finds[path])
    faults = engine.judge_results(judgement, world)
    known = {path for study in judgement.studies.values() for result in study.results for path in result.trail.paths}
    unpaired = [path for path in survey.unpaired() if path not in known] if with_unpaired else []
    judgement.strays = [claims.stray(judgement.moves, path) for path in unpaired]
    for result in () if judgement.history.gap else judgement.strays:
        faults.append(replace(claims.unclaimed_fault(result), fix=f"prereg audit --pair RECORD {quoted(result.path)}"))
    for fault in faults:
        if fault.rule not in ("unclaimed-result", "history-incomplete"):
            commit = judgement.graph.ids[fault.commit or 0][:12]
            fault.fix = f"git show {commit} -- {quoted(fault.path or '')}"
    judgement.add(faults)


def file_kind(path: str) -> Kind:
    words = " ".join(names.words(path))
    return "deviation" if "deviation" in words else "correction" if "errat" in words else "amendment"


def _study(judgement: Judgement, survey: Survey, path: str, find: Find) -> Study:
    history, moves = judgement.history, judgement.moves
    entry = Freeze.model_construct(id=path, path=path, digest="", lines=0, state="frozen", results=())
    study = Study(path, entry, moves.trail(path).commits, path, missing=history.gap, deleted=not history.now(path))
    study.results = claims.follow(moves, set(find.results))
    for result in study.results:
        result.paired_by = next(
            find.results[name] for name in (*result.trail.paths, *find.results) if name in find.results
        )
    try:
        draft = judgement.drafts[path] = survey.shelf.draft(path)
        study.freezes = study.first_commits = draft.first_commits
        study.blocks = draft.blocks()
        text = "" if is_opaque(draft.last_text) else draft.last_text
        title = header.read_title(text, names.has_suffix(path, names.DATA))
        state = header.read_state(text, [sealed.block for sealed in study.blocks])
        study.state = "frozen" if not state or state[0] == "draft" else state[0]
        study.entry = entry.model_copy(update={"digest": digest(draft.last_text), "title": title and title.value})
        for amendment in find.amendments:
            own = survey.shelf.draft(amendment)
            study.blocks.append(
                drafts.as_block(own, Block(file_kind(amendment), "", 1, first_date(own.last_text[:400])))
            )
    except MissingObject:
        study.missing = "its text is not in this clone"
    study.results += [replace(result, paired_by="own-outcome") for result in claims.outcome_result(history, study)]
    for result in study.results:
        result.audited = True
    return study
