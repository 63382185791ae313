"""Strict YAML: every scalar is text until a model converts it, and each error has its line."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from prereg_ledger.errors import InvalidInput, did_you_mean
from prereg_ledger.text.canonical import UTF_8, decode

MAX_DEPTH = 32
_QUOTE = "Put the value in quotes."
_PLAIN_SPACES = "Replace the no-break spaces (U+00A0) with plain ones."
# A formatter that quotes every value marks the numbers and flags among them.
_PLAIN_TAGS = {None, *(f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "timestamp"))}
# PyYAML has its C classes only where it was built with libyaml.
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_Location = tuple[str | int, ...]
_M = TypeVar("_M", bound=BaseModel)


class Strict(BaseModel):
    """A model that refuses unknown keys, and costs nothing until it is first used."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


@dataclass
class Parsed:
    """A YAML value that knows where its parts stood."""

    value: Any
    lines: dict[_Location, int]
    path: str
    root: _Location = ()

    def under(self, key: str) -> "Parsed":
        return Parsed(self.value[key], self.lines, self.path, (*self.root, key))

    def line(self, *location: str | int) -> int:
        """The line of this part, or of the nearest part around it."""
        full = (*self.root, *location)
        return next((self.lines[full[:n]] for n in range(len(full), -1, -1) if full[:n] in self.lines), 1)

    def error(self, location: _Location, message: str, fix: str) -> InvalidInput:
        return InvalidInput(message, fix, path=self.path, line=self.line(*location))

    def model(self, model: type[_M]) -> _M:
        try:
            return model.model_validate({} if self.value is None else self.value)
        except ValidationError as error:
            problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        location = problem["loc"]
        if problem["type"] == "extra_forbidden":
            schema = model.model_json_schema()
            owners = schema.get("$defs", {}).values() if len(location) > 1 else [schema]
            keys = [key for owner in owners for key in owner.get("properties", ())]
            raise self.error(location, f"unknown key `{location[-1]}`", did_you_mean(str(location[-1]), keys))
        name = ".".join(str(part) for part in location if isinstance(part, str))
        message = "expected `key: value` lines" if problem["type"] == "model_type" else problem["msg"]
        message = message.removeprefix("Value error, ")
        raise self.error(location, f"`{name}`: {message}" if name else message, "Correct that line.")


def parse_file(data: bytes, path: str) -> Parsed:
    text = decode(data, UTF_8)
    if text is None:
        raise InvalidInput("not UTF-8 text", "Save the file as UTF-8.", path=path)
    return parse(text, path)


def parse(text: str, path: str, first_line: int = 1) -> Parsed:
    """Read one document. Aliases, tags, repeated keys and deep nesting are refused."""
    lines: dict[_Location, int] = {}

    def line_of(event: Any) -> int:
        return int(event.start_mark.line + first_line)

    def refuse(event: Any, message: str, fix: str) -> InvalidInput:
        return InvalidInput(message, fix, path=path, line=line_of(event))

    def build(event: Any, events: Iterator[Any], location: _Location) -> Any:
        kind = type(event)
        if location not in lines:
            lines[location] = line_of(event)
        if kind is yaml.AliasEvent or event.tag not in _PLAIN_TAGS:
            raise refuse(event, "YAML aliases (*) and tags (!) are not allowed", _QUOTE)
        if kind is yaml.ScalarEvent:
            return None if not event.style and event.value in ("", "~", "null") else event.value
        if len(location) >= MAX_DEPTH:
            raise refuse(event, f"nested more than {MAX_DEPTH} levels deep", "Flatten it.")
        if kind is yaml.SequenceStartEvent:
            items: list[Any] = []
            while type(item := next(events)) is not yaml.SequenceEndEvent:
                items.append(build(item, events, (*location, len(items))))
            return items
        mapping: dict[str, Any] = {}
        while type(key := next(events)) is not yaml.MappingEndEvent:
            if type(key) is not yaml.ScalarEvent:
                raise refuse(key, "a key must be plain text", _QUOTE)
            if key.value.startswith("\xa0"):
                raise refuse(key, "this line is indented with no-break spaces", _PLAIN_SPACES)
            if key.value in mapping:
                raise refuse(key, f"the key `{key.value}` stands twice", "Keep one of them.")
            inner = (*location, key.value)
            lines[inner] = line_of(key)
            mapping[key.value] = build(next(events), events, inner)
        return mapping

    try:
        stream = iter(_Loader(text).get_event, None)
        values = [build(next(stream), stream, ()) for event in stream if type(event) is yaml.DocumentStartEvent]
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise InvalidInput(
            f"bad YAML: {getattr(error, 'problem', None) or getattr(error, 'reason', error)}",
            _PLAIN_SPACES
            if "\xa0" in text
            else "Indent with spaces, close every bracket, and quote values that start with * or ! or hold `: `.",
            path=path,
            line=first_line + (mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))),
        ) from None
    values = [value for value in values if value is not None]
    if len(values) > 1:
        raise InvalidInput("more than one YAML document", "Remove the `---` between them.", path=path, line=first_line)
    return Parsed(values[0] if values else None, lines, path)


def dump(model: BaseModel) -> bytes:
    """Block style, one value to a line, without the keys that are at their default."""
    value = model.model_dump(mode="json", exclude_defaults=True)
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30).encode()
