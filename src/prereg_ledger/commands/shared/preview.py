"""Tries gates on the files on disk, so that nobody first learns after the freeze that they cannot be evaluated."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress

from pydantic import ValidationError

from prereg_ledger.core import claims, protocols
from prereg_ledger.core.model import Study
from prereg_ledger.errors import InvalidInput, PreregError, Unproven, did_you_mean
from prereg_ledger.gates.decide import decide, undecided
from prereg_ledger.gates.evaluate import exact_arithmetic
from prereg_ledger.gates.lint import covered_thresholds, require_reachable
from prereg_ledger.gates.program import compile_protocol
from prereg_ledger.gates.tables import MAX_TABLE_BYTES
from prereg_ledger.gates.tables.cells import literal
from prereg_ledger.gates.tables.table import Cache, Table
from prereg_ledger.git.repo import Repo
from prereg_ledger.git.worktree import WorkingCopy
from prereg_ledger.ledger import frontmatter
from prereg_ledger.ledger.protocol import PATH_FIELD, DataTable, Protocol
from prereg_ledger.records.formats import readable
from prereg_ledger.records.summary import check_size, summarise
from prereg_ledger.report.verdicts import Verdict
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import canonical
from prereg_ledger.text.visible import listed


def preview_draft(repo: Repo, typed: str, pilots: Mapping[str, str]) -> Verdict:
    """`typed` names a record that is not frozen, or a file of keys. Gates that `freeze` would refuse are refused."""
    path = repo.relative(typed)
    check_size(os.path.getsize(repo.absolute(path)), path)
    text = readable(path, WorkingCopy(repo).raw(path) or b"").text or ""
    summary = summarise(canonical(text.encode()), path)
    if not summary.protocol and path.lower().endswith(frontmatter.DATA_SUFFIXES):
        summary.use(frontmatter.file_source(text, path))
    if not (summary.protocol and summary.protocol.gates):
        raise Unproven(f"{path} has no gates", "Add `data` and `gates` under `prereg:` in its front matter.")
    require_reachable(summary.protocol, summary.source)
    return _preview(repo, summary.id.value if summary.id else path, summary.protocol, pilots)


def preview_study(repo: Repo, study: Study, committed: Verdict, pilots: Mapping[str, str]) -> Verdict:
    """The gates as they stand after all amendments."""
    found = _preview(repo, study.id, protocols.current(study) or Protocol(), pilots)
    found.earlier = committed.earlier
    if committed.post_hoc:
        found.notes.append("These gates were amended after a result, so a verdict by them is post hoc.")
    return found


def _preview(repo: Repo, record: str, protocol: Protocol, pilots: Mapping[str, str]) -> Verdict:
    notes, tables = covered_thresholds(protocol), dict(protocol.data)
    for name, typed in pilots.items():
        if name not in tables:
            raise PreregError(f"`{name}` is not a table under `data`", did_you_mean(name, list(tables)))
        table = tables[name]
        tables[name] = _pilot_table(repo, table, typed)
        if isinstance(table, DataTable) and (table.promised or table.rows is not None):
            notes.append(f"The pilot files of `{name}` were not held to its promised rows.")
    planned, protocol = protocol, protocol.model_copy(update={"data": tables})
    disk, plain = WorkingCopy(repo), protocol.table_globs
    on_disk = disk.files_near(plain.values())
    paths = {name: claims.candidates([glob], on_disk) for name, glob in plain.items()}
    absent = {name: f"no file on disk matches `{plain[name]}`" for name, each in paths.items() if not each}
    large = [path for each in paths.values() for path in each if os.path.getsize(repo.absolute(path)) > MAX_TABLE_BYTES]
    if absent and (len(absent) == len(paths) or absent.keys() & pilots.keys()):
        advice = "" if absent.keys() <= pilots.keys() else ". Name pilot files with --data NAME=GLOB"
        found = undecided(record, protocol, "; ".join(absent.values()) + advice)
    elif large:
        found = undecided(record, protocol, f"{large[0]}: past the limit of {MAX_TABLE_BYTES // 2**20} MiB for a table")
    else:
        files = {name: {path: disk.raw(path) or b"" for path in each} for name, each in paths.items()}
        cache: Cache = {}
        found = decide(record, protocol, files, cache)
        for name in pilots:
            notes += _unpromised_labels(planned.data[name], protocol, name, files[name], cache)
        notes += [f"The table `{name}` is empty: {why}." for name, why in absent.items()]
    found.preview, found.notes = True, notes
    return found


def _unpromised_labels(
    planned: str | DataTable, protocol: Protocol, name: str, files: dict[str, bytes], cache: Cache
) -> Iterator[str]:
    """A pilot has its own seeds. A word that the key lacks may be a spelling that the real run will write too."""
    if isinstance(planned, str) or not planned.promised:
        return
    with exact_arithmetic(), suppress(InvalidInput):
        table = Table(compile_protocol(protocol).requests[name], files, cache)
        for column, values in planned.promised.items():
            cells = set(table.key_column(column)) - set(map(literal, values))
            if words := sorted(f"`{each[:40]}`" for each in cells if isinstance(each, str)):
                yield (
                    f"The pilot's `{column}` holds {listed(words)}, which `key` does not promise. "
                    "Real results with such a row would give no verdict."
                )


def _pilot_table(repo: Repo, table: str | DataTable, typed: str) -> DataTable:
    """The table with other files. It keeps its key and its pairing, but a pilot has other seeds and fewer rows."""
    try:
        files = "/" + repo.relative(typed) if os.path.isabs(typed) else typed
        is_folder = os.path.isdir(os.path.join(repo.start, typed))
        files = globs.normalise(files + "/" * is_folder, repo.prefix)
        if is_folder and (alike := _named_alike(repo, files, table)):
            files = alike
        if isinstance(table, str):
            return DataTable(files=files)
        if (field := PATH_FIELD.search(table.files)) and not PATH_FIELD.search(files):
            # Pilot files that are laid out like the results get the same fields from their paths.
            tail = DataTable(files=table.files[table.files.rfind("/", 0, field.start()) + 1 :])
            if is_folder or f"/{files}".endswith(f"/{tail.glob}"):
                files = posixpath.join(files.removesuffix(tail.glob), tail.files)
        return DataTable(files=files, key=tuple(table.key), pair=table.pair)
    except ValueError as error:
        problem = (
            error.errors()[0]["msg"].removeprefix("Value error, ") if isinstance(error, ValidationError) else error
        )
        raise PreregError(
            f"--data: {problem}", "Give a glob of files in the repository; they may be ignored."
        ) from None


def _named_alike(repo: Repo, folder: str, table: str | DataTable) -> str | None:
    """The glob of the folder's files that are named like the table's own, if it has any. Logs stay out that way."""
    own = table if isinstance(table, str) else table.files
    if PATH_FIELD.search(own) or own.endswith("/"):
        return None
    glob = posixpath.join(folder, "**", posixpath.basename(own))
    return glob if globs.select([glob], WorkingCopy(repo).files_near([glob])) else None
