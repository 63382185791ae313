"""What bears on a study's stamp or verdict. Every view lists these, so that none hides what another shows."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from prereg_ledger.render import phrases
from prereg_ledger.render.phrases import Study, short
from prereg_ledger.text.visible import counted, listed

TOPICS = ("verdict", "additions", "results", "plan")
_NAMED = 5
_TIMESTAMPS = {
    "valid": "vouches that the frozen text existed by {time}",
    "unchecked": "gives the time {time} for the frozen text; its signature was not checked",
    "invalid": "failed its check",
}


class Fact(NamedTuple):
    topic: str
    """One of TOPICS."""
    brief: str
    """A few words for an overview. Empty where only the full view needs the fact."""
    sentence: str
    """For the full view of a study. Empty where that says it in another way."""


def facts(study: Study) -> list[Fact]:
    sources = _state, _plan, _audit, _additions, _claims, _results, _verdict
    return [fact for source in sources for fact in source(study)]


def briefs(study: Study) -> list[str]:
    """The facts in a few words each, the weightiest first."""
    mixed = len({result.stamp for result in study.results}) > 1
    found = [f"results: {phrases.tally(study.results)}"] if mixed else []
    weighed = sorted(facts(study), key=lambda fact: TOPICS.index(fact.topic))
    return found + [fact.brief for fact in weighed if fact.brief]


def remarks(study: Study) -> list[str]:
    """What a reader must know beside the stamp: the names of the broken rules, and the facts in brief."""
    found = []
    by_standing: dict[str, Counter[str]] = {"error": Counter(), "warning": Counter(), "disclosed": Counter()}
    for finding in study.findings:
        by_standing[phrases.standing(finding)][finding.rule] += 1
    for standing, rules in by_standing.items():
        if rules:
            names = (rule if count == 1 else f"{rule} ({count:,})" for rule, count in rules.items())
            found.append(f"{standing}: {', '.join(names)}")
    return found + briefs(study)


def _state(study: Study) -> Iterator[Fact]:
    record = study.record
    if record.superseded_by:
        successors = listed(record.superseded_by)
        yield Fact("plan", f"superseded by {successors}", f"The plan was superseded by a later one, {successors}.")
    elif record.state == "superseded":
        yield Fact("plan", "", "The plan is marked as superseded. No later plan in this history names it.")
    if record.state == "withdrawn":
        yield Fact("plan", "", "The authors withdrew the plan.")
    if record.state == "held":
        yield Fact("plan", "", "The plan is on hold: the study may not run until the authors add an admission.")
    if record.adopted:
        sentence = "The plan is older than its ledger entry: it was adopted, and is dated by its first commit."
        yield Fact("plan", "", sentence)


def _plan(study: Study) -> Iterator[Fact]:
    record = study.record
    for address in record.registrations:
        sentence = f"The authors state that the plan is registered at {address} (not checked)."
        yield Fact("plan", f"registration (not checked): {address}", sentence)
    if record.snapshot_of:
        sentence = f"The plan is a frozen copy of {record.snapshot_of}, which may go on changing."
        yield Fact("plan", f"snapshot of {record.snapshot_of}", sentence)
    if record.files:
        sentence = f"The plan includes {listed(record.files, 20)}."
        yield Fact("plan", f"plan includes {_names(record.files)}", sentence)
    if record.data_at_freeze:
        sentence = f"Data that the plan names existed before it was frozen: {listed(record.data_at_freeze, 20)}."
        yield Fact("plan", f"data that came first: {listed(record.data_at_freeze, 2)}", sentence)
    for token in record.timestamps:
        sentence = f"A timestamp by {token.authority} {_TIMESTAMPS[token.status].format(time=token.time or 'unknown')}."
        if token.leaves_out:
            sentence += f" It does not cover {listed(token.leaves_out)}."
        yield Fact("plan", f"timestamp {token.time or '?'} ({token.status})", sentence)


def _audit(study: Study) -> Iterator[Fact]:
    if not (audit := study.record.audit):
        return
    for note in audit.notes:
        yield Fact("plan", "", note)
    if study.results and (audit.registry or audit.bulk_import):
        why = "cites a registry" if audit.registry else "came in a bulk import"
        yield Fact("plan", f"{why}, so git cannot date its writing", "")
    if audit.rewrites and study.results:
        yield Fact("plan", counted(len(audit.rewrites), "earlier rewrite"), "")
    if audit.inputs:
        yield Fact("plan", f"{counted(len(audit.inputs), 'older file')} not counted", "")


def _additions(study: Study) -> Iterator[Fact]:
    """Blocks that change the plan, grouped by kind and timing, and a late withdrawal."""
    groups: dict[tuple[str, str], list[list[str]]] = {}
    for block in study.record.blocks:
        changes = phrases.changes_plan(block)
        if block.timing != "frozen" and (changes or (block.kind == "withdrawal" and block.timing == "after-results")):
            groups.setdefault((block.kind, block.timing), []).append(block.overrides)
    for (kind, timing), blocks in groups.items():
        keys = list(dict.fromkeys(key for overrides in blocks for key in overrides))
        brief = f"{counted(len(blocks), kind)} {'of unknown order' if timing == 'unknown' else phrases.TIMINGS[timing]}"
        when = {"before-results": "before any result", "after-results": "after a result existed"}
        sentence = f"{counted(len(blocks), kind)} {'was' if len(blocks) == 1 else 'were'} added "
        sentence += when.get(timing, "at a point that this copy of the history cannot show")
        if keys:
            brief += f" (restates {listed(keys)})"
            sentence += f", restating the {listed([phrases.key_name(key) for key in keys])}"
        yield Fact("additions", brief, f"{sentence}.")


def _claims(study: Study) -> Iterator[Fact]:
    record = study.record
    for link in record.links:
        globs, verb = listed(link.globs), "released from" if link.drop else "linked to"
        when = "after one of them was on record" if link.late else "after the freeze"
        sentence = f"The files {globs} were {verb} the study {when}, in commit {short(link.commit)}."
        brief = f"{'late ' if link.late else ''}{'release' if link.drop else 'link'} of {globs}"
        reason = f" Reason given: “{link.reason}”" if link.reason else ""
        yield Fact("results", brief if link.late or link.drop else "", sentence + reason)
    if record.not_entered:
        sentence = f"Git ignores {listed(record.not_entered)}, which the plan claims. The ledger does not list "
        sentence += "it, so it has no stamp." if len(record.not_entered) == 1 else "them, so they have no stamp."
        yield Fact("results", f"ignored by git and not entered: {listed(record.not_entered, 2)}", sentence)


def _results(study: Study) -> Iterator[Fact]:
    if replaced := [result for result in study.results if result.versions > 1]:
        named = [
            f"{each.path} has {each.versions:,} versions, the last in commit {short(each.latest)}" for each in replaced
        ]
        first = replaced[0]
        brief = f"{first.versions:,} versions of {posixpath.basename(first.path)}"
        if len(replaced) > 1:
            brief = f"{counted(len(replaced), 'result')} with several versions"
        more = f" Others with several versions: {len(named) - _NAMED:,}." if len(named) > _NAMED else ""
        yield Fact("results", brief, f"The result {'; '.join(named[:_NAMED])}.{more}")
    if deleted := [result.path for result in study.results if result.deleted]:
        yield Fact("results", "", f"Deleted since, and still counted for the order: {listed(deleted)}.")
    kept = [result for result in study.results if not result.deleted]
    for source, words in phrases.SOURCES.items():
        if paths := [result.path for result in kept if not result.in_git and result.sighted_by == source]:
            sentence = f"Kept outside the repository, and known by a fingerprint (hash) in {words}: {listed(paths)}."
            yield Fact("results", f"{counted(len(paths), 'result')} outside git, known from {words}", sentence)
    if runs := study.record.runs:
        failed = sum(run.exit_code != 0 for run in runs)
        brief = counted(len(runs), "logged run") + (f", {failed:,} failed" if failed else "")
        days = " to ".join(dict.fromkeys([runs[0].started[:10], runs[-1].started[:10]]))
        sentence = f"{counted(len(runs), 'run')} {'was' if len(runs) == 1 else 'were'} logged ({days})"
        yield Fact("results", brief, f"{sentence}, of which {failed:,} failed." if failed else f"{sentence}.")


def _verdict(study: Study) -> Iterator[Fact]:
    verdict = study.record.verdict
    if not verdict:
        return
    if verdict.commit:
        ambiguous = verdict.earlier or any(result.versions > 1 for result in study.results)
        brief = f"gates read commit {short(verdict.commit)}" if ambiguous else ""
        yield Fact("verdict", brief, f"The decision rules read the data as of commit {short(verdict.commit)}.")
    for earlier in verdict.earlier:
        words = phrases.verdicts_in_prose(earlier.verdicts)
        since = "replaced or cut" if earlier.replaced else "added to"
        sentence = f"On the data of commit {short(earlier.commit)} they gave {words}. Those data were later {since}."
        yield Fact("verdict", f"earlier verdict: {phrases.verdicts(earlier.verdicts, brief=True)}", sentence)
    if verdict.post_hoc:
        words = phrases.verdicts_in_prose(verdict.post_hoc)
        sentence = f"Post hoc: the rules as they were amended after a result give {words}."
        yield Fact("verdict", f"post hoc: {phrases.verdicts(verdict.post_hoc, brief=True)}", sentence)
    if study.results and not verdict.decided and verdict.cause:
        yield Fact("verdict", f"no verdict: {verdict.cause}", "")


def _names(paths: list[str]) -> str:
    return listed([posixpath.basename(path) for path in paths], 2)
