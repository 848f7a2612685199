"""From each model's hit ratios to one confidence for a phone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tonguetip.acoustics.states import States
from tonguetip.articulation.sets import feature_sets
from tonguetip.errors import CorpusError, Error

THRESHOLD = 0.85


def phone_hit_ratios(
    stretches: Iterable[tuple[np.ndarray, np.ndarray]], numbers: np.ndarray
) -> np.ndarray:
    """(sets, phones) matching frames / total frames, over all of each phone's frames (II.4).

    A phone that never occurs gets each model's ratio over all phones.

    Args:
        stretches: the (sets, frames) classes that were heard, with the (frames,) true phones.
        numbers: (sets, 1 + phones) each phone's class. Number 0, silence, is not counted.
    """
    hits, frames = np.zeros(numbers.shape), np.zeros(numbers.shape[1])
    for heard, phones in stretches:
        frames += np.bincount(phones, minlength=len(frames))
        hits += [np.bincount(phones, row, len(frames)) for row in heard == numbers[:, phones]]
    hits, frames = hits[:, 1:], frames[1:]
    if not frames.any():
        raise CorpusError("the tuning recordings hold no phones")
    overall = hits.sum(axis=1, keepdims=True) / frames.sum()
    return np.where(frames > 0, hits / np.maximum(frames, 1), overall)


def accuracy_estimates(ratios: np.ndarray, *, threshold: float = THRESHOLD) -> np.ndarray:
    """(sets, phones) weights from phone hit ratios r̄ of the same shape.

        r_mp = r̄_mp if r̄_mp ≥ T, else 0  (II.2)        a_mp = r_mp / Σ_j r_jp  (II.3)

    A phone that is weak in every model keeps its best one, with that hit ratio as the weight.
    """
    effective = np.where(ratios >= threshold, ratios, 0)
    totals = effective.sum(axis=0)
    fallback = ratios * (np.arange(len(ratios))[:, None] == ratios.argmax(axis=0))
    return np.where(totals > 0, effective / np.where(totals > 0, totals, 1), fallback)


@dataclass(frozen=True)
class Weighting:
    """A recogniser's (sets, phones) hit ratios on tuning data, and the (sets,) that are used."""

    lang: str
    ratios: np.ndarray
    used: np.ndarray

    def weights(self, phone: str) -> np.ndarray:
        """(sets,) a phone's accuracy estimates."""
        column = self._phones.number(phone) - 1
        if not self._applies[:, column].any():
            raise Error(f"none of the chosen feature sets applies to the phone '{phone}'")
        return self._estimates[:, column]

    def confidence(self, phone: str, hit_ratios: np.ndarray) -> float:
        """Σ_m a_mp h_m, for the (sets,) hit ratios h of one occurrence of the phone."""
        return min(float(self.weights(phone) @ hit_ratios), 1.0)

    @cached_property
    def _phones(self) -> States:
        return feature_sets(self.lang)[0].phones

    @cached_property
    def _applies(self) -> np.ndarray:
        members = [[p in s.members for p in self._phones.phones] for s in feature_sets(self.lang)]
        return np.asarray(np.array(members) & self.used[:, None])

    @cached_property
    def _estimates(self) -> np.ndarray:
        return accuracy_estimates(self.ratios * self._applies)
