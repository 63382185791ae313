"""`timestamp`: an outside authority dates the sealed text."""

import base64
from pathlib import Path
from urllib.parse import urlsplit

from prereg_ledger.commands.amend import intact_on_disk
from prereg_ledger.commands.shared.session import find_study
from prereg_ledger.commands.shared.writing import Written, writing
from prereg_ledger.core.seals import SealedFile
from prereg_ledger.errors import Refusal
from prereg_ledger.git.repo import Directory
from prereg_ledger.judgement.timestamps import timestamped_text
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Timestamp, TimestampedFile
from prereg_ledger.text.canonical import digest, is_opaque


def timestamp(
    id: str,
    *,
    tsa: str,
    tsa_roots: Directory | None = None,
    timeout: float = 30,
    commit: bool = True,
    repo: Directory = ".",
) -> Written:
    """Ask an RFC 3161 authority to date all sealed files of a record. Only one digest is sent."""
    from prereg_ledger.proofs import tokens

    roots = tokens.load_roots(Path(tsa_roots)) if tsa_roots else []
    with writing(repo) as writer:
        study = find_study(writer.judgement, id)
        intact_on_disk(writer, study)
        if lost := next((file for file in study.files if not file.found), None):
            raise Refusal("no commit holds the text that was frozen", "Run `prereg verify`.", path=lost.head.path)
        plan, *others = study.files
        text = timestamped_text([file.head.sealed for file in study.files])
        content = writer.history.blobs.read(plan.blobs[text]) if is_opaque(text) else text.encode()
        token, nonce, time = tokens.request(content, tsa, timeout, roots)
        entry = Timestamp(
            format=layout.FORMAT,
            entry="timestamp",
            digest=digest(text),
            blocks=_block_keys(plan),
            files=tuple(TimestampedFile(seal=file.seal.digest, blocks=_block_keys(file)) for file in others),
            authority=urlsplit(tsa).hostname or "",
            nonce=nonce,
            token=base64.b64encode(token).decode(),
        )
        writer.add_entry(study.id, entry)
        writer.notes.append(f"The token says {time}. " + ("It is valid." if roots else "Its signature is unchecked."))
        return writer.finish(f"Timestamp {study.id}", commit)


def _block_keys(file: SealedFile) -> tuple[str, ...]:
    return tuple(block.key for block in file.head.blocks)
