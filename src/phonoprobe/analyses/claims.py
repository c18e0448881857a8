"""Published claims, and the verdicts that follow from our intervals."""

from dataclasses import dataclass
from math import isnan, nan

from phonoprobe.stats.intervals import Estimate


@dataclass(frozen=True)
class Claim:
    """An effect if it has a `null`, and otherwise a descriptive figure.

    An effect with no published figure is claimed to lie above its null.
    """

    name: str
    published: float = nan
    null: float | None = None

    def verdict(self, estimate: Estimate) -> str:
        if isnan(estimate.low) or isnan(estimate.high):
            return "not testable"
        covers_published = estimate.low <= self.published <= estimate.high
        if self.null is None:
            return "consistent" if covers_published else "differs"
        if (estimate.high < self.null) if self.published < self.null else (estimate.low > self.null):
            return "replicated"
        still_open = estimate.high > self.null if isnan(self.published) else covers_published
        return "inconclusive" if still_open else "not replicated"

    def row(self, estimate: Estimate, reason: str = "") -> dict[str, object]:
        return {
            "claim": self.name,
            "published": self.published,
            "obtained": estimate.value,
            "low": estimate.low,
            "high": estimate.high,
            "n": estimate.n,
            "verdict": self.verdict(estimate),
            "reason": reason,
        }
