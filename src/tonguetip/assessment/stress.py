"""Word stress: which syllable stood out, against the one that should."""

from dataclasses import dataclass

import numpy as np

from tonguetip.assessment.reading import Attempt


@dataclass(frozen=True, slots=True)
class Prominence:
    """Syllables count from 1. ``margin`` is the log odds by which ``rival`` beat ``expected``."""

    expected: int
    rival: int
    margin: float


def prominence(word: Attempt, log_odds: np.ndarray) -> Prominence | None:
    """Compare the word's syllables under the stress pattern that fits best.

    Only an unstressed syllable is a rival: in running speech a secondary stress often takes over
    ("thirteen men"). None if some correct pattern leaves nothing to get wrong.
    """
    found = []
    for pattern in word.stresses:
        syllables = [
            (level, odds)
            for level, odds in zip(pattern, log_odds, strict=True)
            if level is not None
        ]
        primary, weak = (
            [(float(odds), n) for n, (level, odds) in enumerate(syllables, 1) if level == wanted]
            for wanted in (1, 0)
        )
        if not primary or not weak:
            return None
        found.append(Prominence(max(primary)[1], max(weak)[1], max(weak)[0] - max(primary)[0]))
    return min(found, key=lambda entry: entry.margin, default=None)
