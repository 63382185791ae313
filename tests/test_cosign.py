"""SSH co-signs."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile

import pytest
from lab import block, needs, override, posix_only, with_keys

pytestmark = needs("ssh-keygen")


@pytest.fixture
def held(lab):
    for name in "lead", "stranger":
        lab.spawn("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", f"../{name}")
    lab.freeze(with_keys(f'hold: true\ncosigners: ["lead {lab.read("../lead.pub").strip()}"]'))
    return lab


@pytest.mark.parametrize("text", [block("Admission"), override("hold: false")])
def test_block_is_in_force_once_signed(held, text):
    held.append(text)
    assert (held.rules(), held.record().state) == (["cosign-missing"], "held")
    assert "not among the co-signers" in held.refused("cosign", "S", "--key", "../stranger")
    held.prereg("cosign", "S", "--key", "../lead")
    held.result()
    assert (held.rules(), held.record().blocks[0].cosigned_by) == ([], ["lead"])


def test_note_needs_no_signature(held):
    held.append(block("Note"))
    assert held.rules() == []


def test_signature_survives_a_rebase(held):
    held.append(block("Admission"))
    held.prereg("cosign", "S", "--key", "../lead")
    held.branch("base", "HEAD~3")
    held.commit({"code.py": "pass\n"})
    held.git("rebase", "-q", "base", "main")
    assert (held.rules(), held.record().state) == ([], "frozen")


def test_signature_fits_no_other_block(held):
    held.append(block())
    held.prereg("cosign", "S", "--key", "../lead")
    held.append(block("Admission"))
    signed, admission = held.record().blocks
    (entry,) = held.path.glob(".prereg-ledger/S/cosign-*")
    held.commit({".prereg-ledger/S/cosign-copy.yaml": entry.read_text().replace(signed.digest, admission.digest)})
    assert (held.rules(), held.record().state) == (["cosign-missing"], "held")


def test_signature_after_the_result_admits_nothing(held):
    held.append(block("Admission"))
    held.result()
    held.prereg("cosign", "S", "--key", "../lead")
    assert held.rules() == ["result-while-held"]


def at_a_terminal(lab, *arguments):
    """Run prereg at a terminal on a desktop, type the passphrase when asked, and return what was shown."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    take_terminal = "import os, sys; os.login_tty(0); os.execvp('prereg', sys.argv)"
    variables = {**os.environ, "DISPLAY": ":99", "SSH_ASKPASS": "false"}
    command = [sys.executable, "-c", take_terminal, *arguments]
    with subprocess.Popen(command, cwd=lab.path, env=variables, stdin=theirs) as process:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError), open(ours, "r+b", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                shown += chunk
                if b"passphrase" in chunk:
                    terminal.write(b"sesame\n")
    assert process.returncode == 0, shown
    return shown.decode()


def test_a_passphrase_is_asked_at_the_terminal(held):
    held.spawn("ssh-keygen", "-q", "-p", "-N", "sesame", "-f", "../lead")
    held.append(block("Admission"))
    for key, value in ("commit.gpgsign", "true"), ("gpg.format", "ssh"), ("user.signingkey", "../lead"):
        held.git("config", key, value)
    assert at_a_terminal(held, "cosign", "S").count("passphrase") == 2
    assert (held.rules(), "SSH SIGNATURE" in held.git("cat-file", "commit", "HEAD")) == ([], True)


def other_keygen(lab, script):
    """A PATH on which ssh-keygen is this script."""
    lab.hook("ssh-keygen", script, "../bin")
    return f"{lab.path.parent / 'bin'}{os.pathsep}{os.environ['PATH']}"


@posix_only
def test_the_request_for_a_touch_is_shown(held):
    held.append(block("Admission"))
    path = other_keygen(held, f'echo Confirm user presence >&2; exec {shutil.which("ssh-keygen")} "$@"')
    assert "Confirm user presence" in held.spawn("prereg", "cosign", "S", "--key", "../lead", PATH=path).err


@posix_only
def test_a_keygen_that_cannot_verify_accuses_nobody(held):
    held.append(block("Admission"))
    held.prereg("cosign", "S", "--key", "../lead")
    path = other_keygen(held, "echo 'unknown option -- Y' >&2; exit 1")
    said = held.spawn("prereg", "verify", code=3, PATH=path).words
    assert "OpenSSH" in said and "cosign-missing" not in said


@posix_only
@needs("ssh-agent")
def test_a_signing_key_that_only_the_agent_holds(held):
    held.append(block("Admission"))
    held.git("config", "user.signingkey", f"key::{held.read('../lead.pub').strip()}")
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        held.spawn("ssh-agent", "-a", f"{folder}/agent", "sh", "-ec", "ssh-add ../lead; rm ../lead; prereg cosign S")
    assert held.rules() == []


def test_of_the_usual_keys_the_cosigners_is_taken(held):
    for name, usual in ("stranger", "id_ed25519"), ("lead", "id_rsa"):
        for suffix in "", ".pub":
            os.renames(held.path.parent / f"{name}{suffix}", held.path.parent / f"home/.ssh/{usual}{suffix}")
    held.append(block("Admission"))
    held.prereg("cosign", "S")
    assert held.rules() == []
