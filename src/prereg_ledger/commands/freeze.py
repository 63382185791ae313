"""`freeze`: the refusals that keep an honest record from a bad start, and the entry."""

from collections.abc import Sequence

from prereg_ledger.commands.shared.environment import ENVIRONMENT
from prereg_ledger.commands.shared.intake import Frozen, Intake
from prereg_ledger.commands.shared.writing import Writer, writing
from prereg_ledger.core import claims
from prereg_ledger.errors import InvalidInput, PreregError, Refusal
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import frontmatter, layout
from prereg_ledger.ledger.blocks import has_conflict_markers
from prereg_ledger.ledger.entries import Freeze, Seal, SeenResult
from prereg_ledger.ledger.ids import require_id
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.records import ids
from prereg_ledger.records.outputs import beside
from prereg_ledger.records.summary import Summary, summarise
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import digest, is_opaque, line_at, line_count
from prereg_ledger.text.visible import counted, quoted

UNFILLED = "[FILL IN"


def freeze(
    *records: Directory,
    id: str | None = None,
    results: Sequence[str] = (),
    protocol: Directory | None = None,
    results_seen: bool = False,
    commit: bool = True,
    repo: Directory = ".",
) -> list[Frozen]:
    """Freeze these records in one commit. Raises Refusal if a result of one exists already."""
    if not records or (len(records) > 1 and (id or protocol)):
        raise PreregError("--id and --protocol need exactly one record", "Freeze the records one by one.")
    with writing(repo) as writer:
        intake = Intake(writer)
        paths = list(dict.fromkeys(map(intake.locate, records)))
        keys_path = intake.locate(protocol) if protocol else None
        for path in paths:
            if path in intake.records:
                name = intake.records[path]
                raise Refusal(f"already frozen, as {name}", f'Append to it: prereg amend {name} -m "…"', path=path)
        texts = intake.read([*paths, keys_path] if keys_path else paths)
        intake.records.update(dict.fromkeys(texts, ""))
        frozen = []
        for path in paths:
            notes: list[str] = []
            job = _Freezing(writer, intake, path, texts[path], notes)
            keys_file = job.take_protocol(keys_path, texts[keys_path]) if keys_path else None
            entry = job.entry(id, writer.globs(tuple(results)), keys_file, results_seen, commit)
            frozen.append(Frozen(entry, None, notes))
        made = writer.finish(f"Freeze {', '.join(each.entry.id for each in frozen)}"[:200], commit).commit
    return [Frozen(each.entry, made, each.notes) for each in frozen]


def require_pins(writer: Writer, pins: tuple[str, ...], commit: bool) -> None:
    """A pin is taken from the commit, so the file must be in it as it is on disk."""
    if not pins:
        return
    history = writer.history
    stored = (
        {path: history.now(path) for path in globs.select(pins, history.paths)}
        if commit
        else writer.disk.staged_blobs()
    )
    stored = {path: stored[path] for path in globs.select(pins, sorted(stored)) if stored[path]}
    for pin in pins:
        if not pin.startswith("!") and not globs.select([pin], sorted(stored)):
            raise Refusal(f"the pin `{pin}` matches no committed file", "Commit what you pin first.")
    if differing := writer.disk.differing(pins, stored):
        raise Refusal("this pinned file has changes that are not committed", "Commit it first.", path=differing[0])


