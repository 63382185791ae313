"""The errors that reach a user. Each has a place where one is known, a fix, and an exit code."""


class PreregError(Exception):
    """Wrong usage or a broken environment; the base of every error that this package raises."""

    exit_code = 2

    def __init__(self, message: str, fix: str = "", *, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message, self.fix, self.path, self.line = message, fix, path, line

    def __str__(self) -> str:
        return f"{place(self.path, self.line)}: {self.message}" if self.path else self.message


class Refusal(PreregError):
    """The request was understood, and carrying it out would break a rule."""

    exit_code = 1


class InvalidInput(Refusal):
    """A file's content cannot be used."""


class Unproven(PreregError):
    """The history at hand is too incomplete to answer."""

    exit_code = 3


def place(path: str | None, line: int | None) -> str:
    """`path:line`, or as much of it as is known."""
    return f"{path}:{line}" if path and line else path or ""


def did_you_mean(word: str, choices: list[str]) -> str:
    """A sentence that names the nearest choice, or lists a few."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in choices}
    if near := get_close_matches(word[:200].casefold(), folded, n=1):
        return f"Did you mean `{folded[near[0]]}`?"
    return f"Known: {', '.join(choices[:20])}{', …' if len(choices) > 20 else ''}." if choices else ""
