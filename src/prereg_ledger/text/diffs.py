"""Line differences between two canonical texts."""

from difflib import SequenceMatcher

from prereg_ledger.text.canonical import is_opaque

_CONTEXT = 2
_MAX_ALIGNED_LINES = 3000  # difflib is quadratic; a larger change is shown as one replacement.


def first_difference(old: str, new: str) -> int:
    """The number of the first line that differs."""
    return _shared(old.split("\n"), new.split("\n")) + 1


def unified(old: str, new: str) -> str:
    """A unified diff without file headers; empty for equal or opaque files."""
    if old == new or is_opaque(old) or is_opaque(new):
        return ""
    before, after = old.split("\n")[:-1], new.split("\n")[:-1]
    same = _shared(before, after)
    start = max(same - _CONTEXT, 0)
    end = max(_shared(before[same:][::-1], after[same:][::-1]) - _CONTEXT, 0)
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    if max(len(before), len(after)) > _MAX_ALIGNED_LINES:
        hunks = [[("replace", 0, len(before), 0, len(after))]]
    else:
        matcher = SequenceMatcher(None, before, after)
        hunks = [list(hunk) for hunk in matcher.get_grouped_opcodes(_CONTEXT)]
    lines = []
    for hunk in hunks:
        (_, a, _, b, _), (_, _, a_end, _, b_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{start + a + 1},{a_end - a} +{start + b + 1},{b_end - b} @@")
        for tag, a, a_end, b, b_end in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in before[a:a_end]]
            lines += ["+" + line for line in after[b:b_end] if tag != "equal"]
    return "\n".join(lines) + "\n"


def _shared(one: list[str], other: list[str]) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