class _Freezing:
    """One record on its way into the ledger."""

    def __init__(self, writer: Writer, intake: Intake, path: str, text: str, notes: list[str]) -> None:
        self._writer, self._intake, self._path, self._text, self._notes = writer, intake, path, text, notes
        self._refuse_unfinished()
        self._summary: Summary = summarise(text, path)

    def take_protocol(self, path: str, text: str) -> Seal:
        if self._summary.protocol:
            raise Refusal("the record has `prereg:` keys of its own", "Keep the keys in one place.", path=self._path)
        if is_opaque(text):
            raise InvalidInput("not UTF-8 text", "Save the file as UTF-8.", path=path)
        self._summary.use(frontmatter.file_source(text, path))
        self._writer.files[path], self._writer.sealed[path] = None, text
        return Seal(path=path, digest=digest(text), lines=line_count(text))

    def entry(
        self,
        given_id: str | None,
        given: tuple[str, ...],
        keys_file: Seal | None,
        results_seen: bool,
        commit: bool,
    ) -> Freeze:
        summary = self._summary
        protocol = summary.protocol or Protocol()
        if summary.source:
            ENVIRONMENT.check_gates(protocol, summary.source)
        require_pins(self._writer, protocol.pins, commit)
        record_id = self._choose_id(given_id, protocol)
        positive = any(not glob.startswith("!") for glob in (*given, *protocol.results))
        claimed = tuple(
            dict.fromkeys([*(() if positive else self._default_globs(record_id)), *given, *protocol.claimed])
        )
        seen = self._intake.existing(claimed)
        seen += [SeenResult(file=self._path)] * any(block.kind == "outcome" for block in summary.blocks)
        if seen and not results_seen:
            raise self._refusal(seen)
        self._note_promises(protocol)
        keys = {"results": claimed, "seen": seen, "protocol_file": keys_file}
        return self._intake.entry(record_id, self._path, self._text, summary, summary.blocks, **keys)

    def _refuse_unfinished(self) -> None:
        text, path = self._text, self._path
        if is_opaque(text):
            if b"\nprereg:" in (self._writer.disk.raw(path) or b"").replace(b"\0", b"")[:4096]:
                raise InvalidInput("not UTF-8, so its `prereg:` keys cannot be read", "Save it as UTF-8.", path=path)
            self._notes.append("The file is not UTF-8 text: it is hashed as bytes, and nothing is read from it.")
        elif not text[frontmatter.body_start(text) :].strip():
            raise Refusal("the record is empty", "Write down the prediction first.", path=path)
        elif UNFILLED in text:
            message = f"the template is not filled in: {counted(text.count(UNFILLED), 'gap')} left"
            raise Refusal(message, f"Replace each {UNFILLED}: …].", path=path, line=line_at(text, text.index(UNFILLED)))
        elif has_conflict_markers(text):
            raise Refusal("the record holds conflict markers", "Resolve the conflict first.", path=path)

    def _choose_id(self, given: str | None, protocol: Protocol) -> str:
        if given and protocol.id and given != protocol.id:
            raise Refusal(f"--id says {given}, and the record's keys say {protocol.id}", "Drop --id.", path=self._path)
        record_id = given or (self._summary.id.value if self._summary.id else ids.id_from_path(self._path))
        if not record_id:
            raise Refusal("no ID can be made from this name", "Choose one with --id.", path=self._path)
        require_id(record_id)
        if holder := self._intake.holder(record_id, self._path):
            raise Refusal(f"the ID {record_id} is in use, by {holder}", "Choose another with --id.", path=self._path)
        return record_id

    def _default_globs(self, record_id: str) -> list[str]:
        found = [f"{layout.DEFAULT_RESULTS}{record_id}/", *ids.same_stem_globs(self._path)]
        for named, line in self._summary.result_paths:
            glob = globs.normalise(beside(self._path, named))
            if claims.candidates([glob], self._writer.history.paths):
                self._notes.append(f"Line {line} names {glob}, which is in history already, so it is not claimed.")
            elif not glob.startswith("!"):
                found.append(glob)
        return found

    def _refusal(self, seen: list[SeenResult]) -> Refusal:
        outcome = next((block.line for block in self._summary.blocks if block.kind == "outcome"), None)
        listed = [f"the outcome at line {outcome}" if each.file == self._path else each.file for each in seen[:3]]
        more = f" and {len(seen) - 3:,} more" if len(seen) > 3 else ""
        fix = (
            "If these are not this study's results, name other paths with --results.\n"
            "If they are, they will be stamped retrospective. To say so, add --results-seen:\n"
            f"prereg freeze {quoted(self._path)} --results-seen"
        )
        return Refusal(f"results exist already: {', '.join(listed)}{more}", fix, path=self._path)

    def _note_promises(self, protocol: Protocol) -> None:
        if early := claims.candidates(protocol.precedes, self._writer.history.paths):
            self._notes.append(f"{early[0]} is in history already, so `precedes` is broken from the start.")
        known = {name.casefold() for name in self._writer.judgement.studies}
        for name in protocol.supersedes:
            if name.casefold() not in known:
                self._notes.append(f"It supersedes {name}, which is not in this ledger.")
