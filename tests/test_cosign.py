"""SSH co-signs."""

import pytest
from lab import block, needs, override, with_keys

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
