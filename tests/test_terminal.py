"""What a person sees."""

import io
import os
import re
import subprocess
import sys

import pytest
from lab import EDITED, PLAN, block, needs

from prereg_ledger.render.screen import Screen
from prereg_ledger.rules import RULES


def in_terminal(lab, *arguments, **variables):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    variables = {**os.environ, "TERM": "xterm", **variables}
    with subprocess.Popen(
        ["prereg", *arguments], cwd=lab.path, env=variables, stdin=theirs, stdout=theirs, stderr=theirs
    ):
        os.close(theirs)
        seen = b""
        with open(ours, "rb", buffering=0) as screen:
            try:
                while chunk := screen.read(4096):
                    seen += chunk
            except OSError:
                pass  # How Linux ends a terminal's output.
    return seen.decode()


def test_colour_only_on_a_terminal(frozen):
    frozen.result()
    assert "\x1b[32mprospective" in in_terminal(frozen, "status")
    assert "\x1b[32m" not in in_terminal(frozen, "status", NO_COLOR="1")
    assert "\x1b" not in frozen.prereg("status").out


def test_editor_writes_the_block(frozen):
    in_terminal(frozen, "amend", "S", "--kind", "note", GIT_EDITOR="echo From the editor. >")
    assert frozen.read("plan.md").endswith("\n\nFrom the editor.\n")
    assert frozen.blocks() == [("note", "before-results")]


def test_long_scan_shows_progress_on_a_terminal_alone(frozen):
    commit = "commit refs/heads/main\ncommitter T <t@example.org> 1 +0000\ndata 0\n"
    frozen.git("fast-import", "--quiet", feed=f"{commit}from {frozen.head}\n{commit * 6000}".encode())
    assert "Reading history" in in_terminal(frozen, "verify")
    assert frozen.prereg("verify").err == ""


def test_finding_gives_place_commit_why_diff_and_fix_in_80_columns(frozen):
    commit = frozen.commit({"plan.md": EDITED})
    said = frozen.prereg("verify", code=1)
    for part in f"plan.md:5, commit {commit[:7]}", RULES["frozen-text-edited"].why, "| +Accept if", "prereg restore S":
        assert part in said.words
    assert max(map(len, said.out.splitlines())) <= 80


@pytest.mark.parametrize("arguments", [["verify"], ["status"], ["status", "S"]])
def test_a_thousand_results_fold(frozen, arguments):
    frozen.commit({f"out/{n}.txt": str(n) for n in range(1000)})
    frozen.fold(2)
    said = frozen.prereg(*arguments, code=None).out
    assert "1,000" in said and said.count("\n") < 35


def test_status_gives_late_blocks_and_the_next_step(frozen):
    assert "next: Commit the results under out/" in frozen.prereg("status").words
    frozen.result()
    frozen.append(block("Deviation"))
    assert "1 deviation after results" in frozen.prereg("status").words


def test_graph_shows_a_sibling_branch(frozen):
    frozen.branch("side", "HEAD~")
    frozen.result()
    frozen.switch()
    frozen.merge("side")
    rows = [row for row in frozen.prereg("status", "S").out.splitlines() if set(row) & set("●╯")]
    assert [row[:3] for row in rows] == ["●  ", "│ ●", "├─╯", "●  "]


def test_badge_says_what_bears_on_its_stamp(frozen):
    frozen.result()
    assert ">prospective<" in frozen.prereg("status", "--format", "badge").out
    frozen.append(block("Deviation") + block("Withdrawal", day=6))
    assert ">prospective, withdrawn, 1 late change" in frozen.prereg("status", "--format", "badge").out
    frozen.commit({"plan.md": EDITED})
    frozen.commit({"plan.md": PLAN + block("Deviation") + block("Withdrawal", day=6)})
    assert "prereg: failing" in frozen.prereg("status", "--format", "badge").out


def test_explain(lab):
    assert RULES["possible-origin"].why in lab.prereg("explain", "possible-origin").words
    assert "Did you mean `overdue`" in lab.prereg("explain", "overdu", code=2).words


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_loads_no_heavy_library(lab, flag):
    said = lab.spawn(sys.executable, "-X", "importtime", "-m", "prereg_ledger", flag)
    assert "prereg" in said.out
    assert "pygit2" not in said.err and "pydantic" not in said.err


def test_verify_draws_no_table_and_loads_no_rich(frozen):
    frozen.result()
    said = in_terminal(frozen, "verify", PYTHONPROFILEIMPORTTIME="1")
    assert "\x1b[32mprospective" in said and " rich" not in said


def test_no_result_is_not_called_a_pass(frozen):
    said = frozen.prereg("verify").words
    assert "No result yet" in said and "all holds" not in said


def test_table_fits_a_narrow_terminal(lab):
    lab.freeze(id="A-study-with-a-rather-long-name-that-needs-room")
    lab.result()
    rows = in_terminal(lab, "status", NO_COLOR="1", COLUMNS="50").splitlines()
    assert max(map(len, rows)) <= 50 and any("frozen  prospective" in row for row in rows)


def test_closed_pipe_and_ascii_terminal_give_no_traceback(frozen):
    assert "frozen" in frozen.spawn("prereg", "status", "S", PYTHONIOENCODING="ascii").out
    assert frozen.spawn("sh", "-c", "prereg status --format html | true").err == ""


@needs("zsh")
def test_the_commands_of_a_fix_are_a_block_that_zsh_can_run(frozen):
    frozen.commit({"plan.md": EDITED})
    said = frozen.prereg("verify", code=1).out
    pasted = re.search(r"  Fix: (.*\n(?: {7}.*\n)*)  If it cannot", said)[1]
    assert "not found" not in frozen.spawn("zsh", "-f", "-i", feed=pasted.encode()).err
    assert frozen.rules() == []


def test_a_remark_is_prose_that_runs_nothing():
    stream = io.StringIO()
    with Screen(stream) as screen:
        screen.advice(
            "# Try `prereg amend S`, or:\n#   git reset HEAD~\n# If it is gone:\nprereg restore S", 0, "Fix: "
        )
    assert stream.getvalue().split("\n")[:-1] == [
        "Fix: Try “prereg amend S”, or:",
        "       run: git reset HEAD~",
        "     If it is gone:",
        "       prereg restore S",
    ]
