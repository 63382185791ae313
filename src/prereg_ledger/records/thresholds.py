"""A comparison with a number, as prose writes it."""

import re

from prereg_ledger.text.patterns import pattern

THRESHOLD = pattern(
    r"(?:(?<![-=\n])(?<!^)[<>]=?+|[≤≥]|\b(?:at\s(?:least|most)|no\s(?:more|less)\sthan|must\sexceed)\b)"
    r"[\s*`]{0,4}[+−-]?\.?\d+(?:[,./]\d+)*(?:e-?\d+)?",
    re.I,
)
