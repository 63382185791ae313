"""pre-push and pre-receive, against a local bare repository."""

import pytest
from lab import EDITED, Lab, block, numbers


@pytest.fixture(params=["pre-push", "pre-receive"])
def pushing(frozen, request, tmp_path):
    server = Lab.init(tmp_path / "server.git", "--bare")
    frozen.git("remote", "add", "origin", str(server.path))
    (frozen if request.param == "pre-push" else server).prereg("hook", "install")
    return frozen


def stopped(lab, *refs):
    before = lab.git("ls-remote", "origin")
    said = lab.spawn("git", "push", "origin", *refs, code=1).words
    assert lab.git("ls-remote", "origin") == before
    return said


def test_honest_pushes_are_silent(pushing):
    pushing.git("branch", "empty", "HEAD~")
    pushing.git("tag", "-am", "Frozen", "v1")
    assert pushing.spawn("git", "push", "-q", "origin", "main", "empty", "v1").words == ""
    pushing.result()
    assert pushing.spawn("git", "push", "-q", "origin", "main", ":empty").words == ""


def test_result_folded_into_its_freeze_by_amend(pushing):
    pushing.stage({"out/r.txt": numbers("r")})
    pushing.git("commit", "--amend", "--no-edit")
    said = stopped(pushing, "main")
    assert "retrospective-result" in said and "git reset --soft" in said
    pushing.prereg("disclose", "out/r.txt", "--reason", "Folded by --amend.")
    pushing.git("push", "origin", "main")


def test_one_bad_ref_among_several(pushing):
    pushing.branch("bad")
    pushing.commit({"plan.md": EDITED})
    pushing.switch()
    assert "refs/heads/bad is stopped" in stopped(pushing, "main", "bad")


def test_force_push_may_rebase_but_not_forget(pushing):
    pushing.append(block())
    pushing.git("push", "origin", "main")
    pushing.branch("base", "HEAD~2")
    pushing.commit({"code.py": "pass\n"})
    pushing.git("rebase", "-q", "base", "main")
    pushing.git("push", "origin", "+main")
    assert "history-rewritten" in stopped(pushing, "+main~:main")


def test_deleting_a_branch_names_the_records_that_go_with_it(pushing):
    pushing.branch("second")
    pushing.freeze(EDITED, "second.md", "T", ["second/"])
    pushing.switch()
    pushing.git("push", "origin", "main", "second")
    assert "abandons the records T" in pushing.spawn("git", "push", "origin", ":second").words


def test_own_push_hook_gets_the_refs_too(frozen, tmp_path):
    server = Lab.init(tmp_path / "server.git", "--bare")
    frozen.hook("pre-push", "cat >&2")
    frozen.prereg("hook", "install")
    frozen.commit({"plan.md": EDITED})
    said = frozen.spawn("git", "push", str(server.path), "main", code=1).words
    assert f"refs/heads/main {frozen.head}" in said and "frozen-text-edited" in said


@pytest.fixture
def served(frozen, tmp_path):
    """A server whose history holds versions of the plan that a checkout does not need."""
    frozen.append(block())
    frozen.append(block("Note"))
    server = frozen.clone("--bare", name="server.git")
    server.git("config", "uploadpack.allowFilter", "true")
    return server


@pytest.mark.parametrize("omit", ["blob:none", "tree:0"])
def test_a_partial_clone_pushes_nothing_unchecked(served, omit):
    clone = served.clone(f"--filter={omit}")
    clone.prereg("hook", "install")
    clone.commit({"plan.md": EDITED})
    assert "is stopped" in stopped(clone, "main")


def test_a_shallow_clone_may_add_but_not_replace(served):
    clone = served.clone("--depth=2")
    clone.prereg("hook", "install")
    clone.result()
    assert "was not checked" in clone.spawn("git", "push", "origin", "main").words
    assert "git fetch --unshallow" in stopped(clone, "+main~:main")
    clone.commit({"plan.md": EDITED})
    assert "frozen-text-edited" in stopped(clone, "main")
