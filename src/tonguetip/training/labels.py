"""Frame and phone labels for the encoder, made by aligning recordings with their texts."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from tonguetip.acoustics.forced import force
from tonguetip.acoustics.neural import Encoded
from tonguetip.acoustics.prompt_graph import Slot
from tonguetip.acoustics.states import PER_PHONE, SILENCE, States
from tonguetip.assessment.alternatives import alternatives
from tonguetip.phonetics import inventory
from tonguetip.segments import HOP
from tonguetip.text import Prompt

_BEAM = 60.0
_PLAINLY_OTHER = 3.0
_FADED = 0.01
_RIGHT_FROM = 1.5
_WRONG_BELOW = 0.7


class Trust(IntEnum):
    """What is known of a phone. A learner's errors must not be taught as the expected phone."""

    RIGHT = 0
    UNSURE = 1
    WRONG = 2


@dataclass(frozen=True)
class Recording:
    """Training speech. For a learner, ``scores[word][position]`` is each phone's score, 0 to 2."""

    name: str
    speaker: str
    samples: np.ndarray
    prompt: Prompt
    scores: tuple[tuple[float, ...], ...] | None = None


PHONE_LABEL = np.dtype(
    [(name, np.int32) for name in ("start", "end", "word", "number", "vowel", "stress", "trust")]
)


@dataclass(frozen=True)
class Labelled:
    """A recording with each frame's state, and a row of ``PHONE_LABEL`` for each phone.

    ``stress`` is 1 for primary stress, 0 for none, and -1 where it is not to be learned.
    """

    recording: Recording
    states: np.ndarray
    phones: np.ndarray


def label(recording: Recording, log_likelihoods: np.ndarray, states: States) -> Labelled | None:
    """Labels from the best path through the text, or None if the recording is too short for it."""
    if not (forced := force(recording.prompt, log_likelihoods, states, beam=_BEAM)):
        return None
    rows = [
        (start, end, slot.word, *_describe(slot, recording, states))
        for slot, start, end in forced.slots
    ]
    return Labelled(recording, forced.columns, np.array(rows, PHONE_LABEL))


def tightened(labelled: Labelled) -> Labelled:
    """The labels with each phone beside a pause cut back to within 20 dB of its own peak.

    An HMM counts breath, echo and a stop's silent closure to the phone; a phonetician does not.
    """
    states, phones, samples = (
        labelled.states.copy(),
        labelled.phones.copy(),
        labelled.recording.samples,
    )
    emphasised = np.append(samples[:1], samples[1:] - 0.9 * samples[:-1])[: len(states) * HOP]
    power = np.square(emphasised).reshape(-1, HOP).mean(axis=1)
    silent = np.concatenate([[True], states == SILENCE, [True]])
    for index in np.flatnonzero(silent[phones["start"]] | silent[phones["end"] + 1]):
        start, end = phones["start"][index], phones["end"][index]
        loud = start + np.flatnonzero(power[start:end] >= _FADED * power[start:end].max())
        first = min(loud[0], end - PER_PHONE) if silent[start] else start
        last = max(loud[-1] + 1, first + PER_PHONE) if silent[end + 1] else end
        stages = np.arange(PER_PHONE) + states[start]
        kept = states[first:last].copy()
        states[start:end] = SILENCE
        whole = np.isin(stages, kept).all()
        states[first:last] = (
            kept if whole else stages[np.arange(len(kept)) * PER_PHONE // len(kept)]
        )
        phones["start"][index], phones["end"][index] = first, last
    return Labelled(labelled.recording, states, phones)


def doubted(labelled: Labelled, native_ear: Encoded, states: States) -> Labelled:
    """A learner's labels, unsure wherever a model of native speech plainly hears a typical error.

    Experts pass most accent errors, such as s for θ; taught as right, they could not be heard.
    """
    lang, phones = labelled.recording.prompt.lang, labelled.phones.copy()
    rows = alternatives(native_ear.phones, phones["number"].tolist())
    for index, (number, row) in enumerate(zip(phones["number"], rows, strict=True)):
        errors = [states.number(p) for p in inventory(lang).confusions(states.phone(number))]
        if row[errors].max() - row[number] > _PLAINLY_OTHER:
            phones["trust"][index] = max(phones["trust"][index], Trust.UNSURE)
    return Labelled(labelled.recording, labelled.states, phones)


def _describe(slot: Slot, recording: Recording, states: States) -> tuple[int, bool, int, Trust]:
    score = recording.scores[slot.word][slot.position] if recording.scores else 2
    trust = Trust((score < _RIGHT_FROM) + (score < _WRONG_BELOW))
    stress = slot.pronunciation.stress[slot.position]
    syllables = sum(level is not None for level in slot.pronunciation.stress)
    taught = stress if stress in (0, 1) and syllables > 1 and trust == Trust.RIGHT else -1
    vowel = inventory(recording.prompt.lang).is_vowel(slot.phone)
    return states.number(slot.phone), vowel, taught, trust
