"""The core's facts about one history, with the findings that the rules make of them."""

import datetime
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from prereg_ledger.core import claims
from prereg_ledger.core.appending import Edit
from prereg_ledger.core.entries import CommittedEntry, EntryDamage
from prereg_ledger.core.history import MissingObject
from prereg_ledger.core.model import Result, Study, Verification
from prereg_ledger.core.outside import ReadCached
from prereg_ledger.core.studies import without_record
from prereg_ledger.errors import InvalidInput
from prereg_ledger.judgement.timestamps import CheckedTimestamp, TokenChecker, check_timestamps
from prereg_ledger.judgement.working_copy import Disk, Uncommitted, read_uncommitted
from prereg_ledger.ledger import codec, layout
from prereg_ledger.ledger.entries import Config, Disclosure
from prereg_ledger.report.findings import Finding, Severity
from prereg_ledger.report.model import Report
from prereg_ledger.report.verdicts import Verdict

if TYPE_CHECKING:
    from prereg_ledger.judgement.verdicts import Decision

FINDING_ID = "\0"
"""Stands in a fix for the finding's id."""
DISCLOSE = f'prereg disclose {FINDING_ID} --reason "why this happened"'


class Breach(NamedTuple):
    """What a rule says of one case. `key` is the content that the finding's id is made from."""

    record: str | None
    path: str | None
    commit: int | None
    message: str
    key: str
    fix: str = DISCLOSE
    line: int | None = None
    diff: str = ""
    standing: bool = False
    """The damage is still there at the head."""
    reason: str | None = None
    """Why it needs no disclosure."""
    severity: Severity | None = None
    """In place of the rule's own."""
    damage: Edit | EntryDamage | None = None
    uncommitted: bool = False


@dataclass(frozen=True)
class Inputs:
    """What the rules look at besides the history."""

    today: datetime.date
    check_token: TokenChecker
    disk: Disk | None = None
    """The working copy, if it is judged too."""
    new_commits: frozenset[str] = frozenset()
    """The commits that a pull request's base lacks."""
    trusted: tuple[str, Report] | None = None
    """A state that was seen earlier: its name as typed, and its report."""
    read_cached: ReadCached = lambda path, content: None


