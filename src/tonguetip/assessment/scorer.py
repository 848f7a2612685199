"""The network that turns evidence into what the experts would have said."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tonguetip.assessment.evidence import INPUTS, Evidence
from tonguetip.store import load_network

SENTENCE_SCORES = ("total", "accuracy", "fluency", "prosody")


@dataclass(frozen=True)
class Opinion:
    """The scorer's view of one passage. Every value runs from 0 to 1.

    Attributes:
        phone_scores: (phones,)
        wrong: (phones,) probability that the sound is wrong.
        word_scores: (phones,) the score of the phone's word.
        wrong_stress: (phones,) probability that the phone's word is stressed wrongly.
        sentence: the ``SENTENCE_SCORES``.
        mismatch: probability that the passage is no attempt at its text.
    """

    phone_scores: np.ndarray
    wrong: np.ndarray
    word_scores: np.ndarray
    wrong_stress: np.ndarray
    sentence: np.ndarray
    mismatch: float


class Scorer:
    """One language's scorer. It fits only the encoder that it was trained with."""

    def __init__(self, path: Path) -> None:
        self._session, _ = load_network(path, "scorer")

    def judge(self, evidence: Evidence) -> Opinion:
        """Score one passage."""
        inputs = {name: getattr(evidence, name)[None] for name in INPUTS}
        phones, passage = (output[0] for output in self._session.run(None, inputs))
        scores, wrong, word_scores, wrong_stress = phones.T
        return Opinion(scores, wrong, word_scores, wrong_stress, passage[:-1], float(passage[-1]))
