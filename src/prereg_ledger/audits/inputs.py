"""Tells what a plan's study wrote from what it read, among the files that lie near the plan."""

import re
from functools import cached_property
from typing import Literal

from prereg_ledger.audits import contents, names, reporting, results
from prereg_ledger.audits.documents import DocumentIndex
from prereg_ledger.text.patterns import pattern

Role = Literal["result", "input"]

_PREPARATION = pattern(
    r"pilot|pretest|prestudy|vorstudie|norming|power|sim(?=ul|s?$|data)|synth|fake|dummy|mock|smoke|dry(?=$|run)"
    r"|debug|toy$|prelim|preflight|previous|earlier"
)
_WRITES = pattern(r"\b(?:writ|sav(?:e|ing)|stor(?:e|ing)|output|log(?:s|ged)\b|go(?:es)? (?:to|in))", re.I)
_READS = pattern(
    r"\b(?:read|load|input|us(?:ed?|es|ing)\b|reus|from|existing|previous|prior|earl|baseline|secondary|motivat|show"
    r"|found|see\b|follow|builds?|parent|already|reported)",
    re.I,
)
_EARLIER_WORK = pattern(
    r"(?P<denied>\b(?:no|not|any|without|nothing|never)\b[^.;]{0,40})?\b(?:previous|prior|earlier|existing|published"
    r"|exploratory|preliminary) (?:[\w-]+ )?(?:results?|runs?|reports?|findings|numbers)\b(?![^.;]{0,30}\bwill\b)",
    re.I,
)
_MADE_UP_DATA = pattern(r"\b(?:simulated|fake|dummy|mock)[ _]data", re.I)
_FILE_NAME = pattern(r"(?<![\w./-])[\w./-]{1,300}\.(?:md|csv|tsv|jsonl?|txt|parquet|xlsx|rds|sav|dta)\b")
_CONTEXT = 120


class Roles:
    """The role of each file in the study of one plan.

    An input looks like a result, is no younger than the plan, and has a reason not to count. Reports list inputs.
    """

    def __init__(self, index: DocumentIndex, plan: str) -> None:
        self._index, self._plan = index, plan

    def of(self, path: str, named_alike: bool) -> Role | None:
        index, kind = self._index, results.kind_of(path)
        if results.says_nothing(path) and not named_alike and names.home(path) != names.home(self._plan):
            return None
        if results.is_side_file(path):
            return None
        if self.prepares(path):
            return None if kind == "write-up" or self.follows_plan(path) else "input"
        if kind == "write-up":
            holds_result = results.is_write_up(index, path) and not results.is_stray_pdf(index, path)
        elif self.may_be_data_set(path):
            holds_result = reporting.holds_measurements(index.read(index.last_blob(path)) or b"")
        else:
            holds_result = bool(results.first_reports(index, path))
        if not holds_result:
            return None
        return "input" if not self.follows_plan(path) and self._is_input(path, named_alike) else "result"

    def prepares(self, path: str) -> bool:
        """Whether the file is of a pilot, a simulation or an earlier study, and the plan is about something else."""
        own = names.path_words(path)
        if "original" in own and self._index.text(self._plan).lower().count("replicat") > 1:
            return True
        return self._names_preparation(own)

    def reports_rehearsal(self, path: str) -> bool:
        """Whether the opening of a write-up speaks of a pilot, a mock or a simulation."""
        return self._names_preparation(names.split_words(self._index.prose(path)[: contents.OPENING // 3]))

    def _names_preparation(self, words: names.Words) -> bool:
        return any(match and match[0] not in self._topic for match in map(_PREPARATION.match, words))

    def is_earlier_work(self, path: str) -> bool:
        """Whether an input is the result of an earlier study, rather than a pilot or a data set."""
        return results.is_labelled_result(path) and not self.prepares(path)

    def _is_input(self, path: str, named_alike: bool) -> bool:
        if self.may_be_data_set(path):
            return True
        # Beside a data folder, a stray table is as likely a list of conditions as data.
        if results.says_nothing(path) and (self._is_computational or (results.is_table(path) and self._has_data)):
            return True
        if self._is_rehearsal(path):
            return True
        return self._precedes_plan(path) and (path in self._read or (not named_alike and self._builds_on_earlier_work))

    def _is_rehearsal(self, path: str) -> bool:
        """Whether this is the planned analysis, tried on made-up data."""
        is_analysis = path.lower().endswith(".ipynb") or "analysis" in names.words(path)
        if not is_analysis or results.kind_of(path) != "write-up" or names.names_result(path):
            return False
        reports = results.first_reports(self._index, path)
        return bool(reports and _MADE_UP_DATA.search(self._index.text(path, reports[0].new)))

    def may_be_data_set(self, path: str) -> bool:
        """Tables are what a study of people collects. A study of programs is given its data."""
        kind = results.kind_of(path)
        if kind in ("output", "write-up"):
            return False
        return self._is_computational or (kind == "loose" and not results.is_table(path))

    def follows_plan(self, path: str) -> bool:
        index, first = self._index, self._index.first_commits(self._plan)
        return all(index.history.graph.follows(commit, first) for commit in index.moves.trail(path).commits)

    def reports_after_plan(self, path: str) -> bool:
        """Whether a write-up, however old, first held results after the plan came."""
        index, first = self._index, self._index.first_commits(self._plan)
        return all(index.history.graph.follows(each.commit, first) for each in results.first_reports(index, path))

    def _precedes_plan(self, path: str) -> bool:
        index, own = self._index, self._index.moves.trail(path).commits
        return all(index.history.graph.follows(commit, own) for commit in index.first_commits(self._plan))

    @cached_property
    def _topic(self) -> str:
        return " ".join(names.path_words(self._plan) + contents.title_words(self._index.text(self._plan)))

    @cached_property
    def _is_computational(self) -> bool:
        return contents.is_computational(self._index.text(self._plan))

    @cached_property
    def _has_data(self) -> bool:
        inside = (path for path in self._index.files if names.lies_in(path, names.home(self._plan)))
        return any(results.kind_of(path) == "data" and not self.prepares(path) for path in inside)

    @cached_property
    def _first_text(self) -> str:
        """What a plan says only later cannot excuse a file."""
        return self._index.text(self._plan, self._index.moves.trail(self._plan).versions[0].new)

    @cached_property
    def _read(self) -> set[str]:
        """The files that the plan names as something to read, and not as a place to write to."""
        text, found = self._first_text, set()
        for name in _FILE_NAME.finditer(text):
            lead = text[max(name.start() - _CONTEXT, 0) : name.start()].rpartition(". ")[2]
            if _READS.search(lead) and not _WRITES.search(lead):
                found.update(self._index.resolve(name[0], self._plan))
        return found

    @cached_property
    def _builds_on_earlier_work(self) -> bool:
        """Whether the plan owns to results that came before it. In a study of people, those are other people's."""
        if contents.is_about_people(self._first_text):
            return False
        cited = (path for path in self._read if results.is_labelled_result(path) and self._precedes_plan(path))
        return any(cited) or any(not found["denied"] for found in _EARLIER_WORK.finditer(self._first_text))
