"""The append-only rule for one step: given what the parents had sealed, is this text allowed, and what does it add?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from prereg_ledger.ledger.blocks import Block, has_conflict_markers, split_appended
from prereg_ledger.text.canonical import digest, is_opaque

Blocks = tuple[Block, ...]


@dataclass(frozen=True, eq=False)
class Edit:
    """A step after which a file no longer held its sealed text. `commit` is None in the working copy."""

    commit: int | None
    path: str
    frozen: str
    sealed: str
    actual: str | None


@dataclass(frozen=True, eq=False)
class State:
    """A sealed file at one commit. `actual` is what it holds, or None if it is gone."""

    path: str
    frozen: str
    blocks: Blocks
    actual: str | None
    edit: Edit | None = None
    """The edit that is still there. With none, the file is intact."""
    damaged_before: tuple["State", ...] = ()
    """The states since the file was last intact."""

    @cached_property
    def sealed(self) -> str:
        """What the file must begin with."""
        return self.actual if self.actual and not self.edit else joined(self.frozen, self.blocks)


def joined(frozen: str, blocks: Sequence[Block]) -> str:
    return frozen + "".join("\n" * block.gap + block.text for block in blocks)


def inherited_blocks(parents: Sequence[State]) -> Blocks:
    """Every block that some parent had sealed: the first parent's, then those that it lacks."""
    if len(parents) == 1:
        return parents[0].blocks
    blocks = {block.key: block for block in parents[0].blocks}
    for parent in parents[1:]:
        for block in parent.blocks:
            blocks.setdefault(block.key, replace(block, gap=block.gap or 1))
    return tuple(blocks.values())


def advance(parents: Sequence[State], path: str, actual: str | None, commit: int | None) -> State:
    """The state after a commit that leaves `actual` at the path."""
    frozen, blocks = parents[0].frozen, inherited_blocks(parents)
    if actual is not None and (intact := _blocks_if_intact(parents, actual, blocks)) is not None:
        return State(path, frozen, intact, actual)
    # Carrying an old edit along, or going back to one, is no new edit.
    damaged = tuple(dict.fromkeys(each for one in parents if one.edit for each in (one, *one.damaged_before)))
    for state in sorted(damaged, key=lambda state: (state.actual != actual, state not in parents)):
        if (added := _added_to_damaged(state, actual, blocks, state in parents)) is not None:
            return State(path, frozen, blocks + added, actual, state.edit, damaged)
    return State(path, frozen, blocks, actual, Edit(commit, path, frozen, joined(frozen, blocks), actual), damaged)


def _blocks_if_intact(parents: Sequence[State], text: str, inherited: Blocks) -> Blocks | None:
    """All blocks of the text, if it holds everything that the parents had sealed."""
    frozen = parents[0].frozen
    if all(text.startswith(parent.sealed) for parent in parents):
        longest = max(parents, key=lambda parent: len(parent.sealed))
        kept, end = longest.blocks, len(longest.sealed)
    elif text.startswith(frozen) and (len(parents) > 1 or parents[0].edit):
        arranged = _arranged(text, len(frozen), inherited)
        if arranged is None or not _keeps_order(arranged, [parent for parent in parents if not parent.edit]):
            return None
        kept, end = arranged, len(joined(frozen, arranged))
    else:
        return None
    added = _new_blocks(text, end, kept)
    return None if added is None else kept + added


def _added_to_damaged(state: State, text: str | None, inherited: Blocks, may_append: bool) -> Blocks | None:
    """The blocks added, if the text is this damaged state with nothing new but appends."""
    if text is None or state.actual is None:
        return () if text is state.actual else None
    if not text.startswith(state.actual):
        return None
    known = {block.key for block in state.blocks}
    arranged = _arranged(text, len(state.actual), [block for block in inherited if block.key not in known])
    if arranged is None:
        return None
    end = len(joined(state.actual, arranged))
    if end == len(text) or state.sealed.startswith(text):
        return ()
    return _new_blocks(text, end, inherited) if may_append else None


def _arranged(text: str, start: int, blocks: Sequence[Block]) -> Blocks | None:
    """These blocks in the order in which they follow `start`, each whole; None if one is not there."""
    waiting, placed = sorted(blocks, key=lambda block: -len(block.text)), []
    while waiting:
        gap = 0
        while text.startswith("\n", start + gap):
            gap += 1
        block = next((block for block in waiting if text.startswith(block.text, start + gap)), None)
        if block is None:
            return None
        waiting.remove(block)
        placed.append(replace(block, gap=gap))
        start += gap + len(block.text)
    return tuple(placed)


def _keeps_order(blocks: Blocks, parents: list[State]) -> bool:
    """Blocks may interleave, but two swap places only if some parent already had them that way round."""
    orders = {pair for parent in parents for pair in combinations([block.key for block in parent.blocks], 2)}
    pairs = combinations([block.key for block in blocks], 2)
    return all((one, other) in orders or (other, one) not in orders for one, other in pairs)


def _new_blocks(text: str, start: int, sealed: Blocks) -> Blocks | None:
    """The blocks from `start` on, each with its key; None if they cannot be sealed."""
    before, tail = text[:start], text[start:]
    if not tail:
        return ()
    if has_conflict_markers(tail) or is_opaque(tail):
        return None
    keys, line, added = {block.key for block in sealed}, before.count("\n") + 1, []
    for block in split_appended(before, tail):
        key, copy = digest(block.text), 1
        while key in keys:
            copy += 1
            key = f"{digest(block.text)}-{copy}"
        keys.add(key)
        added.append(replace(block, key=key, gap=block.line - line))
        line = block.line + block.text.count("\n")
    return tuple(added)
