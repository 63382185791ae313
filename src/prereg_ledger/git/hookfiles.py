"""Installs hook scripts beside, never over, the user's own."""

import os
import re
import shlex
from pathlib import Path

from prereg_ledger.errors import Refusal
from prereg_ledger.git.repo import Repo

_COMMANDS = {
    "pre-commit": "verify --staged",
    "pre-merge-commit": "verify --staged",
    "pre-push": 'hook pre-push -- "$1"',
    "pre-receive": "hook pre-receive",
}
_MARK = "# Written by `prereg hook install`; `prereg hook uninstall` removes it."
_KEPT = ".before-prereg"
_SCRIPT = """\
#!/bin/sh
{mark}
{read_input}kept="${{0%/*}}/{name}{suffix}"
if [ -x "$kept" ]; then
    {feed}{run_kept} "$@" || exit
fi
tool={tool}
[ -x "$tool" ] || tool=$(command -v prereg-ledger) || {{
    echo "prereg: this hook cannot find prereg-ledger, so nothing was checked and git is stopped." >&2
    echo "Install it and run 'prereg hook install' again, or remove $0" >&2
    exit 1
}}
{feed}"$tool" {command}
"""


def install(repo: Repo, tool: str) -> list[str]:
    """`tool` is this program's full path: a GUI client's PATH rarely has it. Returns what was done."""
    folder, done = Path(repo.hooks_dir), []
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("pre-commit", "pre-merge-commit", "pre-push") if repo.has_worktree else ("pre-receive",):
        hook, kept = folder / name, folder / (name + _KEPT)
        foreign = os.path.lexists(hook) and not _is_ours(hook)
        if foreign and os.path.lexists(kept) and kept.read_bytes() != hook.read_bytes():
            raise Refusal(f"both {hook} and {kept} are your own hooks", "Merge them into one, and install again.")
        script = _script(name, tool, hook if foreign else kept)
        if not foreign and hook.exists() and hook.read_bytes() == script and os.access(hook, os.X_OK):
            done.append(f"{hook} is up to date")
            continue
        draft = folder / f".{name}.prereg~"
        draft.write_bytes(script)
        draft.chmod(0o755)
        if foreign:
            hook.replace(kept)
        draft.replace(hook)
        done.append(f"Installed {hook}" + (f"; your own hook runs first, as {kept.name}" if kept.exists() else ""))
    return done


def uninstall(repo: Repo) -> list[str]:
    done = []
    for name in _COMMANDS:
        hook, kept = Path(repo.hooks_dir, name), Path(repo.hooks_dir, name + _KEPT)
        if _is_ours(hook):
            hook.unlink()
            done.append(f"Removed {hook}")
        if os.path.lexists(kept) and not os.path.lexists(hook):
            kept.replace(hook)
            done.append(f"Put your own {name} back")
    return done


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and _MARK.encode() in hook.read_bytes()[:200]


def _script(name: str, tool: str, own: Path) -> bytes:
    first_line = own.read_bytes()[:200].partition(b"\n")[0] if own.is_file() and not own.is_symlink() else b""
    shell = re.fullmatch(rb"#! *(\S*/(?:env )?(?:ba|da)?sh(?: -[eux]+)?)\s*", first_line)
    # Many shell hooks dispatch on their own name, so they are sourced under the name that they had.
    run_kept = f'{shell[1].decode()} -c \'. "$0{_KEPT}"\' "${{0%/*}}/{name}"' if shell else '"$kept"'
    takes_input = name in ("pre-push", "pre-receive")
    return _SCRIPT.format(
        mark=_MARK,
        name=name,
        suffix=_KEPT,
        read_input='refs=$(cat)\nfeed() { [ -z "$refs" ] || printf \'%s\\n\' "$refs"; }\n' if takes_input else "",
        feed="feed | " if takes_input else "",
        run_kept=run_kept,
        tool=shlex.quote(tool.replace(os.sep, "/")),
        command=_COMMANDS[name],
    ).encode(errors="surrogateescape")
