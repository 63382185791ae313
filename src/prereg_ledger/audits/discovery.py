"""Finds the studies in a history: each plan, with the files that belong to it."""

from collections import Counter
from dataclasses import dataclass, field, replace

from prereg_ledger.audits import by_mention, by_name, contents, doubts, names, reporting, results, versions
from prereg_ledger.audits.by_place import Neighbourhood
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.older_files import claim_older_files
from prereg_ledger.audits.pairing import Pairing
from prereg_ledger.audits.plans import FoundPlan, find_plans
from prereg_ledger.audits.renderings import choose_file, group_renderings
from prereg_ledger.report.audits import Suggestion

_MOST_MENTIONED = 6
_MOST_READ = 5


@dataclass
class Discovery:
    plans: list[FoundPlan]
    unclaimed: list[str] = field(default_factory=list)
    """The files at the head that look like results, and that no plan has."""
    suggestions: list[Suggestion] = field(default_factory=list)


def discover(index: DocumentIndex, chosen: list[str] | None = None) -> Discovery:
    """With `chosen`, those are plans whatever they look like, and only their studies are returned."""
    pairing = Pairing(index, group_renderings(index, find_plans(index), chosen or []))
    # 1. A result is named after its plan, or calls a document its plan.
    possible = [path for path in index.documents if names.names_plan(path) and path not in pairing.owners]
    pairing.add(by_name.pair_by_stem(index, list(pairing.owners), possible, pairing.free()))
    citations = _pair_by_citation(pairing)
    # 2. It has its plan's title, names one plan at the top, or is named like a write-up that has a plan.
    write_ups = [path for path in pairing.free() if path in citations and results.is_labelled_result(path)]
    titled = [plan.path for plan in pairing.plans] + _registering_amendments(pairing)
    pairing.add_unclaimed(by_name.pair_by_title(index, titled, write_ups))
    early = {path: citations[path].early for path in write_ups}
    pairing.add_unclaimed((own[0], path, "mention") for path, own in early.items() if len(own) == 1)
    paired = {path: plan.path for plan in pairing.plans for path in plan.results}
    pairing.add_unclaimed(by_name.pair_siblings(paired, pairing.free()))
    # 3. The plan says where its results go.
    pairing.add_unclaimed(by_mention.pair_by_named_path(index, [plan.path for plan in pairing.plans]))
    # 4. Any other result goes to the nearest plan.
    plans = versions.merge_versions(index, pairing.plans)
    standing = [plan for plan in plans if index.exists(plan.path)] or plans
    neighbourhood = Neighbourhood(index, standing, _placeable(pairing))
    _pair_by_place(pairing, neighbourhood, standing)
    # 5. A doubtful pair becomes a suggestion, and a study that would pass is searched for older files.
    _look_again(pairing, neighbourhood, standing)
    versions.attach_amendments(index, plans)
    for plan in plans:
        choose_file(index, plan)
    if chosen is not None:
        plans = [plan for plan in plans if plan.chosen]
    guesses = [replace(guess, record=plan.path) for plan in plans for guess in plan.guesses]
    if chosen is not None:
        return Discovery(plans, suggestions=guesses)
    free = sorted(filter(index.exists, [*pairing.free(), *pairing.set_aside]))
    hints = [
        Suggestion(pairing.owners[target].path, path, "the result mentions the plan")
        for path in free
        if path in citations and len(citations[path].mentioned) <= _MOST_MENTIONED
        for target in citations[path].mentioned
    ]
    labelled = filter(results.is_labelled_result, free)
    unclaimed = {path for path in labelled if path not in citations or results.first_reports(index, path)}
    unclaimed.update(guess.result for guess in guesses if index.exists(guess.result))
    return Discovery(plans, sorted(unclaimed), guesses + hints)


def with_pairs(index: DocumentIndex, found: Discovery, pairs: list[tuple[str, list[str]]]) -> Discovery:
    """What was found, and each of these plans with the results that the user gave it."""
    plans = {plan.path: plan for plan in found.plans}
    added = {path: FoundPlan(path, "named-by-you", chosen=True) for path, _ in pairs if path not in plans}
    plans |= added
    for path, named in pairs:
        plans[path].results.update((each, "named-by-you") for each in named if each != path)
    versions.attach_amendments(index, list(added.values()))
    return replace(found, plans=[plans[path] for path in sorted(plans)])


