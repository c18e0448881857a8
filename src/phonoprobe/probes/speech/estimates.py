"""What a probe finds about one claim, on one snapshot."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from math import nan

import pandas as pd

from phonoprobe.annotation.annotator import Annotator
from phonoprobe.errors import UserError
from phonoprobe.stats.fit import Fit, Regression
from phonoprobe.stats.intervals import share_interval

FEWEST = 10  # usable outputs
_COEFFICIENTS = ["term", "estimate", "std_error", "statistic", "df", "p_value", "low", "high"]


@dataclass(frozen=True)
class Finding:
    """It is not testable if it has no interval. `reason` says why, or else adds a remark."""

    claim: str
    value: float = nan
    low: float = nan
    high: float = nan
    n: int = 0
    reason: str = ""
    p_value: float = nan
    annotator_error: float = nan  # for a rate: the share of its outputs that may be mislabelled
    labels: str = ""  # for a rate: the table that a listener would check

    def remarking(self, remark: str) -> Finding:
        return replace(self, reason="; ".join(filter(None, [self.reason, remark])))


def as_table(findings: list[Finding]) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, findings), columns=[field.name for field in fields(Finding)])


def too_few(claim: str, count: int) -> Finding:
    return Finding(claim, n=count, reason=f"only {count} usable outputs")


def rate(claim: str, words: pd.DataFrame, column: str, annotator: Annotator) -> Finding:
    """The share of `words` with a 1 in `column`, among those to which it applies."""
    words = words.dropna(subset=column)
    if len(words) < FEWEST:
        return too_few(claim, len(words))
    share = share_interval(int(words[column].sum()), len(words))
    by_model = words[words["labelled_by"] == "model"]
    finding = Finding(
        claim,
        **asdict(share),
        annotator_error=_error(annotator, column, share.value) * len(by_model) / len(words),
        labels=words["labels"].iloc[0],
    )
    if (check := f"praat_{column}") in words and len(checked := by_model.dropna(subset=check)):
        return finding.remarking(f"Praat disagrees on {(checked[check] != checked[column]).mean():.0%}")
    return finding


def _error(annotator: Annotator, column: str, share: float) -> float:
    """The upper end of its error on degraded held-out words, the nearest thing to a generator's outputs."""
    counts = [counts for test, counts in annotator.card["right"].items() if "degraded" in test][-1]

    def wrong(name: str) -> float:
        right, of = counts[name]
        return share_interval(of - right, of).high if of else 1

    label = getattr(annotator.language.study, column, None)
    if f"{label}=1" in counts:
        return share * wrong(f"{label}=1") + (1 - share) * wrong(f"{label}=0")
    return wrong("analysable" if column == "analysable" else "whole_word")


class Models:
    """Fits that may fail for what the outputs are like, and the table of those that did not."""

    def __init__(self) -> None:
        self.fits: dict[str, Fit] = {}
        self._failures: dict[str, str] = {}

    def fit(
        self, name: str, method: Callable[..., Fit], formula: str, rows: pd.DataFrame, **options: str
    ) -> None:
        response = rows[formula.split()[0]]
        if len(rows) < FEWEST:
            self._failures[name] = too_few(name, len(rows)).reason
        elif response.nunique() < 2:
            self._failures[name] = (
                f"one class only: {response.name} is {response.iloc[0]:g} in all {len(rows)} outputs"
            )
        else:
            try:
                self.fits[name] = method(formula, rows, **options)
            except UserError as error:
                self._failures[name] = str(error)

    def finding(self, claim: str, model: str, term: str) -> Finding:
        if model in self._failures:
            return Finding(claim, reason=self._failures[model])
        fit = self.fits[model]
        if not fit.converged:
            return Finding(claim, n=fit.n, reason="the model did not converge")
        row = fit.coefficients.set_index("term").loc[term]
        remark = "singular fit" * fit.singular
        return Finding(claim, row["estimate"], row["low"], row["high"], fit.n, remark, row["p_value"])

    def predicted(self, model: str, cases: pd.DataFrame) -> pd.DataFrame:
        """`cases`, with logits and their intervals."""
        fit = self.fits[model]
        assert isinstance(fit, Regression)
        return cases.join(fit.predict(cases))

    def tables(self) -> dict[str, pd.DataFrame]:
        parts = [
            fit.coefficients.reindex(columns=_COEFFICIENTS).assign(
                model=name, n=fit.n, converged=fit.converged, singular=fit.singular
            )
            for name, fit in self.fits.items()
        ]
        return {"models": pd.concat(parts)} if parts else {}
