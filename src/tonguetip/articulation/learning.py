"""Training the feature GMM-HMMs, and measuring a recogniser's hit ratios on tuning data."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tonguetip.acoustics.baum_welch import train_labelled
from tonguetip.acoustics.forced import force
from tonguetip.acoustics.hmm import HmmModel
from tonguetip.articulation.recognisers import Recogniser, decode
from tonguetip.articulation.sets import FeatureSet, feature_sets
from tonguetip.articulation.weighting import phone_hit_ratios
from tonguetip.text import Prompt

_MOST_FRAMES = 2500

Aligned = tuple[np.ndarray, np.ndarray]
"""A recording's (frames, dims) MFCC, and the (frames,) phone state of each frame."""


def train_feature_models(
    lang: str, training: Sequence[Aligned], tuning: Sequence[Aligned], *, components: int
) -> Iterator[HmmModel]:
    """A model for each set, at the mixture size that gives the best mean phone hit ratio."""
    frames, columns = (np.concatenate(arrays) for arrays in zip(*training, strict=True))
    sets = feature_sets(lang)
    sample = balanced(sets[0].phones.owners[columns])
    for feature in sets:
        labels, states = feature.columns[columns], feature.states
        grown = train_labelled(frames, labels, states.count, components=components, sample=sample)
        models = [HmmModel(hmm, states, lang, None) for hmm in grown]
        yield models[int(np.argmax([_mean_hit_ratio(m, feature, tuning) for m in models]))]


def balanced(phones: np.ndarray, *, most: int = _MOST_FRAMES) -> np.ndarray:
    """Evenly spread indices into (frames,) phone numbers, with at most ``most`` for each phone.

    Otherwise the long vowels would take nearly all the Gaussians of any class that holds them.
    """
    owned = (np.flatnonzero(phones == phone) for phone in np.unique(phones))
    kept = [own[np.linspace(0, len(own) - 1, min(len(own), most), dtype=int)] for own in owned]
    return np.sort(np.concatenate(kept))


def tune(recogniser: Recogniser, recordings: Iterable[tuple[np.ndarray, Prompt]]) -> np.ndarray:
    """(sets, phones) hit ratios on correct speech, aligned by the recogniser's own phone model."""
    sets = feature_sets(recogniser.lang)
    states, stretches = sets[0].phones, []
    for samples, prompt in recordings:
        heard = recogniser.hear(samples)
        if forced := force(prompt, heard.log_likelihoods, states):
            stretches.append((heard.classes, states.owners[forced.columns]))
    return phone_hit_ratios(stretches, np.stack([feature.numbers for feature in sets]))


def _mean_hit_ratio(model: HmmModel, feature: FeatureSet, tuning: Sequence[Aligned]) -> float:
    stretches = (
        (decode(model.scores(frames), feature.states)[None], feature.phones.owners[columns])
        for frames, columns in tuning
    )
    return float(phone_hit_ratios(stretches, feature.numbers[None]).mean())
