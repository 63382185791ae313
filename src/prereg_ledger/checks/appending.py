"""The append-only rule for one step: given what the parents had sealed, is this text allowed, and what does it add?"""

from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from prereg_ledger.checks.model import Fault
from prereg_ledger.ledger.blocks import Block, has_conflict_markers, split_appended
from prereg_ledger.text.canonical import digest, is_opaque


class Piece(NamedTuple):
    """A sealed block, with the number of blank lines above it. Its key is its digest, numbered if it repeats."""

    key: str
    block: Block
    gap: int


@dataclass(eq=False)
class Sealed:
    """A document at one commit."""

    path: str
    frozen: str
    pieces: list[Piece]
    actual: str | None
    """What the file holds; None if it is gone."""
    intact: bool = True
    cause: Fault | None = None
    earlier: list["Sealed"] = field(default_factory=list)
    """The damaged states since it was last intact."""

    @property
    def text(self) -> str:
        """What the file must begin with."""
        return joined(self.frozen, self.pieces)


def joined(frozen: str, pieces: list[Piece]) -> str:
    return frozen + "".join("\n" * piece.gap + piece.block.text for piece in pieces) if pieces else frozen


def owed(parents: list[Sealed]) -> list[Piece]:
    """Every block that some parent had sealed: the first parent's, then those that it lacks."""
    pieces = {piece.key: piece for piece in parents[0].pieces}
    for parent in parents[1:]:
        for piece in parent.pieces:
            pieces.setdefault(piece.key, piece._replace(gap=piece.gap or 1))
    return list(pieces.values())


def advance(parents: list[Sealed], path: str, actual: str | None) -> Sealed:
    """The next state. One that is neither intact nor has a cause is new damage."""
    frozen, pieces = parents[0].frozen, owed(parents)
    if actual is not None and actual.startswith(frozen):
        longest = max(parents, key=lambda parent: len(parent.text))
        placed = None
        if all(actual.startswith(parent.text) for parent in parents):
            placed = longest.pieces
        elif len(parents) > 1 or not parents[0].intact:
            placed = _arrange(actual, len(frozen), pieces)
            if placed and not _keeps_order(placed, [parent for parent in parents if parent.intact]):
                placed = None
        if placed is not None and (added := _added(actual, len(joined(frozen, placed)), placed)) is not None:
            return Sealed(path, frozen, placed + added, actual)
    damaged = [state for parent in parents if not parent.intact for state in (parent, *parent.earlier)]
    damaged = list(dict.fromkeys(damaged))
    for state in sorted(damaged, key=lambda state: (state.actual != actual, state not in parents)):
        if (added := _carries_on(state, actual, pieces, state in parents)) is not None:
            return Sealed(path, frozen, pieces + added, actual, False, state.cause, damaged)
    return Sealed(path, frozen, pieces, actual, False, None, damaged)


def _carries_on(state: Sealed, actual: str | None, pieces: list[Piece], may_append: bool) -> list[Piece] | None:
    """The blocks added, if the text is this damaged state with nothing new but appends."""
    if actual is None or state.actual is None:
        return [] if actual is state.actual else None
    known = {piece.key for piece in state.pieces}
    if not actual.startswith(state.actual):
        return None
    placed = _arrange(actual, len(state.actual), [piece for piece in pieces if piece.key not in known])
    if placed is None:
        return None
    end = len(joined(state.actual, placed))
    if end == len(actual) or state.text.startswith(actual):
        return []
    return _added(actual, end, pieces) if may_append and not is_opaque(actual) else None


def _arrange(text: str, start: int, pieces: list[Piece]) -> list[Piece] | None:
    """These blocks in the order in which they follow `start`, each whole; None if one is not there."""
    waiting, placed = sorted(pieces, key=lambda piece: -len(piece.block.text)), []
    while waiting:
        gap = 0
        while text.startswith("\n", start + gap):
            gap += 1
        piece = next((piece for piece in waiting if text.startswith(piece.block.text, start + gap)), None)
        if piece is None:
            return None
        waiting.remove(piece)
        placed.append(piece._replace(gap=gap))
        start += gap + len(piece.block.text)
    return placed


def _keeps_order(placed: list[Piece], parents: list[Sealed]) -> bool:
    """Blocks may interleave, but two swap places only if some parent already had them that way round."""
    orders = {pair for parent in parents for pair in combinations([piece.key for piece in parent.pieces], 2)}
    pairs = combinations([piece.key for piece in placed], 2)
    return all((one, other) in orders or (other, one) not in orders for one, other in pairs)


def _added(text: str, start: int, sealed: list[Piece]) -> list[Piece] | None:
    """The new blocks from `start` on; None if they cannot be sealed."""
    if start == len(text):
        return []
    before, tail = text[:start], text[start:]
    if has_conflict_markers(tail) or is_opaque(tail):
        return None
    keys, line, added = {piece.key for piece in sealed}, before.count("\n") + 1, []
    for block in split_appended(before, tail):
        key = base = digest(block.text)
        copy = 1
        while key in keys:
            copy += 1
            key = f"{base}-{copy}"
        keys.add(key)
        added.append(Piece(key, block, block.line - line))
        line = block.line + block.text.count("\n")
    return added
