"""The feature models on correct speech, and the verdict rule on planted errors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import nan

import numpy as np

from tonguetip.acoustics.forced import Span, force
from tonguetip.articulation.recognisers import Hearing
from tonguetip.articulation.rule import Recognised, recognise, verdict
from tonguetip.articulation.sets import feature_sets, groups, near_pairs
from tonguetip.articulation.system import System
from tonguetip.articulation.weighting import Weighting
from tonguetip.evaluation.figures import Figure, mean
from tonguetip.phonetics import inventory
from tonguetip.text import Prompt, Pronunciation

THRESHOLDS = tuple(step / 20 for step in range(21))
REFERENCE = "neural"
_SWAPS_PER_READING = 3


@dataclass(frozen=True, slots=True)
class Rates:
    """Verdicts at one threshold, in percent of the correct phones or of the wrong ones.

    Correct phones are accepted (``tar``), rejected (``frr``) or asked for again (``crr``), and
    wrong ones likewise: ``far``, ``trr``, ``wrr``. A ratio with nothing to divide by is NaN.
    """

    threshold: float
    tar: float
    frr: float
    crr: float
    far: float
    trr: float
    wrr: float
    rejection_confidence_wrong: float
    rejection_confidence_correct: float


@dataclass
class Trials:
    """What one system made of a corpus.

    Attributes:
        spans: each aligned phone, with its (sets,) hits.
        mislabelled: the same frames labelled with each near phone, with the hits for that phone.
        correct, wrong: what the graph of errors found for the texts' phones, and for planted ones.
    """

    system: System
    spans: list[tuple[Span, np.ndarray]] = field(default_factory=list)
    mislabelled: list[tuple[Span, np.ndarray]] = field(default_factory=list)
    correct: list[Recognised] = field(default_factory=list)
    wrong: list[Recognised] = field(default_factory=list)

    def figures(self) -> list[Figure]:
        """Each set's frame accuracy within phones, and the mean confidence by each group."""
        lang = self.system.recogniser.lang
        frames = sum(span.end - span.start for span, _ in self.spans)
        hits = np.sum([hits for _, hits in self.spans], axis=0)
        return [
            *(
                Figure(f"frame accuracy: {feature.name}", 100 * float(hit) / frames, "%", frames)
                for feature, hit in zip(feature_sets(lang), hits, strict=True)
            ),
            *(self._mean("on correct speech", self.spans, group) for group in groups(lang)),
            *(self._mean("in a near, wrong label", self.mislabelled, g) for g in groups(lang)),
        ]

    def sweep(self, weighting: Weighting, thresholds: Iterable[float] = THRESHOLDS) -> list[Rates]:
        """The rule's rates at each threshold."""
        correct, wrong = (
            [(case.matches, case.confidence(weighting)) for case in cases]
            for cases in (self.correct, self.wrong)
        )
        return [rates(correct, wrong, threshold) for threshold in thresholds]

    def _mean(self, name: str, spans: Sequence[tuple[Span, np.ndarray]], group: str) -> Figure:
        weighting = self.system.weighting(group)
        values = [
            100 * weighting.confidence(span.phone, hits / (span.end - span.start))
            for span, hits in spans
        ]
        return mean(f"mean confidence {name}: {group}", values, "%")


class Experiment:
    """Runs several systems over the same readings, alignments and planted errors."""

    def __init__(self, systems: Mapping[str, System], *, seed: int = 0) -> None:
        self.trials = {name: Trials(system) for name, system in systems.items()}
        self._rng = np.random.default_rng(seed)

    def add(self, samples: np.ndarray, prompt: Prompt) -> bool:
        """Measure a correct reading. Returns False if ``REFERENCE``'s model cannot align it."""
        heard = {name: t.system.recogniser.hear(samples) for name, t in self.trials.items()}
        states = feature_sets(prompt.lang)[0].phones
        if not (reference := force(prompt, heard[REFERENCE].log_likelihoods, states)):
            return False
        possible = list(possible_swaps(prompt))
        swaps = [possible[i] for i in self._rng.permutation(len(possible))[:_SWAPS_PER_READING]]
        pairs = near_pairs(prompt.lang)
        near = [s._replace(phone=b) for s in reference.spans for a, b in pairs if a == s.phone]
        for name, trials in self.trials.items():
            trials.spans += [(span, heard[name].hits(span)) for span in reference.spans]
            trials.mislabelled += [(span, heard[name].hits(span)) for span in near]
            trials.correct += recognise(prompt, heard[name])
            trials.wrong += (_planted(prompt, heard[name], *swap) for swap in swaps)
        return True


def rates(
    correct: Sequence[tuple[bool, float]], wrong: Sequence[tuple[bool, float]], threshold: float
) -> Rates:
    """From whether each phone matched its text, and its confidence."""
    tar, frr, crr = _shares(correct, threshold)
    far, trr, wrr = _shares(wrong, threshold)
    return Rates(threshold, tar, frr, crr, far, trr, wrr, _ratio(trr, wrr), _ratio(frr, crr))


def possible_swaps(prompt: Prompt) -> Iterator[tuple[int, str, str]]:
    """Each word, with a phone that all its forms have once, and a near one that would be wrong."""
    language, pairs = inventory(prompt.lang), near_pairs(prompt.lang)
    for index, word in enumerate(prompt.words):
        if word.optional or len(word.readings) > 1 or len(word.readings[0]) > 1:
            continue
        ways = word.readings[0][0].pronunciations
        for own, other in pairs:
            if all(way.phones.count(own) == 1 and other not in way.phones for way in ways):
                changed = (_swapped(way, own, other) for way in ways)
                allowed = (
                    language.allowed(way.phones, way.stress)[way.phones.index(other)]
                    for way in changed
                )
                if not any(own in forms for forms in allowed):
                    yield index, own, other


def _planted(prompt: Prompt, hearing: Hearing, index: int, own: str, other: str) -> Recognised:
    """The fate of a phone that the text was changed to ask for, in place of the one said."""
    words = list(prompt.words)
    ((spoken,),) = words[index].readings
    ways = tuple(_swapped(way, own, other) for way in spoken.pronunciations)
    words[index] = replace(words[index], readings=((replace(spoken, pronunciations=ways),),))
    cases = recognise(replace(prompt, words=tuple(words)), hearing)
    return next(case for case in cases if case.word == index and case.expected == other)


def _swapped(way: Pronunciation, own: str, other: str) -> Pronunciation:
    return replace(way, phones=tuple(other if phone == own else phone for phone in way.phones))


def _shares(cases: Sequence[tuple[bool, float]], threshold: float) -> list[float]:
    counts = Counter(verdict(*case, threshold) for case in cases)
    return [_ratio(100 * counts[name], len(cases)) for name in ("accept", "reject", "repeat")]


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else nan
