"""schemas/ matches the models, and what the product reads and writes matches schemas/."""

import json
import runpy

import jsonschema
import pytest
import yaml
from lab import EDITED, PROJECT, block, with_keys
from test_verdicts import KEYS, seeds

FILES = {file.name: json.loads(file.read_bytes()) for file in (PROJECT / "schemas").glob("*.json")}


def validate(value, name):
    jsonschema.validate(value, FILES[f"{name}.schema.json"])


def test_no_drift():
    generated = runpy.run_path(PROJECT / "schemas/generate.py")["schemas"]()
    assert generated == FILES, "Run: python schemas/generate.py"


def test_output_and_entries_are_valid(lab):
    lab.prereg("init", "--no-hooks")
    lab.freeze(with_keys(KEYS))
    lab.prereg("run", "S", "--", "git", "--version")
    lab.commit(seeds(1, 1, 1))
    lab.append(block())
    lab.prereg("link", "S", "more/")
    lab.prereg("disclose", "plan.md", "--reason", "Late.")
    validate(lab.prereg("show", "plan.md", "--format", "json").json, "record")
    validate(lab.prereg("verdict", "S", "--format", "json").json, "verdict")
    lab.commit({"plan.md": EDITED})
    for command in "verify", "status", "audit":
        validate(lab.prereg(command, "--format", "json", code=None).json, "report")
    for entry in lab.path.glob(".prereg-ledger/*/*"):
        validate(yaml.safe_load(entry.read_bytes()), "ledger-entry")
    validate(yaml.safe_load(lab.read(".prereg-ledger/config.yaml")), "config")


def test_front_matter_schema_takes_short_forms_and_no_unknown_key():
    validate({"title": "Ignored", "prereg": {"results": "out/", "forbidden_phrases": ["proof"]}}, "front-matter")
    for plan in PROJECT.glob("records/*/plan.md"):
        validate(next(yaml.safe_load_all(plan.read_bytes())), "front-matter")
    with pytest.raises(jsonschema.ValidationError):
        validate({"prereg": {"one_atempt": True}}, "front-matter")
