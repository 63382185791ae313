"""JSON that is safe to print anywhere: ASCII, and with nothing that a CI runner takes for a command."""

import json


def as_json(value: object) -> str:
    """`value` may hold the report's dataclasses."""
    return json.dumps(value, default=vars, check_circular=False).replace("##[", "##\\u005b") + "\n"
