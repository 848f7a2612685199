"""Train the Arabic scorer: python recipes/arabic_scorer.py DATA WORK

Run recipes/arabic_encoder.py with the same folders first. No recitations with teachers' marks are
to be had, so it learns only from errors planted in the texts of verses that no encoder heard. The
result is WORK/scorer-ar.onnx.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import nan
from pathlib import Path

import torch
from arabic_data import read_recitations
from english_data import read_augmenter
from stages import run

from tonguetip.acoustics.neural import NeuralModel
from tonguetip.training import scripts
from tonguetip.training.export import export_scorer
from tonguetip.training.labels import Recording
from tonguetip.training.lessons import Lesson
from tonguetip.training.scorer import Weights, fit_scorer
from tonguetip.training.scorer_network import Committee
from tonguetip.training.teacher import Teacher, clip

MEMBERS = 3
EPOCHS = 4
PASSES = 2
WEIGHTS = Weights(planted_wrong=2.0)
WEAK_SHARE = 0.3
DOUBLY_AUGMENTED_SHARE = 0.4
SENTENCE = (1.0, 1.0, nan, nan)  # nothing here tells good fluency or prosody from bad


def make_lessons(recordings: Sequence[Recording], data: Path, work: Path) -> Iterator[Lesson]:
    augmenter, texts = read_augmenter(data), []
    teacher, weak = (
        Teacher(NeuralModel(work / f"{name}-ar.onnx"), "ar", augmenter, texts)
        for name in ("encoder", "weak")
    )
    readings = [(r, words) for r in recordings if (words := teacher.words(r))]
    texts += [scripts.native_script(words, r.prompt).tokens for r, words in readings]
    rng = augmenter.rng
    for recording, words in PASSES * readings:
        for first, last in teacher.excerpts(words):
            samples, _ = augmenter.apply(clip(recording, words, first, last), rng.uniform(0.9, 1.5))
            if rng.random() < DOUBLY_AUGMENTED_SHARE:
                samples, _ = augmenter.apply(samples, 1)
            script = scripts.native_script(words[first:last], recording.prompt)
            script = replace(script, sentence=SENTENCE, verbatim=True)
            listener = weak if rng.random() < WEAK_SHARE else teacher
            yield from listener.with_errors(samples, recording.speaker, script)


def main(data: Path, work: Path) -> None:
    taught = list(make_lessons(read_recitations(data).tuning, data, work))
    torch.set_num_threads(1)
    members = [
        fit_scorer(taught, lambda _: WEIGHTS, epochs=EPOCHS, seed=seed, uses_vectors=False)
        for seed in range(MEMBERS)
    ]
    export_scorer(Committee(members), taught[0], work / "scorer-ar.onnx")


if __name__ == "__main__":
    run(main, __doc__)
