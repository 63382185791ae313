"""What is timed. Each public method is a group, whose works take turns.

A name gives the full size of its input, also in a quick run.
"""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import prereg_ledger
from benchmarks import inputs, peers
from benchmarks.lab import working_lab
from benchmarks.repositories import built
from benchmarks.shapes import SHAPES
from benchmarks.timing import Work, in_shell

GROUPS = ("plain", "loops", "lab", "shapes", "busy", "hook", "long", "freeze", "run", "verdict", "commands", "audit")
_STRICT = "prereg verify --strict"
_RESET = "git reset -q --hard built; git clean -qfd; rm -rf .git/prereg/runs"
# Hooks are installed aside, so that they slow down no other work.
_INSTALL = "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=.git/timed prereg hook install"
_COMMIT_HOOK = ".git/timed/pre-commit"
_GIT_SCAN = "git rev-list HEAD | git diff-tree --stdin -r -c --root --raw --no-renames"
_BUNDLE = "git bundle create -q .git/all.bundle built"
_PANDAS = """\
import pandas, scipy.stats
table = pandas.read_csv("results/all.csv").pivot(index="unit", columns="arm", values="score")
test = scipy.stats.ttest_rel(table.treated, table.control)
print((table.treated - table.control).mean(), test.confidence_interval(), test.pvalue)
"""


