"""What `freeze` reads from a record. It needs no Markdown parser."""

import re
from dataclasses import dataclass, field

from prereg_ledger.errors import InvalidInput
from prereg_ledger.ledger import frontmatter
from prereg_ledger.ledger.blocks import Block
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.records import header
from prereg_ledger.records.embedded import find_blocks
from prereg_ledger.records.formats import format_of
from prereg_ledger.records.header import Found, State
from prereg_ledger.records.outputs import read_result_paths
from prereg_ledger.text.canonical import MAX_RECORD_BYTES, is_opaque
from prereg_ledger.text.lines import spaced
from prereg_ledger.text.yamlio import Parsed


@dataclass
class Summary:
    id: Found | None = None
    title: Found | None = None
    state: tuple[State, int] | None = None
    result_paths: list[Found] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    source: Parsed | None = None
    protocol: Protocol | None = None
    extracted_blocks: list[Block] = field(default_factory=list)
    """What reads as a block in a converted file, such as one from Word. None of it is sealed as a block."""

    def use(self, source: Parsed) -> None:
        """Take the protocol's keys. Where they speak, they outrank the prose."""
        self.source, self.protocol = source, source.model(Protocol)
        protocol = self.protocol
        if protocol.id:
            self.id = Found(protocol.id, source.line("id"))
        if protocol.results:
            self.result_paths = [Found(glob, source.line("results", n)) for n, glob in enumerate(protocol.results)]
        if "hold" in protocol.model_fields_set and (not self.state or self.state[0] in ("held", "frozen", "draft")):
            admitted = any(block.kind == "admission" for block in self.blocks)
            self.state = ("held" if protocol.hold and not admitted else "frozen", source.line("hold"))


def check_size(size: int, path: str) -> None:
    if size > MAX_RECORD_BYTES:
        message = f"{size:,} bytes is past the limit of {MAX_RECORD_BYTES // 2**20} MiB for a record"
        raise InvalidInput(message, "Move the bulk into files of its own, and pin those.", path=path)


def summarise(text: str, path: str) -> Summary:
    """`text` is the file's readable text."""
    if is_opaque(text):
        return Summary()
    if format_of(path).convert:
        return _summarise_extracted(spaced(text), path)
    is_data = path.lower().endswith(frontmatter.DATA_SUFFIXES)
    source = frontmatter.protocol_source(text, path)
    if not source and not is_data:
        frontmatter.refuse_misplaced(text, path)
    text = spaced(text)
    blocks = [] if is_data else find_blocks(text)
    title = header.read_title(text, is_data)
    summary = Summary(
        header.read_id(text, title), title, header.read_state(text, blocks), read_result_paths(text), blocks
    )
    if source:
        summary.use(source)
    return summary


def _summarise_extracted(text: str, path: str) -> Summary:
    """What is sealed must not depend on a reader, so such a file has no keys, blocks or ID of its own."""
    if re.search(r"^prereg:\s+\w+:", text, re.M):
        fix = "Move them to a YAML file, and freeze with --protocol FILE."
        raise InvalidInput(f"`prereg:` keys are not read from a {format_of(path).name} file", fix, path=path)
    title, state = header.read_title(text), header.read_state(text, [])
    return Summary(None, title, state, read_result_paths(text), extracted_blocks=find_blocks(text))
