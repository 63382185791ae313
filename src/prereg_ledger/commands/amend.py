"""`amend`: appends a block to a frozen record."""

import datetime
import os
import posixpath
import typing
from collections.abc import Sequence

from prereg_ledger.commands.shared.environment import ENVIRONMENT
from prereg_ledger.commands.shared.gate_review import review_gates
from prereg_ledger.commands.shared.looking import Looking
from prereg_ledger.commands.shared.pins import repinning, require_pins
from prereg_ledger.commands.shared.session import find_study
from prereg_ledger.commands.shared.writing import Writer, Written, writing
from prereg_ledger.core import claims, protocols
from prereg_ledger.core.appending import State
from prereg_ledger.core.model import SealedBlock, Study
from prereg_ledger.errors import InvalidInput, PreregError, Refusal, Unproven, did_you_mean
from prereg_ledger.git.repo import Directory
from prereg_ledger.judgement.working_copy import on_disk
from prereg_ledger.ledger import layout
from prereg_ledger.ledger.blocks import has_conflict_markers, split_appended
from prereg_ledger.ledger.deviations import without_empty_fields
from prereg_ledger.ledger.entries import BlockFile
from prereg_ledger.ledger.frontmatter import override_source
from prereg_ledger.ledger.labels import AMENDING, Kind
from prereg_ledger.ledger.pointers import lfs_target
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.records.formats import format_of
from prereg_ledger.records.summary import check_size
from prereg_ledger.text.canonical import UTF_8, canonical, digest, is_opaque, line_count
from prereg_ledger.text.lines import scan
from prereg_ledger.text.pathspecs import pathspec
from prereg_ledger.text.visible import listed


def amend(
    *ids: str,
    kind: Kind = "amendment",
    text: str | None = None,
    file: Directory | None = None,
    repin: Sequence[Directory] = (),
    commit: bool = True,
    repo: Directory = ".",
) -> Written:
    """Append a dated block, from `text` or from a file, to each of these records.

    `repin` names pinned files that have changed. They are committed with the block, which pins them again.
    """
    if kind not in typing.get_args(Kind):
        raise PreregError(f"`{kind}` is not a kind of block", did_you_mean(kind, list(typing.get_args(Kind))))
    if not ids or (text is None) == (file is None):
        raise PreregError("a block needs a record and exactly one text", "Give an ID, and either -m TEXT or --file.")
    if repin and kind not in AMENDING:
        raise PreregError(f"a {kind} changes no keys, so it cannot pin a file again", "Use --kind amendment.")
    with writing(repo) as writer:
        data = (text or "").encode(errors="replace")
        if file is not None:
            with open(os.path.join(writer.repo.start, file), "rb") as opened:
                check_size(os.fstat(opened.fileno()).st_size, os.fspath(file))
                data = opened.read()
        suffix = os.path.splitext(file)[1] if file else ""
        studies = list(dict.fromkeys(find_study(writer.judgement, name) for name in ids))
        pinned = [writer.repo.relative(os.path.abspath(os.path.join(writer.repo.start, each))) for each in repin]
        for study in studies:
            _amend(writer, study, kind, data, suffix, repinning(writer, study, pinned) if pinned else "", commit)
        return writer.finish(f"Add {kind} to {', '.join(study.id for study in studies)}"[:200], commit)


def intact_on_disk(writer: Writer, study: Study) -> State:
    """The plan's state in the working copy. Raises Refusal if a sealed file is damaged and that was not accepted."""
    if not study.files:
        raise Unproven(f"{study.id} cannot be read: {study.missing}", "Clone without --filter.")
    changed = writer.disk.changed({file.head.path: writer.history.now(file.head.path) for file in study.files})
    states = []
    for file in study.files:
        path = file.head.path
        states.append(state := on_disk(file, changed[path], writer.disk) if path in changed else file.head)
        plan_is_gone = file is study.files[0] and writer.disk.raw(path) is None
        if (state.edit and not writer.judgement.is_accepted(state.edit)) or plan_is_gone:
            raise Refusal("the file does not hold the sealed text", f"prereg restore {study.id}", path=path)
    return states[0]


