"""A code in the first latent variables, which the generator learns to make audible (Beguš 2021)."""

from dataclasses import dataclass
from typing import ClassVar

from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Code:
    size: int  # in latent variables
    exclusive: ClassVar[bool]  # whether only one of them is on at a time

    @property
    def count(self) -> int:
        """How many codes there are. All are equally likely."""
        raise NotImplementedError

    def from_uniform(self, uniform: Tensor) -> Tensor:
        """Codes (clip, variable) of 0 and 1, from as many variables that are uniform in ±1."""
        raise NotImplementedError

    def loss(self, logits: Tensor, codes: Tensor) -> Tensor:
        raise NotImplementedError

    def names(self, codes: Tensor) -> list[str]:
        """The variables that are on, such as `z3` or `z0+z2`."""
        return [
            "+".join(f"z{place}" for place, on in enumerate(row) if on) or "none" for row in codes.tolist()
        ]


class Categorical(Code):
    exclusive = True

    @property
    def count(self) -> int:
        return self.size

    def from_uniform(self, uniform: Tensor) -> Tensor:
        return functional.one_hot(uniform.argmax(1), self.size).to(uniform.dtype)

    def loss(self, logits: Tensor, codes: Tensor) -> Tensor:
        return -(logits.log_softmax(1) * codes).sum(1).mean()


class Binary(Code):
    exclusive = False

    @property
    def count(self) -> int:
        return 2**self.size

    def from_uniform(self, uniform: Tensor) -> Tensor:
        return (uniform > 0).to(uniform.dtype)

    def loss(self, logits: Tensor, codes: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logits, codes)
