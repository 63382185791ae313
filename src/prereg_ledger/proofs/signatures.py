"""SSH signatures, made and checked by `ssh-keygen`."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

from prereg_ledger.errors import Refusal, Unproven

NAMESPACE = "prereg-ledger"
_INSTALL = "Install OpenSSH 8.2 or newer."


def sign(message: bytes, key: str) -> str:
    """`key` is a key's file, or a public key itself. The private half of a public key must be in the agent.

    ssh-keygen keeps the terminal, where it asks for a passphrase, a PIN or a touch.
    """
    with tempfile.TemporaryDirectory() as folder:
        statement = Path(folder, "statement")
        statement.write_bytes(message)
        if is_public_key(key):
            Path(folder, "key.pub").write_text(key + "\n", "utf-8")
            key = str(Path(folder, "key.pub"))
        if _ssh_keygen("-q", "-Y", "sign", "-n", NAMESPACE, "-f", key, str(statement)).returncode:
            fix = "Name your SSH private key with --key FILE. Signing needs OpenSSH 8.2 or newer."
            raise Refusal("ssh-keygen could not sign, for the reason that it gave above", fix)
        return Path(folder, "statement.sig").read_text("ascii")


def is_public_key(text: str) -> bool:
    return text.startswith(("ssh-", "ecdsa-", "sk-")) and " AAAA" in text


def is_valid(message: bytes, signature: str, cosigner: str) -> bool:
    """Whether this one key made the signature. `cosigner` is a name, a key type and a key.

    Raises Unproven where ssh-keygen gives no answer, as one without `-Y` does.
    """
    with tempfile.TemporaryDirectory() as folder:
        signers, signed = Path(folder, "signers"), Path(folder, "signature")
        signers.write_bytes(" ".join(["cosigner", *cosigner.split()[1:3]]).encode() + b"\n")
        signed.write_bytes(signature.encode())
        arguments = ["-n", NAMESPACE, "-f", str(signers), "-I", "cosigner", "-s", str(signed)]
        done = _ssh_keygen("-Y", "verify", *arguments, input=message, capture_output=True)
    if done.returncode and b"Could not verify signature" not in done.stdout:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0] or "it gave no reason"
        raise Unproven(f"the co-signs cannot be checked, because ssh-keygen failed: {reason}", _INSTALL)
    return done.returncode == 0


def _ssh_keygen(*arguments: str, **streams: Any) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["ssh-keygen", *arguments], check=False, **streams)
    except FileNotFoundError:
        raise Unproven("co-signs need `ssh-keygen`, which is not on PATH", _INSTALL) from None
