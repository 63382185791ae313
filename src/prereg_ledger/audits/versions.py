"""Plans that are versions or parts of one another, and the amendments that belong to each."""

import re
from collections import defaultdict
from collections.abc import Iterable

from prereg_ledger.audits import contents, names
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.plans import FoundPlan
from prereg_ledger.audits.renderings import absorb, source_of

_EDITION_WORDS = names.word_set(
    "draft final revised revision updated update old new copy version original submitted signed clean tracked",
    "anonymous anonymised anonymized blind blinded osf registries registered form document doc study main full",
    "appendix supplement supplementary attachment manuscript readme index the of for and",
    "summary details detailed",
)
_EDITION = re.compile(r"v\d+[a-z]?")
_STRONGEST_FIRST = ("name", "named-by-you", "text", "result", "plan-name", "folder")


def subject(path: str) -> names.Words:
    """The words of a plan's name that say what it is about. `PREREG_final.md` has none, and is a general plan."""
    own = names.without_dates(names.words(path))
    if numbered := tuple(word for word in names.study_words(path) if word in own):
        return numbered
    kept = tuple(word for word in names.without_roles(own) if word not in _EDITION_WORDS)
    if not all(map(str.isdigit, kept)):
        return tuple(word for word in kept if not (word.isdigit() and len(word) > 3))
    # `01_prereg` and `prereg_2024` are general. `prereg_2` numbers a study, and `AsPredicted_12345` a registration.
    if kept and own[-1] == kept[-1] and len(kept[-1]) < 3:
        return (f"study{int(kept[-1])}",)
    return kept if "predicted" in path.lower() else ()


def merge_versions(index: DocumentIndex, plans: list[FoundPlan]) -> list[FoundPlan]:
    """Make one study of the plans in a study folder that have one subject and no results of their own."""
    groups: dict[tuple[str, names.Words], list[FoundPlan]] = defaultdict(list)
    homes = _by_home(plan for plan in plans if plan.found_by == "name" and index.exists(plan.path))
    for plan in plans:
        own = subject(plan.path)
        # Beside the one file that is named as a registration, a lesser plan is an attachment, whatever its name.
        named = homes[names.home(plan.path)]
        if len(named) == 1 and plan.found_by != "name" and not plan.results and not names.numbers(own):
            own = subject(named[0].path)
        elif not plan.results and (source := source_of(index, plan, named)):
            own = subject(source.path)
        groups[names.home(plan.path), tuple(word for word in own if not _EDITION.fullmatch(word))].append(plan)
    merged = []
    for group in groups.values():
        if len(group) == 1:
            merged += group
            continue
        group.sort(key=lambda plan: _rank(index, plan))
        reported = [plan for plan in group if plan.results]
        main = group[0] if not reported or _rank(index, group[0])[:2] < _rank(index, reported[0])[:2] else reported[0]
        parts = [plan for plan in group if plan is not main and not plan.results and not plan.chosen]
        if reported or contents.is_computational(index.text(main.path)):
            # Here a `v2` or a new date is the next study, which has no result yet.
            parts = [plan for plan in parts if not any(map(names.is_numbered, names.words(plan.path)))]
        absorb(main, parts)
        merged += [plan for plan in group if plan not in parts]
    return sorted(merged, key=lambda plan: plan.path)


def attach_amendments(index: DocumentIndex, plans: list[FoundPlan]) -> None:
    """An amendment belongs to the plan of its study folder whose name it starts with or cites, or to the only one."""
    homes = _by_home(plan for plan in plans if index.exists(plan.path) and not names.names_amendment(plan.path))
    taken = {path for plan in plans for path in (plan.path, *plan.files, *plan.results)}
    for path in index.documents:
        near = homes.get(names.home(path))
        if not near or path in taken or not names.names_amendment(path) or not index.exists(path):
            continue
        key = tuple(word for word in names.words(path) if word not in {names.PREREG, *names.AMENDMENT_WORDS})
        opening = index.prose(path)[: contents.OPENING]
        owners = (
            [plan for plan in near if (own := names.plan_key(plan.path)) and key[: len(own)] == own]
            or [plan for plan in near if not subject(plan.path)]
            or [plan for plan in near if plan.path.rpartition("/")[2] in opening][:1]
            or (near if len(near) == 1 and not any(map(str.isalpha, key)) else [])
        )
        if owners and not names.is_overview(path):
            max(owners, key=lambda plan: len(names.plan_key(plan.path))).amendments.append(path)


def _by_home(plans: Iterable[FoundPlan]) -> dict[str, list[FoundPlan]]:
    homes = defaultdict(list)
    for plan in plans:
        homes[names.home(plan.path)].append(plan)
    return homes


def _rank(index: DocumentIndex, plan: FoundPlan) -> tuple[bool, int, bool, int, int]:
    """Lowest for the main file: it exists, is plainly a plan and no draft or appendix, and came first."""
    minor = not {"draft", "old", "copy", "appendix", "supplement", "attachment"}.isdisjoint(names.words(plan.path))
    first = min(index.first_commits(plan.path))
    return (
        not index.exists(plan.path),
        _STRONGEST_FIRST.index(plan.found_by),
        minor,
        first,
        names.format_rank(plan.path),
    )
