"""Every kind of clone gives the right stamp, or says that it cannot."""

import zlib

import pytest
from lab import EDITED, GOOD, Lab, block, numbers


@pytest.fixture
def folded(frozen):
    """One result in the freeze's own commit, and an honest one."""
    frozen.result("out/early.txt")
    frozen.fold(2)
    frozen.result()
    frozen.git("config", "uploadpack.allowFilter", "true")
    return frozen


STAMPS = {"out/early.txt": ("retrospective", "same-commit"), "out/r.txt": GOOD}


@pytest.mark.parametrize(
    "flags", [(), ("--bare",), ("--sparse",), ("--shared",), ("--depth=50",), ("-c", "core.autocrlf=true")]
)
def test_whole_clone(folded, flags):
    clone = folded.clone(*flags)
    assert (clone.stamps(), clone.rules()) == (STAMPS, ["retrospective-result"])


def test_shallow_clone_neither_passes_nor_accuses(folded):
    clone = folded.clone("--depth=1")
    clone.git("worktree", "add", "-q", "../linked")
    for lab in clone, Lab(clone.path.parent / "linked"):
        assert set(lab.stamps().values()) == {("unproven", "unknown")}
        assert "git fetch --unshallow" in lab.prereg("verify", code=3).words


@pytest.mark.parametrize("omit", ["blob:none", "tree:0"])
def test_partial_clone_fetches_nothing(folded, omit):
    clone = folded.clone("--bare", f"--filter={omit}")
    before = clone.git("count-objects", "-v")
    assert (clone.verify().exit_code, clone.rules()) == (3, ["history-incomplete"])
    assert clone.git("count-objects", "-v") == before


def test_absent_large_result_is_fine(folded):
    folded.commit({"out/big.txt": numbers("big") * 100})
    assert folded.clone("--bare", "--filter=blob:limit=10k").stamps() == {**STAMPS, "out/big.txt": GOOD}


@pytest.mark.parametrize("trick", ["replace", "graft"])
def test_faked_parent_is_ignored(frozen, trick):
    freeze = frozen.head
    frozen.branch("side", "HEAD~")
    result = frozen.result()
    frozen.merge("main")
    if trick == "replace":
        frozen.git("replace", "--graft", result, freeze)
    else:
        frozen.write({".git/info/grafts": f"{result} {freeze}\n"})
    frozen.git("merge-base", "--is-ancestor", freeze, result)
    assert frozen.stamp() == ("retrospective", "parallel")


def test_swapped_object_is_noticed(frozen):
    blob = frozen.git("rev-parse", "HEAD:plan.md")
    file = frozen.path / ".git/objects" / blob[:2] / blob[2:]
    file.unlink()
    file.write_bytes(zlib.compress(f"blob {len(EDITED)}\0{EDITED}".encode()))
    assert "corrupt" in frozen.prereg("verify", code=2).words


def test_sha256_partial_clone_is_unproven(tmp_path):
    lab = Lab.init(tmp_path / "lab", "--object-format=sha256")
    lab.git("config", "uploadpack.allowFilter", "true")
    lab.freeze()
    lab.freeze(EDITED, "other.md", "T")
    assert lab.clone("--bare", "--filter=blob:none").verify().exit_code == 3


def test_large_record_beside_small_ones(frozen):
    frozen.freeze("A long plan.\n" * 50_000, "a.md", "A", ["a/"])
    frozen.freeze(EDITED, "z.md", "Z", ["z/"])
    frozen.append(block(), "a.md")
    assert (frozen.rules(), len(frozen.record("A").blocks)) == ([], 1)


def test_user_settings_change_nothing(folded):
    settings = {
        "diff.renames": "copies",
        "diff.noprefix": "true",
        "core.abbrev": "5",
        "color.ui": "always",
        "log.showSignature": "true",
        "i18n.logOutputEncoding": "UTF-16",
        "core.splitIndex": "true",
    }
    for key, value in settings.items():
        folded.git("config", key, value)
    folded.prereg("amend", "S", "--kind", "note", "-m", "Checked.")
    assert folded.stamps() == STAMPS


def test_awkward_names(lab):
    names = ["out/a b.txt", "out/é[1].txt", 'out/"q".txt', "out/line\nbreak", "out/-rf", "out/:(top)x"]
    lab.freeze(path="plans/-ü [x]*.md")
    lab.commit({name: numbers(name) for name in names})
    assert (lab.stamps(), lab.rules()) == (dict.fromkeys(names, GOOD), [])


@pytest.mark.parametrize("flag", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_storage_formats(tmp_path, flag):
    if Lab(tmp_path).spawn("git", "init", flag, "probe", code=None).code:
        pytest.skip(f"this git has no {flag}")
    lab = Lab.init(tmp_path / "lab", flag)
    lab.prereg("init")
    lab.freeze()
    lab.append(block())
    lab.result()
    assert (lab.stamp(), lab.rules()) == (GOOD, [])
    lab.write({"plan.md": EDITED})
    assert "frozen-text-edited" in lab.spawn("git", "commit", "-am", "Edit", code=1).words
    lab.prereg("restore", "S")
    assert lab.git("status", "--porcelain") == ""
