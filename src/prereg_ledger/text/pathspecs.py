"""Names a file in a git command that is printed for the user to paste."""

from prereg_ledger.text.visible import quoted


def pathspec(path: str) -> str:
    """A path from the root, as a word that means this one file from any folder of the working copy."""
    is_plain = not set(path) & set("*?[\\") and path[:1] not in ":/!^"
    return quoted(f":/{path}" if is_plain else f":(top,literal){path}")
