"""`freeze`: the refusals that keep an honest record from a bad start, and the entry."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from prereg_ledger.commands.shared.environment import ENVIRONMENT
from prereg_ledger.commands.shared.gate_review import review_gates
from prereg_ledger.commands.shared.intake import Frozen, Intake
from prereg_ledger.commands.shared.named_files import NamedFiles
from prereg_ledger.commands.shared.pins import require_pins
from prereg_ledger.commands.shared.plan_files import Plan, PlanFile, read_plans
from prereg_ledger.commands.shared.writing import Writer, writing
from prereg_ledger.core import claims
from prereg_ledger.errors import InvalidInput, PreregError, Refusal
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import frontmatter, layout
from prereg_ledger.ledger.entries import Seal, SeenResult
from prereg_ledger.ledger.ids import require_id
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.records import ids
from prereg_ledger.records.outputs import beside
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import digest, is_opaque, line_count
from prereg_ledger.text.visible import quoted


@dataclass(frozen=True)
class _Request:
    """The command as it was given."""

    records: tuple[Directory, ...]
    id: str | None
    results: Sequence[str]
    protocol: Directory | None
    snapshot: bool
    results_seen: bool
    commit: bool

    def with_results_seen(self) -> str:
        """The same command, for the folder that it was started in."""
        valued = [("--id", self.id), ("--protocol", self.protocol), *(("--results", glob) for glob in self.results)]
        words = [os.path.join(".", each) if os.fspath(each).startswith("-") else each for each in self.records]
        words += [word for option, value in valued if value for word in (option, value)]
        words += ["--snapshot"] * self.snapshot + ["--no-commit"] * (not self.commit)
        return f"prereg freeze {' '.join(quoted(os.fspath(word)) for word in words)} --results-seen"


def freeze(
    *records: Directory,
    id: str | None = None,
    results: Sequence[str] = (),
    protocol: Directory | None = None,
    snapshot: bool = False,
    results_seen: bool = False,
    commit: bool = True,
    repo: Directory = ".",
) -> list[Frozen]:
    """Freeze these files in one commit. Raises Refusal if a result exists already.

    Files of one stem are one record, and so are all of them with `id`. `snapshot` freezes copies.
    """
    if not records:
        raise PreregError("there is nothing to freeze", "Name the record's file.")
    request = _Request(records, id, results, protocol, snapshot, results_seen, commit)
    with writing(repo) as writer:
        intake, named = Intake(writer), NamedFiles(writer)
        paths = list(dict.fromkeys(map(intake.locate, records)))
        for path in paths:
            if name := intake.records.get(path):
                raise Refusal(f"already frozen, as {name}", f'Append to it: prereg amend {name} -m "…"', path=path)
        plans = read_plans(writer, intake, paths, bool(id), intake.locate(protocol) if protocol else None)
        if protocol and len(plans) > 1:
            raise PreregError("--protocol needs exactly one record", "Join the files with --id, or freeze each alone.")
        if not snapshot:
            own = [file.path for plan in plans for file in (*plan.given, plan.keys_file) if file]
            intake.records.update(dict.fromkeys(own, ""))
        frozen = [_Freezing(writer, intake, named, request, plan).freeze() for plan in plans]
        made = writer.finish(f"Freeze {', '.join(each.entry.id for each in frozen)}"[:200], commit).commit
    return [Frozen(each.entry, made, each.notes) for each in frozen]


class _Freezing:
    """One record on its way into the ledger."""

    def __init__(self, writer: Writer, intake: Intake, named: NamedFiles, request: _Request, plan: Plan) -> None:
        self._writer, self._intake, self._named, self._request, self._plan = writer, intake, named, request, plan
        self._main, self._summary = plan.given[0], plan.given[0].summary
        self._notes = [
            f"{file.path} is sealed, but not read. {file.words.note}" for file in plan.given if file.words.note
        ]

    def freeze(self) -> Frozen:
        self._plan.require_finished()
        protocol = self._protocol()
        record_id = self._choose_id(protocol)
        claimed = self._claims(record_id, protocol)
        seen = self._seen(record_id, claimed)
        others = [*self._plan.given[1:], *self._included(claimed)]
        self._note_promises(protocol)
        main, keys_file = self._seal(record_id, self._main), self._plan.keys_file
        keys = {
            "results": claimed,
            "seen": seen,
            "protocol_file": self._seal(record_id, keys_file) if keys_file else None,
            "files": [self._seal(record_id, file) for file in others],
            "snapshot_of": self._main.path if self._request.snapshot else None,
            "data_at_freeze": self._data_at_freeze([self._main, *others], protocol, seen),
        }
        entry = self._intake.entry(record_id, main.path, self._main.text, self._summary, self._summary.blocks, **keys)
        return Frozen(entry, None, self._notes)

    def _protocol(self) -> Protocol:
        if keys_file := self._plan.keys_file:
            if is_opaque(keys_file.text):
                raise InvalidInput("not text", "Save the keys as a YAML file.", path=keys_file.path)
            self._summary.use(frontmatter.file_source(keys_file.text, keys_file.path))
        protocol = self._summary.protocol or Protocol()
        if self._summary.source:
            ENVIRONMENT.check_gates(protocol, self._summary.source)
            self._notes += review_gates(protocol, self._summary.source)
        require_pins(self._writer, protocol.pins, self._request.commit)
        return protocol

    def _choose_id(self, protocol: Protocol) -> str:
        given, path = self._request.id, self._main.path
        if given and protocol.id and given != protocol.id:
            raise Refusal(f"--id says {given}, and the record's keys say {protocol.id}", "Drop --id.", path=path)
        record_id = given or (self._summary.id.value if self._summary.id else ids.id_from_path(path))
        if not record_id:
            raise Refusal("no ID can be made from this name", "Choose one with --id.", path=path)
        require_id(record_id)
        if holder := self._intake.holder(record_id, self._sealed_path(record_id, self._main)):
            raise Refusal(f"the ID {record_id} is in use, by {holder}", "Choose another with --id.", path=path)
        return record_id

    def _claims(self, record_id: str, protocol: Protocol) -> tuple[str, ...]:
        given = self._writer.globs(tuple(self._request.results))
        found = []
        if all(glob.startswith("!") for glob in (*given, *protocol.results)):
            found = [f"{layout.DEFAULT_RESULTS}{record_id}/", *ids.same_stem_globs(self._main.path)]
            for named, line in self._summary.result_paths:
                glob = globs.normalise(beside(self._main.path, named))
                if claims.candidates([glob], self._writer.history.paths):
                    self._notes.append(f"Line {line} names {glob}, which is in history already, so it is not claimed.")
                elif not glob.startswith("!"):
                    found.append(glob)
        return tuple(dict.fromkeys([*found, *given, *protocol.claimed]))

    def _seen(self, record_id: str, claimed: tuple[str, ...]) -> list[SeenResult]:
        seen = self._intake.existing(claimed)
        outcomes = [
            (file, block)
            for file in self._plan.given
            for block in (*file.summary.blocks, *file.summary.extracted_blocks)
            if block.kind == "outcome"
        ]
        if (seen or outcomes) and not self._request.results_seen:
            names = [*(each.file for each in seen), *(f"the outcome at line {each.line}" for _, each in outcomes)]
            more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
            fix = (
                "If these are not this study's results, name other paths with --results.\n"
                "If they are, they will be stamped retrospective. To say so, add --results-seen:\n"
            )
            path = (outcomes[0][0] if outcomes else self._main).path
            message = f"results exist already: {', '.join(names[:3])}{more}"
            raise Refusal(message, fix + self._request.with_results_seen(), path=path)
        return seen + [SeenResult(file=self._sealed_path(record_id, self._main))] * bool(outcomes)

    def _included(self, claimed: tuple[str, ...]) -> list[PlanFile]:
        """A manuscript includes its tables of results too. Those are no part of the plan."""
        files = {}
        for each, file in self._plan.included:
            if claims.candidates(claimed, [each.path]):
                continue
            if file:
                files[file.path] = file
            else:
                place = f"{each.named_in}:{each.line}"
                self._notes.append(
                    f"{place} includes {each.path}, which is not in the repository, so it is not frozen."
                )
        return list(files.values())

    def _sealed_path(self, record_id: str, file: PlanFile) -> str:
        return layout.snapshot_path(record_id, file.path) if self._request.snapshot else file.path

    def _seal(self, record_id: str, file: PlanFile) -> Seal:
        """Put the file among those to commit. A snapshot's original is committed too, and is not sealed."""
        writer, path = self._writer, self._sealed_path(record_id, file)
        writer.files[file.path] = None
        if path != file.path:
            if writer.disk.raw(path) not in (None, file.content):
                raise Refusal(
                    "another file stands where the snapshot goes", "Move it, or choose another ID.", path=path
                )
            writer.files[path] = file.content
        writer.sealed[path] = file.text
        return Seal(path=path, digest=digest(file.text), lines=line_count(file.text))

    def _data_at_freeze(self, files: list[PlanFile], protocol: Protocol, seen: list[SeenResult]) -> list[str]:
        words = "\n".join(file.words.text or "" for file in files)
        data, scripts = self._named.find(self._main.path, words, protocol.pins)
        known = {*(file.path for file in files), *(each.file for each in seen)}
        if scripts := [path for path in scripts if path not in known]:
            self._notes.append(f"It names {', '.join(scripts[:5])}, which may still change. `pins` would hold them.")
        return [path for path in data if path not in known and path not in self._intake.records]

    def _note_promises(self, protocol: Protocol) -> None:
        if early := claims.candidates(protocol.precedes, self._writer.history.paths):
            self._notes.append(f"{early[0]} is in history already, so `precedes` is broken from the start.")
        for name in protocol.supersedes:
            if name.casefold() not in map(str.casefold, self._writer.judgement.studies):
                self._notes.append(f"It supersedes {name}, which is not in this ledger.")
