"""What was measured at each checkpoint: the claims, and the lassos."""

from phonoprobe.report import packing
from phonoprobe.report.entries import Entry

_BYTES_PER_VALUE = 16 / 3  # four, in base64


def packed_claims(entry: Entry) -> packing.Json | None:
    by_step, by_seed = entry.tables.get("claims_by_step"), entry.tables.get("claims_by_seed")
    if by_step is None:
        return None
    packed = {"pooled": packing.records(by_step.drop(columns="condition").round(6))}
    if by_seed is not None and "step" in by_seed:
        packed["seeds"] = packing.records(by_seed[["claim", "seed", "step", "obtained"]].round(6))
    return packed


def packed_lassos(entry: Entry, room: int) -> packing.Json | None:
    """The first seeds' fits that take at most `room` bytes, as [fit, variable]."""
    if (table := entry.tables.get("lasso")) is None:
        return None
    fits = table.pivot_table("estimate", ["seed", "step", "target"], "variable", sort=False)
    seeds = fits.index.unique("seed")
    if fits.empty:
        return None
    kept = seeds[: max(0, int(room / _BYTES_PER_VALUE / fits.size * len(seeds)))]
    fits = fits[fits.index.isin(kept, "seed")]
    return {
        "fits": packing.records(fits.index.to_frame()),
        "variables": fits.columns.tolist(),
        "estimates": packing.floats(fits),
        "seeds": kept.tolist(),
        "of": len(seeds),
    }