def _pair_by_citation(pairing: Pairing) -> dict[str, by_mention.Citations]:
    """Pair each text with the plans that it cites, and return what each says of plans."""
    index, found = pairing.index, {}
    for path in index.documents:
        if not names.has_suffix(path, names.PROSE) or path in pairing.owners or not index.exists(path):
            continue
        found[path] = by_mention.read_citations(index, path, pairing.owners)
        # An amendment is a plan of its own only for a result that has no other.
        cited = [target for target in found[path].own if not names.names_amendment(target)]
        if not cited and path not in pairing.claimed:
            cited = found[path].own[:1]
        pairing.add((target, path, "citation") for target in cited)
    return found


def _registering_amendments(pairing: Pairing) -> list[str]:
    """The amendments that say that they were written before a study of their own."""
    index = pairing.index
    amendments = (path for path in index.documents if names.names_amendment(path) and path not in pairing.owners)
    return [path for path in amendments if contents.claims_priority(index.prose(path))]


def _release_older_series(pairing: Pairing, plan: FoundPlan) -> None:
    """Where most results of a folder are earlier work, lying there is no sign that a later one is the plan's."""
    roles = pairing.roles(plan.path)
    earlier = list(filter(roles.is_earlier_work, plan.inputs))
    nearest = [path for path, sign in plan.results.items() if sign == "nearest"]
    crowded = Counter(map(names.folder_of, earlier)) - Counter(map(names.folder_of, nearest))
    later = [path for path in nearest if crowded[names.folder_of(path)] > 1 and roles.follows_plan(path)]
    for path in later:
        del plan.results[path]
    pairing.set_aside += [*earlier, *later]


def _placeable(pairing: Pairing) -> list[str]:
    index, free = pairing.index, pairing.free()
    # A deleted run beside the kept ones counts. The remains of an old layout, and drafts of a paper, do not.
    folders = {names.folder_of(path) for path in free if index.exists(path) and results.kind_of(path) != "write-up"}
    return [
        path
        for path in free
        if index.exists(path)
        or (
            names.folder_of(path) in folders
            and results.kind_of(path) in ("output", "data")
            and index.latest([path]) == [path]
        )
    ]


def _pair_by_place(pairing: Pairing, neighbourhood: Neighbourhood, plans: list[FoundPlan]) -> None:
    index = pairing.index
    pairing.place(neighbourhood.nearby())
    for plan in plans:
        _release_older_series(pairing, plan)
    shared = [path for path in pairing.free() if results.kind_of(path) == "write-up" and index.exists(path)]
    for plan in plans:
        for study in names.study_words(plan.path)[-1:]:
            above = (path for path in shared if names.lies_in(plan.path, names.home(path)))
            pairing.add((plan.path, path, "section") for path in above if results.reports_study(index, path, study))
    for plan in plans:
        folder = home = names.home(plan.path)
        while folder and not (plan.results or plan.inputs):
            folder = names.folder_of(folder)
            pairing.place(neighbourhood.further_out(plan, folder))
        if not (plan.results or plan.inputs) and sum(names.lies_in(other.path, home) for other in plans) == 1:
            pairing.add((plan.path, path, "nearest") for path in _last_resorts(index, home))


def _look_again(pairing: Pairing, neighbourhood: Neighbourhood, plans: list[FoundPlan]) -> None:
    for plan in plans:
        doubts.release_side_studies(pairing, plan)
        doubts.withdraw_guesses(pairing, neighbourhood, plan)
    left = [path for path in pairing.index.files if path not in pairing.claimed and path not in pairing.owners]
    for plan, nearby in neighbourhood.in_reach(left).items():
        if plan.results:
            claim_older_files(pairing, plan, nearby, is_alone=len(plans) == 1)


def _last_resorts(index: DocumentIndex, home: str) -> list[str]:
    """Where nothing else tells of results, the README of a study folder may, or a Word file of any name."""
    own = [path for path in index.documents if names.home(path) == home and index.exists(path)]
    texts = [path for path in own if path.lower().endswith(".docx") and results.says_nothing(path)][:_MOST_READ]
    texts += [path for path in own if path == names.readme_of(home)]
    return [path for path in texts if reporting.reports_results(index.text(path))]
