"""Train the English scorer: python recipes/scorer.py DATA WORK

Run recipes/encoder.py with the same folders first. Each speaker is heard by an encoder that was
not trained on that speaker. The result is WORK/scorer-en.onnx, which makes WORK a model folder.
"""

import argparse
import multiprocessing
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from english_data import DEVELOPMENT, EVERY_FOLD, FOLDS, Speech, read_augmenter, read_speech

from tonguetip.acoustics.neural import NeuralModel
from tonguetip.assessment.reading import Attempt, follow
from tonguetip.audio.pitch import pitch
from tonguetip.segments import HOP
from tonguetip.training import scripts
from tonguetip.training.augment import Augmenter
from tonguetip.training.export import export_scorer
from tonguetip.training.labels import Recording
from tonguetip.training.lessons import Lesson, lessons
from tonguetip.training.scorer import fit_scorer
from tonguetip.training.scorer_network import Committee
from tonguetip.training.scripts import Script

MEMBERS = 4
EPOCHS = 6
NATIVE_RECORDINGS_PER_SPEAKER = 40
PLAIN_PAUSE = 15


class Teacher:
    """Makes lessons out of recordings with one encoder."""

    def __init__(self, model: NeuralModel, speech: Speech, augmenter: Augmenter) -> None:
        self.model, self.speech, self.augmenter = model, speech, augmenter
        self.states, self.rng = model.states("en"), augmenter.rng
        self.texts = [scripts.learner_script(scored).tokens for scored in speech.scored.values()]

    def from_learner(self, recording: Recording) -> Iterator[Lesson]:
        scored = self.speech.scored[recording.name]
        plain = scripts.learner_script(scored)
        corpus, stressless = (scripts.with_corpus_phones(plain, scored, stress=s) for s in (1, 0))
        clean = [corpus, plain, scripts.with_errors(plain, self.rng), self._astray(plain)]
        yield from self._teach(recording.samples, recording.speaker, clean)
        changed, _ = self.augmenter.apply(recording.samples, self.rng.uniform(0.93, 1.07))
        yield from self._teach(changed, recording.speaker, [stressless, self._astray(plain)])
        if words := self._words(recording):
            at = self._most_isolated(words)
            alone = scripts.one_word(plain, at)
            texts = [alone, scripts.with_errors(alone, self.rng), self._astray(alone)]
            yield from self._teach(_clip(recording, words, at, at + 1), recording.speaker, texts)

    def from_native(self, recording: Recording) -> Iterator[Lesson]:
        """Most excerpts are augmented, many of those to a child's pitch and formants."""
        words = self._words(recording)
        for first, last in self._excerpts(words):
            samples = _clip(recording, words, first, last)
            if self.rng.random() < 0.6:
                samples, _ = self.augmenter.apply(samples, self.rng.uniform(0.9, 1.3))
            plain = scripts.native_script(words[first:last], recording.prompt)
            planted = [scripts.with_errors(plain, self.rng, rate=rate) for rate in (0.05, 0.4)]
            texts = [plain, *planted, self._astray(plain)]
            yield from self._teach(samples, recording.speaker, texts)

    def _words(self, recording: Recording) -> list[Attempt]:
        """The words with their times; none if the reading departs from its transcript."""
        heard = self.model.listen(recording.samples, "en").log_likelihoods
        words = follow(recording.prompt, heard, self.states)
        return words if all(word.status == "spoken" for word in words) else []

    def _excerpts(self, words: Sequence[Attempt]) -> Iterator[tuple[int, int]]:
        """Runs of words as long as the sentences that people practise, and one word alone."""
        first, pauses = 0, _pauses(words)
        while first < len(words):
            cuts = np.arange(first + 1, min(first + self.rng.integers(4, 18), len(words)) + 1)
            last = cuts[(pauses[cuts] + cuts / 2).argmax()]
            yield first, last
            first = last
        if words:
            at = self._most_isolated(words)
            yield at, at + 1

    def _most_isolated(self, words: Sequence[Attempt]) -> int:
        """A word that sounds much as if it were said alone: long, and beside pauses."""
        pauses = _pauses(words)
        lengths = np.array([word.sounds[-1].end - word.sounds[0].start for word in words])
        merits = pauses[:-1] + pauses[1:] + np.minimum(lengths, 40)
        return int((merits + self.rng.normal(0, 4, len(words))).argmax())

    def _astray(self, script: Script) -> Script:
        """The script partly read, or another one."""
        drawn = self.rng.integers(len(self.texts), size=self.rng.choice([1, 1, 1, 2, 3]))
        others = [token for index in drawn for token in self.texts[index]]
        if self.rng.random() < 0.4:
            others = others[-len(script.tokens) :]
        shared = {token.word.lower() for token in others} & {t.word.lower() for t in script.tokens}
        if self.rng.random() < 0.35 or 2 * len(shared) >= min(len(others), len(script.tokens)):
            return scripts.partly_read(script, others, self.rng)
        return scripts.mismatched(others)

    def _teach(
        self, samples: np.ndarray, speaker: str, texts: Sequence[Script]
    ) -> Iterator[Lesson]:
        encoded, f0 = self.model.listen(samples, "en"), pitch(samples)
        for script in texts:
            yield from lessons(script, speaker, encoded, f0, self.states)


