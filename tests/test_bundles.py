"""A history that arrives as a bundle, as a bare clone, or not at all."""

import gc
import random
import shutil
import tempfile
import threading

import pytest
from lab import EDITED, GOOD, PLAN, WINDOWS, Lab, posix_only

import prereg_ledger


@pytest.fixture
def desk(frozen, tmp_path, monkeypatch):
    """A reviewer's folder with naps.bundle. No test may leave a temporary file behind."""
    frozen.result()
    (tmp_path / "desk").mkdir()
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    pack(frozen, "--all")
    yield Lab(tmp_path / "desk")
    for thread in threading.enumerate():
        if thread.name == "prereg scan":  # A command that refuses may leave its scan to end by itself.
            thread.join()
    gc.collect()
    assert WINDOWS or list((tmp_path / "scratch").iterdir()) == []  # Windows removes no pack that is still open.


def pack(lab, *refs):
    lab.git("bundle", "create", "-q", "../desk/naps.bundle", *refs)


@pytest.mark.parametrize(
    "command", ["verify --format json", "status --format json", "status S --format markdown", "diff S"]
)
def test_a_bundle_reads_like_its_repository(frozen, desk, command):
    assert desk.prereg("-C", "naps.bundle", *command.split()).out == frozen.prereg(*command.split()).out


def test_the_page_has_the_bundles_name_and_is_written_here(desk):
    desk.spawn("prereg", "status", "-C", "naps.bundle", "--format", "html", "-o", "page.html")
    assert "naps" in desk.read("page.html").partition("</title>")[0]
    assert "scratch" not in desk.read("page.html")


def test_audit_and_the_api(frozen, desk):
    pair = "--pair", "plan.md", "out/r.txt", "--format", "json"
    assert desk.prereg("audit", "naps.bundle", *pair).json == frozen.prereg("audit", *pair).json
    assert prereg_ledger.verify(desk.path / "naps.bundle").records[0].stamp == "prospective"


def test_the_surrounding_repository_plays_no_part(frozen, desk, monkeypatch):
    frozen.commit({"plan.md": EDITED})
    frozen.hook("reference-transaction", "exit 1")
    frozen.git("config", "--global", "core.hooksPath", str(frozen.path / ".git/hooks"))
    frozen.git("config", "--global", "safe.bareRepository", "explicit")
    monkeypatch.setenv("GIT_DIR", str(frozen.path / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(frozen.path))
    frozen.prereg("-C", "../desk/naps.bundle", "verify")
    frozen.prereg("verify", code=1)


@pytest.mark.parametrize(
    "command",
    ["init", "new T", "freeze plan.md", "amend S -m More", "run S -- true", "hook install", "verify --staged"],
)
def test_a_bundle_is_never_written(desk, command):
    desk.write({"plan.md": PLAN})
    assert "can only be read" in desk.prereg("-C", "naps.bundle", *command.split(), code=2).words
    assert sorted(path.name for path in desk.path.iterdir()) == ["naps.bundle", "plan.md"]


def test_a_bundle_without_a_head(frozen, desk):
    frozen.git("tag", "-am", "Frozen", "v1", "HEAD~")
    frozen.branch("one")
    frozen.branch("two", "HEAD~")
    frozen.result("out/other.txt")
    for refs in ["main", "two"], ["v1", "one"]:
        pack(frozen, *refs)
        assert Lab(desk.path / "naps.bundle").stamps() == {"out/r.txt": GOOD}
    pack(frozen, "one", "two")
    assert "--rev: refs/heads/one, refs/heads/two" in desk.prereg("-C", "naps.bundle", "verify", code=2).words
    desk.prereg("-C", "naps.bundle", "verify", "--rev", "two")


def test_a_sha256_bundle(desk, tmp_path):
    lab = Lab.init(tmp_path / "other", "--object-format=sha256")
    lab.freeze()
    lab.result()
    pack(lab, "--all")
    assert Lab(desk.path / "naps.bundle").stamp() == GOOD


@pytest.mark.parametrize("kind", ["range", "shallow"])
def test_a_part_of_the_history_proves_nothing(frozen, desk, kind):
    if kind == "range":
        pack(frozen, "main~..main")
    else:
        pack(frozen.clone("--depth=1"), "--all")
    assert "--all" in desk.prereg("-C", "naps.bundle", "verify", code=3).words


def test_a_damaged_bundle_gets_an_error(desk):
    whole, dice = (desk.path / "naps.bundle").read_bytes(), random.Random(1)
    start = whole.index(b"PACK")
    cuts = [whole[:size] for size in (0, 10, 16, 40, start, start + 20, len(whole) - 1)]
    flips = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in dice.sample(range(start, len(whole)), 6)]
    for damaged in [*cuts, *flips, whole.replace(b"\n", b"\r\n"), whole.replace(b"heads/main", b"heads/../..")]:
        desk.write({"naps.bundle": damaged})
        assert "naps.bundle: " in desk.prereg("audit", "naps.bundle", code=2).words


@pytest.mark.parametrize("command", ["-C files verify", "-C files/out init", "audit files/out", "audit files.zip"])
def test_an_archive_has_no_history(frozen, desk, command):
    frozen.git("archive", "-o", "../desk/files.zip", "HEAD")
    shutil.unpack_archive(desk.path / "files.zip", desk.path / "files")
    said = desk.prereg(*command.split(), code=2).words
    assert "no history" in said and "git bundle create" in said and "git init" not in said


@pytest.mark.parametrize("command", ["init", "freeze plan.md"])
def test_a_new_study_needs_git_init(desk, command):
    assert "git init" in desk.prereg(*command.split(), code=2).words


def test_a_bare_clone_has_its_real_name(frozen):
    clone = frozen.clone("--bare", name="mirror/repo")
    for origin, name in [(None, "lab"), ("git@example.org:team/naps.git/", "naps"), ("", "mirror")]:
        if origin is not None:
            clone.git("config", "remote.origin.url", origin)
        assert prereg_ledger.status(repo=clone.path).name == name
    assert prereg_ledger.status(repo=frozen.path / ".git").name == "lab"


@posix_only
def test_a_full_disk_is_not_blamed_on_the_bundle(frozen, desk):
    frozen.commit({"out/big.bin": random.Random(1).randbytes(200_000)})
    pack(frozen, "--all")
    assert "TMPDIR" in desk.spawn("sh", "-c", "ulimit -f 100; exec prereg -C naps.bundle verify", code=2).words
