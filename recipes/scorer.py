"""Train the English scorer: python recipes/scorer.py DATA WORK

Run recipes/encoder.py with the same folders first. Each speaker is heard by an encoder that was not
trained on that speaker's labels. The result is WORK/scorer-en.onnx; with it, WORK is a model folder.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from english_data import EVERY_FOLD, Speech, read_augmenter, read_speech

from tonguetip.acoustics.neural import NeuralModel
from tonguetip.assessment.reading import follow
from tonguetip.audio.pitch import pitch
from tonguetip.segments import HOP
from tonguetip.training import scripts
from tonguetip.training.augment import Augmenter
from tonguetip.training.labels import Recording
from tonguetip.training.lessons import Lesson, lessons
from tonguetip.training.scripts import Script

MEMBERS = 4
EPOCHS = 6
NATIVE_RECORDINGS_PER_SPEAKER = 40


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

    def from_native(self, recording: Recording) -> Iterator[Lesson]:
        """Half of the excerpts are augmented, many of those to a child's pitch and formants."""
        for samples, plain in self._excerpts(recording):
            if self.rng.random() < 0.5:
                samples, _ = self.augmenter.apply(samples, self.rng.uniform(0.9, 1.3))
            planted = [scripts.with_errors(plain, self.rng, rate=rate) for rate in (0, 0.15, 0.4)]
            yield from self._teach(
                samples, recording.speaker, [plain, *planted, self._astray(plain)]
            )

    def _excerpts(self, recording: Recording) -> Iterator[tuple[np.ndarray, Script]]:
        """Runs of words as long as the sentences that people practise, cut at a pause if any."""
        heard = self.model.listen(recording.samples, "en").log_likelihoods
        words = follow(recording.prompt, heard, self.states)
        if any(word.status != "spoken" for word in words):
            return  # the transcript may be wrong
        ends = np.array([0] + [word.sounds[-1].end for word in words])
        starts = np.array([word.sounds[0].start for word in words] + [len(heard)])
        first = 0
        while first < len(words):
            cuts = np.arange(first + 1, min(first + self.rng.integers(4, 18), len(words)) + 1)
            last = cuts[(np.minimum(starts - ends, 15)[cuts] + cuts / 2).argmax()]
            script = scripts.native_script(words[first:last], recording.prompt)
            yield recording.samples[ends[first] * HOP : starts[last] * HOP], script
            first = last

    def _astray(self, script: Script) -> Script:
        """The script partly read, or another one."""
        drawn = self.rng.integers(len(self.texts), size=self.rng.choice([1, 1, 1, 2, 3]))
        others = [token for index in drawn for token in self.texts[index]]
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
        return {"planted": 0.3, "partial": 0.3, "plain": 0.7}.get(lesson.kind, 1.0)
    return 0.4


def main(data: Path, work: Path) -> None:
    pass
