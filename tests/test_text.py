"""Globs, checked against git's own."""

import random

import pytest

from prereg_ledger.text import globs

PATHS = sorted(
    f"{folder}{name}" for folder in ("", "a/", "a/b/", "ab/", "a/b/c/") for name in ("x.csv", ".x", "y1", "b.x")
)


@pytest.mark.parametrize("seed", range(4))
def test_globs_mean_what_git_means(lab, seed):
    lab.commit({"NOTES.txt": None, **dict.fromkeys(PATHS, "1")})
    dice, parts = (
        random.Random(seed),
        ["a", "b", "*", "**", "a*", "*.csv", "?", "[a-b]", "[!a]*", "y[[:digit:]]", "*x*"],
    )
    for _ in range(40):
        glob = "/".join(dice.choices(parts, k=dice.randint(1, 3)))
        assert globs.select([glob], PATHS) == lab.git("ls-files", f":(glob){glob}").split(), glob


def test_exclusion_applies_in_any_position():
    assert globs.select(["!a/b/", "a/**/*.csv"], PATHS) == ["a/x.csv"]


@pytest.mark.parametrize("path", ["a[1].txt", "what?.md", "*", "{a,b}.csv", "!x"])
def test_escaped_path_matches_itself(path):
    assert globs.select([globs.normalise(globs.escape(path))], sorted([path, "a1.txt", "whats.md"])) == [path]
