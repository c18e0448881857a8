"""A probe that stores the annotator and the engine that it was given."""

import json

import pandas as pd

from phonoprobe.probes.base import Probe


class Echo(Probe):
    study = "gestures"

    def __init__(self, annotator, stats):
        self.heard = annotator | {"stats": stats}

    def __call__(self, snapshot):
        return {"echo": pd.DataFrame({"heard": [json.dumps(self.heard)]})}
