"""From the scorer's opinion of a passage to scores, verdicts and advice."""

from collections.abc import Iterator, Sequence

import numpy as np

from tonguetip.acoustics.states import States
from tonguetip.assessment.alternatives import DROPPED
from tonguetip.assessment.evidence import Evidence
from tonguetip.assessment.reading import Sound
from tonguetip.assessment.scorer import Opinion
from tonguetip.assessment.stress import Prominence
from tonguetip.phonetics import inventory
from tonguetip.results import AssessedPhone, Stress, Verdict
from tonguetip.segments import seconds

ACCEPT_BELOW = 0.25
REJECT_FROM = 0.6
_FRAME_WEIGHT = 0.5
_CONFUSION_BONUS = 1.0


def verdict(wrong: float) -> Verdict:
    """The verdict on something that is wrong with this probability."""
    return "accept" if wrong < ACCEPT_BELOW else "reject" if wrong >= REJECT_FROM else "repeat"


def percent(share: float) -> int:
    """A share as a score."""
    return round(100 * float(share))


def judge_phones(
    sounds: Sequence[Sound], evidence: Evidence, opinion: Opinion, states: States, lang: str
) -> Iterator[AssessedPhone]:
    """A verdict on each sound of a passage."""
    language = inventory(lang)
    rows = zip(sounds, opinion.phone_scores.tolist(), opinion.wrong.tolist(), strict=True)
    for index, (sound, score, wrong) in enumerate(rows):
        said = verdict(wrong)
        heard: str | None = sound.phone
        if said != "accept":
            support = _support(sound, index, evidence, language.confusions(sound.phone), states)
            if said == "reject":
                support[evidence.correct[index] > 0] = -np.inf
            best = int(support.argmax())
            heard = None if best == DROPPED else states.phone(best)
        yield AssessedPhone(
            sound.phone,
            seconds(sound.start),
            seconds(sound.end),
            sound.stress,
            score=percent(score),
            verdict=said,
            heard=heard,
            confidence=round(max(wrong, 1 - wrong), 2),
            features=language.differences(sound.phone, heard) if heard and said == "reject" else (),
            advice=language.advice(sound.phone, heard) if said == "reject" else None,
        )


def judge_stress(found: Prominence | None, wrong: float) -> Stress | None:
    """A verdict on a word's stress. It is right whenever the expected syllable stood out most."""
    if found is None:
        return None
    if found.margin <= 0:
        return Stress(
            found.expected, found.expected, percent(1 - min(wrong, ACCEPT_BELOW)), "accept"
        )
    said = verdict(wrong)
    heard = found.expected if said == "accept" else found.rival
    return Stress(found.expected, heard, percent(1 - wrong), said)


def _support(
    sound: Sound, index: int, evidence: Evidence, confusions: Sequence[str], states: States
) -> np.ndarray:
    """(classes,) how strongly both heads, and what learners tend to do, point to each class."""
    by_frames = evidence.by_frames[index].copy()
    if sound.dropped:  # its frame is a neighbour's
        by_frames[:] = -2.0
        by_frames[DROPPED] = 0.0
    else:
        by_frames[DROPPED] = max(by_frames[DROPPED], -5.0)
    support: np.ndarray = evidence.by_ctc[index] + _FRAME_WEIGHT * by_frames
    support[[states.number(phone) for phone in confusions]] += _CONFUSION_BONUS
    return support
