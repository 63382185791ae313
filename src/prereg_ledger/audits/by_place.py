"""Gives each result that names no plan to the nearest one."""

from collections import defaultdict
from collections.abc import Iterator

from prereg_ledger.audits import contents, names
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.audits.plans import FoundPlan
from prereg_ledger.audits.versions import subject
from prereg_ledger.report.audits import PairedBy
from prereg_ledger.text import globs

Placed = tuple[FoundPlan, str, PairedBy]
BY_PLACE: tuple[PairedBy, ...] = ("nearest", "shared-name")
_SERIES = {"v", "r", "study", "phase", "wave"}


class Neighbourhood:
    """The plans by study folder and by subject, and the sorted files that are to be shared out among them."""

    def __init__(self, index: DocumentIndex, plans: list[FoundPlan], paths: list[str]) -> None:
        self._index, self._plans, self._paths = index, plans, paths
        self._subjects = {plan: set(subject(plan.path)) for plan in plans}
        self._homes: dict[str, list[FoundPlan]] = defaultdict(list)
        self._inside: dict[str, list[FoundPlan]] = defaultdict(list)
        self._by_word: dict[str, list[FoundPlan]] = defaultdict(list)
        self._by_label: dict[names.Words, list[FoundPlan]] = defaultdict(list)
        self._series: dict[str, dict[str, set[str]]] = {}
        self._named: dict[str, dict[names.Words, list[FoundPlan]]] = {}
        for plan in plans:
            home = names.home(plan.path)
            self._homes[home].append(plan)
            for folder in _upwards(home):
                self._inside[folder].append(plan)
            if own := self._subjects[plan]:
                self._by_word[max(sorted(own), key=len)].append(plan)
            self._by_label[_label(plan.path)].append(plan)

    def nearby(self) -> Iterator[Placed]:
        """Each file with the plan that it shares a name with, or else the plan of its study folder."""
        for path in self._paths:
            home = self._home_of(path)
            plan = self._by_shared_name(path, home) or (None if home else self._by_shared_label(path))
            if plan := plan or self._by_folder_name(path, home):
                yield plan, path, "shared-name"
            elif home is not None and (plan := self._only_plan(path, home)) and self._numbers_agree(plan, path, home):
                yield plan, path, "nearest"

    def further_out(self, plan: FoundPlan, folder: str) -> Iterator[Placed]:
        """The files of a wider folder, for the only plan of a repository."""
        if len(self._plans) == 1:
            inside = self._paths_in(folder)
            yield from ((plan, path, "nearest") for path in inside if self._numbers_agree(plan, path, folder))

    def came_with_rival(self, plan: FoundPlan, path: str) -> bool:
        """Whether the file came in one commit with another plan of the same study folder."""
        rivals = (other for other in self._homes[names.home(plan.path)] if other is not plan)
        came = self._index.history.of(path)[0].commit
        return any(came in self._index.first_commits(other.path) for other in rivals)

    def in_reach(self, paths: list[str]) -> dict[FoundPlan, list[str]]:
        """These files by the plans that could own them: a lone plan, or the general plans of their study folder."""
        if len(self._plans) == 1:
            return {self._plans[0]: paths}
        general = {home: [plan for plan in plans if not self._subjects[plan]] for home, plans in self._homes.items()}
        found = defaultdict(list)
        for path in paths:
            if (home := self._home_of(path)) is not None:
                for plan in general[home]:
                    found[plan].append(path)
        return found

    def _home_of(self, path: str) -> str | None:
        """The nearest study folder above a file that has a plan."""
        return next((folder for folder in _upwards(names.folder_of(path)) if folder in self._homes), None)

    def _paths_in(self, folder: str) -> list[str]:
        return globs.select([f"{globs.escape(folder)}/"], self._paths) if folder else self._paths

    def _by_shared_label(self, path: str) -> FoundPlan | None:
        """`data/naps/` and `data/study2.csv` belong to the one plan in a folder `naps` or `study2`, wherever it is."""
        folders = [names.folder_words(name) for name in path.split("/")[:-1]]
        labels = {*folders, *((word,) for word in names.study_words(path))} - {()}
        fitting = [plan for label in labels for plan in self._by_label.get(label, ())]
        return fitting[0] if len(fitting) == 1 else None

    def _by_shared_name(self, path: str, home: str | None) -> FoundPlan | None:
        """The plan whose whole subject is in the path, as `study2` is in `data/study2.csv`; the longest of several."""
        own = set(names.path_words(path))
        if names.names_result(path):
            own.update(contents.title_words(self._index.prose(path)))
        fitting = []
        for plan in (plan for word in own for plan in self._by_word.get(word, ())):
            wanted = self._subjects[plan]
            if wanted <= own and names.home(plan.path) == home:
                # `naps_v2` is not of the plan `naps`, but `study2_v2` is of `study2`.
                extra = names.numbers(tuple(own - wanted - set(names.folder_words(home or ""))))
                if _SERIES.isdisjoint(extra) or ("study" in names.numbers(tuple(wanted)) and "study" not in extra):
                    fitting.append(plan)
        size = max((len(self._subjects[plan]) for plan in fitting), default=0)
        best = [plan for plan in fitting if len(self._subjects[plan]) == size]
        return best[0] if len(best) == 1 else None

    def _by_folder_name(self, path: str, home: str | None) -> FoundPlan | None:
        """Of several plans, the one whose ID, or the start of whose title, names a folder: `h8-large`, `long-naps`."""
        if home is None or len(self._homes[home]) < 2:
            return None
        fitting, starts = set[FoundPlan](), self._folder_names(home)
        for name in names.folder_of(path).removeprefix(home).split("/"):
            own = names.folder_words(name)
            for plan in starts.get(own, []) + starts.get(own[:1], []):
                ours, theirs = names.numbers(tuple(self._subjects[plan])), names.numbers(own)
                if all(theirs[series] == ours.get(series) for series in _SERIES.intersection(theirs)):
                    fitting.add(plan)
        return fitting.pop() if len(fitting) == 1 else None

    def _folder_names(self, home: str) -> dict[names.Words, list[FoundPlan]]:
        """The plans of a study folder by each ID in their names, and by the first two or more words of their titles."""
        if home not in self._named:
            found = self._named[home] = defaultdict(list)
            for plan in self._homes[home]:
                title = names.without_roles(contents.title_words(self._index.prose(plan.path)))
                ids = [(word,) for word in self._subjects[plan] if names.numbers((word,)).keys() - _SERIES]
                for key in (*ids, *(title[:length] for length in range(2, len(title) + 1))):
                    found[key].append(plan)
        return self._named[home]

    def _only_plan(self, path: str, home: str) -> FoundPlan | None:
        """The one plan in a study folder and below it; of several, the folder's general plan, until another came."""
        plans, index = self._inside[home], self._index
        general = [plan for plan in self._homes[home] if not self._subjects[plan]]
        if len(plans) == 1:
            # Among many, a document that is a plan only by its wording does not speak for a whole folder.
            return (
                plans[0] if general or plans[0].found_by in ("name", "named-by-you") or len(self._plans) == 1 else None
            )
        if len(general) != 1:
            return None
        came = index.history.of(path)[0].commit
        others = (commit for plan in plans if plan not in general for commit in index.first_commits(plan.path))
        return None if any(index.history.graph.precedes(commit, came) for commit in others) else general[0]

    def _numbers_agree(self, plan: FoundPlan, path: str, folder: str) -> bool:
        """Beside files of `study1`, the plan of `study2` takes only files with its own number."""
        own = names.numbers(names.path_words(plan.path))
        # Versions, and the two stages of a Registered Report, are of one study.
        own = {series: found for series, found in own.items() if series not in ("v", "stage")}
        if not own:
            return True
        if folder not in self._series:
            inside = (word for each in self._paths_in(folder) for word in names.path_words(each))
            self._series[folder] = names.numbers(tuple(set(inside)))
        theirs = names.numbers(names.path_words(path))
        contested = [series for series in own if self._series[folder].get(series, set()) - own[series]]
        return all(own[series] & theirs.get(series, set()) for series in contested)


def _upwards(folder: str) -> Iterator[str]:
    """The folder and each one above it, ending with the root."""
    while folder:
        yield folder
        folder = names.folder_of(folder)
    yield ""


def _label(plan: str) -> names.Words:
    """What sets a plan's study apart in any path: its number, or the folder of a general plan."""
    folder = () if subject(plan) else names.folder_words(names.home(plan).rpartition("/")[2])
    return names.study_words(plan)[-1:] or folder
