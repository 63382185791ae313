"""Everything known of one history. Faults get their ids, and their disclosures, as they are entered."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from prereg_ledger.checks.drafts import Draft
from prereg_ledger.checks.ledger import Ledger
from prereg_ledger.checks.model import FINDING_ID, Fault, Filed, Result
from prereg_ledger.checks.sealing import Document
from prereg_ledger.core.history import History
from prereg_ledger.core.moves import Moves
from prereg_ledger.ledger.entries import Disclosure


class Judgement:
    def __init__(self, history: History, ledger: Ledger) -> None:
        self.history, self.graph, self.moves = history, history.graph, Moves(history)
        self.ledger, self.studies = ledger, ledger.studies
        self.documents: dict[str, list[Document]] = defaultdict(list)
        """For each ID, the record and then any files sealed beside it."""
        self.drafts: dict[str, Draft] = {}
        self.strays: list[Result] = []
        self.faults: list[Fault] = []
        self._occurrences: Counter[str] = Counter()

    @cached_property
    def disclosures(self) -> list[tuple[Disclosure, Filed]]:
        return [(filed.entry, filed) for filed in self.ledger.filed if isinstance(filed.entry, Disclosure)]

    @cached_property
    def _covering(self) -> dict[str, list[tuple[Disclosure, Filed]]]:
        covering = defaultdict(list)
        for disclosure, filed in self.disclosures:
            for finding in disclosure.findings:
                covering[finding].append((disclosure, filed))
        return covering

    def add(self, faults: Iterable[Fault]) -> None:
        for fault in sorted(faults, key=lambda each: self.graph.head + 1 if each.commit is None else each.commit):
            content = "\0".join([fault.rule, fault.record or "", fault.key])
            stem = hashlib.sha256(content.encode(errors="backslashreplace")).hexdigest()[:10]
            self._occurrences[stem] += 1
            fault.id = f"{stem}-{self._occurrences[stem]}"
            fault.fix = fault.fix.replace(FINDING_ID, fault.id)
            for disclosure, filed in () if fault.uncommitted else self._covering.get(fault.id, ()):
                # An id can be worked out in advance, so a disclosure counts only if it comes after the offence.
                after = fault.commit is None or any(self.graph.reaches(fault.commit, at) for at in filed.commits)
                if after and (disclosure.accept_current or not fault.standing):
                    fault.reason = disclosure.reason
            self.faults.append(fault)

    def is_accepted(self, fault: Fault | None) -> bool:
        """Whether the state that this fault left behind was accepted by name."""
        return fault is not None and any(each.accept_current for each, _ in self._covering.get(fault.id, ()))
