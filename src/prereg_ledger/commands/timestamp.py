"""`timestamp`: an outside authority dates the sealed text."""

import base64
from pathlib import Path
from urllib.parse import urlsplit

from prereg_ledger.commands.amend import intact_on_disk
from prereg_ledger.commands.shared.session import find_study
from prereg_ledger.commands.shared.writing import Written, writing
from prereg_ledger.errors import Refusal
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Timestamp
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
    """Ask an RFC 3161 authority to date the sealed text. Only its digest is sent."""
    from prereg_ledger.proofs import tokens

    roots = tokens.load_roots(Path(tsa_roots)) if tsa_roots else []
    with writing(repo) as writer:
        study = find_study(writer.judgement, id)
        intact_on_disk(writer, study)
        document = study.files[0]
        if not document.found:
            raise Refusal("no commit holds the text that was frozen", "Run `prereg verify`.", path=study.path)
        text = document.head.sealed
        content = writer.history.blobs.read(document.blobs[text]) if is_opaque(text) else text.encode()
        token, nonce, time = tokens.request(content, tsa, timeout, roots)
        entry = Timestamp(
            format=layout.FORMAT,
            entry="timestamp",
            digest=digest(text),
            blocks=tuple(block.key for block in document.head.blocks),
            authority=urlsplit(tsa).hostname or "",
            nonce=nonce,
            token=base64.b64encode(token).decode(),
        )
        writer.add_entry(study.id, entry)
        writer.notes.append(f"The token says {time}. " + ("It is valid." if roots else "Its signature is unchecked."))
        return writer.finish(f"Timestamp {study.id}", commit)
