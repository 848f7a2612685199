"""The neural acoustic model, run by onnxruntime."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tonguetip.acoustics.model import Frames
from tonguetip.acoustics.states import States
from tonguetip.audio.features import log_mel
from tonguetip.errors import ModelError
from tonguetip.store import load_network
from tonguetip.text import Lexicon, Prompt, read_prompt

STEP = 2
WINDOW_FRAMES = 1000
OUTPUTS = ("states", "phones", "stress", "vectors")
_MARGIN_FRAMES = 80
_RANGE = 8.0
_PRIOR_WEIGHT = 0.5


@dataclass(frozen=True)
class Encoded(Frames):
    """One pass through the encoder. A step is ``STEP`` frames.

    Attributes:
        states: (frames, states) log posteriors.
        phones: (steps, 1 + phones) CTC log posteriors.
        stress: (steps,) log odds that a vowel here has primary stress.
        vectors: (steps, width) the encoder's output.
        level: (frames,) power in dB.
    """

    states: np.ndarray
    phones: np.ndarray
    stress: np.ndarray
    vectors: np.ndarray
    level: np.ndarray


def encoder_input(mel: np.ndarray) -> np.ndarray:
    """Log mel power in Whisper's range, but relative to its peak, so that gain does not matter."""
    scaled = (np.maximum(mel - mel.max(), -_RANGE) + 5) / 4
    return np.vstack([scaled, scaled[len(scaled) - len(scaled) % STEP :]])


def windows(frames: int) -> Iterator[tuple[slice, slice]]:
    """Overlapping stretches to encode, each with the part of the recording that it answers for."""
    overlap = 2 * _MARGIN_FRAMES
    count = max(1, -(-(frames - overlap) // (WINDOW_FRAMES - overlap)))
    stride = STEP * -(-(frames - overlap) // (count * STEP))
    for index in range(count):
        start = index * stride
        last = index == count - 1
        stop = frames if last else start + stride + overlap
        kept = slice(start + _MARGIN_FRAMES if index else 0, stop if last else stop - _MARGIN_FRAMES)
        yield slice(start, stop), kept


class NeuralModel:
    """An encoder with a set of heads for each of its languages."""

    def __init__(self, path: Path) -> None:
        self._session, header = load_network(path, "encoder")
        languages = header["languages"]
        self._states = {lang: States(tuple(entry["phones"])) for lang, entry in languages.items()}
        self._log_priors = {
            lang: np.array(entry["log_priors"], np.float32) for lang, entry in languages.items()
        }

    def read(self, text: str, *, lang: str | None, lexicon: Lexicon | None) -> Prompt:
        """The text as its language's front end reads it."""
        return read_prompt(text, lang=lang, lexicon=lexicon)

    def states(self, lang: str) -> States:
        """The language's phones and states."""
        if lang not in self._states:
            raise ModelError(f"the model knows {', '.join(self._states)}, not '{lang}'")
        return self._states[lang]

    def listen(self, samples: np.ndarray, lang: str) -> Encoded:
        """Encode a recording of at least one frame."""
        mel = log_mel(samples)
        names = [name if name == "vectors" else f"{lang}.{name}" for name in OUTPUTS]
        steps = -(-len(mel) // STEP)
        whole: list[np.ndarray] = []
        for seen, kept in windows(len(mel)):
            outputs = self._session.run(names, {"mel": encoder_input(mel[seen])[None]})
            first, last = kept.start // STEP, -(-kept.stop // STEP)
            outputs = [output.reshape(outputs[-1].shape[1], -1) for output in outputs]
            whole = whole or [np.empty((steps, part.shape[1]), np.float32) for part in outputs]
            for into, part in zip(whole, outputs, strict=True):
                into[first:last] = part[first - seen.start // STEP :][: last - first]
        by_frame, phones, stress, vectors = whole
        states = by_frame.reshape(steps * STEP, -1)[: len(mel)]
        level = 10 * np.log10(np.exp(mel * np.float32(np.log(10))).sum(axis=1))
        scaled = states - _PRIOR_WEIGHT * self._log_priors[lang]
        return Encoded(scaled, states, phones, stress[:, 0], vectors, level)
