"""The whole chain, from a recording and its prompt to an alignment or an assessment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tonguetip.acoustics.model import AcousticModel
from tonguetip.acoustics.neural import Encoded
from tonguetip.assessment.evidence import Evidence, gather, passages
from tonguetip.assessment.reading import Attempt, Sound, follow, has_speech, unread
from tonguetip.assessment.scorer import SENTENCE_SCORES, Opinion, Scorer
from tonguetip.assessment.verdicts import judge_phones, judge_stress, percent
from tonguetip.audio import Audio
from tonguetip.audio.pitch import pitch
from tonguetip.errors import ModelError
from tonguetip.results import (
    Alignment,
    AssessedPhone,
    AssessedWord,
    Assessment,
    Phone,
    Scores,
    Status,
    Word,
    WordStatus,
)
from tonguetip.segments import frame_count, seconds
from tonguetip.text import Prompt

MISMATCH_FROM = 0.5
_LEAST_MATCHING_SHARE = 0.25
_LEAST_FOUND_SHARE = 0.5


@dataclass(frozen=True)
class _Passage:
    attempts: list[Attempt]
    evidence: Evidence
    opinion: Opinion


@dataclass(frozen=True)
class _Hearing:
    status: Status
    attempts: list[Attempt]
    passages: Sequence[_Passage] = ()


@dataclass(frozen=True)
class Listener:
    """An acoustic model, with a scorer for each language that it can assess."""

    model: AcousticModel
    scorers: Mapping[str, Scorer]

    def align(self, audio: Audio, prompt: Prompt) -> Alignment:
        """Time the words and phones of audio at ``SAMPLE_RATE``."""
        heard = self._hear(audio, prompt)
        words = tuple(
            Word(
                *_heading(a, prompt),
                tuple(Phone(*_timed(s)) for s in a.sounds),
                _guessed(a, prompt),
            )
            for a in heard.attempts
        )
        return Alignment(heard.status, prompt.lang, round(audio.duration, 4), words)

    def assess(self, audio: Audio, prompt: Prompt) -> Assessment:
        """Time and judge the words and phones of audio at ``SAMPLE_RATE``."""
        self.check_can_assess(prompt.lang)
        heard = self._hear(audio, prompt)
        duration = round(audio.duration, 4)
        if heard.status != "ok":
            words = tuple(_unjudged(attempt, prompt, score=None) for attempt in heard.attempts)
            return Assessment(heard.status, prompt.lang, duration, words)
        words = tuple(word for passage in heard.passages for word in self._judged(passage, prompt))
        return Assessment("ok", prompt.lang, duration, words, _scores(heard, prompt))

    def check_can_assess(self, lang: str | None = None) -> None:
        """Raise `ModelError` unless there is a scorer for the language, or for any."""
        if not self.scorers or (lang and lang not in self.scorers):
            raise ModelError("this model has no scorer: it can align, but not assess")

    def _hear(self, audio: Audio, prompt: Prompt) -> _Hearing:
        states = self.model.states(prompt.lang)
        if not frame_count(len(audio.samples)) or not audio.samples.any():
            return _Hearing("no_speech", unread(prompt))
        frames = self.model.listen(audio.samples, prompt.lang)
        if not has_speech(frames.log_likelihoods):
            return _Hearing("no_speech", unread(prompt))
        attempts = follow(prompt, frames.log_likelihoods, states)
        scored = []
        if isinstance(frames, Encoded) and (scorer := self.scorers.get(prompt.lang)):
            f0 = pitch(audio.samples)
            for passage in passages(attempts):
                evidence = gather(passage, frames, f0, states)
                scored.append(_Passage(passage, evidence, scorer.judge(evidence)))
        if _scorer_sees_text(scored) if scored else _path_holds_text(attempts):
            return _Hearing("ok", attempts, scored)
        return _Hearing("mismatch", unread(prompt))

    def _judged(self, passage: _Passage, prompt: Prompt) -> Iterator[AssessedWord]:
        evidence, opinion = passage.evidence, passage.opinion
        sounds = [sound for word in passage.attempts if word.is_judged for sound in word.sounds]
        phones = judge_phones(
            sounds, evidence, opinion, self.model.states(prompt.lang), prompt.lang
        )
        first, stresses = 0, iter(evidence.stress)
        for word in passage.attempts:
            if not word.is_judged:
                yield _unjudged(word, prompt, score=0 if word.status == "omitted" else None)
                continue
            yield AssessedWord(
                *_heading(word, prompt),
                tuple(islice(phones, len(word.sounds))),
                _guessed(word, prompt),
                score=percent(opinion.word_scores[first]),
                stress=judge_stress(next(stresses), float(opinion.wrong_stress[first])),
                insertions=tuple(Phone(*_timed(sound)) for sound in word.added),
            )
            first += len(word.sounds)


def _scorer_sees_text(scored: Sequence[_Passage]) -> bool:
    matching = [passage.opinion.mismatch < MISMATCH_FROM for passage in scored]
    return bool(np.average(matching, weights=_sizes(scored)) >= _LEAST_MATCHING_SHARE)


def _path_holds_text(attempts: Sequence[Attempt]) -> bool:
    """For a model with no scorer: were enough phones found, of those expected or of those heard?"""
    found = sum(sound.found for attempt in attempts for sound in attempt.sounds)
    expected, heard = (
        sum(len(attempt.sounds) for attempt in attempts if attempt.status != absent)
        for absent in ("inserted", "omitted")
    )
    return found > _LEAST_FOUND_SHARE * min(expected, heard)


def _sizes(scored: Sequence[_Passage]) -> list[int]:
    return [len(passage.evidence.expected) for passage in scored]


def _scores(heard: _Hearing, prompt: Prompt) -> Scores:
    """The passages' scores, weighted by length. Words left out lower the total."""
    sentences = [passage.opinion.sentence for passage in heard.passages]
    means = np.average(sentences, axis=0, weights=_sizes(heard.passages))
    shares = dict(zip(SENTENCE_SCORES, means, strict=True))
    shares["completeness"] = sum(a.status == "spoken" for a in heard.attempts) / len(prompt.words)
    shares["total"] *= shares["completeness"]
    return Scores(**{name: percent(share) for name, share in shares.items()})


def _unjudged(attempt: Attempt, prompt: Prompt, *, score: int | None) -> AssessedWord:
    phones = tuple(
        AssessedPhone(*_timed(sound), score=score, verdict=None if score is None else "repeat")
        for sound in attempt.sounds
    )
    return AssessedWord(*_heading(attempt, prompt), phones, _guessed(attempt, prompt), score)


def _heading(
    attempt: Attempt, prompt: Prompt
) -> tuple[str, WordStatus, float | None, float | None]:
    text = "" if attempt.index is None else prompt.words[attempt.index].text
    return text, attempt.status, _timed(attempt.sounds[0])[1], _timed(attempt.sounds[-1])[2]


def _timed(sound: Sound) -> tuple[str, float | None, float | None, int | None]:
    if not sound.end:
        return sound.phone, None, None, sound.stress
    return sound.phone, seconds(sound.start), seconds(sound.end), sound.stress


def _guessed(attempt: Attempt, prompt: Prompt) -> bool:
    return attempt.index is not None and prompt.words[attempt.index].source == "guessed"
