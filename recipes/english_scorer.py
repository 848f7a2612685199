"""Train the English scorer: python recipes/english_scorer.py DATA WORK

Run recipes/english_encoder.py with the same folders first. Each speaker is heard by an encoder that
was not trained on that speaker. The result is WORK/scorer-en.onnx; WORK is then a model folder.
"""

import logging
import multiprocessing
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import torch
from english_data import DEVELOPMENT, EVERY_FOLD, FOLDS, Speech, read_augmenter, read_speech
from stages import run

from tonguetip.acoustics.neural import NeuralModel
from tonguetip.training import scripts
from tonguetip.training.augment import Augmenter
from tonguetip.training.export import export_scorer
from tonguetip.training.labels import Recording
from tonguetip.training.lessons import Lesson
from tonguetip.training.scorer import Weights, fit_scorer
from tonguetip.training.scorer_network import Committee
from tonguetip.training.teacher import Teacher, clip

MEMBERS = 4
EPOCHS = 4
PLANTED_WRONG = 20.0
NATIVE_RECORDINGS_PER_SPEAKER = 40


class EnglishTeacher(Teacher):
    """Has the experts' scores for learners, and takes native speech to be right."""

    def __init__(self, model: NeuralModel, speech: Speech, augmenter: Augmenter) -> None:
        texts = [scripts.learner_script(scored).tokens for scored in speech.scored.values()]
        super().__init__(model, "en", augmenter, texts)
        self.speech = speech

    def from_learner(self, recording: Recording) -> Iterator[Lesson]:
        scored = self.speech.scored[recording.name]
        plain = scripts.learner_script(scored)
        corpus, stressless = (scripts.with_corpus_phones(plain, scored, stress=s) for s in (1, 0))
        clean = [corpus, plain, scripts.with_errors(plain, self.rng), self.astray(plain)]
        yield from self.teach(recording.samples, recording.speaker, clean)
        changed, _ = self.augmenter.apply(recording.samples, self.rng.uniform(0.93, 1.07))
        yield from self.teach(changed, recording.speaker, [stressless, self.astray(plain)])
        if words := self.words(recording):
            at = self.most_isolated(words)
            alone = scripts.one_word(plain, at)
            texts = [alone, scripts.with_errors(alone, self.rng), self.astray(alone)]
            yield from self.teach(clip(recording, words, at, at + 1), recording.speaker, texts)

    def from_native(self, recording: Recording) -> Iterator[Lesson]:
        """Most excerpts are augmented, many of those to a child's pitch and formants."""
        words = self.words(recording)
        for first, last in self.excerpts(words):
            samples = clip(recording, words, first, last)
            if self.rng.random() < 0.6:
                samples, _ = self.augmenter.apply(samples, self.rng.uniform(0.9, 1.3))
            plain = scripts.native_script(words[first:last], recording.prompt)
            yield from self.with_errors(samples, recording.speaker, plain)


def make_lessons(data: Path, encoder: Path, group: int) -> list[Lesson]:
    """Lessons from the speakers whose ``held_out`` is ``group``."""
    speech = read_speech(data)
    teacher = EnglishTeacher(
        NeuralModel(encoder), speech, read_augmenter(data, seed=group - EVERY_FOLD)
    )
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


def weigh(lesson: Lesson) -> Weights:
    """The experts' scores count most for a score, and planted errors for a verdict.

    The experts pass most near sounds, such as s for θ: left to them, few would be rejected.
    """
    if lesson.speaker.startswith("speechocean762"):
        share = {"planted": 0.3, "partial": 0.3, "word": 0.5, "plain": 0.7}.get(lesson.kind, 1.0)
        return Weights(share, planted_wrong=PLANTED_WRONG)
    return Weights(0.4, planted_score=4.0, planted_wrong=PLANTED_WRONG)


def fit(taught: list[Lesson], path: Path) -> None:
    """Encoder vectors help with sentence scores and harm phone scores, so half use them."""
    torch.set_num_threads(1)
    members = []
    for seed in range(MEMBERS):
        logging.info("scorer %d of %d, from %d lessons", seed + 1, MEMBERS, len(taught))
        settings = {"epochs": EPOCHS, "seed": seed, "uses_vectors": seed % 2 == 0}
        members.append(fit_scorer(taught, weigh, **settings))
    export_scorer(Committee(members), taught[0], path)


def main(data: Path, work: Path) -> None:
    groups = [(data, work / f"fold{fold}.onnx", fold) for fold in FOLDS]
    groups.append((data, work / "encoder-en.onnx", DEVELOPMENT))
    with multiprocessing.get_context("spawn").Pool(len(FOLDS)) as pool:
        taught = [lesson for made in pool.starmap(make_lessons, groups) for lesson in made]
    fit(taught, work / "scorer-en.onnx")


if __name__ == "__main__":
    run(main, __doc__)
