"""What each amendment did to the protocol's keys, in words."""

from pydantic import BaseModel

from prereg_ledger.core.model import Study
from prereg_ledger.ledger.protocol import Gate, Protocol
from prereg_ledger.report.evidence import RestatedKey


def restated_keys(study: Study) -> list[list[RestatedKey]]:
    """For each block, the keys that it restates, beside their last wording before it."""
    protocol, found = study.protocol or Protocol(), []
    for sealed in study.blocks:
        overrides = sealed.overrides or Protocol()
        keys = sorted(overrides.model_fields_set)
        found.append(
            [RestatedKey(key, _in_words(getattr(protocol, key)), _in_words(getattr(overrides, key))) for key in keys]
        )
        if sealed.overrides:
            protocol = protocol.overridden(sealed.overrides)
    return found


def _in_words(value: object) -> str:
    if isinstance(value, Gate):
        verdict = f"{value.verdict} for {', '.join(value.claims)}" if value.claims else value.verdict
        return f"{verdict} if {value.when}" if value.when else f"otherwise {verdict}"
    if isinstance(value, BaseModel):
        return f"({_in_words(value.model_dump(exclude_defaults=True, by_alias=True))})"
    if isinstance(value, dict):
        return "; ".join(f"{name} = {_in_words(each)}" for name, each in value.items()) or "none"
    if isinstance(value, tuple | list):
        return "; ".join(map(_in_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)
