"""Writes the JSON Schemas in this folder from the models: `python schemas/generate.py`."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from prereg_ledger.ledger.entries import Config, Entry
from prereg_ledger.ledger.protocol import FrontMatter
from prereg_ledger.records.model import Reading
from prereg_ledger.report.model import Report
from prereg_ledger.report.verdicts import Verdict

_SOURCES: dict[str, tuple[Any, JsonSchemaMode]] = {
    "front-matter": (FrontMatter, "validation"),
    "ledger-entry": (Annotated[Entry, Field(discriminator="entry")], "validation"),
    "config": (Config, "validation"),
    "record": (Reading, "serialization"),
    "report": (Report, "serialization"),
    "verdict": (Verdict, "serialization"),
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def function_before_schema(self, schema: Any) -> dict[str, Any]:
        """Where people write a list or a phrase, one plain string may stand for it."""
        inner = super().function_before_schema(schema)
        short = self.mode == "validation" and (inner.get("type") == "array" or "$ref" in inner)
        return {"anyOf": [inner, {"type": "string"}]} if short else inner


def schemas() -> dict[str, dict[str, Any]]:
    return {
        f"{name}.schema.json": {
            "$schema": _Generator.schema_dialect,
            **TypeAdapter(model).json_schema(mode=mode, schema_generator=_Generator),
        }
        for name, (model, mode) in _SOURCES.items()
    }


if __name__ == "__main__":
    for file_name, schema in schemas().items():
        Path(__file__).with_name(file_name).write_bytes(json.dumps(schema, indent=2).encode() + b"\n")
