"""An epoch of augmented batches, cut afresh from the labelled recordings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tonguetip.acoustics.neural import STEP, WINDOW_FRAMES, encoder_input
from tonguetip.acoustics.states import SILENCE
from tonguetip.audio.features import MEL_BANDS, log_mel
from tonguetip.segments import HOP
from tonguetip.training.augment import Augmenter
from tonguetip.training.labels import PHONE_LABEL, Labelled, Trust

IGNORED = -1
_BATCH_FRAMES = 3600
# Few shapes, since a processor's kernels are compiled for each.
_LENGTHS = STEP * np.geomspace(10, WINDOW_FRAMES // STEP, 32).round()
_MOST_DOUBTFUL_SHARE = 0.33
_NO_SPEECH_SHARE = 0.015
_WARP_KNOTS = (0, 14, 32, 52, 79)


@dataclass(frozen=True)
class Variety:
    """How far training strays from the recordings' own voices and tempo.

    Attributes:
        stretch: mean and deviation of the logarithm of the factor on a piece's length.
        high_voices: the share of the pieces, learners' aside, that get a woman's or child's voice.
        warp: deviation, in mel bands, of a smooth random shift of the spectrum.
    """

    stretch: tuple[float, float] = (-0.04, 0.12)
    high_voices: float = 0.2
    warp: float = 0.0


@dataclass(frozen=True)
class Piece:
    """The frames ``start:end`` of a recording, to be stretched to ``length`` frames."""

    source: Labelled
    start: int
    end: int
    length: int


@dataclass(frozen=True)
class Batch:
    """Pieces of one length and language.

    Attributes:
        mel: (pieces, frames, bands) encoder input.
        states: (pieces, frames) each frame's state, or ``IGNORED``.
        stress: (pieces, steps) 0, 1 or ``IGNORED``.
        phones: each piece's rows of ``PHONE_LABEL``, in order.
    """

    lang: str
    mel: np.ndarray
    states: np.ndarray
    stress: np.ndarray
    phones: list[np.ndarray]


def plan_epoch(
    recordings: Sequence[Labelled], variety: Variety, rng: np.random.Generator
) -> list[list[Piece]]:
    """Cut every recording, and group pieces of one length, so that nothing needs padding."""
    pieces = [piece for recording in recordings for piece in _cut(recording, variety, rng)]
    groups: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: (_lang(piece), piece.length)):
        if groups and _fits(groups[-1], piece):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [groups[index] for index in rng.permutation(len(groups))]


def make_batch(pieces: Sequence[Piece], variety: Variety, augmenter: Augmenter) -> Batch:
    """Augment the pieces."""
    rendered = (_render(piece, variety, augmenter) for piece in pieces)
    mel, states, stress, phones = zip(*rendered, strict=True)
    steps = np.stack(stress)[:, ::STEP]
    return Batch(_lang(pieces[0]), np.stack(mel), np.stack(states), steps, list(phones))


def _lang(piece: Piece) -> str:
    return piece.source.recording.prompt.lang


def _fits(group: Sequence[Piece], piece: Piece) -> bool:
    alike = _lang(group[0]) == _lang(piece) and piece.length == group[0].length
    return alike and (len(group) + 0.5) * piece.length <= _BATCH_FRAMES


def _cut(source: Labelled, variety: Variety, rng: np.random.Generator) -> Iterator[Piece]:
    """Cut between words, from one word to a whole window, keeping some of the silence around."""
    phones = source.phones
    firsts = np.flatnonzero(np.diff(phones["word"], prepend=-1))
    starts, ends = phones["start"][firsts], phones["end"][np.append(firsts[1:], 0) - 1]
    before, after = np.append(0, ends[:-1]), np.append(starts[1:], len(source.states))
    word = 0
    while word < len(starts):
        wanted = (
            rng.uniform(20, 150) if rng.random() < 0.2 else rng.uniform(200, WINDOW_FRAMES - 150)
        )
        last = max(word, int(np.searchsorted(ends, starts[word] + wanted)) - 1)
        start = max(before[word], starts[word] - int(rng.exponential(35)))
        end = min(after[last], ends[last] + int(rng.exponential(35)))
        length = (end - start) * np.exp(rng.normal(*variety.stretch))
        if _LENGTHS[0] <= length <= 1.2 * _LENGTHS[-1]:
            yield Piece(
                source, int(start), int(end), int(_LENGTHS[abs(_LENGTHS - length).argmin()])
            )
        word = last + 1


def _render(
    piece: Piece, variety: Variety, augmenter: Augmenter
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    rng, length = augmenter.rng, piece.length
    if rng.random() < _NO_SPEECH_SHARE:
        mel = encoder_input(
            log_mel(augmenter.apply(augmenter.noise((length + 20) * HOP * 2), 1)[0])
        )
        return (
            mel[:length],
            np.full(length, SILENCE),
            np.full(length, IGNORED),
            np.zeros(0, PHONE_LABEL),
        )
    samples = piece.source.recording.samples[piece.start * HOP : piece.end * HOP]
    high = piece.source.recording.scores is None and rng.random() < variety.high_voices
    speed = rng.uniform(1.1, 1.35) if high else rng.uniform(0.88, 1.12)
    samples, speed = augmenter.apply(samples.astype(np.float32), speed)
    mel = _warp(encoder_input(log_mel(samples)), variety.warp, rng)
    states, stress, phones = _labels(piece)
    order = np.arange(len(states))
    if rng.random() < 0.25:
        order, phones = _swap_phones(len(states), phones, rng)
    moments = (np.arange(length) + 0.5) * len(order) / length
    frames = order[moments.astype(int)]
    heard = np.minimum((frames + moments % 1) / speed, len(mel) - 1).astype(int)
    return _mask(mel[heard], rng), states[frames], stress[frames], phones


def _labels(piece: Piece) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    phones = piece.source.phones
    phones = phones[(phones["start"] >= piece.start) & (phones["end"] <= piece.end)]
    phones["start"] -= piece.start
    phones["end"] -= piece.start
    states = piece.source.states[piece.start : piece.end].astype(np.int64)
    if np.mean(piece.source.phones["trust"] != Trust.RIGHT) > _MOST_DOUBTFUL_SHARE:
        states[states == SILENCE] = IGNORED  # so poor a reading may have been aligned wrongly
    stress = np.full(len(states), IGNORED)
    for phone in phones[(phones["trust"] != Trust.RIGHT) | (phones["stress"] != IGNORED)]:
        stress[phone["start"] : phone["end"]] = phone["stress"]
        if phone["trust"] != Trust.RIGHT:
            states[phone["start"] : phone["end"]] = IGNORED
    return states, stress, phones


def _swap_phones(
    frames: int, phones: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Put other phones of the piece in the place of some, so that words are no guide to sounds.

    Returns the frames in their new order, and the new phones.
    """
    donors = np.arange(len(phones))
    stretches, done = [], 0
    for index in np.flatnonzero(rng.random(len(phones)) < 0.12):
        alike = (phones["vowel"] == phones["vowel"][index]) & (phones["end"] - phones["start"] > 4)
        if alike.any():
            donors[index] = rng.choice(np.flatnonzero(alike))
            donor = phones[donors[index]]
            stretches += [
                np.arange(done, phones["start"][index]),
                np.arange(donor["start"], donor["end"]),
            ]
            done = phones["end"][index]
    return np.concatenate([*stretches, np.arange(done, frames)]), phones[donors]


def _warp(mel: np.ndarray, deviation: float, rng: np.random.Generator) -> np.ndarray:
    """Move the pitch and each formant by itself, as speed cannot."""
    if not deviation:
        return mel
    bands = np.arange(MEL_BANDS)
    shifts = np.interp(bands, _WARP_KNOTS, rng.normal(0, deviation, len(_WARP_KNOTS)))
    sources = np.clip(bands + shifts, 0, MEL_BANDS - 1.001).astype(np.float32)
    below, share = sources.astype(int), sources % 1
    return np.asarray((1 - share) * mel[:, below] + share * mel[:, below + 1])


def _mask(mel: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shift the level, and flatten a few bands. Masks in time would teach guessing from context."""
    mel = mel + np.float32(rng.normal(0, 0.05))
    for _ in range(rng.integers(3)):
        low = rng.integers(MEL_BANDS)
        bands = mel[:, low : low + rng.integers(1, 10)]
        bands[:] = bands.mean()
    return np.asarray(mel)
