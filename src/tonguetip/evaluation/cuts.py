"""Findings on correct recitations, and on the same ones with a timed sound cut to half."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from tonguetip.audio import Audio
from tonguetip.evaluation.figures import Assess, Case, Figure, tally
from tonguetip.formats import Utterance
from tonguetip.results import AssessedPhone, Assessment, RuleFinding
from tonguetip.segments import SAMPLE_RATE

_CUT = "a madd or ghunna cut to half"
_FADE = 0.01  # seconds


def cut_figures(
    utterances: Iterable[Utterance], assess: Assess, *, cuts: int = 3, seed: int = 0
) -> list[Figure]:
    """Figures for recitations that are taken to be correct, with up to ``cuts`` cuts in each.

    A cut is found if the phone is rejected. Only sounds that were accepted whole are cut. Where a
    rule leaves a choice of lengths, half of one is often another, so those are also given apart.
    """
    rng, cases = np.random.default_rng(seed), list[Case]()
    for utterance in utterances:
        audio = utterance.read(rate=SAMPLE_RATE)
        result = assess(audio, utterance.text)
        cases += _uncut(result)
        timed = [pair for pair in _timed(result) if pair[0].verdict == "accept"]
        for phone, rule in (timed[at] for at in rng.permutation(len(timed))[:cuts]):
            start, end = phone.start or 0, phone.end or 0
            again = assess(halved(audio, start, end), utterance.text)
            cases += _cut_cases(again, rule, start, (start + end) / 2)
    return sorted(tally(cases), key=lambda figure: figure.name)


def halved(audio: Audio, start: float, end: float) -> Audio:
    """Without the middle half of a stretch, in seconds. The two ends fade into each other."""
    quarter = (end - start) / 4
    first, last = (round(time * audio.rate) for time in (start + quarter, end - quarter))
    samples = audio.samples
    fade = np.linspace(0, 1, min(round(_FADE * audio.rate), len(samples) - last), dtype=np.float32)
    seam = samples[first : first + len(fade)] * (1 - fade) + samples[last : last + len(fade)] * fade
    return Audio(np.concatenate([samples[:first], seam, samples[last + len(fade) :]]), audio.rate)


def _phones(result: Assessment) -> Iterator[AssessedPhone]:
    said = (word for word in result.words if word.status in ("spoken", "repeated"))
    return chain.from_iterable(word.phones for word in said)


def _timed(result: Assessment) -> Iterator[tuple[AssessedPhone, RuleFinding]]:
    return ((phone, rule) for phone in _phones(result) for rule in phone.rules if rule.allowed)


def _uncut(result: Assessment) -> Iterator[Case]:
    for phone in _phones(result):
        said = {rule.verdict for rule in phone.rules if rule.fault not in (None, "sound")}
        yield "uncut phones rejected for their length", "reject" in said
        yield "uncut phones in doubt for their length", said == {"repeat"}
    for phone, _ in _timed(result):
        yield "uncut madds and ghunnas rejected", phone.verdict == "reject"


def _cut_cases(result: Assessment, rule: RuleFinding, start: float, end: float) -> Iterator[Case]:
    """The verdict on the timed phone that best covers what is left of the sound."""
    overlaps = {
        min(end, phone.end or 0) - max(start, phone.start or 0): phone.verdict
        for phone, _ in _timed(result)
    }
    nearest = max(overlaps, default=-np.inf)
    said = overlaps[nearest] if nearest > start - end else "accept"
    least, most = rule.allowed or (0, 0)
    yield f"{_CUT}: found", said == "reject"
    yield f"{_CUT}: found or in doubt", said != "accept"
    if most < 2 * least:
        yield f"{_CUT}, no half allowed: found", said == "reject"
    yield f"cut to half and found: {rule.title}", said == "reject"
