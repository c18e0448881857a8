"""Languages, lexicons, trajectories and audio."""

from pathlib import Path

BUILTIN = Path(__file__).parent / "builtin"
