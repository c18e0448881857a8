"""What an exported clip carries with it, so that a returned file can be checked on its own."""

import re
from dataclasses import dataclass

UNANALYSABLE = "?"
GAP_SECONDS = 0.25  # between clips in the chained audio
ITEM_COLUMN, TRANSCRIPTION_COLUMN = "item", "transcription"


@dataclass(frozen=True)
class Item:
    number: int
    total: int
    audio: str
    blind: bool

    def __str__(self) -> str:
        return f"{self.number} of {self.total} {'blind' if self.blind else 'prefilled'} {self.audio}"

    @classmethod
    def parse(cls, text: str) -> Item:
        found = re.fullmatch(r"(\d{1,6}) of (\d{1,6}) (blind|prefilled) (x[0-9a-f]+)", text.strip().lower())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise ValueError(f"'{text:.60}' is not an item as it was exported")
        return cls(int(found[1]), int(found[2]), found[4], found[3] == "blind")
