"""A real git repository in which a test plays the researcher."""

import contextlib
import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

import prereg_ledger
from prereg_ledger.cli.app import run

PROJECT = Path(__file__).resolve().parent.parent
PLAN = "# Sleep and recall\n\nH1: A nap improves recall.\n\nAccept if the gain is at least 0.05\n"
EDITED = PLAN.replace("0.05", "0.01")
FREEZE = ".prereg-ledger/S/freeze.yaml"
GOOD = ("prospective", "strict-ancestor")
WINDOWS = os.name == "nt"
posix_only = pytest.mark.skipif(WINDOWS, reason="needs POSIX signals, links or scripts")


def block(kind="Amendment", words="The sample grows to 60.", day=5):
    return f"\n## {kind} 2027-01-{day:02}\n\n{words}\n"


def override(keys):
    return block(words=f"```prereg\n{textwrap.dedent(keys).strip()}\n```")


def with_keys(keys, prose=PLAN):
    return f"---\nprereg:\n{textwrap.indent(textwrap.dedent(keys).strip(), '  ')}\n---\n{prose}"


def numbers(name):
    """A result that is large enough to have an origin, and resembles no other."""
    return "".join(hashlib.sha1(f"{name}{row}".encode()).hexdigest() + "\n" for row in range(12))


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"not on PATH: {', '.join(missing)}")


class Said(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def words(self):
        """All output, with wrapped lines joined."""
        return " ".join((self.out + self.err).split())

    @property
    def json(self):
        return json.loads(self.out)

    def expect(self, code):
        assert "Traceback" not in self.err, self.err
        assert code is None or self.code == code, f"exit {self.code}\n{self.out}{self.err}"
        return self


class Lab:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def init(cls, path, *flags):
        path.mkdir(parents=True)
        lab = cls(path)
        lab.git("init", "-q", *flags)
        return lab

    def clone(self, *flags, name="clone"):
        self.git("clone", "-q", *flags, self.path.as_uri(), str(self.path.parent / name))
        return Lab(self.path.parent / name)

    def spawn(self, *command, code=0, feed=b"", **variables):
        if WINDOWS:  # It would take the system's own `bash` before the one on PATH.
            command = (shutil.which(command[0]) or command[0], *command[1:])
        done = subprocess.run(
            command, cwd=self.path, env={**os.environ, **variables}, input=feed, capture_output=True, timeout=300
        )
        out, err = (each.decode(errors="replace").replace(os.linesep, "\n") for each in (done.stdout, done.stderr))
        return Said(done.returncode, out, err).expect(code)

    def git(self, *arguments, **options):
        return self.spawn("git", *arguments, **options).out.strip()

    def prereg(self, *arguments, code=0, folder="."):
        """The command line, run in this process."""
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True) for _ in range(2))
        with contextlib.chdir(self.path / folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            ending = run([str(word) for word in arguments])
        return Said(ending, out.buffer.getvalue().decode(), err.buffer.getvalue().decode()).expect(code)

    def refused(self, *arguments, code=1):
        """What a command said that failed and left everything as it was."""
        before = self.snapshot()
        said = self.prereg(*arguments, code=code)
        assert self.snapshot() == before
        return said.words

    def snapshot(self):
        files = {
            path: path.read_bytes() for path in self.path.rglob("*") if path.is_file() and ".git" not in path.parts
        }
        return files, self.git("ls-files", "--stage"), self.git("rev-parse", "-q", "--verify", "HEAD", code=None)

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            if WINDOWS and isinstance(name, str) and re.search(r'[<>:"|?*\x00-\x1f]', name):
                pytest.skip(f"Windows allows no file named {name!r}")
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content.encode() if isinstance(content, str) else content)

    def stage(self, files):
        self.write(files)
        self.git("add", "--all")

    def commit(self, files, **variables):
        """Past any hooks."""
        self.stage(files)
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", "Work", **variables)
        return self.head

    def result(self, path="out/r.txt", **variables):
        return self.commit({path: numbers(path)}, **variables)

    def append(self, text, path="plan.md"):
        return self.commit({path: self.read(path) + text})

    def move(self, source, target, extra=""):
        return self.commit({target: self.read(source) + extra, source: None})

    def branch(self, name, start="HEAD"):
        self.git("switch", "-q", "-c", name, start)

    def switch(self, name="main"):
        self.git("switch", "-q", name)

    def merge(self, other, files=None, *flags):
        self.git("merge", "-q", "--no-ff", "--no-commit", *flags, other, code=None)
        return self.commit(files or {})

    def fold(self, count):
        """Squash the last commits into one."""
        self.git("reset", "-q", "--soft", f"HEAD~{count}")
        return self.commit({})

    def hook(self, name, body, folder=".git/hooks"):
        self.write({f"{folder}/{name}": f"#!/bin/sh\n{body}\n"})
        (self.path / folder / name).chmod(0o755)

    def freeze(self, text=PLAN, path="plan.md", id="S", results=("out/",), **options):
        self.write({path: text})
        return prereg_ledger.freeze(path, id=id, results=results, repo=self.path, **options)[0].commit

    def verify(self, **options):
        return prereg_ledger.verify(self.path, **options)

    def record(self, id="S"):
        return {record.id: record for record in self.verify().records}[id]

    def stamps(self, **options):
        return {result.path: (result.stamp, result.relation) for result in self.verify(**options).results}

    def stamp(self, path="out/r.txt"):
        return self.stamps()[path]

    def rules(self, **options):
        """The rules that are broken and not disclosed, warnings too."""
        return sorted(finding.rule for finding in self.verify(**options).findings if not finding.disclosed)

    def finding(self, rule, **options):
        (found,) = [finding for finding in self.verify(**options).findings if finding.rule == rule]
        return found

    def blocks(self):
        return [(each.kind, each.timing) for each in self.record().blocks]

    def verdict(self, id="S"):
        return prereg_ledger.verdict(id, self.path)
