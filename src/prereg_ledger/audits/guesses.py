"""The pair that an audit would try, where it stamped none."""

from prereg_ledger.audits import contents, names, results
from prereg_ledger.audits.discovery import Discovery
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.plans import could_be_plan
from prereg_ledger.report.audits import Suggestion


def best_guess(index: DocumentIndex, discovery: Discovery) -> Suggestion | None:
    """The plan and the result whose paths have most in common. Without a plan, a text that reads like one."""
    plans = [plan.path for plan in discovery.plans if index.exists(plan.path)]
    if not plans:
        texts = [
            path
            for path in index.documents
            if index.exists(path) and not results.is_labelled_result(path) and could_be_plan(index, path)
        ]
        plans = sorted(
            texts, key=lambda path: (not names.names_plan(path), not contents.claims_priority(index.prose(path)))
        )[:1]
    own = {*plans, *(path for plan in discovery.plans for path in plan.files)}
    files = [path for path in index.files if results.kind_of(path) and index.exists(path) and path not in own]
    plain = [path for path in files if results.is_labelled_result(path) or results.kind_of(path) == "data"]
    plain = [path for path in plain if results.kind_of(path) != "write-up" or results.first_reports(index, path)]
    others = [path for path in files if results.is_table(path) or results.is_manuscript(path)]

    inputs = {path for plan in discovery.plans for path in plan.inputs}

    def closeness(pair: tuple[str, str]) -> tuple[bool, int, int]:
        """Of files that are as close, the oldest wins: a pass on a younger one would say little."""
        plan, path = pair
        shared = set(names.path_words(plan)) & set(names.path_words(path))
        return path not in inputs, len(shared), -index.history.of(path)[0].commit

    pairs = [(plan, path) for plan in plans[:50] for path in (plain or others)[:2000]]
    return Suggestion(*max(pairs, key=closeness), "the likeliest plan, and the result nearest to it") if pairs else None
