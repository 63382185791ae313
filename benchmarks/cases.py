"""What is timed. The works of one group take turns."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import prereg_ledger
from benchmarks import inputs, peers
from benchmarks.timing import Work, in_shell

_RESET = "git reset -q --hard built; git clean -qfd"
_STAGE = _RESET + "; mkdir -p {0}; echo 1 > {0}/new.txt; git add {0}"
_GIT_SCAN = "git rev-list HEAD | git diff-tree --stdin -r -c --root --raw --no-renames"
_READ = {
    "json": "import glob, json; [json.load(open(name)) for name in glob.glob('results/*.json')]",
    "csv": "import csv; list(csv.DictReader(open('results/all.csv', newline='')))",
}


@dataclass
class Cases:
    folder: Path
    peer_venvs: Path | None
    long_history: Path | None
    audited: Path | None

    def verify(self) -> Iterator[Work]:
        yield Work("imports", self.folder, _python("import typer, pygit2, pydantic, yaml, rich.console, markdown_it"))
        for count in 1, 200:
            yield Work(f"verify_{count}", self._studies(count), "prereg verify", _RESET)
            for peer in peers.PACKAGES:
                if tool := peers.executable(self.peer_venvs, peer):
                    yield Work(f"{peer}_{count}", self._peer(peer, tool, count), peers.check(peer, tool, count), _RESET)

    def hook(self) -> Iterator[Work]:
        ours, staged = self._studies(200), "prereg verify --staged"
        yield Work("hook", ours, staged, _STAGE.format("src"))
        if tool := peers.executable(self.peer_venvs, "prereg"):
            yield Work("hook_peer", self._peer("prereg", tool, 200), f"{tool} check --staged", _STAGE.format("src"))
        deletion = _STAGE.format("src") + "; git commit -qm Add; git rm -q src/new.txt"
        yield Work("hook_deletion", ours, staged, deletion)
        yield Work("hook_result", ours, staged, _STAGE.format("results/s0"))
        refs = "echo HEAD $(git rev-parse HEAD) refs/heads/main $(git rev-parse HEAD~)"
        yield Work("hook_push", ours, in_shell(f"{refs} | prereg hook pre-push origin"), _RESET)
        if self.long_history:
            yield Work("hook_long", self._long(), staged, _STAGE.format("src"))

    def commands(self) -> Iterator[Work]:
        ours = self._studies(200)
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
            "version": "prereg --version",
        }
        for name, command in commands.items():
            yield Work(name, ours, command, f"{_RESET}; printf %s {shlex.quote(inputs.plan(1000))} > new.md")
        for name, paragraphs in ("show", 100), ("show_1mb", 11_000):
            (self.folder / f"{name}.md").write_text(inputs.plan(1, paragraphs))
            yield Work(name, self.folder, f"prereg show {name}.md")

    def scale(self) -> Iterator[Work]:
        for count in 200, 2000:
            folder = inputs.built(self.folder / f"busy-{count}", partial(inputs.busy_lab, count=count))
            yield Work(f"busy_{count}", folder, "prereg verify")

    def long(self) -> Iterator[Work]:
        if self.long_history:
            yield Work("verify_long", self._long(), "prereg verify")
            yield Work("git_scan", self._long(), in_shell(_GIT_SCAN))

    def verdict(self) -> Iterator[Work]:
        yield Work("python", self.folder, _python("import csv, glob, json"))
        for name, suffix, rows in ("one_row", "json", 1), ("json", "json", 1000), ("csv", "csv", 100_000):
            folder = inputs.built(self.folder / f"gated-{name}", partial(inputs.gated, suffix=suffix, rows=rows))
            yield Work(f"verdict_{name}", folder, "prereg verdict T")
            if rows > 1:
                yield Work(f"read_{name}", folder, _python(_READ[suffix]))

    def audit(self) -> Iterator[Work]:
        if self.audited:
            report = prereg_ledger.audit(self.audited)
            first = "$(git log --diff-filter=A --format=%H -- {} | tail -1)".format
            pairs = [(each.record, each.path) for each in report.results if each.record not in (None, each.path)]
            loop = [f"git merge-base {first(shlex.quote(one))} {first(shlex.quote(other))}" for one, other in pairs]
            yield Work("audit", self.audited, "prereg audit", exit_code=report.exit_code)
            yield Work("audit_page", self.audited, "prereg audit --format html", exit_code=report.exit_code)
            yield Work("shell_loop", self.audited, in_shell("\n".join(loop)))

    def _studies(self, count: int) -> Path:
        return inputs.built(self.folder / f"studies-{count}", partial(inputs.studies, count=count))

    def _peer(self, peer: str, tool: str, count: int) -> Path:
        return inputs.built(self.folder / f"{peer}-{count}", partial(peers.set_up, peer=peer, tool=tool, count=count))

    def _long(self) -> Path:
        assert self.long_history
        return inputs.built(self.folder / "long", partial(inputs.studies_on_top, clone=self.long_history.resolve()))


GROUPS = ("verify", "hook", "commands", "scale", "long", "verdict", "audit")


def _python(code: str) -> str:
    return shlex.join(["python", "-c", code])
