"""The keys under `prereg:`: the parts of a record that a machine can hold its authors to."""

import datetime
import re
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from prereg_ledger.ledger.ids import check_id
from prereg_ledger.text import globs
from prereg_ledger.text.patterns import pattern
from prereg_ledger.text.yamlio import Strict

PATH_FIELD = pattern(r"(?<!\[)\{(\w[\w -]*)\}")
"""A `{name}` in a table's `files`."""
MAX_WILDCARDS = 16
_FORMAT_1_CALLS = {"mean", "median", "min", "max", "sum", "count", "abs", "all", "any", "and", "or", "not"}
_TEXT_OR_CALL = pattern(r"""'[^']*'|"[^"]*"|\b(\w+)\s*\(""")
_T = TypeVar("_T")


def _listed(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str) else value


def check_registration(address: str) -> str:
    if not re.fullmatch(r"https?://[^\s/@]+(?:/\S{0,500})?", address) or not address.isprintable():
        raise ValueError("write the registration's whole address, as in https://osf.io/abcde")
    return address


def _cosigner(line: str) -> str:
    if not re.fullmatch(r"[\w.@+-]+ +(?:ssh|ecdsa|sk)-[\w.@-]+ +[A-Za-z0-9+/]{40,}=*(?: .*)?", line):
        raise ValueError("write a name and then the public key, as in `lead ssh-ed25519 AAAA…`")
    return line


def _iso_date(value: Any) -> Any:
    if isinstance(value, str) and not re.match(r"\d{4}-\d\d-\d\d", value):
        raise ValueError(f"write the date `{value}` as YYYY-MM-DD")
    return value


Many = Annotated[tuple[_T, ...], BeforeValidator(_listed)]
Glob = Annotated[str, AfterValidator(lambda glob: globs.normalise(glob))]
Registration = Annotated[str, AfterValidator(check_registration)]
RecordId = Annotated[str, AfterValidator(check_id)]
Word = Annotated[str, Field(min_length=1)]
KeyValue = Annotated[Word, WithJsonSchema({"type": ["string", "number", "boolean"]})]


def _key(value: Any) -> Any:
    """Checked here, because pydantic would report a mistake once for each of the two forms."""
    is_mapping = isinstance(value, dict)
    lists = [_listed(each) for each in value.values()] if is_mapping else [_listed(value)]
    for words in lists:
        if not isinstance(words, list | tuple) or not all(word and isinstance(word, str) for word in words):
            raise ValueError("write a list of columns, or each column with its values, as in `{seed: [1, 2, 3]}`")
        if is_mapping and not words:
            raise ValueError("give each column its values, or write `key` as a list of columns")
        if len(set(words)) < len(words):
            raise ValueError("a list holds the same entry twice")
    return value


def _whole_expressions(value: Any) -> Any:
    """Inside YAML's braces a comma ends the value, and the rest of `quantile(x, 0.5)` becomes a key."""
    if isinstance(value, dict) and any(")" in key and each is None for key, each in value.items()):
        raise ValueError("an expression with a comma needs quotes inside `{…}`")
    return value


class DataTable(Strict):
    """A table's files, and the rows that it must have. A `{name}` in `files` matches like `*`, and is a column."""

    files: Glob
    key: Annotated[Many[Word] | dict[str, Many[KeyValue]], BeforeValidator(_key)] = ()
    rows: Annotated[int, Field(ge=0)] | None = None
    pair: Word | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if re.search(r"(?<!\[)\{", PATH_FIELD.sub("", self.files)):
            raise ValueError("a field in `files` is a plain name in braces, as in `seed_{seed}.json`")
        if len(PATH_FIELD.findall(self.files)) + self.files.count("*") > MAX_WILDCARDS:
            raise ValueError(f"`files` may hold at most {MAX_WILDCARDS} fields and stars")
        if self.pair and self.pair not in self.key:
            raise ValueError(f"`pair` names `{self.pair}`, so `key` must name it too")
        return self

    @property
    def glob(self) -> str:
        """`files` with a star for each field. A field and a star beside it make one star, never `**`."""
        return re.sub(r"[*\0]*\0[*\0]*", "*", PATH_FIELD.sub("\0", self.files))

    @property
    def promised(self) -> dict[str, tuple[str, ...]]:
        """The values of each key column, where `key` lists them."""
        return self.key if isinstance(self.key, dict) else {}


