"""SSH signatures, made and checked by `ssh-keygen`."""

import subprocess
import tempfile
from pathlib import Path

from prereg_ledger.errors import PreregError, Refusal

NAMESPACE = "prereg-ledger"


def sign(message: bytes, key: str) -> str:
    """`key` is a private key, or a public one whose private half is in the agent."""
    done = _ssh_keygen("-Y", "sign", "-n", NAMESPACE, "-f", key, message=message)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()
        raise Refusal(f"ssh-keygen could not sign: {reason}", "Name your SSH private key with --key FILE.")
    return done.stdout.decode()


def is_valid(message: bytes, signature: str, cosigner: str) -> bool:
    """Whether this one key made the signature. `cosigner` is a name, a key type and a key."""
    with tempfile.TemporaryDirectory() as folder:
        signers, signed = Path(folder, "signers"), Path(folder, "signature")
        signers.write_bytes(" ".join(["cosigner", *cosigner.split()[1:3]]).encode() + b"\n")
        signed.write_bytes(signature.encode())
        arguments = ["-n", NAMESPACE, "-f", str(signers), "-I", "cosigner", "-s", str(signed)]
        return _ssh_keygen("-Y", "verify", *arguments, message=message).returncode == 0


def _ssh_keygen(*arguments: str, message: bytes) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["ssh-keygen", *arguments], input=message, capture_output=True, check=False)
    except FileNotFoundError:
        raise PreregError("co-signs need `ssh-keygen`, which is not on PATH", "Install OpenSSH 8.1 or newer.") from None
