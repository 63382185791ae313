"""Hides credentials and the home folder in a command line, before it is committed for good."""

import re
from collections.abc import Sequence

MASK = "***"
_JUDGED_LENGTH = 200

# What a name ends with, in lower case and with `_` between its words.
_SECRET_NAME = re.compile(
    r"(?:password|passwd|passphrase|secret|credentials?|authorization|cookie|secret_key_base|(?:mysql|db)_pwd"
    r"|(?:api|access|private|secret|account|licen[cs]e|subscription|auth|master|encryption)_?keys?(?:_id)?)(?:_?\d+)?$"
)
_TOKEN_NAME = re.compile(r"(?:token|sshpass|(?:^|_)(?:pwd|pat)|(?:db|pg|smtp|redis|proxy|user)_?pass)(?:_?\d+)?$")
# These often name a column or a mode, so the value decides.
_DOUBTFUL_NAME = re.compile(r"(?:^|_)(?:keys?|auth|pass|pw|sig|signature|bearer)(?:_?\d+)?$")
_TOKENIZER_NAME = re.compile(
    r"(?:^|_)(?:[be]o[st]|pad|unk|mask|sep|cls|start|end|stop|special|image|first|last|next|target|per|max|min|num)_"
    r"token$"
)
_SWITCH_NAME = re.compile(r"(?:no|ask|prompt|use|with|without|skip)_")
_NO_SECRET = re.compile(r"true|false|none|null|\$\{?[A-Za-z_]+\}?|\*\*\*|", re.I)
_PATH = re.compile(r"(?:~|\.{1,2})[/\\].*|[\w/\\:.-]*\.(?:json|ya?ml|txt|pem|key|env|toml|py|sh|R)")

_WHOLE_ASSIGNMENT = re.compile(r"(?P<name>[+-]*+[\w.-]++)=(?P<value>.*)", re.S)
_OPTION = re.compile(r"--?[A-Za-z][\w.-]*")
# What leads up to a value inside a word: `--name `, `name=`, `"name": ` or `Name: Bearer `.
_INNER_NAME = re.compile(
    r"""(?<![\w.-])(?<!://)(?P<name>--?[A-Za-z][\w.-]*+(?=[ \t]++[^-\s=])|[\w.-]++(?=["']?[ \t]*+[=:]))"""
    r"""["']?[ \t]*+[=:]?[ \t]*+["']?(?:(?:Bearer|Basic|Token) )?"""
)
_INNER_VALUE = re.compile(r"""(?<=")[^"]*+|(?<=')[^']*+|[^\s"'&;]*+""")
_SELF_EVIDENT = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*"
    r"|(?<![\w-])(?:(?:sk|xai|pplx|nvapi|glpat|pypi|xox[abprs])-(?=[\w-]*?[A-Za-z0-9]{20})[\w-]++"
    r"|(?:gh[pousr]|github_pat|hf|gsk|r8|npm|wandb_v1|[sr]k_live)_(?=\w*?[A-Za-z0-9]{20})\w++"
    r"|xox[abprs]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|eyJ[\w-]++\.eyJ[\w-]++\.[\w-]*+)"
    r"|(?<=Bearer )[\w.~+/=-]{8,}|(?<=hooks\.slack\.com/services/)[\w/]++",
    re.S,
)
# A password may hold `@` or `/`: it ends at the host, or else at the last `@`.
_URL_PASSWORD = re.compile(r"(://[^\s/:@]*+:)(?!\d+/)(?:[^\s/]{1,2000}(?=@[\w-]+[.:])|[^\s\"']{1,2000}(?=@))")
_URL_TOKEN = re.compile(r"(?<=://)[\w.~%-]{20,}+(?=@)")
# Programs that take a secret under a name that does not say so. A NUL stands between the words of the command.
_BY_PROGRAM = re.compile(
    r"((?<![\w-])(?:curl\b[^|;&]{0,2000}?[\0 ](?:-u|--user|-U|--proxy-user)[\0 =]?['\"]?[^\0\s:]*+:"
    r"|(?:mysql|mysqldump|mariadb)\b[^|;&]{0,2000}?[\0 ]-p"
    r"|(?:sshpass|(?:docker|podman)[\0 ]login)\b[^|;&]{0,2000}?[\0 ]-p[\0 ]?"
    r"|wandb[\0 ]login[\0 ](?:--\w+[\0 ])*+))[^\0\s'\";&|]++"
)


def masked(command: Sequence[str], home: str) -> list[str]:
    """The same words, with `***` for each key, token and password, and `~` for the home folder."""
    words = _BY_PROGRAM.sub(rf"\1{MASK}", "\0".join(command)).split("\0") if command else []
    hidden = []
    for before, word in zip(["", *words], words, strict=False):
        if _OPTION.fullmatch(before) and not word.startswith("--") and _is_secret(before, word):
            hidden.append(MASK)
        else:
            hidden.append(_without_home(_masked_word(word), home))
    return hidden


def _masked_word(word: str) -> str:
    """One argument, which may be a URL, a header, JSON, or a whole script for `sh -c`."""
    pair = _WHOLE_ASSIGNMENT.fullmatch(word)
    is_script = not word.startswith("-") and " " in word
    if pair and not is_script and _is_secret(pair["name"], pair["value"]):
        return f"{pair['name']}={MASK}"
    word = _SELF_EVIDENT.sub(MASK, word)
    word = _URL_TOKEN.sub(MASK, _URL_PASSWORD.sub(rf"\1{MASK}", word))
    parts, done = [], 0
    for lead in _INNER_NAME.finditer(word):
        start = lead.end()
        if lead.start() >= done and _is_secret(lead["name"], _value_at(word, start, start + _JUDGED_LENGTH)):
            parts += [word[done:start], MASK]
            done = start + len(_value_at(word, start, len(word)))
    return "".join(parts) + word[done:]


def _value_at(word: str, start: int, end: int) -> str:
    found = _INNER_VALUE.match(word, start, end)
    return found[0] if found else ""


def _is_secret(name: str, value: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]+", "_", name.lstrip("+-")[-100:]).lower()
    if _SECRET_NAME.search(words):
        likely = not _SWITCH_NAME.match(words) or _looks_random(value)
    elif _TOKEN_NAME.search(words) and name != "PWD":
        ordinary = _TOKENIZER_NAME.search(words) or _SWITCH_NAME.match(words) or re.fullmatch(r"[\d.-]{1,6}", value)
        likely = not ordinary or _looks_random(value)
    elif _DOUBTFUL_NAME.search(words):
        likely = _looks_random(value) or (name.isupper() and "_" in name and len(value) >= 12)
    else:
        return False
    return likely and not _NO_SECRET.fullmatch(value) and not _PATH.fullmatch(value)


def _looks_random(value: str) -> bool:
    """Whether it holds a long run of letters mixed with digits, or is a UUID."""
    runs = re.findall(r"[A-Za-z0-9]{12,}", value)
    is_uuid = re.fullmatch(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value, re.I)
    return bool(is_uuid) or any(not run.isalpha() and not run.isdigit() for run in runs)


def _without_home(word: str, home: str) -> str:
    folders = [re.escape(name) for name in re.split(r"[/\\]", home.rstrip("/\\"))]
    if len(folders) < 2:
        return word
    # The folder starts a path, or follows a short option as in -I/home/me/include.
    pattern = r"(?:(?<![\w.~-])|(?<=^-\w))" + r"[/\\]".join(folders) + r"(?![\w.-])"
    return re.sub(pattern, "~", word, flags=re.I if "\\" in home else 0)
