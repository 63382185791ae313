"""The rules. Each is one definition, in the module of its kind: its words, and the check that finds its breaches."""

# Rules run in the order of their definition. Verdicts are read only after `result-deleted`.
from prereg_ledger.rules import integrity, order, promises, runs, data, wording, rewrites  # noqa: F401, I001
from prereg_ledger.rules.registry import RULES, apply_rules

__all__ = ["NOT_PROVEN", "RULES", "apply_rules"]

NOT_PROVEN = (
    "When an experiment ran, or when someone first looked at its data, unless a commit or a logged run shows it.",
    "That no other plan was kept elsewhere, and that every run was logged.",
    "That the whole history was not rebuilt, if this is the only copy that you have seen.",
    "That the plan is sound, or that the study followed it.",
)
