"""Our hooks beside Git LFS, pre-commit, prek and a shared hooks folder, each with the real program."""

import pytest
import yaml
from lab import EDITED, PROJECT, Lab, needs, numbers

FRAMEWORKS = [pytest.param(name, marks=needs(name)) for name in ("pre-commit", "prek")]
TYPES = ["-t", "pre-commit", "-t", "pre-push"]


@pytest.fixture
def server(frozen, tmp_path):
    made = Lab.init(tmp_path / "server.git", "--bare")
    frozen.git("remote", "add", "origin", made.path.as_uri())
    return made


def configure(lab, hooks):
    """A framework's config with these hooks, run from the installed package."""
    listed = [{**hook, "language": "system"} for hook in hooks]
    lab.commit({".pre-commit-config.yaml": yaml.safe_dump({"repos": [{"repo": "local", "hooks": listed}]})})


OURS = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_bytes())
THEIRS = [{"id": "theirs", "name": "their linter", "entry": "git version", "always_run": True, "pass_filenames": False}]


def uploads(lab, server):
    """Whether a push brings a new LFS object to the server."""

    def objects():
        return {path.name for path in (server.path / "lfs/objects").rglob("*") if path.is_file()}

    before = objects()
    lab.commit({f"out/{len(before)}.npy": numbers(len(before))})
    lab.git("push", "-q", "origin", "main")
    return len(objects()) == len(before) + 1


def stops_an_edit(lab):
    lab.stage({"plan.md": EDITED})
    at_commit = lab.spawn("git", "commit", "-m", "Edit", code=1).words
    lab.commit({})
    at_push = lab.spawn("git", "push", "origin", "main", code=1).words
    lab.git("reset", "-q", "--hard", "HEAD~")
    return "frozen-text-edited" in at_commit and "frozen-text-edited" in at_push


@needs("git-lfs")
@pytest.mark.parametrize("steps", ["init lfs", "lfs init", "own init lfs", "own init lfs force init"])
def test_lfs_objects_reach_the_remote(frozen, server, steps):
    frozen.git("lfs", "install", "--skip-repo")
    actions = {
        "own": lambda: frozen.hook("pre-push", "cat >/dev/null"),
        "init": lambda: frozen.prereg("init"),
        "lfs": lambda: frozen.git("lfs", "track", "*.npy"),
        "force": lambda: frozen.git("lfs", "update", "--force"),
    }
    for step in steps.split():
        actions[step]()
    assert uploads(frozen, server)
    assert stops_an_edit(frozen)
    if "own" not in steps:
        frozen.prereg("hook", "uninstall")
        assert "git lfs pre-push" in frozen.read(".git/hooks/pre-push")


@needs("git-lfs")
def test_a_repository_without_lfs_never_calls_it(frozen, server):
    frozen.git("lfs", "install", "--skip-repo")
    frozen.prereg("init")
    frozen.git("push", "origin", "main")
    assert not (frozen.path / ".git/lfs").exists()


@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.parametrize("steps", ["theirs ours theirs", "ours theirs ours"])
def test_both_run_whichever_is_installed_last(frozen, server, framework, steps):
    configure(frozen, THEIRS)
    for step in steps.split():
        frozen.spawn(*(["prereg", "hook", "install"] if step == "ours" else [framework, "install", *TYPES]))
    frozen.stage({"code.py": "pass\n"})
    assert frozen.spawn("git", "commit", "-m", "Code").words.count("their linter") == 1
    assert stops_an_edit(frozen)
    frozen.prereg("hook", "uninstall")
    frozen.stage({"plan.md": EDITED})
    assert "their linter" in frozen.spawn("git", "commit", "-m", "Edit").words


@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.parametrize("reinstalled", [False, True])
def test_a_framework_that_our_hook_calls_is_put_first(frozen, server, framework, reinstalled):
    """Version 0.1 kept a framework's script as if it were the user's own hook."""
    configure(frozen, THEIRS)
    frozen.spawn(framework, "install")
    hooks = frozen.path / ".git/hooks"
    if not (hooks / "pre-commit").exists():
        pytest.skip("under this git, the framework registers its hook in the config")
    (hooks / "pre-commit").rename(hooks / "aside")
    frozen.prereg("hook", "install")
    (hooks / "aside").rename(hooks / "pre-commit.before-prereg")
    if reinstalled:
        frozen.spawn(framework, "install")
    frozen.prereg("hook", "install")
    frozen.spawn(framework, "install")
    assert "their linter" in frozen.spawn("git", "commit", "--allow-empty", "-m", "Nothing").words
    assert stops_an_edit(frozen)


@needs("pre-commit", "prek")
def test_a_change_of_framework(frozen, server):
    configure(frozen, THEIRS)
    for command in "prek install", "pre-commit install", "prereg hook install":
        frozen.spawn(*command.split())
    assert not list(frozen.path.glob(".git/hooks/*.before-prereg"))
    assert stops_an_edit(frozen)


def colleague_freezes(lab, server):
    lab.git("push", "-q", "origin", "main")
    colleague = server.clone(name="colleague")
    colleague.freeze(EDITED, "theirs.md", "T", ["theirs/"])
    colleague.git("push", "-q", "origin", "main")
    return colleague.head


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_force_push_over_a_freeze_that_was_not_fetched(frozen, server, framework):
    configure(frozen, OURS)
    frozen.spawn(framework, "install", *TYPES)
    theirs = colleague_freezes(frozen, server)
    frozen.result()
    assert "git fetch" in frozen.spawn("git", "push", "-f", "origin", "main", code=1).words
    frozen.git("fetch")
    assert "history-rewritten" in frozen.spawn("git", "push", "-f", "origin", "main", code=1).words
    assert server.head == theirs
    frozen.git("merge", "origin/main")
    frozen.git("push", "origin", "main", "main:second")


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_force_push_of_no_new_commit_for_which_a_framework_runs_nothing(frozen, server, framework):
    configure(frozen, THEIRS)
    frozen.spawn(framework, "install", *TYPES)
    frozen.prereg("hook", "install")
    theirs = colleague_freezes(frozen, server)
    frozen.git("push", "-f", "origin", "main", code=1)
    assert server.head == theirs


@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.parametrize("stage", ["pre-commit", "pre-push"])
def test_run_by_hand_finds_a_committed_edit(frozen, framework, stage):
    configure(frozen, OURS)
    command = framework, "run", "--all-files", "--hook-stage", stage
    frozen.spawn(*command)
    frozen.commit({"plan.md": EDITED})
    assert "frozen-text-edited" in frozen.spawn(*command, code=1).words


def test_a_shared_hooks_folder_is_left_alone(frozen, server, tmp_path):
    frozen.git("config", "--global", "core.hooksPath", "~/hooks")
    assert "No hooks were installed" in frozen.prereg("init").words
    advice = frozen.prereg("hook", "install", code=1).err
    assert not (tmp_path / "home/hooks").exists()
    frozen.spawn("sh", "-ec", advice[advice.index("git config") :])
    assert stops_an_edit(frozen)


def test_a_global_hooks_path_inside_each_repository_is_used(frozen, server):
    frozen.git("config", "--global", "core.hooksPath", ".git/my-hooks")
    frozen.prereg("init")
    assert stops_an_edit(frozen)
