"""Cutting recordings into excerpts, and making the scorer's lessons of them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from tonguetip.acoustics.neural import NeuralModel
from tonguetip.assessment.reading import Attempt, follow
from tonguetip.audio.pitch import pitch
from tonguetip.segments import HOP
from tonguetip.training import scripts
from tonguetip.training.augment import Augmenter
from tonguetip.training.labels import Recording
from tonguetip.training.lessons import Lesson, lessons
from tonguetip.training.scripts import Script, Token

_PLAIN_PAUSE = 15


class Teacher:
    """Listens with one encoder. ``texts`` are other sentences, to put in the right one's place."""

    def __init__(
        self, model: NeuralModel, lang: str, augmenter: Augmenter, texts: Sequence[Sequence[Token]]
    ) -> None:
        self.model, self.lang, self.augmenter, self.texts = model, lang, augmenter, texts
        self.states, self.rng = model.states(lang), augmenter.rng

    def with_errors(self, samples: np.ndarray, speaker: str, plain: Script) -> Iterator[Lesson]:
        """Correct speech against its own script, against ones with errors, and against another."""
        planted = [scripts.with_errors(plain, self.rng, rate=rate) for rate in (0.05, 0.4)]
        return self.teach(samples, speaker, [plain, *planted, self.astray(plain)])

    def words(self, recording: Recording) -> list[Attempt]:
        """The words with their times; none if the reading departs from its transcript."""
        heard = self.model.listen(recording.samples, self.lang).log_likelihoods
        words = follow(recording.prompt, heard, self.states)
        return words if all(word.status == "spoken" for word in words) else []

    def excerpts(self, words: Sequence[Attempt]) -> Iterator[tuple[int, int]]:
        """Runs of words as long as the sentences that people practise, and one word alone."""
        first, pauses = 0, _pauses(words)
        while first < len(words):
            cuts = np.arange(first + 1, min(first + int(self.rng.integers(4, 18)), len(words)) + 1)
            last = int(cuts[(pauses[cuts] + cuts / 2).argmax()])
            yield first, last
            first = last
        if words:
            at = self.most_isolated(words)
            yield at, at + 1

    def most_isolated(self, words: Sequence[Attempt]) -> int:
        """A word that sounds much as if it were said alone: long, and beside pauses."""
        pauses = _pauses(words)
        lengths = np.array([word.sounds[-1].end - word.sounds[0].start for word in words])
        merits = pauses[:-1] + pauses[1:] + np.minimum(lengths, 40)
        return int((merits + self.rng.normal(0, 4, len(words))).argmax())

    def astray(self, script: Script) -> Script:
        """The script partly read, or another one."""
        drawn = self.rng.integers(len(self.texts), size=self.rng.choice([1, 1, 1, 2, 3]))
        others = [token for index in drawn for token in self.texts[index]]
        if self.rng.random() < 0.4:
            others = others[-len(script.tokens) :]
        shared = {token.word.lower() for token in others} & {t.word.lower() for t in script.tokens}
        if self.rng.random() < 0.35 or 2 * len(shared) >= min(len(others), len(script.tokens)):
            return scripts.partly_read(script, others, self.rng)
        return scripts.mismatched(script, others)

    def teach(self, samples: np.ndarray, speaker: str, texts: Sequence[Script]) -> Iterator[Lesson]:
        encoded, f0 = self.model.listen(samples, self.lang), pitch(samples)
        for script in texts:
            yield from lessons(script, speaker, encoded, f0, self.states)


def _pauses(words: Sequence[Attempt]) -> np.ndarray:
    """Frames of silence before each word and after the last, up to a plain pause's length."""
    gaps = [b.sounds[0].start - a.sounds[-1].end for a, b in pairwise(words)]
    return np.minimum([_PLAIN_PAUSE, *gaps, _PLAIN_PAUSE], _PLAIN_PAUSE)


def clip(recording: Recording, words: Sequence[Attempt], first: int, last: int) -> np.ndarray:
    """The words ``first:last``, with all the silence around them."""
    start = words[first - 1].sounds[-1].end * HOP if first else None
    end = words[last].sounds[0].start * HOP if last < len(words) else None
    return recording.samples[start:end]
