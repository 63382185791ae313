"""Reads a draft from disk and works out its freeze entry. `freeze` and `adopt` share this."""

import glob
import os
import re
import sys
from dataclasses import dataclass
from functools import cached_property

from prereg_ledger.commands.shared.looking import Looking
from prereg_ledger.commands.shared.writing import Writer
from prereg_ledger.core import claims
from prereg_ledger.errors import InvalidInput, PreregError, Refusal
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import codec, layout
from prereg_ledger.ledger.blocks import Block
from prereg_ledger.ledger.entries import Freeze, FrozenBlock, SeenResult
from prereg_ledger.records.summary import Summary, check_size
from prereg_ledger.text.canonical import UTF_8, canonical, decode, digest, is_opaque, line_count
from prereg_ledger.text.globs import may_hold
from prereg_ledger.text.visible import shorten


@dataclass
class Frozen:
    """A freeze entry that was written, or would be, and the commit that holds it."""

    entry: Freeze
    commit: str | None
    notes: list[str]


class Intake:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._judgement = writer, writer.judgement
        self._looking = Looking(writer)
        self.records = writer.judgement.sealed_paths()
        self._ids = {name.casefold(): study.path for name, study in writer.judgement.studies.items()}
        folder = writer.repo.absolute(layout.LEDGER)
        for name in glob.glob("*", root_dir=folder):
            path = layout.freeze_path(name)
            if name.casefold() not in self._ids and (data := writer.disk.raw(path)):
                self._ids[name.casefold()] = self._pending(name, data, path)

    def locate(self, typed: Directory) -> str:
        repo = self._writer.repo
        path = repo.relative(os.path.realpath(os.path.join(repo.start, typed)))
        if not os.path.isfile(repo.absolute(path)):
            raise PreregError(f"no such file: {typed}", "Name the record's file, or start one with `prereg new ID`.")
        check_size(os.path.getsize(repo.absolute(path)), path)
        if path.startswith(layout.LEDGER) or re.search(r"[\ud800-\udfff]", path):
            raise Refusal("a record needs a UTF-8 name outside the ledger", "Rename the file.", path=path)
        return path

    def read(self, paths: list[str]) -> dict[str, str]:
        """The canonical text that a commit would hold for each file."""
        history, blobs = self._writer.history, self._writer.disk.blob_ids(paths, write=True)
        # `locate` has held each file to the size limit.
        return {
            path: canonical(history.read(blob, sys.maxsize) or b"") for path, blob in zip(paths, blobs, strict=True)
        }

    def holder(self, record_id: str, path: str) -> str | None:
        """The record that has this ID already. An uncommitted freeze of the same file may be done again."""
        taken = self._ids.get(record_id.casefold())
        return None if taken == f"{record_id}\0{path}" else taken and taken.rpartition("\0")[2]

    def existing(self, globs: tuple[str, ...], in_history: bool = True) -> list[SeenResult]:
        """The results that exist already: in history, on another ref, or only on disk."""
        history = self._writer.history
        matched = [*claims.result_candidates(globs, history.paths, self.ignore_case), *may_hold(globs, history.folders)]
        files = self._judgement.moves.follow({path for path in matched if path not in self.records})
        known = {path for file in files for path in file.trail.paths}
        found = self._looking.outside_history(
            globs, self.ignore_case, lambda path: path in known or path in self.records
        )
        found += [SeenResult(file=path) for path in known if in_history and path not in self.records]
        return sorted(found, key=lambda each: each.file)

    def entry(
        self, record_id: str, path: str, text: str, summary: Summary, blocks: list[Block], **keys: object
    ) -> Freeze:
        """Make the entry, and put it and the record among the files to commit."""
        state = summary.state[0] if summary.state and summary.state[0] != "draft" else "frozen"
        listed = [
            FrozenBlock(kind=each.kind, line=each.line, lines=each.text.count("\n"), date=each.date) for each in blocks
        ]
        content = self._writer.files.get(path) or self._writer.disk.raw(path) or b""
        recoded = not is_opaque(text) and decode(content, UTF_8) is None
        needs_format_2 = recoded or (summary.protocol and summary.protocol.needs_format_2)
        entry = Freeze.model_validate(
            {
                "format": 2 if needs_format_2 else layout.FORMAT,
                "entry": "freeze",
                "id": record_id,
                "path": path,
                "digest": digest(text),
                "lines": line_count(text),
                "title": shorten(summary.title.value, 200) if summary.title else None,
                "state": state,
                "blocks": listed,
                "ignore_case": self.ignore_case,
                **keys,
            }
        )
        self._ids[record_id.casefold()] = path
        self._writer.add_entry(record_id, entry)
        self._writer.files.setdefault(path, None)
        self._writer.sealed[path] = text
        return entry

    @cached_property
    def ignore_case(self) -> bool:
        return self._writer.repo.ask("config", "--type=bool", "core.ignorecase") == "true"

    @staticmethod
    def _pending(name: str, data: bytes, path: str) -> str:
        try:
            return f"{name}\0{getattr(codec.load(data, path), 'path', path)}"
        except InvalidInput:
            return path