def _table(value: Any) -> Any:
    """Picks the form, so that a mistake is reported for that form alone."""
    if isinstance(value, str):
        return globs.normalise(value)
    if isinstance(value, dict | DataTable):
        return DataTable.model_validate(value)
    raise ValueError("write one glob, or `files:` with one glob")


class Gate(Strict):
    """Gates are tried in order, and the first true one gives the verdict."""

    id: Word
    verdict: Word
    when: str | None = None
    claims: Many[Word] = ()

    _check = model_validator(mode="before")(_whole_expressions)


class Stage(Strict):
    """Every file of `first` must be committed before any file of `then`."""

    first: Annotated[Many[Glob], Field(min_length=1)]
    then: Annotated[Many[Glob], Field(min_length=1)]


class ForbiddenPhrase(Strict):
    """Words that the results, or the files under `in`, may not use unless the verdict is `unless`."""

    text: Word
    where: Many[Glob] = Field((), alias="in")
    unless: Many[Word] = ()


class Protocol(Strict):
    """Every key is optional."""

    id: RecordId | None = None
    results: Many[Glob] = ()
    pins: Many[Glob] = ()
    precedes: Many[Glob] = ()
    order: tuple[Stage, ...] = ()
    one_attempt: bool = False
    hold: bool = False
    registration: Registration | None = None
    due: Annotated[datetime.date | None, BeforeValidator(_iso_date)] = None
    supersedes: Many[RecordId] = ()
    cosigners: Many[Annotated[str, AfterValidator(_cosigner)]] = ()
    forbidden_phrases: Many[
        Annotated[ForbiddenPhrase, BeforeValidator(lambda value: {"text": value} if isinstance(value, str) else value)]
    ] = ()
    verdicts: Many[Word] = ()
    claims: Many[Word] = ()
    data: dict[str, Annotated[str | DataTable, BeforeValidator(_table)]] = Field(default_factory=dict)
    metrics: Annotated[dict[str, str], BeforeValidator(_whole_expressions)] = Field(default_factory=dict)
    gates: tuple[Gate, ...] = ()

    @property
    def claimed(self) -> tuple[str, ...]:
        """Tables are read from results, so naming one claims it."""
        return (*self.results, *self.table_globs.values())

    @property
    def table_globs(self) -> dict[str, str]:
        """The plain glob of each table's files."""
        return {name: table if isinstance(table, str) else table.glob for name, table in self.data.items()}

    @property
    def needs_format_2(self) -> bool:
        """Whether it has a key, a table or a function that a reader of format 1 would call invalid."""
        expressions = [*self.metrics.values(), *(gate.when for gate in self.gates if gate.when)]
        called = {name for text in expressions for name in _TEXT_OR_CALL.findall(text) if name}
        keyed = any(isinstance(table, DataTable) for table in self.data.values())
        return bool(called - _FORMAT_1_CALLS or keyed or self.registration)

    @property
    def vocabulary(self) -> tuple[str, ...]:
        return self.verdicts or tuple(dict.fromkeys(gate.verdict for gate in self.gates))

    def overridden(self, amendment: "Protocol") -> "Protocol":
        """This protocol with each key that the amendment sets replaced whole."""
        return self.model_copy(update={key: getattr(amendment, key) for key in amendment.model_fields_set})


class FrontMatter(Strict, extra="ignore"):
    """A record's front matter. Keys other than `prereg` are ignored."""

    prereg: Protocol | None = None