class Judgement:
    def __init__(self, verification: Verification, inputs: Inputs) -> None:
        self.sightings, self.copies = verification.sightings, verification.copies
        self.history, self.graph, self.moves = (
            self.sightings.history,
            self.sightings.history.graph,
            self.sightings.moves,
        )
        self.invalid_pointers = verification.invalid_pointers
        self.ledger, self.studies, self.inputs = verification.ledger, verification.studies, inputs
        self.findings: list[Finding] = []
        self.uncommitted_findings: set[str] = set()
        self._occurrences: Counter[str] = Counter()
        self._accepted: set[Edit | EntryDamage | None] = set()
        self._decisions: dict[str, Decision | None] = {}

    def sealed_paths(self) -> dict[str, str]:
        """Where each sealed file stands at HEAD, with the id of its record."""
        return {file.head.path: study.id for study in self.studies.values() for file in study.files}

    def add(self, rule: str, severity: Severity, breaches: Iterable[Breach]) -> None:
        """Make findings of one rule's breaches: give each its id, and its disclosure if it has one."""
        for breach in sorted(breaches, key=lambda each: self.graph.head + 1 if each.commit is None else each.commit):
            content = "\0".join([rule, breach.record or "", breach.key])
            stem = hashlib.sha256(content.encode(errors="backslashreplace")).hexdigest()[:10]
            self._occurrences[stem] += 1
            finding_id = f"{stem}-{self._occurrences[stem]}"
            reason = breach.reason
            if breach.uncommitted:
                self.uncommitted_findings.add(finding_id)
            else:
                reason = self._disclosed(finding_id, breach) or reason
            finding = Finding(
                id=finding_id,
                rule=rule,
                severity=breach.severity or severity,
                record=breach.record,
                path=breach.path,
                line=breach.line,
                commit=None if breach.commit is None else self.graph.ids[breach.commit],
                message=breach.message,
                fix=breach.fix.replace(FINDING_ID, finding_id),
                disclosed=reason is not None,
                reason=reason,
                standing=breach.standing,
                diff=breach.diff,
            )
            self.findings.append(finding)

    def is_accepted(self, damage: Edit | EntryDamage | None) -> bool:
        """Whether the state that this damage left behind was disclosed with `--accept-current`."""
        return damage is not None and damage in self._accepted

    def _disclosed(self, finding_id: str, breach: Breach) -> str | None:
        reason = None
        for disclosure, committed in self._disclosures_by_id.get(finding_id, []):
            if disclosure.accept_current:
                self._accepted.add(breach.damage)
            # An id can be worked out in advance, so a disclosure counts only if it comes after the breach.
            after = breach.commit is None or any(self.graph.reaches(breach.commit, at) for at in committed.commits)
            if after and (disclosure.accept_current or not breach.standing):
                reason = disclosure.reason
        return reason

    @cached_property
    def disclosures(self) -> list[tuple[Disclosure, CommittedEntry]]:
        return [(each.entry, each) for each in self.ledger.entries if isinstance(each.entry, Disclosure)]

    @cached_property
    def _disclosures_by_id(self) -> dict[str, list[tuple[Disclosure, CommittedEntry]]]:
        by_id = defaultdict(list)
        for disclosure, committed in self.disclosures:
            for finding_id in disclosure.findings:
                by_id[finding_id].append((disclosure, committed))
        return by_id

    @cached_property
    def judged(self) -> list[Study]:
        """The studies that this clone holds all the evidence for."""
        return [study for study in self.studies.values() if not study.missing]

    @cached_property
    def config(self) -> Config | InvalidInput | None:
        """The settings at the head, or why they cannot be read. None if this clone lacks them."""
        if not (blob := self.history.now(layout.CONFIG)):
            return Config.model_construct()
        try:
            return codec.parse(self.history.read(blob, codec.MAX_ENTRY_BYTES), layout.CONFIG).model(Config)
        except InvalidInput as error:
            return error
        except MissingObject:
            return None

    @cached_property
    def unclaimed(self) -> list[Result]:
        """The files in the results folders, at the head, that belong to no record."""
        if self.ledger.incomplete or not self.config:
            return []
        studies, history = list(self.studies.values()), self.history
        known = {path for study in studies for result in study.results for path in result.trail.paths}
        known.update(claims.record_paths(studies))
        known.update(path for study in studies for path in study.no_results)
        folders = self.config.results if isinstance(self.config, Config) else (layout.DEFAULT_RESULTS,)
        return self.without_record(
            path for path in claims.result_candidates(folders, history.paths) if path not in known and history.now(path)
        )

    def without_record(self, paths: Iterable[str]) -> list[Result]:
        return [without_record(self.moves.file(path), "unknown" if self.history.gap else "no-record") for path in paths]

    @cached_property
    def uncommitted(self) -> Uncommitted:
        return read_uncommitted(self.history, self.ledger, self.studies.values(), self.inputs.disk)

    @cached_property
    def not_entered(self) -> dict[str, list[str]]:
        """For each ID, the claimed files of the working copy that git ignores and that no entry lists."""
        if not (disk := self.inputs.disk):
            return {}

        def is_entered(path: str) -> bool:
            return any(each.run or each.declared for each in self.sightings.listed_at(path))

        unknown = {}
        for study in self.studies.values():
            if not disk.may_ignore(claimed := claims.claimed_globs(study)):
                continue
            paths = [path for path in disk.files_near(claimed) if not self.history.of(path)]
            paths = [path for path in paths if not (path.startswith(tuple(self.history.folders)) or is_entered(path))]
            if paths:
                unknown[study.id] = claims.claimed_paths(study, paths, self.sightings).intersection(paths)
        ignored = set(disk.ignored(sorted(set().union(*unknown.values()))))
        return {name: sorted(paths & ignored) for name, paths in unknown.items()}

    @cached_property
    def timestamps(self) -> dict[str, list[CheckedTimestamp]]:
        check = self.inputs.check_token
        return {study.id: list(check_timestamps(self.graph, study, check)) for study in self.studies.values()}

    def verdict(self, study: Study) -> Verdict | None:
        return decision.verdict if (decision := self.decision(study)) else None

    def decision(self, study: Study) -> "Decision | None":
        """None for a study with no gates. An undisclosed deletion gives no verdict, so that rule runs first."""
        if study.id not in self._decisions:
            self._decisions[study.id] = None
            keys = [study.protocol, *(sealed.overrides for sealed in study.blocks)]
            if not study.missing and any(each and each.gates for each in keys):
                from prereg_ledger.judgement.data import DataReader
                from prereg_ledger.judgement.verdicts import compute

                reader = DataReader(self.history, self.inputs.read_cached)
                self._decisions[study.id] = compute(study, reader, self.sightings.contents, self._lost)
        return self._decisions[study.id]

    @cached_property
    def _lost(self) -> set[str]:
        return {each.path or "" for each in self.findings if each.rule == "result-deleted" and not each.disclosed}