def _amend(writer: Writer, study: Study, kind: Kind, data: bytes, suffix: str, repinned: str, commit: bool) -> None:
    state, today = intact_on_disk(writer, study), datetime.date.today().isoformat()
    text, raw = canonical(data), writer.disk.raw(study.path) or b""
    # A block in Word, LaTeX or a notebook is sealed as the file that it is.
    as_it_is = is_opaque(text) or bool(format_of(f"block{suffix}").convert)
    if as_it_is and (repinned or format_of(f"block{suffix}").inline_blocks):
        raise InvalidInput("the block is not text", "Give it with -m, or save it as Markdown in UTF-8.")
    claimed: list[str] = []
    if not as_it_is:
        text, suffix = _as_block(text, kind, today) + (repinned and f"\n{repinned}"), ".md"
        claimed = _check_keys(writer, study, text, commit)
        data = text.encode()
    if as_it_is or not _takes_blocks(study.path, raw, state):
        path = f"{posixpath.splitext(study.path)[0]}.{kind}-{today}-{digest(text)[7:13]}{suffix}"
        if writer.history.now(path):
            raise Refusal("this block was added already", "Change its text.", path=path)
        keys = {"kind": kind, "path": path, "digest": digest(text), "lines": line_count(text), "date": today}
        writer.add_entry(study.id, BlockFile.model_validate({"format": layout.FORMAT, "entry": "block", **keys}))
        writer.files[path], writer.sealed[path] = data, text
    else:
        _append(writer, study, state, raw, text, commit)
    earlier = [result.path for result in study.results] + [each.path for each in study.unkept]
    if kind != "outcome":
        earlier += Looking(writer).enter_unsighted(study, [*claims.claimed_globs(study), *claimed])
    if earlier and kind not in ("outcome", "deviation", "note"):
        writer.notes.append(f"This {kind} is late: it comes after {listed(earlier, 3)}.")
    if study.protocol and study.protocol.cosigners and (kind in ("amendment", "admission") or "```prereg" in text):
        writer.notes.append(f"It is not in force until it is co-signed: prereg cosign {study.id} --key FILE")


def _takes_blocks(path: str, raw: bytes, state: State) -> bool:
    """Whether Markdown in UTF-8 can be appended to the plan without harming it."""
    is_utf_8 = not is_opaque(canonical(raw, UTF_8))
    return (
        format_of(path).inline_blocks
        and is_utf_8
        and not (is_opaque(state.frozen) or lfs_target(state.frozen.encode()))
    )


def _check_keys(writer: Writer, study: Study, text: str, commit: bool) -> list[str]:
    """Refuse keys that cannot be used, and give the globs that they claim."""
    so_far, claimed = protocols.amended(study.protocol, study.blocks), []
    for block in split_appended("", text):
        if overrides := protocols.read_overrides(so_far, SealedBlock(block, "the new block", []), ENVIRONMENT):
            require_pins(writer, overrides.pins, commit)
            claimed += [*overrides.claimed]
            so_far = (so_far or Protocol()).overridden(overrides)
            if overrides.model_fields_set & {"data", "metrics", "gates", "claims"}:
                writer.notes += review_gates(so_far, override_source(block.text, "the new block", block.line))
    return claimed


def _append(writer: Writer, study: Study, state: State, raw: bytes, text: str, commit: bool) -> None:
    head = study.files[0].head
    pending = [block.text for block in state.blocks[len(head.blocks) :]]
    writer.sealed[study.path] = head.actual or ""
    if pending == [block.text for block in split_appended("", text)]:
        writer.files[study.path] = None  # An interrupted run wrote this very block.
        return
    if pending and commit:
        fix = f'git commit -m "Append a block" -- {pathspec(study.path)}\n'
        fix += f"# Or, to drop that text: prereg restore {study.id}"
        raise Refusal("the file has appended text that is not committed", fix, path=study.path)
    ending = b"\r\n" if b"\r\n" in raw else b"\n"
    data = raw.rstrip(b" \t\r\n") + ending * 2 + text.encode().replace(b"\n", ending)
    check_size(len(data), study.path)
    writer.files[study.path] = data


def _as_block(text: str, kind: Kind, today: str) -> str:
    """The text under a dated heading, unless it brings a heading of this kind itself."""
    text = (without_empty_fields(text) if kind == "deviation" else text).lstrip("\n")
    if not text:
        raise Refusal("the block is empty", "Say what changes, and why.")
    if has_conflict_markers(text):
        raise Refusal("the block holds conflict markers", "Remove them.")
    blocks = split_appended("", text)
    if text.startswith("#") and [(block.kind, block.labelled) for block in blocks] == [(kind, True)]:
        return text
    lines = text.split("\n")
    for line in scan(lines):
        if 0 < line.level < 3:
            underlined = not lines[line.at].lstrip().startswith("#")
            lines[line.at : line.at + 1 + underlined] = [f"### {line.text}", *[""] * underlined]
    return f"## {kind.capitalize()} {today}\n\n" + "\n".join(lines).rstrip("\n") + "\n"
