"""The files that `freeze` is given: which make one record, what they include, and whether they are finished."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from prereg_ledger.commands.shared.intake import Intake
from prereg_ledger.commands.shared.writing import Writer
from prereg_ledger.errors import InvalidInput, Refusal
from prereg_ledger.ledger import frontmatter
from prereg_ledger.ledger.blocks import has_conflict_markers
from prereg_ledger.ledger.pointers import lfs_target
from prereg_ledger.records.formats import Readable, format_of, readable
from prereg_ledger.records.includes import IncludedFile, included_files
from prereg_ledger.records.summary import Summary, check_size, summarise
from prereg_ledger.text.canonical import is_opaque, line_at
from prereg_ledger.text.pathspecs import pathspec
from prereg_ledger.text.visible import counted

UNFILLED = "[FILL IN"


@dataclass
class PlanFile:
    path: str
    content: bytes
    """What is on disk."""
    text: str
    """The canonical text that a commit would hold, which is what gets sealed."""

    @cached_property
    def words(self) -> Readable:
        if format_of(self.path).convert or is_opaque(self.text) or lfs_target(self.text.encode()):
            return readable(self.path, self.content)
        return Readable(self.text)

    @cached_property
    def summary(self) -> Summary:
        summary = summarise(self.words.text, self.path) if self.words.text else Summary()
        if lfs_target(self.text.encode()) and (summary.protocol or summary.blocks):
            fix = "Keep this file out of Git LFS, in .gitattributes."
            raise InvalidInput("git holds only a pointer, so keys and blocks cannot be read", fix, path=self.path)
        return summary

    def require_finished(self) -> None:
        words, path = self.words.text or "", self.path
        if UNFILLED in words:
            message = f"the template is not filled in: {counted(words.count(UNFILLED), 'gap')} left"
            line = None if format_of(path).convert else line_at(words, words.index(UNFILLED))
            raise Refusal(message, f"Replace each {UNFILLED}: …].", path=path, line=line)
        if has_conflict_markers(self.text):
            raise Refusal("the record holds conflict markers", "Resolve the conflict first.", path=path)


@dataclass
class Plan:
    """The files of one record."""

    given: list[PlanFile]
    """The first is the main file, which holds the keys and takes the blocks."""
    included: list[tuple[IncludedFile, PlanFile | None]]
    """What those include. None stands for a file that is not in the repository."""
    keys_file: PlanFile | None

    def require_finished(self) -> None:
        from prereg_ledger.records.blank import is_blank_form

        main, files = self.given[0], [*self.given, *(file for _, file in self.included if file)]
        for file in files:
            file.require_finished()
        for file in self.given:
            if not file.text[frontmatter.body_start(file.text) :].strip():
                raise Refusal("the record is empty", "Write down the prediction first.", path=file.path)
        if all(file.words.text and is_blank_form(file.words.text) for file in files):
            message = "the form is not filled in: it holds only questions and placeholders"
            raise Refusal(message, "Write down the prediction first.", path=main.path)


def read_plans(writer: Writer, intake: Intake, paths: list[str], as_one: bool, keys_path: str | None) -> list[Plan]:
    """Files of one stem in one folder are one record. So are all of them if `as_one`."""
    contents = {path: writer.disk.raw(path) for path in paths}

    def read(path: str) -> bytes | None:
        if path not in contents:
            contents[path] = _content(writer, path)
        return contents[path]

    includes = {path: included_files(path, read) for path in paths}
    located = {
        each.path: intake.locate(writer.repo.absolute(each.path))
        for own in includes.values()
        for each in own
        if each.exists
    }
    everything = list(dict.fromkeys([*paths, *located.values(), *filter(None, [keys_path])]))
    _refuse_ignored(writer, everything)
    files = {path: PlanFile(path, read(path) or b"", text) for path, text in intake.read(everything).items()}
    parts = {*located.values(), keys_path}
    groups: dict[str, list[str]] = {}
    for path in [path for path in paths if path not in parts] or paths[:1]:
        groups.setdefault("" if as_one else posixpath.splitext(path)[0], []).append(path)
    plans = []
    for group in groups.values():
        given = sorted((files[path] for path in group), key=_rank)
        named = {each.path: each for path in group for each in includes[path] if each.path not in group}
        included = [(each, files[located[each.path]] if each.exists else None) for each in named.values()]
        plans.append(_with_keys(Plan(given, included, files[keys_path] if keys_path else None)))
    return plans


def _rank(file: PlanFile) -> tuple[bool, bool, bool]:
    """A source comes before its renderings and before data."""
    format = format_of(file.path)
    return not format.inline_blocks, not format.includes, not format.convert


def _with_keys(plan: Plan) -> Plan:
    """The keys stand in the main file, or in a YAML file beside it, and nowhere else."""
    keyed = [file for file in plan.given if file.summary.protocol]
    for file in keyed:
        if plan.keys_file or file.summary.protocol != keyed[0].summary.protocol:
            fix = "Keep the keys in one place, or freeze the files one by one."
            raise Refusal("the record has `prereg:` keys in two files", fix, path=file.path)
    if not keyed or keyed[0] is plan.given[0]:
        return plan
    others = [file for file in plan.given if file is not keyed[0]]
    if keyed[0].path.lower().endswith(frontmatter.DATA_SUFFIXES):
        return Plan(others, plan.included, keyed[0])
    return Plan([keyed[0], *others], plan.included, None)


def _content(writer: Writer, path: str) -> bytes | None:
    """None for anything but a file of the working copy."""
    full = os.path.realpath(writer.repo.absolute(path))
    if not (os.path.isfile(full) and full.startswith(os.path.join(writer.repo.root, ""))):
        return None
    check_size(os.path.getsize(full), path)
    return writer.disk.raw(path)


def _refuse_ignored(writer: Writer, paths: Sequence[str]) -> None:
    """A file that git ignores may be private, and a freeze would publish it with the next push."""
    new = [path for path in paths if not writer.history.now(path)]
    if ignored := writer.disk.ignored(new):
        fix = "# A freeze commits the file. If it may become public, add it, and freeze again:\n"
        fix += f"git add --force -- {pathspec(ignored[0])}"
        raise Refusal("git ignores this file", fix, path=ignored[0])
