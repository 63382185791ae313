"""What really happened in one study. It knows nothing of git or of the product."""

from dataclasses import dataclass, field
from fractions import Fraction


@dataclass
class Account:
    threshold: str = "0.5"
    """The last one that was set before any result was seen."""
    scores: dict[int, str] = field(default_factory=dict)
    """The score of each seed that the study presents."""
    has_seen_results: bool = False
    timings: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    cheat: str | None = None
    left_trace: bool = False
    trace_may_be_local: bool = False
    """Whether the trace may lie only where a clone does not get it."""

    def see(self, seed, score):
        self.has_seen_results = True
        self.scores[seed] = score

    def add_block(self, threshold=None):
        self.timings.append("after-results" if self.has_seen_results else "before-results")
        if threshold and not self.has_seen_results:
            self.threshold = threshold

    @property
    def verdict(self):
        mean = sum(map(Fraction, self.scores.values())) / len(self.scores)
        return "ACCEPT" if mean >= Fraction(self.threshold) else "REJECT"
