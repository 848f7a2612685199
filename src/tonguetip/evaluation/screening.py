"""Finding the entries of a corpus on which nothing can be measured."""

import numpy as np

from tonguetip.errors import Error
from tonguetip.formats import Utterance

_SLIP = 1.5


def flaw(utterance: Utterance) -> str | None:
    """Why the entry is of no use, if so.

    A WAV file that went through a conversion of line endings has lost bytes, after which it is
    full-scale noise. Speech never jumps across most of the range from one sample to the next.
    """
    if utterance.problem:
        return utterance.problem
    try:
        samples = utterance.read().samples
    except Error as error:
        return str(error)
    slipped = (np.abs(np.diff(samples)) > _SLIP).any()
    return "its samples are damaged: part of it is full-scale noise" if slipped else None
