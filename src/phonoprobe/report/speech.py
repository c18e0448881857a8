"""The figures of the WaveGAN study."""

from collections.abc import Iterator
from math import nan
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from phonoprobe.files.tables import Tables
from phonoprobe.report import speech_claims, speech_codes, speech_layers
from phonoprobe.report.figure import BLUE, Plate, faint
from phonoprobe.report.speech_audio import example_grid, save_spectrograms

__all__ = ["plates", "save_spectrograms"]

_CURVES = {
    "wasserstein": "Wasserstein distance",
    "penalty": "Gradient penalty",
    "peak": "Peak of the outputs",
    "variety": "Variety of the outputs",
    "code_loss": "Loss of the code",
}
_MOST_POINTS = 500
_EXAMPLES = {  # with the paper's figure
    "progression": ("The first latent vectors whose word changes in training", "2"),
    "repair": ("The first latent vectors whose word breaks a rule and later does not", "3"),
    "local_errors": ("The first outputs heard as breaking the local rule", "5"),
    "interpolated": ("The first sets in which harmony's trigger changes while the affix is forced", "8"),
    "nearest": ("Outputs beside their nearest training words", "A.11"),
}
_LASSOS = {
    "lasso_prefix": (["prefix"], "the prefix (the paper's Figure 4)"),
    "lasso_frontness": (["front", "back"], "front and back V2 (Figure 6)"),
}


def plates(tables: Tables, folder: Path | None = None) -> Iterator[Plate]:
    """`folder` holds the seeds' runs, and so the audio."""
    if "claims_by_step" in tables:
        yield from _of_claims(tables)
    measures = tables.get("measures_by_step")
    if measures is not None and measures["step"].nunique() > 1 and measures["low"].notna().any():
        titles = measures["measure"].str.replace("_", " ").str.wrap(24)
        as_claims = measures.assign(claim=titles, obtained=measures["estimate"], published=nan)
        caption = "Each measure across checkpoints, with its 95% interval."
        yield Plate("measures", caption, speech_claims.claims_across_checkpoints(as_claims))
    yield from speech_codes.plates(tables)
    yield from speech_layers.plates(tables)
    if "examples" in tables and folder:
        for name, examples in tables["examples"].groupby("figure", sort=False):
            subject, number = _EXAMPLES[name]
            subject += f" (the paper's Figure {number})" * ("claims_by_step" in tables)
            yield Plate(
                name,
                f"{subject}. Transcribed by a model, unless labels were imported.",
                example_grid(examples, folder),
            )
    if "losses" in tables:
        yield Plate("loss", "Training, one line for each seed.", _losses(tables["losses"]))


def _of_claims(tables: Tables) -> Iterator[Plate]:
    claims = tables["claims_by_step"]
    if claims["step"].nunique() > 1 and claims["low"].notna().any():
        caption = (
            "Each claim across checkpoints, with its 95% interval. The dashed line is the published figure."
        )
        yield Plate("claims", caption, speech_claims.claims_across_checkpoints(claims))
    last = {
        name: table[table["step"] == claims["step"].max()]
        for name, table in tables.items()
        if "step" in table
    }
    for name, (targets, subject) in _LASSOS.items():
        if "lasso" in last and len(lasso := last["lasso"][last["lasso"]["target"].isin(targets)]):
            yield Plate(
                name,
                f"Latent variables for {subject}. Any grey lines are further seeds.",
                speech_claims.sorted_lassos(lasso),
            )
    if "interpolation_curves" in last:
        yield Plate(
            "interpolation",
            "With the prefix forced: fitted shares and 95% intervals (Figure 7). Dots are observed shares, "
            "and thin lines are further seeds.",
            speech_claims.interpolation_curves(last["interpolation_curves"], last["interpolation"]),
        )
    if len(last.get("harmony_counts", ())):
        yield Plate(
            "people_and_network",
            "Harmony by prefix and by the frontness of V2, with 95% intervals (Figure 10).",
            speech_claims.people_and_network(last["harmony_counts"], last.get("people_cells")),
        )


def _losses(losses: pd.DataFrame) -> Figure:
    curves = {name: title for name, title in _CURVES.items() if name in losses and losses[name].notna().any()}
    rows = -(-len(curves) // 2) or 1
    figure = Figure(figsize=(9, 2.2 * rows), layout="constrained")
    width = -(-losses["step"].max() // _MOST_POINTS)
    binned = losses.groupby(["seed", (losses["step"] - 1) // width]).mean(numeric_only=True).droplevel(1)
    for place, (name, title) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(rows, 2, place, title=title)
        for _, curve in binned.groupby(level="seed"):
            marker = "o" if len(curve) == 1 else ""
            alpha = faint(losses["seed"].nunique())
            axes.plot(curve["step"], curve[name], color=BLUE, alpha=alpha, linewidth=1, marker=marker)
    figure.supxlabel("Generator updates", fontsize="medium")
    return figure