@dataclass
class Cases:
    folder: Path
    peer_venvs: Path | None
    long_history: Path | None
    audited: Path | None
    shrink: int = 1
    """Every size is divided by this."""

    def plain(self) -> Iterator[Work]:
        """Plain studies, beside the peer that checks hashes alone."""
        for count in 1, 200, 2000:
            yield Work(f"strict_{count}", self._input(inputs.studies, count), _STRICT, _RESET)
            yield from self._peer_checks("prereg", count)

    def loops(self) -> Iterator[Work]:
        """The peers that take one study at a time."""
        for count in 1, 200:
            yield Work(f"ours_{count}", self._input(inputs.studies, count), _STRICT, _RESET)
            yield from self._peer_checks("newlife", count)
            yield from self._peer_checks("groundwork", count)

    def lab(self) -> Iterator[Work]:
        yield Work("imports", self.folder, _python("import typer, pygit2, pydantic, yaml, rich.console, markdown_it"))
        yield Work("working_lab", self._input(working_lab, 200), _STRICT)

    def shapes(self) -> Iterator[Work]:
        for shape in SHAPES:
            for size in 100, 1000:
                folder = self._input(shape, size)
                yield Work(f"{shape.__name__}_{size}", folder, "prereg verify --format json", exit_codes=(0, 1))

    def busy(self) -> Iterator[Work]:
        for count in 200, 2000:
            yield Work(f"busy_{count}", self._input(inputs.busy_lab, count), "prereg verify")

    def hook(self) -> Iterator[Work]:
        ours = self._input(inputs.studies, 200)
        yield Work("hook", ours, _COMMIT_HOOK, _stage("src"), once=f"{_INSTALL}; {_RESET}; {_COMMIT_HOOK}")
        if tool := peers.executable(self.peer_venvs, "prereg"):
            yield Work("hook_peer", self._peer("prereg", tool, 200), f"{tool} check --staged", _stage("src"))
        yield Work("hook_deletion", ours, _COMMIT_HOOK, _stage("src") + "; git commit -qm Add; git rm -q src/new.txt")
        yield Work("hook_result", ours, _COMMIT_HOOK, _stage("results/s0"))
        refs = "echo HEAD $(git rev-parse HEAD) refs/heads/main $(git rev-parse HEAD~)"
        yield Work("hook_push", ours, in_shell(f"{refs} | .git/timed/pre-push origin"), _RESET)

    def long(self) -> Iterator[Work]:
        if clone := self.long_history:
            ours = built(self.folder / "ours/long", lambda folder: inputs.studies_on_top(folder, clone.resolve()))
            # The hook's first run in a clone reads the whole history, as `verify` does.
            first_use = f"{_INSTALL}; {_stage('results/s0')}; {_COMMIT_HOOK}"
            yield Work("git_scan", ours, in_shell(_GIT_SCAN))
            yield Work("verify_long", ours, "prereg verify", _RESET)
            yield Work("hook_long_result", ours, _COMMIT_HOOK, _stage("results/s0"), once=first_use)
            yield Work("hook_long", ours, _COMMIT_HOOK, _stage("src"))

    def freeze(self) -> Iterator[Work]:
        ours, freeze = self._input(inputs.drafts, 2000), "prereg freeze plans/*.md"
        yield Work("freeze_2000", ours, in_shell(freeze), _RESET)
        yield Work("frozen_2000", ours, "prereg verify", f"test -d .prereg-ledger || {freeze}")

    def run(self) -> Iterator[Work]:
        """The output is a sparse file, so that the disk's speed plays no part."""
        ours = self._input(inputs.studies, 1)
        for gigabytes in 1, 10:
            size = gigabytes * 10**9 // self.shrink**2
            write = _python(f"open('results/s0/weights.bin', 'wb').truncate({size})")
            yield Work(f"run_{gigabytes}gb", ours, f"prereg run s0 -- {write}", _RESET)
        yield Work("sha256sum_10gb", ours, "sha256sum results/s0/weights.bin", write)

    def verdict(self) -> Iterator[Work]:
        paired = self._input(inputs.paired, 100_000)
        yield Work("verdict_paired", paired, "prereg verdict T")
        yield Work("pandas_paired", paired, _python(_PANDAS))
        for kind, build, rows in ("json", inputs.json_files, 1000), ("csv", inputs.csv_file, 100_000):
            yield Work(f"verdict_{kind}", self._input(build, rows), "prereg verdict T")

    def commands(self) -> Iterator[Work]:
        ours = self._input(inputs.studies, 200)
        commands = {
            "verify": "prereg verify",
            "freeze": "prereg freeze new.md",
            "amend": "prereg amend s7 -m 'One more seed.'",
            "link": "prereg link s7 logs/",
            "status": "prereg status",
            "run": "prereg run s7 -- true",
            "require_frozen": _python("import prereg_ledger; prereg_ledger.require_frozen('s7')"),
            "api_verify": _python("import prereg_ledger; assert prereg_ledger.verify().ok"),
            "page": "prereg status --format html",
            "help": "prereg --help",
        }
        for name, command in commands.items():
            yield Work(name, ours, command, f"{_RESET}; printf %s {shlex.quote(inputs.plan(1000))} > new.md")
        yield Work("verify_bundle", ours, "prereg -C .git/all.bundle verify", once=_BUNDLE)
        for name, paragraphs in ("show", 100), ("show_1mb", 11_000):
            (self.folder / f"{name}.md").write_text(inputs.plan(1, paragraphs))
            yield Work(name, self.folder, f"prereg show {name}.md")

    def audit(self) -> Iterator[Work]:
        if self.audited:
            for name, command in ("audit", "prereg audit"), ("audit_page", "prereg audit --format html"):
                yield Work(name, self.audited, command, exit_codes=(0, 1))
            # What a reader would do by hand: two `git log` and one `git merge-base` for each pair.
            first = "$(git log --diff-filter=A --format=%H -- {} | tail -1)".format
            results = [
                each for each in prereg_ledger.audit(self.audited).results if each.record not in (None, each.path)
            ]
            pairs = ([first(shlex.quote(path)) for path in (each.record, each.path)] for each in results)
            script = self.folder / "loop.sh"
            script.write_text("".join(f"git merge-base {one} {other}\n" for one, other in pairs))
            yield Work("shell_loop", self.audited, f"sh {shlex.quote(str(script))}", exit_codes=(0, 1, 128, 129))

    def _input(self, build: Callable[[Path, int], None], size: int) -> Path:
        size = max(size // self.shrink, 1)
        return built(self.folder / f"ours/{build.__name__}-{size}", lambda folder: build(folder, size))

    def _peer(self, peer: str, tool: str, count: int) -> Path:
        count = max(count // self.shrink, 1)
        return built(self.folder / f"{peer}-{count}", lambda folder: peers.set_up(folder, peer, tool, count))

    def _peer_checks(self, peer: str, count: int) -> Iterator[Work]:
        if tool := peers.executable(self.peer_venvs, peer):
            check = peers.check(peer, tool, max(count // self.shrink, 1))
            yield Work(f"{peer}_{count}", self._peer(peer, tool, count), check, _RESET)


def _stage(folder: str) -> str:
    return f"{_RESET}; mkdir -p {folder}; echo 1 > {folder}/new.txt; git add {folder}"


def _python(code: str) -> str:
    return shlex.join(["python", "-c", code])
