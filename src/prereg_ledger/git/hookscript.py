"""The text of the hook scripts."""

import os
import re
import shlex

COMMANDS = {
    "pre-commit": ("prereg-commit-hook", ""),
    "pre-merge-commit": ("prereg-commit-hook", ""),
    "pre-push": ("prereg-ledger", ' hook pre-push -- "$1"'),
    "pre-receive": ("prereg-ledger", " hook pre-receive"),
}
MARK = "# Written by `prereg hook install`; `prereg hook uninstall` removes it."
KEPT = ".before-prereg"

_SCRIPT = """\
{shebang}
{mark}
{opening}hook="${{0%[/\\\\]*}}/{name}"
kept="$hook{suffix}"
if [ -x "$kept" ]; then
    {feed}{run_kept} "$@" || exit
fi
tool={tool}
[ -x "$tool" ] || tool=$(command -v {program}) || {{
    echo "prereg: this hook cannot find prereg-ledger, so nothing was checked and git is stopped." >&2
    echo "Install it and run 'prereg hook install' again, or remove $0" >&2
    exit 1
}}
{feed}"$tool"{arguments} || exit
{closing}"""
_READ_REFS = """\
refs=$(cat)
feed() { [ -z "$refs" ] || printf '%s\\n' "$refs"; }
"""
# `git lfs install` prints the start of a hook that is in its way.
_LFS_NOTICE = "# It uploads to Git LFS too, so there is no need for `git lfs update`.\n"
# Git LFS never installs its hook over another, and without it a push uploads nothing.
_LFS_UPLOAD = """\
grep -qs '^[^#]*lfs pre-push' "$kept" && [ -x "$kept" ] && exit 0
git config filter.lfs.clean >/dev/null || exit 0
[ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null || exit 0
feed | git lfs pre-push "$@"
"""


def script(name: str, tool: str, kept_start: bytes) -> bytes:
    """`tool` is the path of `prereg-ledger`. `kept_start` is the start of the user's own hook, if there is one."""
    shell = re.fullmatch(rb"#! *(\S*/(?:env )?(?:ba|da)?sh(?: -[eux]+)?)\s*", kept_start.partition(b"\n")[0])
    # Many shell hooks dispatch on their own name, so they are sourced under the name that they had.
    run_kept = f'{shell[1].decode()} -c \'. "$0{KEPT}"\' "$hook"' if shell else '"$kept"'
    program, arguments = COMMANDS[name]
    opening = {"pre-push": _LFS_NOTICE + _READ_REFS, "pre-receive": _READ_REFS}.get(name, "")
    return _SCRIPT.format(
        # pre-commit reads this line itself, and finds no /bin/sh on Windows.
        shebang="#!/usr/bin/env sh" if os.name == "nt" else "#!/bin/sh",
        mark=MARK,
        name=name,
        suffix=KEPT,
        opening=opening,
        feed="feed | " if opening else "",
        run_kept=run_kept,
        tool=shlex.quote(os.path.join(os.path.dirname(tool), program + os.path.splitext(tool)[1]).replace(os.sep, "/")),
        program=program,
        arguments=arguments,
        closing=_LFS_UPLOAD if name == "pre-push" else "",
    ).encode(errors="surrogateescape")
