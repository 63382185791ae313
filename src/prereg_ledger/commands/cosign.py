"""`cosign`: a co-signer signs the blocks that wait for them."""

import os
from collections.abc import Sequence
from pathlib import Path

from prereg_ledger.commands.shared.session import find_study
from prereg_ledger.commands.shared.writing import Writer, Written, writing
from prereg_ledger.core.protocols import statement
from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git.repo import Directory
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.entries import Cosign
from prereg_ledger.proofs import signatures

_USUAL_KEYS = ("~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa", "~/.ssh/id_ed25519_sk", "~/.ssh/id_ecdsa_sk")


def cosign(
    id: str, *, key: Directory | None = None, line: int | None = None, commit: bool = True, repo: Directory = "."
) -> Written:
    """Sign each block that waits for this key; with `line`, only the block that starts there."""
    with writing(repo) as writer:
        study = find_study(writer.judgement, id)
        if not (study.protocol and study.protocol.cosigners):
            raise Refusal(f"{study.id} names no co-signers", "`cosigners` must be in the frozen record.")
        waiting = [
            each for each in study.blocks if not all(each.signatures.values()) and line in (None, each.block.line)
        ]
        if not waiting:
            raise Refusal(f"no committed block of {study.id}{f' at line {line}' if line else ''} waits for a co-sign")
        if key:
            key_file = os.path.join(writer.repo.start, os.path.expanduser(key))
        else:
            key_file = _usual_key(writer, study.protocol.cosigners)
        for sealed in waiting:
            message = statement(study, sealed)
            signature = signatures.sign(message, key_file)
            names = [
                each.split()[0] for each in study.protocol.cosigners if signatures.is_valid(message, signature, each)
            ]
            if not names:
                raise Refusal(f"this key is not among the co-signers of {study.id}", "Use --key FILE.", path=key_file)
            for name in dict.fromkeys(name for name in names if not sealed.signatures[name]):
                entry = Cosign(
                    format=layout.FORMAT, entry="cosign", block=sealed.block.key, signer=name, signature=signature
                )
                writer.add_entry(study.id, entry)
                writer.notes.append(f"Signed as {name}: the {sealed.block.kind} at {sealed.path}:{sealed.block.line}")
        if not writer.files:
            raise Refusal("this key has signed every block already", "The other co-signers have yet to sign.")
        return writer.finish(f"Co-sign {study.id}", commit)


def _usual_key(writer: Writer, cosigners: Sequence[str]) -> str:
    """Git's own SSH signing key, or one of ssh's default keys. One that a co-signer is known to own comes first."""
    configured = writer.repo.setting("user.signingkey").removeprefix("key::")
    files = [os.path.join(writer.repo.root, os.path.expanduser(name)) for name in (configured, *_USUAL_KEYS)]
    keys = [configured] if signatures.is_public_key(configured) else []
    keys += filter(os.path.isfile, files)
    if not keys:
        raise PreregError("no SSH key was found", "Name one with --key FILE.")
    wanted = {cosigner.split()[2] for cosigner in cosigners}
    return next((key for key in keys if wanted.intersection(_public_half(key).split())), keys[0])


def _public_half(key: str) -> str:
    """Reading it takes no passphrase."""
    if signatures.is_public_key(key):
        return key
    file = Path(key.removesuffix(".pub") + ".pub")
    return file.read_text("utf-8", "replace") if file.is_file() else ""
