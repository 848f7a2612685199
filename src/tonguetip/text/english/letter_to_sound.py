"""Guessing how a word sounds from its letters.

Each letter gets one label: no phone, one or two. A first LSTM reads the letters from left to
right. A second goes from right to left, because English stress is set from a word's end, and
predicts each label from the first LSTM's state and the labels already chosen.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from tonguetip.store import SHIPPED, load_arrays

KIND = "letter_to_sound"
MODEL = SHIPPED / "letter_to_sound_en.safetensors"
LETTERS = "'abcdefghijklmnopqrstuvwxyz"
BEAM = 8
MAX_GUESSES = 3
MAX_LOG_ODDS = 3.0  # How much less likely than the best a guess may be.

_State = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class LetterToSound:
    """The network. A label is ARPAbet symbols with spaces between; label 0 is silent."""

    labels: list[str]
    weights: Mapping[str, np.ndarray]

    def guess(self, word: str) -> tuple[str, ...]:
        """The likeliest ARPAbet pronunciations, best first, of a word made of ``LETTERS``."""
        ranked = [(score, way) for score, way in self._search(word) if way]
        distinct: dict[str, str] = {}
        for score, way in ranked:
            if score > ranked[0][0] - MAX_LOG_ODDS:
                distinct.setdefault(" ".join(s.rstrip("012") for s in way.split()), way)
        return tuple(distinct.values())[:MAX_GUESSES]

    def _search(self, word: str) -> list[tuple[float, str]]:
        weights = self.weights
        state, scores, ways = self._start("decoder"), np.zeros(1), [""]
        previous = np.array([len(self.labels)])
        for context in self._encode(word)[::-1] @ weights["decoder.context"]:
            gates = context + weights["label"][previous] @ weights["decoder.label"]
            hidden, cell = self._step("decoder", gates, state)
            logits = hidden @ weights["output.weight"] + weights["output.bias"]
            logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
            totals = (scores[:, None] + logits).ravel()
            best = np.argpartition(-totals, BEAM)[:BEAM]
            best = best[np.argsort(-totals[best])]
            parents, previous = np.divmod(best, len(self.labels))
            state, scores = (hidden[parents], cell[parents]), totals[best]
            ways = [f"{self.labels[k]} {ways[p]}" for p, k in zip(parents, previous, strict=True)]
        return [(s, " ".join(way.split())) for s, way in zip(scores, ways, strict=True)]

    def _encode(self, word: str) -> np.ndarray:
        """Each letter's embedding beside the encoder's state there: (letters, features)."""
        letters = self.weights["letter"][[LETTERS.index(letter) for letter in word]]
        state, outputs = self._start("encoder"), []
        for gates in letters @ self.weights["encoder.letter"]:
            state = self._step("encoder", gates, state)
            outputs.append(state[0])
        return np.hstack([letters, np.vstack(outputs)])

    def _start(self, layer: str) -> _State:
        zeros = np.zeros((1, len(self.weights[f"{layer}.hidden"])), np.float32)
        return zeros, zeros

    def _step(self, layer: str, gates: np.ndarray, state: _State) -> _State:
        """One LSTM step, with gates in the order input, forget, candidate, output."""
        gates = gates + state[0] @ self.weights[f"{layer}.hidden"] + self.weights[f"{layer}.bias"]
        write, keep, _, read = np.split(0.5 + 0.5 * np.tanh(0.5 * gates), 4, axis=1)
        cell = keep * state[1] + write * np.tanh(np.split(gates, 4, axis=1)[2])
        return read * np.tanh(cell), cell


@cache
def shipped_model() -> LetterToSound:
    """The model in the package, loaded on first use."""
    stored = load_arrays(MODEL, KIND)
    weights = {name: array.astype(np.float32) for name, array in stored.arrays.items()}
    return LetterToSound(stored.header["labels"], weights)


@lru_cache(maxsize=16_384)
def guess(word: str) -> tuple[str, ...]:
    """The shipped model's guesses."""
    return shipped_model().guess(word)
