"""Writes files and commits them, all or nothing."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.git.repo import GitError, Repo, as_text, nul_joined

_LOCK_WAIT = 60
_FROM_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")


def private_folder(repo: Repo, *names: str) -> Path:
    """A folder of ours inside the git directory."""
    folder = Path(repo.git_dir, "prereg", *names)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def exclusive(repo: Repo) -> Iterator[None]:
    """One writing command at a time. The system frees the lock if its holder is killed."""
    from filelock import FileLock, Timeout

    repo.require_worktree()
    lock = FileLock(private_folder(repo) / "lock", timeout=_LOCK_WAIT)
    try:
        lock.acquire()
    except Timeout:
        raise PreregError("another prereg command is writing here", "Wait for it to end, and try again.") from None
    try:
        yield
    finally:
        lock.release()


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
    repo.run("add", "--force", *_FROM_STDIN, *sparse, feed=nul_joined(paths))


def _write(repo: Repo, path: str, data: bytes | None, undo: ExitStack) -> bytes | None:
    target = Path(repo.absolute(path))
    if not Path(os.path.realpath(target.parent)).is_relative_to(repo.root) or ".git" in path.lower().split("/"):
        raise Refusal(
            "this path leads out of the working copy", "Remove the link, or the entry that names it.", path=path
        )
    for folder in reversed([folder for folder in target.parents if not folder.exists()]):
        folder.mkdir()
        undo.callback(_quietly, folder.rmdir)
    before = target.read_bytes() if target.is_file() else None
    undo.callback(_put_back, target, before)
    if data is not None:
        # Beside the target, as a rename cannot cross file systems; under a name that git and the ledger ignore.
        draft = target.with_name(f".{target.name[:100]}.prereg~")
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
    """Through `git commit` in the user's own environment, so that hooks and signing apply."""
    with subprocess.Popen(
        ["git", "commit", "--quiet", "--only", "--message", message, *_FROM_STDIN],
        cwd=repo.root,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        try:
            output = process.communicate(nul_joined([f":(literal){path}" for path in paths]))[0]
        except BaseException:
            # Git removes its lock files when it is asked to stop, and not when it is killed.
            process.terminate()
            process.wait()
            raise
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
