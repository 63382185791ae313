"""The paths at which a record says that its results will be written."""

import posixpath
import re

from prereg_ledger.records.header import Found
from prereg_ledger.text import globs
from prereg_ledger.text.canonical import line_at
from prereg_ledger.text.lines import scan
from prereg_ledger.text.patterns import pattern

_PATH = r"(?<![\w./:~$\\-])[\w.{<][\w.{}<>*/@+-]{2,300}+"
_CUE = pattern(
    r"\b(?=lo|wr|s[at]|co|re|em|ou|ar)"  # How each word below starts; it saves a third of the search.
    r"(?:(?:log(?:s|ged)?|writ(?:es?|ten)|sav(?:es?|ed)|stor(?:es?|ed)|commit(?:s|ted)?|report(?:s|ed)|recorded"
    r"|emit(?:s|ted)?|outputs?|results?|artifacts?|artefacts?|receipts?)(?:\s+[\w-]+){0,3}?\s+(?:to|under|in|into|at)"
    r"|(?:outputs?|results?|artifacts?|artefacts?)(?: (?:path|dir|directory|folder|file)s?)?[*_]*:[*_]*)"
    rf"\s+(?:the\s+(?:folder|file|directory)\s+)?\[?`?({_PATH})",
    re.I,
)
_NOT_OURS = pattern(
    r"\b(?:not|never|no|previous|prior|earlier|existing|pilot|baseline|see|from|was|were|already|described|defined"
    r"|specified|listed|reads?|inputs?|uses?|using|unlike|than|parent)\b[^.;]*$",
    re.I,
)
_SECTION = pattern(r"[\W\d]*(?:expected |planned |required )?(?:outputs?|art[ie]facts?|deliverables)\b", re.I)
_LISTED = pattern(rf"(?:[-*•] |\d+\. |\| )?`?({_PATH})`?(?:$| +[-—#(|]|:)")
_SHARED = pattern(r"template|(?:readme|changelog|ledger|roadmap|spec|prereg\w*)\.md$", re.I)
_DATA_FILE = pattern(r"\.(?:md|txt|jsonl?|csv|tsv|log|html|pdf|png|svg|npz|npy|parquet|rds|xlsx|ya?ml|pt|gz)$", re.I)


def read_result_paths(text: str) -> list[Found]:
    """Output paths in the order named. `{SEED}` and `<run>` become `*`."""
    if "/" not in text and not re.search(r"\w\.[a-z]{2}", text):
        return []
    named = []
    for cue in _CUE.finditer(text):
        sentence = text[max(cue.start() - 40, 0) : cue.start(1)].rpartition("\n\n")[2]
        if not _NOT_OURS.search(sentence):
            named.append(Found(cue[1], line_at(text, cue.start(1))))
    inside = False
    for line in scan(text.split("\n")):
        if line.level:
            inside = bool(_SECTION.match(line.text))
        elif inside and (listed := _LISTED.match(line.text)) and "/" in listed[1]:
            named.append(Found(listed[1], line.at + 1))
    paths: dict[str, int] = {}
    for value, line_number in sorted(named, key=lambda found: found.line):
        path = re.sub(r"\{[^{}/]*\}|<[^<>/]*>|YYYY-?MM-?DD", "*", value).removeprefix("./").rstrip(".")
        if _is_output(path):
            paths.setdefault(path, line_number)
    # Beside a folder or a fuller path, a bare name is a file in there.
    placed = any(path.endswith("/") for path in paths)
    full = {posixpath.basename(path) for path in paths if "/" in path}
    return [
        Found(path, line_number)
        for path, line_number in paths.items()
        if "/" in path or not (path in full or (placed and "result" not in path.lower()))
    ]


def beside(record: str, named: str) -> str:
    """A named path from the root. A bare file name means a file in the record's own folder."""
    return named if "/" in named else posixpath.join(globs.escape(posixpath.dirname(record)), named)


def _is_output(path: str) -> bool:
    if re.search(r"[{}<>]|\.\.|//|^\*|^\w+\.(?:com|org|io|net)/", path) or path.count("**") > 1 or _SHARED.search(path):
        return False
    if _DATA_FILE.search(path):
        return True
    # `and/or` is no folder: without a closing slash it takes a third part, or a mark that words lack.
    is_folder = path.endswith(("/", "*")) or path.count("/") > 1 or ("/" in path and "_" in path)
    return is_folder and "/" in path and "." not in path.rpartition("/")[2]
