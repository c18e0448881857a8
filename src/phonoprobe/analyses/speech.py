"""The WaveGAN study."""

import pandas as pd

from phonoprobe.analyses.results import Results


def analyse(results: Results) -> dict[str, pd.DataFrame]:
    return {"losses": results.metrics()}
