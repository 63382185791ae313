"""The registry of report formats."""

import pytest

from prereg_ledger.render.formats import FORMATS, formats_of


@pytest.mark.parametrize("command", sorted({command for each in FORMATS for command in each.commands}))
def test_every_format_prints_what_it_writes_to_a_file(frozen, command, tmp_path):
    frozen.result()
    words = [command, "--pair", "plan.md", "out"] if command == "audit" else [command]
    for name in formats_of(command):
        printed = frozen.prereg(*words, "--format", name).out
        assert frozen.prereg(*words, "--format", name, "-o", tmp_path / "report").out == ""
        assert printed and (tmp_path / "report").read_bytes().decode() == printed


def test_a_format_of_another_command_is_refused(frozen):
    assert "sarif" in frozen.prereg("verify", "--format", "html", code=2).words
