"""An audit on one screen: the studies by stamp, the worst first, each with its cause."""

from collections import Counter

from prereg_ledger.render import phrases
from prereg_ledger.render.findings import print_findings
from prereg_ledger.render.phrases import Study
from prereg_ledger.render.screen import Screen, styled
from prereg_ledger.report.audits import FOUND_BY, PAIRED_BY
from prereg_ledger.report.model import Report, ResultReport
from prereg_ledger.text import globs
from prereg_ledger.text.diffs import marked, word_diff
from prereg_ledger.text.visible import counted, listed, quoted

_INDENT = 15
_MARGIN = 14
"""The lines that the screen needs besides those of its studies."""
_FEWEST_STUDIES = 3
_MOST_IN_DETAIL = 2
_DIFF_LINES = 8
_LONGEST_LINE = 120
# A study's cause says these already.
_IN_THE_CAUSE = ("retrospective-result", "possible-origin", "record-drifted")


def print_audit(screen: Screen, report: Report, command: str = "prereg audit") -> None:
    """`command` is how the audit of this repository is run again."""
    studies = phrases.studies(report)
    stamped = [study for study in studies if study.results]
    if studies:
        screen.text(phrases.totals(report), style="bold")
        screen.gap()
    in_detail, room, shown = len(stamped) <= _MOST_IN_DETAIL, screen.height - _MARGIN, 0
    for study in stamped:
        cause = _cause(study) if in_detail else "; ".join([_cause(study), *_remarks(study)])
        room -= sum(1 + (_INDENT + len(line) - 1) // screen.width for line in (study.record.path, cause))
        if room < 0 and shown >= _FEWEST_STUDIES:
            break
        shown += 1
        screen.line(styled(study.record.stamp or "", _INDENT), (study.record.path, "bold"), _state(study))
        screen.line(" " * _INDENT, cause)
        if in_detail:
            _print_detail(screen, study)
    if rest := [study.record for study in stamped[shown:]]:
        screen.text(f"And {len(rest):,} more: {phrases.tally(rest)}.")
    screen.gap()
    _print_unstamped(screen, report, [study for study in studies if not study.results])
    print_findings(screen, [finding for finding in report.findings if finding.rule == "history-incomplete"])
    screen.text(phrases.conclusion(report), style={0: "bold green", 1: "bold red"}.get(report.exit_code, "bold yellow"))
    _print_next(screen, report, stamped, command)


def _state(study: Study) -> str:
    state = phrases.state(study.record, "audit").removeprefix("found").removeprefix(", ")
    return f"  ({state})" if state else ""


def _cause(study: Study) -> str:
    worst, total = study.results[0], len(study.results)
    if study.record.stamp == "prospective":
        return f"the plan came before {_name(study, worst) if total == 1 else f'its {total:,} results'}"
    if study.record.stamp == "altered":
        message = next(finding.message for finding in study.findings if finding.rule == "record-drifted")
        return message.replace("The record", "the plan", 1).removesuffix(".")
    alike = sum(result.relation == worst.relation for result in study.results)
    more = f" and {alike - 1:,} more" if alike > 1 else ""
    share = f" (of {total:,} results)" if alike < total else ""
    return f"{phrases.RELATIONS[worst.relation]}: {_name(study, worst)}{more}{share}"


def _name(study: Study, result: ResultReport) -> str:
    """A result's path, from the plan's folder if it lies there."""
    if result.path == study.record.path:
        return "its own outcome"
    folder, slash, _ = study.record.path.rpartition("/")
    return result.path.removeprefix(folder + slash)


def _remarks(study: Study) -> list[str]:
    audit = study.record.audit
    rules = Counter(finding.rule for finding in study.findings if finding.rule not in _IN_THE_CAUSE)
    remarks = [rule if count == 1 else f"{rule} ({count:,})" for rule, count in rules.items()]
    if deviations := _late_deviations(study):
        remarks.append(deviations)
    if audit and audit.inputs:
        remarks.append(f"{counted(len(audit.inputs), 'older file')} not counted")
    if audit and audit.guesses:
        remarks.append(f"{counted(len(audit.guesses), 'older file')} may be its own")
    if audit and (audit.registry or audit.bulk_import) and study.record.stamp == "retrospective":
        remarks.append("cites a registry" if audit.registry else "bulk import")
    return remarks


def _late_deviations(study: Study) -> str:
    """These raise no finding, as late amendments do."""
    count = sum(block.kind == "deviation" for block in study.late)
    return f"{counted(count, 'deviation')} noted after a result" if count else ""


def _print_detail(screen: Screen, study: Study) -> None:
    audit = study.record.audit
    if drifted := next((finding for finding in study.findings if finding.rule == "record-drifted"), None):
        if study.record.stamp != "altered":
            screen.text(drifted.message.replace("The record", "Also, the plan", 1), lead="  - ")
        screen.diff(_short_diff(drifted.diff), "  | ", _DIFF_LINES)
    if audit:
        screen.text(f"Taken for a plan because {FOUND_BY[audit.found_by]}.", lead="  - ")
    for sign, reason in PAIRED_BY.items():
        if paths := [result.path for result in study.results if result.paired_by == sign]:
            screen.text(f"Paired because {reason}: {listed(paths, 2)}.", lead="  - ")
    for note in audit.notes if audit else []:
        screen.text(note, lead="  - ")
    if deviations := _late_deviations(study):
        screen.text(f"{deviations}.", lead="  - ")
    others = [finding for finding in study.findings if finding.rule not in _IN_THE_CAUSE]
    for rule, count in Counter(finding.rule for finding in others).items():
        first = next(finding for finding in others if finding.rule == rule)
        more = f" And {count - 1:,} more like it." if count > 1 else ""
        screen.text(f"{first.severity} {rule}, {first.path}: {first.message}{more}", lead="  - ")
    screen.gap()


def _short_diff(diff: str) -> str:
    """Where a line is a whole paragraph, as in a Word file, only the words that changed."""
    rows = [row for row in diff.split("\n") if not row.startswith("@")]
    if all(len(row) <= _LONGEST_LINE for row in rows if row.startswith("-")):
        return diff
    old, new = ("\n".join(row[1:] for row in rows if not row.startswith(other)) for other in "+-")
    return "".join(f" {row}\n" for row in marked(word_diff(old, new)).splitlines() if not row.startswith("@@"))


def _print_unstamped(screen: Screen, report: Report, waiting: list[Study]) -> None:
    for title, deleted in ("Plans without a result", False), ("Plans that were deleted", True):
        if paths := [study.record.path for study in waiting if study.record.deleted == deleted]:
            screen.text(f"{title} ({len(paths):,}): {listed(paths, 1 if len(paths) > 3 else 3)}")
    if len(report.records) == len(waiting) == 1 and (audit := waiting[0].record.audit):
        for note in audit.notes:
            screen.text(note)
    elif guessed := [study.record.path for study in waiting if study.record.audit and study.record.audit.guesses]:
        screen.text(f"Plans whose results are only guessed ({len(guessed):,}): {listed(guessed, 1)}")
    tops: Counter[str] = Counter()
    for folder, count in report.unclaimed.items():
        tops[folder.partition("/")[0]] += count
    if tops:
        folders = listed([f"{count:,} in {folder}/" for folder, count in tops.most_common()], 3)
        screen.text(f"Results without a plan ({tops.total():,}): {folders}")


def _print_next(screen: Screen, report: Report, stamped: list[Study], command: str) -> None:
    if not stamped:
        guess = report.suggestions[0] if report.suggestions else None
        plan = guess.record if guess else report.records[0].path if report.records else None
        pair = f"{_argument(plan) if plan else 'RECORD'} {_argument(guess.result) if guess else 'RESULT'}"
        screen.advice(f"{command} --pair {pair}", 0, "Best guess: " if guess else "Name a pair: ")
        return
    doubted = (record for record in report.records if record.audit and record.audit.guesses)
    if (record := next(doubted, None)) and record.audit:
        pair = f"{_argument(record.path)} {_argument(record.audit.guesses[0])}"
        screen.advice(f"{command} --pair {pair}", 0, "Try a pair: ")
    if len(stamped) > _MOST_IN_DETAIL:
        screen.advice(f"{command} --records {_argument(stamped[0].record.path)}", 0, "One study:  ")
    screen.advice(f"{command} --format html -o audit.html", 0, "Everything: ")


def _argument(path: str) -> str:
    return quoted(("/" if path.startswith("-") else "") + globs.escape(path))
