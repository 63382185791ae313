"""What a file's name says of its part in a study."""

from prereg_ledger.text.patterns import pattern

_CODE = {".py", ".r", ".jl", ".m", ".do", ".sas", ".sps", ".stan", ".sh", ".bash", ".sbatch", ".slurm", ".ps1", ".bat"}
_CODE |= {".js", ".ts", ".c", ".cc", ".cpp", ".h", ".cu", ".rs", ".go", ".java", ".sql", ".smk", ".nf", ".pyc"}
_PROSE = {".md", ".markdown", ".rmd", ".qmd", ".rnw", ".rst", ".org", ".tex", ".bib", ".typ", ".ipynb"}
_PROSE |= {".html", ".docx", ".odt", ".rtf", ".pdf"}
_LITTER = {"__pycache__", ".ipynb_checkpoints", ".pytest_cache", ".DS_Store", ".Rhistory", ".Rproj.user"}
_SETUP = pattern(
    r"(?:^|/)(?:\.hydra|confs?|configs?)/|\.(?:toml|ini|cfg|conf|gin)$|(?<!dvc)\.lock$"
    r"|(?<![a-z])(?:(?:config(?:uration)?s?|cfg|h?params|hyperparam[a-z]*|args|opt(?:ion)?s|settings|overrides)"
    r"[^/]*\.(?:ya?ml|json|txt)|(?:requirements|environment|env|conda|pip|packages|session.?info)[^/]*"
    r"\.(?:ya?ml|json|txt))$"
)


def suffix(path: str) -> str:
    stem, dot, ending = path.rpartition("/")[2].rpartition(".")
    return dot + ending.lower() if stem else ""


def is_code(path: str) -> bool:
    return suffix(path) in _CODE


def is_prose(path: str) -> bool:
    return suffix(path) in _PROSE


def is_text_data(path: str) -> bool:
    return suffix(path) in (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".txt", ".yaml", ".yml")


def is_temporary(path: str) -> bool:
    return suffix(path) in (".tmp", ".temp", ".part", ".partial", ".lock") or path.rpartition("/")[2].startswith(".tmp")


def is_litter(path: str) -> bool:
    """Whether a tool leaves it beside the code by itself."""
    return not _LITTER.isdisjoint(path.split("/"))


def is_setup(path: str) -> bool:
    """Whether it is named as code, configuration or the listing of an environment."""
    return is_code(path) or bool(_SETUP.search(path.lower()))
