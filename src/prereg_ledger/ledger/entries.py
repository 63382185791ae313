"""The entries, and the one settings file beside them."""

from typing import Annotated, Literal

from pydantic import Field

from prereg_ledger.ledger.labels import Kind
from prereg_ledger.ledger.layout import DEFAULT_RESULTS, NEWEST_FORMAT
from prereg_ledger.ledger.protocol import Glob, Many, RecordId, Word
from prereg_ledger.ledger.states import RecordState
from prereg_ledger.text.canonical import sha256
from prereg_ledger.text.yamlio import Strict

Digest = Annotated[str, Field(pattern=r"^sha256:[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, le=2**31)]
Format = Annotated[int, Field(ge=1, le=NEWEST_FORMAT)]


class Seal(Strict):
    """A file's path when it was sealed, its digest, and its lines (0 for a file hashed as bytes)."""

    path: Word
    digest: Digest
    lines: Count


class FrozenBlock(Strict):
    """A block that stood in the text at the freeze."""

    kind: Kind
    line: Annotated[int, Field(ge=1)]
    lines: Count
    date: str | None = None


class Fingerprint(Strict):
    """What a file's content is recognised by later. `gist` is a digest of its text that no formatter changes."""

    blob: str = ""
    size: Annotated[int, Field(ge=0)] | None = None
    md5: Annotated[str, Field(pattern=r"^md5:[0-9a-f]{32}$")] | None = None
    gist: Annotated[str, Field(pattern=r"^gist:[0-9a-f]{32}$")] | None = None

    @property
    def names(self) -> list[str]:
        return [name for name in (self.blob, self.md5, self.gist) if name]


class SeenResult(Fingerprint):
    """A result that existed when its entry was made."""

    file: str
    sha256: Digest | None = None


class Output(Fingerprint):
    """A file that a run wrote."""

    ignored: bool = Field(default=False, description="Whether git ignored it.")
    extends: Digest | None = Field(default=None, description="An earlier run's output that it only adds to.")


class Freeze(Strict):
    """`freeze.yaml`. It holds no date and no commit, so two freezes of one text are one entry."""

    format: Format
    entry: Literal["freeze"]
    id: RecordId
    path: Word
    digest: Digest
    lines: Count
    title: str | None = None
    state: RecordState
    results: tuple[Glob, ...]
    blocks: tuple[FrozenBlock, ...] = ()
    seen: tuple[SeenResult, ...] = ()
    protocol_file: Seal | None = None
    adopted: bool = False
    files: tuple[Seal, ...] = Field(
        default=(), description="Other files of the record: renderings, and what it includes."
    )
    snapshot_of: str | None = Field(
        default=None, description="The file that goes on changing, if the plan is a copy of it."
    )
    registered_at: str | None = Field(
        default=None, description="For an adopted record, the commit of its registered version."
    )
    data_at_freeze: tuple[str, ...] = Field(
        default=(), description="Data that the plan names or pins, and that existed."
    )
    ignore_case: bool = Field(default=False, description="Whether globs ignore letter case, as git did at the freeze.")

    @property
    def key(self) -> str:
        """One digest for all that it seals. For a lone plan, that is the plan's."""
        others = [seal.digest for seal in (*self.files, self.protocol_file) if seal]
        return sha256("\n".join([self.digest, *others]).encode()) if others else self.digest


class Link(Strict):
    """Claims more results, or releases globs for files that are introduced later."""

    format: Format
    entry: Literal["link"]
    results: tuple[Glob, ...] = ()
    drop: tuple[Glob, ...] = ()
    reason: str | None = None
    registration: str | None = None


class BlockFile(Strict):
    """A block that stands in a file of its own."""

    format: Format
    entry: Literal["block"]
    kind: Kind
    path: Word
    digest: Digest
    lines: Count
    date: str | None = None


class Disclosure(Strict):
    """Findings that stay in every report and no longer fail it."""

    format: Format
    entry: Literal["disclosure"]
    findings: tuple[str, ...]
    reason: Word
    accept_current: bool = False


class Run(Strict):
    """One command started by `prereg run`. With no exit code, `prereg` itself was killed while it ran."""

    format: Format
    entry: Literal["run"]
    commit: str
    digest: Digest
    command: tuple[str, ...]
    started: str
    exit_code: int | None = None
    wrote: dict[str, Digest] = Field(default_factory=dict)
    ended: str | None = None
    sealed: Digest | None = Field(default=None, description="For a record of several files, the digest of them all.")
    blocks: tuple[str, ...] = Field(default=(), description="The keys of the blocks that were committed at the start.")
    unsigned: tuple[str, ...] = Field(default=(), description="Those of them that still lacked a co-sign.")
    uncommitted: dict[str, str] = Field(default_factory=dict, description="Tracked files that differed, as blob ids.")
    changed_pins: tuple[str, ...] = Field(default=(), description="Pinned files that differed when the command ended.")
    outputs: dict[str, Output] = Field(default_factory=dict)

    @property
    def in_force(self) -> set[str] | None:
        """The freeze's digest, each block's key, and `signed KEY` for each co-signed one. Format 1 does not say."""
        signed = [f"signed {key}" for key in self.blocks if key not in self.unsigned]
        return {self.sealed or self.digest, *self.blocks, *signed} if self.format > 1 else None


class Seen(Strict):
    """Results that existed outside the history when a block or a link was added."""

    format: Format
    entry: Literal["seen"]
    seen: tuple[SeenResult, ...]
    kept_outside: bool = Field(
        default=False, description="Whether they stay out of git, and are known by these hashes."
    )
    before_freeze: bool = Field(default=False, description="Whether their author says that they existed at the freeze.")
    time: str | None = Field(default=None, description="For files kept outside, which of two entries is the later.")


class Cosign(Strict):
    """An SSH signature over a block."""

    format: Format
    entry: Literal["cosign"]
    block: str
    signer: str
    signature: str


class TimestampedFile(Strict):
    """A file that is sealed beside the plan, by the digest of its seal, and the blocks that it had."""

    seal: Digest
    blocks: tuple[str, ...] = ()


class Timestamp(Strict):
    """An RFC 3161 reply, in base64, over the frozen text and the named blocks, and over `files` if there are any."""

    format: Format
    entry: Literal["timestamp"]
    digest: Digest
    blocks: tuple[str, ...] = ()
    files: tuple[TimestampedFile, ...] = ()
    authority: str
    nonce: int
    token: str


Entry = Freeze | Link | BlockFile | Disclosure | Run | Seen | Cosign | Timestamp
FORMAT_2_KEYS = {
    "freeze": ("files", "snapshot_of", "registered_at", "data_at_freeze", "ignore_case"),
    "timestamp": ("files",),
    "link": ("registration",),
}
"""An entry that uses one of these is stored as format 2."""


class Config(Strict):
    """`config.yaml`. It is no entry, and may be edited."""

    squash_merges: bool = Field(True, description="Whether pull requests may be squashed.")
    results: Many[Glob] = Field((DEFAULT_RESULTS,), description="Where a file that no record claims is reported.")
