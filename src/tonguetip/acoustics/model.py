"""What every acoustic model offers."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tonguetip.acoustics.states import States
from tonguetip.text import Lexicon, Prompt


@dataclass(frozen=True)
class Frames:
    """What a model hears in a recording.

    Attributes:
        log_likelihoods: (frames, states), up to a constant in each frame, and on the scale of
            log posteriors, so that one set of costs suits every model.
    """

    log_likelihoods: np.ndarray


class AcousticModel(Protocol):
    """Knows some phones, how to write a text in them, and how they sound."""

    def read(self, text: str, *, lang: str | None, lexicon: Lexicon | None) -> Prompt:
        """The text in this model's phones."""

    def states(self, lang: str) -> States:
        """The columns of `Frames.log_likelihoods`."""

    def listen(self, samples: np.ndarray, lang: str) -> Frames:
        """Score each frame of samples at ``SAMPLE_RATE``."""
