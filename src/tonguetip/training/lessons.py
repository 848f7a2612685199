"""The scorer's training examples: the evidence that a script yields, beside its true scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import nan

import numpy as np

from tonguetip.acoustics.neural import Encoded
from tonguetip.acoustics.states import States
from tonguetip.assessment.evidence import Evidence, gather, passages
from tonguetip.assessment.reading import Attempt, follow
from tonguetip.training.learners import correspondence
from tonguetip.training.scripts import PLANTED_SCORE, Script, Token

_WRONG_BELOW = 0.3
_RIGHT_FROM = 0.7


@dataclass(frozen=True)
class Lesson:
    """One passage, with targets in the order of the scorer's outputs; NaN means unknown.

    Attributes:
        phones: (phones, 4) score, wrong, word score, wrong stress.
        passage: (5,) the sentence scores, and mismatch.
    """

    speaker: str
    kind: str
    evidence: Evidence
    phones: np.ndarray
    passage: np.ndarray

    @property
    def planted(self) -> np.ndarray:
        """(phones,) whether the phone is a planted error."""
        return np.asarray(np.isclose(self.phones[:, 0], PLANTED_SCORE))


def lessons(
    script: Script, speaker: str, encoded: Encoded, f0: np.ndarray, states: States
) -> Iterator[Lesson]:
    """Follow the recording through the script exactly as `assess` would."""
    prompt = script.prompt()
    if len(prompt.words) != len(script.tokens):
        raise ValueError(f"the tokens of '{script.text}' are not its words")
    for passage in passages(follow(prompt, encoded.log_likelihoods, states)):
        evidence = gather(passage, encoded, f0, states)
        words = [
            (w, script.tokens[w.index]) for w in passage if w.is_judged and w.index is not None
        ]
        phones = np.vstack([_targets(word, token) for word, token in words]).astype(np.float32)
        whole = np.array([*script.sentence, script.mismatch], np.float32)
        yield Lesson(speaker, script.kind, evidence, phones, whole)


def _targets(word: Attempt, token: Token) -> np.ndarray:
    """A phone that the scored pronunciation lacks is right if all the word's others are."""
    phones = tuple(sound.phone for sound in word.sounds)
    scores = np.array(token.scores)
    if token.text == token.word and phones != token.said.phones:
        places = correspondence(phones, token.said.phones)
        lacking = 1.0 if scores.min() >= 0.9 else nan
        scores = np.array(
            [scores[places[i]] if i in places else lacking for i in range(len(phones))]
        )
    wrong = np.clip((_RIGHT_FROM - scores) / (_RIGHT_FROM - _WRONG_BELOW), 0, 1)
    whole = np.tile([token.word_score, token.wrong_stress], (len(phones), 1))
    targets = np.column_stack([scores, wrong, whole])
    return targets if word.status == "spoken" else np.full_like(targets, nan)
