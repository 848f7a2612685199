"""A reciter's tempo: how long a consonant with its short vowel lasts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tonguetip.assessment.recital import Recited
from tonguetip.phonetics import Inventory

FASTEST, SLOWEST = 0.11, 0.40  # seconds; hadr and slow tartil lie between
FEWEST_SYLLABLES = 3
SLACK = 0.5  # the doubt in a tempo, as a share, times the number of syllables behind it
_NEAREST = 24
_TRIMMED_SHARE = 0.2


class Pace(NamedTuple):
    """Seconds to a short syllable: the estimate, if there is one, and its bounds."""

    likeliest: float | None
    least: float
    most: float


class Tempo:
    """The tempo along a reading, from the short syllables that were plainly heard."""

    def __init__(self, row: Sequence[Recited], language: Inventory) -> None:
        syllables = [
            (at, row[at].seconds + row[at + 1].seconds)
            for at, (before, consonant) in enumerate(pairwise(row[:-1]), 1)
            if before.leads_into(consonant) and _is_syllable(consonant, row[at + 1], language)
        ]
        self._places = np.array([at for at, _ in syllables])
        self._log_lengths = np.log([length for _, length in syllables])

    def at(self, place: int) -> Pace:
        """The trimmed geometric mean of the nearest syllables, as reciters change their speed."""
        if len(self._places) < FEWEST_SYLLABLES:
            return Pace(None, FASTEST, SLOWEST)
        nearest = np.sort(self._log_lengths[np.argsort(abs(self._places - place))[:_NEAREST]])
        trimmed = int(_TRIMMED_SHARE * len(nearest))
        mean = float(np.exp(nearest[trimmed : len(nearest) - trimmed].mean()))
        doubt = 1 + SLACK / len(nearest)
        return Pace(mean, mean / doubt, mean * doubt)


def _is_syllable(consonant: Recited, vowel: Recited, language: Inventory) -> bool:
    """A held consonant, and a vowel that dies away into a pause, say nothing of the tempo."""
    return (
        language.features(vowel.phone.phone).get("length") == "short"
        and consonant.sound.found
        and vowel.sound.found
        and not vowel.ends_breath
        and not any(rule.scale for rule in consonant.rules)
    )
