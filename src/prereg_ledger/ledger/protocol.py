"""The keys under `prereg:`: the parts of a record that a machine can hold its authors to."""

import datetime
import re
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from prereg_ledger.ledger.ids import check_id
from prereg_ledger.text import globs
from prereg_ledger.text.yamlio import Strict

_T = TypeVar("_T")


def _listed(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str) else value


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
RecordId = Annotated[str, AfterValidator(check_id)]
Word = Annotated[str, Field(min_length=1)]


class Gate(Strict):
    """Gates are tried in order, and the first true one gives the verdict."""

    id: Word
    verdict: Word
    when: str | None = None
    claims: Many[Word] = ()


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
    due: Annotated[datetime.date | None, BeforeValidator(_iso_date)] = None
    supersedes: Many[RecordId] = ()
    cosigners: Many[Annotated[str, AfterValidator(_cosigner)]] = ()
    forbidden_phrases: Many[
        Annotated[ForbiddenPhrase, BeforeValidator(lambda value: {"text": value} if isinstance(value, str) else value)]
    ] = ()
    verdicts: Many[Word] = ()
    claims: Many[Word] = ()
    data: dict[str, Glob] = Field(default_factory=dict)
    metrics: dict[str, str] = Field(default_factory=dict)
    gates: tuple[Gate, ...] = ()

    @property
    def claimed(self) -> tuple[str, ...]:
        """Tables are read from results, so naming one claims it."""
        return (*self.results, *self.data.values())

    @property
    def vocabulary(self) -> tuple[str, ...]:
        return self.verdicts or tuple(dict.fromkeys(gate.verdict for gate in self.gates))

    def overridden(self, amendment: "Protocol") -> "Protocol":
        """This protocol with each key that the amendment sets replaced whole."""
        return self.model_copy(update={key: getattr(amendment, key) for key in amendment.model_fields_set})


class FrontMatter(Strict, extra="ignore"):
    """A record's front matter. Keys other than `prereg` are ignored."""

    prereg: Protocol | None = None