def _pauses(words: Sequence[Attempt]) -> np.ndarray:
    """Frames of silence before each word and after the last, up to a plain pause's length."""
    gaps = [b.sounds[0].start - a.sounds[-1].end for a, b in pairwise(words)]
    return np.minimum([PLAIN_PAUSE, *gaps, PLAIN_PAUSE], PLAIN_PAUSE)


def _clip(recording: Recording, words: Sequence[Attempt], first: int, last: int) -> np.ndarray:
    """The words ``first:last``, with all the silence around them."""
    start = words[first - 1].sounds[-1].end * HOP if first else None
    end = words[last].sounds[0].start * HOP if last < len(words) else None
    return recording.samples[start:end]


def make_lessons(data: Path, encoder: Path, group: int) -> list[Lesson]:
    """Lessons from the speakers whose ``held_out`` is ``group``."""
    speech = read_speech(data)
    teacher = Teacher(NeuralModel(encoder), speech, read_augmenter(data, seed=group - EVERY_FOLD))
    made, counts = [], Counter()
    for recording in speech.learners + speech.natives:
        counts[recording.speaker] += 1
        if speech.held_out[recording.speaker] != group:
            continue
        if recording.scores:
            made += teacher.from_learner(recording)
        elif counts[recording.speaker] <= NATIVE_RECORDINGS_PER_SPEAKER:
            made += teacher.from_native(recording)
    return made


def weigh(lesson: Lesson) -> float:
    """The experts' scores count most; what is made up counts only as much as it must."""
    if lesson.speaker.startswith("speechocean762"):
        return {"planted": 0.3, "partial": 0.3, "word": 0.5, "plain": 0.7}.get(lesson.kind, 1.0)
    return 0.4


def main(data: Path, work: Path) -> None:
    groups = [(data, work / f"fold{fold}.onnx", fold) for fold in FOLDS]
    groups.append((data, work / "encoder.onnx", DEVELOPMENT))
    with multiprocessing.get_context("spawn").Pool(len(FOLDS)) as pool:
        taught = [lesson for made in pool.starmap(make_lessons, groups) for lesson in made]
    torch.set_num_threads(1)
    members = []
    for seed in range(MEMBERS):
        print(f"scorer {seed + 1} of {MEMBERS}, from {len(taught)} lessons")
        members.append(fit_scorer(taught, weigh, epochs=EPOCHS, seed=seed))
    export_scorer(Committee(members), taught[0], work / "scorer-en.onnx")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
