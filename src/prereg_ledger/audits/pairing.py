"""The plans that discovery knows so far, and the files that they have claimed."""

from collections.abc import Iterable
from functools import cache, partial

from prereg_ledger.audits import results
from prereg_ledger.audits.by_name import Pair
from prereg_ledger.audits.by_place import Placed
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.inputs import Roles
from prereg_ledger.audits.plans import FoundPlan


class Pairing:
    def __init__(self, index: DocumentIndex, plans: list[FoundPlan]) -> None:
        self.index, self.plans = index, plans
        self.owners = {path: plan for plan in plans for path in (*plan.files, plan.path)}
        self.claimed: set[str] = set()
        self.set_aside: list[str] = []
        """Results that no weaker sign may pair, and that are reported as no plan's."""
        self.roles = cache(partial(Roles, index))
        self._candidates = [path for path in index.files if results.kind_of(path)]

    def free(self) -> list[str]:
        """The files that could be results, and belong to no plan yet."""
        return [path for path in self._candidates if path not in self.claimed and path not in self.owners]

    def add(self, pairs: Iterable[Pair]) -> None:
        """Add each pair whose result is no stub. A document becomes a plan by its first pair."""
        for plan_path, path, sign in pairs:
            if path in self.owners or path == plan_path or not results.first_reports(self.index, path):
                continue
            if plan_path not in self.owners:
                self.owners[plan_path] = FoundPlan(plan_path, "result")
                self.plans.append(self.owners[plan_path])
            self.owners[plan_path].results.setdefault(path, sign)
            self.claimed.add(path)

    def add_unclaimed(self, pairs: Iterable[Pair]) -> None:
        """Add what no stronger sign has paired, and is no pilot or smoke test."""
        self.add(
            (plan, path, sign)
            for plan, path, sign in pairs
            if path not in self.claimed and (sign == "named-path" or not self.roles(plan).prepares(path))
        )

    def place(self, placed: Iterable[Placed]) -> None:
        """Enter files that lie near a plan as its results or its inputs."""
        for plan, path, sign in placed:
            role = None if path in self.claimed else self.roles(plan.path).of(path, sign == "shared-name")
            if role == "result":
                plan.results[path] = sign
            elif role == "input":
                plan.inputs.append(path)
            if role:
                self.claimed.add(path)
