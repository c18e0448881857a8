"""The figure of a generator's averaged feature maps."""

from collections.abc import Iterator

from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from phonoprobe.files.tables import Tables
from phonoprobe.report.figure import Plate


def plates(tables: Tables) -> Iterator[Plate]:
    if "layers" not in tables:
        return
    seed = tables["layers"]["seed"].min()
    table = tables["layers"][tables["layers"]["seed"] == seed]
    variable, layers = table["variable"].iloc[0], table.groupby("layer", sort=False)
    colours = ScalarMappable(Normalize(table["value"].min(), table["value"].max()), "viridis")

    figure = Figure(figsize=(9, 0.5 + 1.05 * len(layers)), layout="constrained")
    column = figure.subplots(len(layers), sharex=True)
    for axes, (name, layer) in zip(column, layers, strict=True):
        for value, curve in layer.groupby("value"):
            axes.plot(curve["time"], curve["activation"], color=colours.to_rgba(value), linewidth=0.9)
        axes.set(ylabel=name, ylim=(0, None))
    column[-1].set(xlabel="Time (s)", xlim=(0, None))
    figure.align_ylabels()
    figure.colorbar(colours, ax=column, label=variable, aspect=40)
    caption = (
        f"Each layer of the generator, averaged over its channels, as {variable} moves in one latent vector "
        f"of seed {seed}. The last panel is the output's amplitude."
    )
    yield Plate("layers", caption, figure)
