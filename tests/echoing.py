"""Probes whose results show what they were given."""

import json

import pandas as pd

from phonoprobe.probes.base import Probe


class Echo(Probe):
    study = "gestures"

    def __init__(self, annotator, stats):
        self.heard = annotator | {"stats": stats}

    def __call__(self, snapshot):
        return {"echo": pd.DataFrame({"heard": [json.dumps(self.heard)]})}


class Size(Probe):
    study = "gestures"

    def __init__(self, scale=1):
        self.scale = scale

    def __call__(self, snapshot):
        value = self.scale * snapshot.step
        rows = [("size", value, value - 1, value + 1, ""), ("unknown", None, None, None, "no data")]
        return {"estimates": pd.DataFrame(rows, columns=["claim", "value", "low", "high", "reason"])}
