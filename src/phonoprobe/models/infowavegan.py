"""ciwGAN and fiwGAN (Beguš 2021): WaveGAN with a code, and a Q-network that reads it back from the audio."""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from phonoprobe.models.base import checked
from phonoprobe.models.codes import Binary, Categorical, Code
from phonoprobe.models.wavegan import Critic, WaveGAN

_Q_STREAM = (0, 2)  # apart from the draws of every step, which count from 1


class InfoWaveGAN(WaveGAN):
    """The generator and the critic start as those of the WaveGAN of the same seed."""

    kind: ClassVar[type[Code]]
    code: Code
    q_network: Critic

    def __init__(self, code_size: int, seeds: list[int], **wavegan: Any) -> None:
        super().__init__(seeds=seeds, **wavegan)
        if code_size > self.latent_size:
            raise ValueError(
                f"the code is part of the latent vector, so code_size is at most {self.latent_size}"
            )
        self.code = self.kind(code_size)
        if hasattr(self, "critic"):
            self.q_network = self.make_critic(np.random.default_rng([*seeds, *_Q_STREAM]), outputs=code_size)


class CiwGAN(InfoWaveGAN):
    kind = Categorical

    @checked
    def __init__(self, *, code_size: Annotated[int, Field(ge=2)] = 10, **wavegan: Any) -> None:
        super().__init__(code_size, **wavegan)


class FiwGAN(InfoWaveGAN):
    kind = Binary

    @checked
    def __init__(self, *, code_size: Annotated[int, Field(ge=1, le=32)] = 3, **wavegan: Any) -> None:
        super().__init__(code_size, **wavegan)
