"""A pre-registration statement in Markdown, to be pasted into a paper."""

import re
from collections.abc import Iterator, Sequence

from prereg_ledger import __version__
from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger.frontmatter import body_start
from prereg_ledger.records.formats import format_of
from prereg_ledger.records.model import Item
from prereg_ledger.records.reader import read_plan
from prereg_ledger.records.sentences import as_sentences
from prereg_ledger.render import deviations, phrases, reviewing
from prereg_ledger.render.account import account
from prereg_ledger.render.changes import Change, changes_within
from prereg_ledger.render.facts import TOPICS, facts
from prereg_ledger.render.markdown import bullets, literal, paragraph, table, with_links
from prereg_ledger.render.phrases import Study, short
from prereg_ledger.render.verdict_figures import readable
from prereg_ledger.report.evidence import Evidence, PlanText
from prereg_ledger.report.findings import Finding
from prereg_ledger.report.verdicts import GateReport, Verdict
from prereg_ledger.text.visible import counted, listed

_CHANGE_BUDGET = 6000
"""Characters of edited wording for each study. Changed numbers may exceed it."""
_FINDINGS = 50
_COMPARED = 20
"""How many items back a repetition is looked for."""
_BOLD = re.compile(r"(?<![\w/)*])\*\*([^*\s/][^*]*)\*\*(?![\w*])")
_METHOD = (
    "The order of plans and results was read from the study's version history (git) with prereg-ledger {version}{at}. "
    "That history shows when a result was recorded, not when it was produced or first seen. "
    "Dates are those that the authors' computers gave."
)


def as_statement(evidence: Evidence) -> str:
    report = evidence.report
    studies = phrases.studies(report)
    parts = ["## Pre-registration"]
    if len(studies) != 1 or report.exit_code == 3:
        parts.append(paragraph(" ".join(reviewing.overview(report))))
    for study in studies:
        parts += _study(study, evidence)
    if studies:
        parts.append("### Scope of this statement")
    if general := report.findings_by_record()[None]:
        parts += ["The check also found, outside these studies:", _findings(general)]
    if unclaimed := sum(report.unclaimed.values()):
        parts.append(f"{counted(unclaimed, 'other result file')} could not be tied to a plan.")
    parts.append(_METHOD.format(version=__version__, at=f", at commit {short(report.head)}" if report.head else ""))
    if evidence.anonymous:
        parts.append(reviewing.ANONYMOUS)
    return "\n\n".join(filter(None, parts)) + "\n"


def _study(study: Study, evidence: Evidence) -> Iterator[str]:
    record, details = study.record, evidence.studies[study.record.id]
    said: dict[str, list[str]] = {topic: [] for topic in TOPICS}
    for fact in facts(study):
        said[fact.topic].append(fact.sentence)
    (changes,) = changes_within([details.edits], _CHANGE_BUDGET)
    if manuscript := reviewing.manuscript_fact(changes):
        said["plan"].append(manuscript.sentence)
    title = record.title or record.id
    yield f"### {literal(title if record.id in title or study.audited else f'{title} ({record.id})')}"
    stamp = f"The study counts as {record.stamp}." if record.stamp else ""
    digest = f"The frozen text has the fingerprint {record.digest}." if record.digest and not study.audited else ""
    frozen = reviewing.freeze_sentence(study, evidence)
    reported = reviewing.findings_sentence(study)
    opening = paragraph(" ".join([frozen, *said["plan"], account(study), stamp, reported, digest]))
    yield with_links(opening, record.registrations)
    hypotheses, sample_size, thresholds = _read([details.plan, *details.other_files])
    if hypotheses:
        yield from ("**Hypotheses, as planned.**", bullets(map(_item, hypotheses)))
    if sample_size := _not_within(sample_size, hypotheses):
        yield from ("**Sample size, as planned.**", bullets(map(_item, sample_size)))
    if record.verdict:
        yield from _verdict(record.verdict, bool(study.results), said["verdict"])
    elif thresholds := _not_within(thresholds, [*hypotheses, *sample_size]):
        yield "**Thresholds, as planned.** They were not checked against the data."
        yield bullets(map(_item, thresholds))
    if study.results or said["results"]:
        paths = [result.path for result in study.results if not result.deleted]
        files = f"The results are in {listed(paths)}." if paths else ""
        yield f"**Results and runs.** {paragraph(' '.join([files, *said['results']]))}"
    yield from _deviations(study, evidence, changes, said["additions"])
    others = [
        f"{phrases.block_name(block).capitalize()} ({phrases.block_timing(block)}): "
        + (_flat(deviations.body_of(text, block)) or f"see {block.path}.")
        for block, text in zip(record.blocks, details.block_texts, strict=True)
        if block.kind != "outcome" and block.timing != "frozen" and not phrases.changes_plan(block)
    ]
    if others:
        yield from ("**Other additions to the plan.**", bullets(others))
    if findings := study.findings:
        yield from ("**Findings of the check.**", _findings(findings))


