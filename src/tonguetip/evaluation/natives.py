"""Verdicts on correct readings, and on the same readings with errors planted in their texts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tonguetip.audio import Audio
from tonguetip.evaluation.figures import Assess, Figure, mean, share
from tonguetip.formats import Utterance
from tonguetip.phonetics import inventory
from tonguetip.results import AssessedWord, Assessment
from tonguetip.segments import SAMPLE_RATE
from tonguetip.text import Pronunciation

NEAR_PAIRS = "s/θ l/ɹ v/w i/ɪ z/ð d/ð f/θ s/ʃ s/z f/v p/b t/d k/ɡ m/n n/ŋ tʃ/ʃ ɛ/æ u/ʊ ɑ/ʌ eɪ/ɛ"
_SWAPS_PER_READING = 6
_WORD_CHANGES_PER_READING = 3


@dataclass(frozen=True)
class _Reading:
    audio: Audio
    result: Assessment
    words: list[AssessedWord]

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]


def native_figures(utterances: Iterable[Utterance], assess: Assess, *, seed: int = 0) -> list[Figure]:
    """Figures for readings that are taken to be correct."""
    readings = []
    for utterance in utterances:
        audio = utterance.read(rate=SAMPLE_RATE)
        result = assess(audio, utterance.text)
        readings.append(_Reading(audio, result, _expected_words(result)))
    rng = np.random.default_rng(seed)
    return [*_as_read(readings), *_swaps(readings, assess, rng), *_word_changes(readings, assess, rng)]


def _expected_words(result: Assessment) -> list[AssessedWord]:
    return [word for word in result.words if word.status in ("spoken", "omitted")]


def _as_read(readings: Sequence[_Reading]) -> Iterator[Figure]:
    words = [word for reading in readings for word in reading.words]
    verdicts = [phone.verdict for word in words for phone in word.phones]
    yield share("correct phones rejected", (verdict == "reject" for verdict in verdicts))
    yield share("correct phones accepted", (verdict == "accept" for verdict in verdicts))
    yield share("correct stress rejected", (w.stress.verdict == "reject" for w in words if w.stress))
    yield mean("total score", [reading.result.scores.total or 0 for reading in readings], "points")
    yield share(
        "readings with a word falsely omitted, inserted or repeated",
        (any(word.status != "spoken" for word in reading.result.words) for reading in readings),
    )
    yield share(
        "readings with a sound falsely added",
        (any(word.insertions for word in reading.words) for reading in readings),
    )


def _possible_swaps(reading: _Reading) -> Iterator[tuple[int, int, Pronunciation]]:
    """Each near swap, as word, position and new phones; but not one that English allows."""
    pairs = [pair.split("/")[::way] for pair in NEAR_PAIRS.split() for way in (1, -1)]
    for index, word in enumerate(reading.words):
        said = Pronunciation(*map(tuple, zip(*((p.phone, p.stress) for p in word.phones), strict=True)))
        for at, phone in enumerate(said.phones):
            for way in (said.spliced(at, at + 1, other) for own, other in pairs if own == phone):
                if phone not in inventory("en").allowed(way.phones, way.stress)[at]:
                    yield index, at, way


def _swaps(readings: Sequence[_Reading], assess: Assess, rng: np.random.Generator) -> Iterator[Figure]:
    swapped, named, neighbours = [], [], []
    for reading in readings:
        possible = list(_possible_swaps(reading))
        for choice in rng.permutation(len(possible))[:_SWAPS_PER_READING]:
            index, at, way = possible[choice]
            texts = reading.texts
            texts[index] = way.fixing(texts[index])
            phones = _expected_words(assess(reading.audio, " ".join(texts)))[index].phones
            swapped.append(phones[at])
            spoken = reading.words[index].phones[at].phone
            named.append(phones[at].verdict == "reject" and phones[at].heard == spoken)
            neighbours += [*phones[max(at - 1, 0) : at], *phones[at + 1 : at + 2]]
    yield share("swapped phone rejected", (phone.verdict == "reject" for phone in swapped))
    yield share("swapped phone rejected, and the spoken one named", named)
    yield share("swapped phone accepted", (phone.verdict == "accept" for phone in swapped))
    yield mean("swapped phone's score", [phone.score or 0 for phone in swapped], "points")
    yield share("its neighbours rejected", (phone.verdict == "reject" for phone in neighbours))
    yield mean("its neighbours' score", [phone.score or 0 for phone in neighbours], "points")


def _word_changes(
    readings: Sequence[_Reading], assess: Assess, rng: np.random.Generator
) -> Iterator[Figure]:
    """Words are drawn as they occur, so short ones such as "a" and "the" are common."""
    mismatched, omitted, inserted = [], [], []
    for reading in readings:
        texts = reading.texts
        others = [other.texts for other in readings if other.texts != texts]
        for _ in range(_WORD_CHANGES_PER_READING if others and len(texts) > 1 else 0):
            other = others[rng.integers(len(others))]
            mismatched.append(assess(reading.audio, " ".join(other)).status == "mismatch")
            at, unread = rng.integers(len(texts) + 1), other[rng.integers(len(other))]
            result = assess(reading.audio, " ".join([*texts[:at], unread, *texts[at:]]))
            omitted.append(_is_omitted(result, unread))
            at = rng.integers(len(texts))
            result = assess(reading.audio, " ".join([*texts[:at], *texts[at + 1 :]]))
            inserted.append(_is_inserted(result, reading.words[at]))
    yield share("another sentence's text gives mismatch", mismatched)
    yield share("an unread word is omitted", omitted)
    yield share("an extra word is inserted", inserted)


def _is_omitted(result: Assessment, text: str) -> bool:
    return result.status == "ok" and any(w.status == "omitted" and w.text == text for w in result.words)


def _is_inserted(result: Assessment, extra: AssessedWord) -> bool:
    """Whether an inserted word overlaps the one that was taken out of the text."""
    return any(
        word.status == "inserted"
        and (word.start or 0) < (extra.end or 0)
        and (extra.start or 0) < (word.end or 0)
        for word in result.words
    )
