"""Numbers and bytes in the forms that the page's scripts read."""

import base64
import json
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Json = dict[str, Any]
_MISSING = 2**16 - 1


def encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


def floats(values: ArrayLike) -> Json:
    return {"floats": encoded(np.asarray(values, "<f4").tobytes())}


def levels(values: ArrayLike) -> Json:
    """Two bytes a value: 65,535 levels from the least to the greatest, and one for a missing value."""
    array = np.asarray(values, float)
    known = np.isfinite(array)
    low, high = (array[known].min(), array[known].max()) if known.any() else (0.0, 0.0)
    unit = (high - low) / (_MISSING - 1) or 1.0
    codes = np.where(known, np.rint((array - low) / unit), _MISSING).astype("<u2")
    return {"levels": encoded(codes.tobytes()), "low": float(low), "unit": float(unit)}


def records(table: pd.DataFrame) -> Json:
    """Headings and rows, with null for what is missing or infinite."""
    rows = json.loads(table.to_json(orient="values", double_precision=12))
    return {"columns": list(map(str, table.columns)), "rows": rows}


def as_script(data: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace(
        "<", "\\u003c"
    )
