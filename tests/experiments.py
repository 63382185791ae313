"""A study with gates, the runs that feed it, and results that are kept outside git."""

import hashlib
import json
import subprocess
import sys
from contextlib import contextmanager

from lab import override, with_keys

GATES = """
data: {t: "out/*.csv"}
metrics: {gain: mean(t.gain)}
gates:
  - {id: up, verdict: ACCEPT, when: "gain >= 0.05"}
  - {id: down, verdict: REJECT, when: "gain < 0.05"}
"""
LOWER_BAR = override(GATES[GATES.index("gates:") :].replace("0.05", "0.01"))
_WRITER = """
import json, os, sys
for line in sys.argv[2:] or sys.stdin:
    for name, content in json.loads(line).items():
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        if content is None:
            os.remove(name)
        else:
            with open(name, "wb") as file:
                file.write(content.encode())
    print(flush=True)
sys.exit(int(sys.argv[1]))
"""


def gated(lab, more="", **options):
    """Freeze S with gates that accept a mean gain of 0.05 in out/*.csv."""
    lab.freeze(with_keys(GATES + more), **options)
    return lab


def gains(*values):
    return "gain\n" + "".join(f"{value}\n" for value in values)


LOW, HIGH = gains(0.02), gains(0.09)


def measurements(name, rows=8):
    """A table with long decimals, which resembles that of no other name."""
    return gains(*(f"0.{int(hashlib.sha1(f'{name}{row}'.encode()).hexdigest(), 16) % 10**9}1" for row in range(rows)))


def word(lab):
    """The verdict of S, or None."""
    (verdict,) = lab.verdict().verdicts.values()
    return verdict


def findings(lab):
    return sorted((each.rule, each.severity, each.path) for each in lab.verify().findings if not each.disclosed)


def result(lab, path):
    (found,) = [each for each in lab.verify().results if each.path == path]
    return found


def _writing(record, code):
    return "run", record, "--", sys.executable, "-ISc", _WRITER, str(code)


def run(lab, files, code=0, record="S"):
    """A logged run that writes these files. None deletes one."""
    return lab.prereg(*_writing(record, code), json.dumps(files), code=code)


@contextmanager
def job(lab, code=0):
    """A logged run that lasts as long as the block. Gives a function by which it writes files."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["prereg", *_writing("S", code)], cwd=lab.path, **pipes) as process:

        def write(files):
            print(json.dumps(files), file=process.stdin, flush=True)
            assert process.stdout.readline()

        write({})
        yield write
    assert process.returncode == code


def md5(content):
    return hashlib.md5(content.encode()).hexdigest()


def sha256(content):
    return hashlib.sha256(content.encode()).hexdigest()


def lfs_pointer(content):
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(content)}\nsize {len(content)}\n"


def dvc_output(path, content, indent=""):
    """One item under `outs`. A folder's content is a mapping of its files."""
    is_folder = isinstance(content, dict)
    name = md5(dvc_listing(content)) + ".dir" if is_folder else md5(content)
    size = sum(map(len, content.values())) if is_folder else len(content)
    return "".join(f"{indent}{line}\n" for line in (f"- md5: {name}", f"  size: {size}", f"  path: {path}"))


def dvc_pointer(path, content):
    """As `dvc add PATH` writes it, by its own path."""
    return {f"{path}.dvc": "outs:\n" + dvc_output(path.rpartition("/")[2], content)}


def dvc_lock(files):
    outs = "".join(dvc_output(path, content, "    ") for path, content in files.items())
    return f"schema: '2.0'\nstages:\n  train:\n    cmd: python train.py\n    outs:\n{outs}"


def dvc_listing(files):
    return json.dumps([{"md5": md5(content), "relpath": name} for name, content in sorted(files.items())])


def dvc_cache(lab, *contents, folder=".dvc/cache/files/md5"):
    """Put files, and folders with their files, into a cache that git ignores."""
    lab.write({".dvc/.gitignore": "/cache\n"})
    for content in contents:
        is_folder = isinstance(content, dict)
        text = dvc_listing(content) if is_folder else content
        lab.write({f"{folder}/{md5(text)[:2]}/{md5(text)[2:]}{'.dir' * is_folder}": text})
        if is_folder:
            dvc_cache(lab, *content.values(), folder=folder)