def _read(files: list[PlanText]) -> tuple[list[Item], list[Item], list[Item]]:
    """The hypotheses, the sample size and the thresholds that the prose of the plan's files gives."""
    hypotheses: list[Item] = []
    sample_size: list[Item] = []
    thresholds: list[Item] = []
    for file in files:
        # The text of a Word or PDF file is Markdown by now.
        name, body = "plan.md" if format_of(file.path).convert else file.path, file.text[body_start(file.text) :]
        try:
            reading = read_plan(name, body.encode(errors="replace"))
        except InvalidInput:
            continue
        stated = reading.hypotheses, reading.sample_size, reading.gates or as_sentences(reading.thresholds, body)
        for items, new in zip((hypotheses, sample_size, thresholds), stated, strict=True):
            # A rendering says the same as its source, and an included file says more.
            known = {_words(item) for item in items}
            items += [item for item in new if _words(item) not in known]
    return hypotheses, sample_size, thresholds


def _words(item: Item) -> str:
    return re.sub(r"\W+", "", item.text).casefold()


def _not_within(items: Sequence[Item], quoted: Sequence[Item]) -> list[Item]:
    """The items whose words are no part of a quoted one, nor of an earlier one."""
    kept: list[Item] = []
    for item in items:
        if not any(item.text in other.text for other in (*quoted, *kept[-_COMPARED:])):
            kept.append(item)
    return kept


def _item(item: Item) -> str:
    text = _flat(item.text)
    return f"{item.id}: {text}" if item.id and item.id not in text else text


def _flat(text: str) -> str:
    """Markdown as one line, without the marks of fences, code and bold type. Every word and number stays."""
    lines = (line for line in text.split("\n") if not line.lstrip().startswith(("```", "~~~")))
    return _BOLD.sub(r"\1", " ".join(" ".join(lines).replace("`", "").split()))


def _verdict(verdict: Verdict, has_results: bool, sentences: list[str]) -> Iterator[str]:
    verdict = readable(verdict)
    opening = reviewing.verdict_sentence(verdict, has_results)
    yield f"**Decision rules.** {paragraph(' '.join([opening, *sentences]))}"
    rows = [_gate(gate, verdict) for gate in verdict.gates]
    yield _table(["Rule", "Condition", "Verdict if met", "Observed", "Met"], rows)
    if others := reviewing.other_figures(verdict):
        yield paragraph(f"Other planned measures: {'; '.join(others)}.")


def _gate(gate: GateReport, verdict: Verdict) -> list[str]:
    return [
        gate.id,
        gate.when or "otherwise",
        f"{gate.verdict} for {', '.join(gate.claims)}" if gate.claims else gate.verdict,
        "; ".join(reviewing.figure(verdict, name, value) for name, value in gate.observed.items()),
        reviewing.met(gate, verdict),
    ]


def _deviations(study: Study, evidence: Evidence, changes: list[Change], sentences: list[str]) -> Iterator[str]:
    rows = deviations.rows_of(study, evidence, changes)
    if not rows:
        none = "None was added to the plan." if study.checked else "This copy of the history cannot show them."
        yield f"**Amendments and deviations.** {paragraph(' '.join([*sentences, none]))}"
        return
    yield f"**Amendments and deviations.** {paragraph(' '.join(sentences))}".strip()
    yield _table([name.capitalize() for name in deviations.Row._fields], [list(map(_flat, row)) for row in rows])


def _table(header: list[str], rows: list[list[str]]) -> str:
    """A table without its empty columns."""
    used = [at for at in range(len(header)) if any(row[at] for row in rows)]
    return table([header[at] for at in used], ([row[at] for at in used] for row in rows)) if rows else ""


def _findings(findings: list[Finding]) -> str:
    groups = phrases.alike(findings)
    lines = [_finding(group) for group in groups[:_FINDINGS]]
    if rest := sum(map(len, groups[_FINDINGS:])):
        lines.append(f"And {counted(rest, 'more finding')}.")
    return bullets(lines)


def _finding(group: list[Finding]) -> str:
    first = group[0]
    places = listed(list(dict.fromkeys(finding.path for finding in group if finding.path)), 3)
    commits = listed(list(dict.fromkeys(f"commit {short(finding.commit)}" for finding in group if finding.commit)), 3)
    where = "; ".join(filter(None, [places, commits]))
    message = f"{phrases.standing(first).capitalize()}: {_flat(first.message).removesuffix('.')}"
    message += f" ({where})." if where else "."
    return f"{message} {reviewing.disclosure(first)}" if first.disclosed else message
