"""Writes files and commits them, all or nothing."""

import errno
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git.program import ANY_LINE_ENDS, GitError, as_text, nul_joined
from prereg_ledger.git.repo import Repo

_LOCK_WAIT = 60
# What network and cluster file systems answer to flock.
_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL)


class Busy(PreregError):
    """Another process holds the lock."""


def private_folder(repo: Repo, *names: str) -> Path:
    """A folder of ours inside the git directory."""
    folder = Path(repo.git_dir, "prereg", *names)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def locked(path: Path, seconds: float) -> Iterator[None]:
    """Hold a lock, or raise Busy after waiting this long. A lock whose holder was killed is free again."""
    from filelock import FileLock, SoftFileLock, Timeout

    with ExitStack() as held:
        try:
            try:
                held.enter_context(FileLock(path, timeout=seconds))
            except OSError as error:
                if error.errno not in _NO_FLOCK:
                    raise
                held.enter_context(SoftFileLock(f"{path}.pid", timeout=seconds))
        except Timeout:
            fix = f"Wait for it to end, and try again. If none is running, remove {path}*"
            raise Busy("another prereg command is writing here", fix) from None
        yield


@contextmanager
def exclusive(repo: Repo) -> Iterator[None]:
    """One writing command at a time."""
    repo.require_worktree()
    with locked(private_folder(repo) / "lock", _LOCK_WAIT):
        yield


def apply(
    repo: Repo,
    files: dict[str, bytes | None],
    message: str | None,
    check: Callable[[str], None] = lambda commit: None,
) -> str | None:
    """Write the files (None takes one as it is), stage them, and commit them if there is a message.

    `check` may reject the commit by raising. On any failure, the files, the index and HEAD are as they were.
    """
    if message is not None and repo.ask("var", "GIT_COMMITTER_IDENT") is None:
        fix = 'git config --global user.name "Your Name"\ngit config --global user.email you@example.org'
        raise PreregError("git has no identity to commit under", fix)
    with ExitStack() as undo:
        written = {path: _write(repo, path, data, undo) for path, data in files.items()}
        _keep_index(repo, undo)
        _stage(repo, list(files))
        commit = None
        if message is not None:
            undo.callback(_take_back, repo, repo.commit("HEAD"), message)
            try:
                commit = _commit(repo, list(files), message)
            except GitError:
                if all(Path(repo.absolute(path)).read_bytes() == data for path, data in written.items()):
                    raise
                # A formatter stops the commit whose files it has tidied, and lets the next one through.
                _stage(repo, list(files))
                commit = _commit(repo, list(files), message)
            check(commit)
        undo.pop_all()
    Path(repo.git_dir, "prereg", "index").unlink(missing_ok=True)
    return commit


def _stage(repo: Repo, paths: list[str]) -> None:
    sparse = ["--sparse"] if os.path.exists(os.path.join(repo.git_dir, "info", "sparse-checkout")) else []
    repo.run("add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul", *sparse, feed=nul_joined(paths))


def _write(repo: Repo, path: str, data: bytes | None, undo: ExitStack) -> bytes | None:
    target = Path(repo.absolute(path))
    is_inside = os.path.join(os.path.realpath(target.parent), "").startswith(os.path.join(repo.root, ""))
    if not is_inside or ".git" in path.lower().split("/"):
        raise Refusal(
            "this path leads out of the working copy", "Remove the link, or the entry that names it.", path=path
        )
    for folder in reversed(list(takewhile(lambda folder: not folder.exists(), target.parents))):
        folder.mkdir()
        undo.callback(_quietly, folder.rmdir)
    before = target.read_bytes() if target.is_file() else None
    undo.callback(_put_back, target, before)
    if data is not None:
        # Beside the target, as a rename cannot cross file systems. If a kill leaves it, the next write here takes it.
        draft = target.with_name(".prereg~")
        draft.unlink(missing_ok=True)
        undo.callback(draft.unlink, missing_ok=True)
        draft.write_bytes(data)
        if before is not None:
            shutil.copymode(target, draft)
        draft.replace(target)
    return before if data is None else data


def _quietly(action: Callable[[], None]) -> None:
    with suppress(OSError):
        action()


def _put_back(target: Path, data: bytes | None) -> None:
    if data is None:
        target.unlink(missing_ok=True)
    elif not target.is_file() or target.read_bytes() != data:
        target.write_bytes(data)


def _keep_index(repo: Repo, undo: ExitStack) -> None:
    index, copy = Path(repo.index_file), private_folder(repo) / "index"
    if index.exists():
        shutil.copy2(index, copy)
        undo.callback(shutil.move, copy, index)
    else:
        undo.callback(index.unlink, missing_ok=True)


def _commit(repo: Repo, paths: list[str], message: str) -> str:
    """Through `git commit` in the user's own environment, so that hooks and signing apply.

    The paths go through a file: ssh-keygen asks for a passphrase at the terminal only if that is its input.
    """
    listing = private_folder(repo) / "paths"
    listing.write_bytes(nul_joined([f":(literal){path}" for path in paths]))
    only = ["--only", f"--pathspec-from-file={listing}", "--pathspec-file-nul"]
    with subprocess.Popen(
        ["git", *ANY_LINE_ENDS, "commit", "--quiet", "--message", message, *only],
        cwd=repo.root,
        env={name: value for name, value in os.environ.items() if not name.endswith("_PATHSPECS")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        try:
            output = process.communicate()[0]
        except BaseException:
            # Git removes its lock files when it is asked to stop, and not when it is killed.
            process.terminate()
            process.wait()
            raise
        finally:
            listing.unlink(missing_ok=True)
    if process.returncode:
        said = as_text(output).strip() or "A commit hook failed without a message."
        raise GitError("git commit failed, so nothing was changed", said)
    return repo.require_commit("HEAD")


def _take_back(repo: Repo, before: str | None, message: str) -> None:
    """Undo our own commit, if it was made: the only child of the old HEAD that can be there while we hold the lock."""
    head = repo.commit("HEAD")
    if head and head != before and repo.commit("HEAD~") == before:
        target = ["HEAD", before, head] if before else ["-d", "HEAD", head]
        repo.run("update-ref", "-m", f"prereg: take back {message.splitlines()[0]}", *target)
