"""A saved W&B workspace for one study, with a panel for all that its stored runs have logged."""

from collections import defaultdict
from typing import Any

import wandb_workspaces.reports.v2 as panels
import wandb_workspaces.workspaces as workspaces

from phonoprobe.runs.probe_result import stored_results
from phonoprobe.runs.run import Run
from phonoprobe.tracking.findings import CHECKPOINT, estimates

_MEDIA = {"gestures": ["attention/map"], "speech": ["audio", "spectrograms"]}


def build_workspace(study: str, runs: list[Run], entity: str, project: str) -> Any:
    """Nothing is sent until it is saved."""
    metrics: dict[str, None] = {}
    claims: dict[str, dict[str, None]] = defaultdict(dict)
    for run in runs:
        metrics |= dict.fromkeys(name for row in run.metrics()[:1] for name in row if name != "step")
        for result in stored_results(run):
            claims[result.probe] |= dict.fromkeys(estimates(result, intervals=False))
    sections: dict[str, list[Any]] = {
        "Published against obtained": [panels.WeavePanelSummaryTable(table_name="analysis/replication")],
        "Training": [_curve(name, "step") for name in metrics],
        "Outputs": [panels.MediaBrowser(title=key, media_keys=[key]) for key in _MEDIA[study]],
    }
    for probe, names in claims.items():
        if names:
            shown = sections[f"Probe: {probe}"] = [_curve(f"{probe}/{name}", CHECKPOINT) for name in names]
            if study == "speech":
                shown.append(panels.WeavePanelSummaryTable(table_name=f"{probe}/estimates_table"))
    return workspaces.Workspace(
        entity=entity,
        project=project,
        name=f"phonoprobe: {study}",
        sections=[
            workspaces.Section(name=name, panels=shown, is_open=True) for name, shown in sections.items()
        ],
        settings=workspaces.WorkspaceSettings(x_axis="step", max_runs=50),
        runset_settings=workspaces.RunsetSettings(
            filters=workspaces.And(workspaces.Tags().isin([study])), groupby=[workspaces.Metric("Group")]
        ),
    )


def _curve(metric: str, axis: str) -> Any:
    """A group's seeds are drawn as their mean, with a band from the least to the greatest."""
    return panels.LinePlot(
        title=metric, x=axis, y=[metric], groupby_aggfunc="mean", groupby_rangefunc="minmax"
    )
