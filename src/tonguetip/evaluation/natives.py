"""Verdicts on correct readings, and on the same readings with errors planted in their texts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from tonguetip.evaluation.figures import Assess, Figure, mean, share
from tonguetip.formats import Utterance
from tonguetip.phonetics import inventory
from tonguetip.results import AssessedWord, Assessment
from tonguetip.segments import SAMPLE_RATE
from tonguetip.text import Pronunciation

NEAR_PAIRS = "s/θ l/ɹ v/w i/ɪ z/ð d/ð f/θ s/ʃ s/z f/v p/b t/d k/ɡ m/n n/ŋ tʃ/ʃ ɛ/æ u/ʊ ɑ/ʌ eɪ/ɛ"
_SWAPS_PER_READING = 6
_WORD_CHANGES_PER_READING = 3

_Case = tuple[str, float]  # a figure's name, and a score or whether something held


@dataclass(frozen=True)
class _Reading:
    assess: Callable[[str], Assessment]
    result: Assessment
    words: list[AssessedWord]

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]


def native_figures(
    utterances: Iterable[Utterance], assess: Assess, *, seed: int = 0
) -> list[Figure]:
    """Figures for readings that are taken to be correct."""
    rng = np.random.default_rng(seed)
    cases: dict[str, list[float]] = defaultdict(list)
    texts: list[list[str]] = []
    for utterance in utterances:
        audio = utterance.read(rate=SAMPLE_RATE)
        result = assess(audio, utterance.text)
        reading = _Reading(partial(assess, audio), result, _expected_words(result))
        others = [text for text in texts if text != reading.texts]
        for name, value in chain(
            _as_read(reading), _swaps(reading, rng), _word_changes(reading, others, rng)
        ):
            cases[name].append(value)
        texts.append(reading.texts)
    return [
        mean(name, values, "points") if name.endswith("score") else share(name, map(bool, values))
        for name, values in cases.items()
    ]


def _expected_words(result: Assessment) -> list[AssessedWord]:
    return [word for word in result.words if word.status in ("spoken", "omitted")]


def _as_read(reading: _Reading) -> Iterator[_Case]:
    for word in reading.words:
        for phone in word.phones:
            yield "correct phones rejected", phone.verdict == "reject"
            yield "correct phones accepted", phone.verdict == "accept"
        if word.stress:
            yield "correct stress rejected", word.stress.verdict == "reject"
    yield "total score", reading.result.scores.total or 0
    strayed = any(word.status != "spoken" for word in reading.result.words)
    yield "readings with a word falsely omitted, inserted or repeated", strayed
    yield "readings with a sound falsely added", any(word.insertions for word in reading.words)


def _possible_swaps(reading: _Reading) -> Iterator[tuple[int, int, Pronunciation]]:
    """Each near swap, as word, position and new phones; but not one that English allows."""
    pairs = [pair.split("/")[::way] for pair in NEAR_PAIRS.split() for way in (1, -1)]
    for index, word in enumerate(reading.words):
        said = Pronunciation(
            *map(tuple, zip(*((p.phone, p.stress) for p in word.phones), strict=True))
        )
        for at, phone in enumerate(said.phones):
            for way in (said.spliced(at, at + 1, other) for own, other in pairs if own == phone):
                if phone not in inventory("en").allowed(way.phones, way.stress)[at]:
                    yield index, at, way


def _swaps(reading: _Reading, rng: np.random.Generator) -> Iterator[_Case]:
    possible = list(_possible_swaps(reading))
    for choice in rng.permutation(len(possible))[:_SWAPS_PER_READING]:
        index, at, way = possible[choice]
        texts = reading.texts
        texts[index] = way.fixing(texts[index])
        phones = _expected_words(reading.assess(" ".join(texts)))[index].phones
        rejected, spoken = phones[at].verdict == "reject", reading.words[index].phones[at].phone
        yield "swapped phone rejected", rejected
        yield (
            "swapped phone rejected, and the spoken one named",
            rejected and phones[at].heard == spoken,
        )
        yield "swapped phone accepted", phones[at].verdict == "accept"
        yield "swapped phone's score", phones[at].score or 0
        for neighbour in (*phones[max(at - 1, 0) : at], *phones[at + 1 : at + 2]):
            yield "its neighbours rejected", neighbour.verdict == "reject"
            yield "its neighbours' score", neighbour.score or 0


def _word_changes(
    reading: _Reading, others: Sequence[list[str]], rng: np.random.Generator
) -> Iterator[_Case]:
    """Words are drawn as they occur, so short ones such as "a" and "the" are common."""
    texts = reading.texts
    for _ in range(_WORD_CHANGES_PER_READING if others and len(texts) > 1 else 0):
        other = others[int(rng.integers(len(others)))]
        result = reading.assess(" ".join(other))
        yield "another sentence's text gives mismatch", result.status == "mismatch"
        at, unread = rng.integers(len(texts) + 1), other[rng.integers(len(other))]
        result = reading.assess(" ".join([*texts[:at], unread, *texts[at:]]))
        yield "an unread word is omitted", _is_omitted(result, unread)
        at = rng.integers(len(texts))
        result = reading.assess(" ".join([*texts[:at], *texts[at + 1 :]]))
        yield "an extra word is inserted", _is_inserted(result, reading.words[at])


def _is_omitted(result: Assessment, text: str) -> bool:
    return result.status == "ok" and any(
        w.status == "omitted" and w.text == text for w in result.words
    )


def _is_inserted(result: Assessment, extra: AssessedWord) -> bool:
    """Whether an inserted word overlaps the one that was taken out of the text."""
    return any(
        word.status == "inserted"
        and (word.start or 0) < (extra.end or 0)
        and (extra.start or 0) < (word.end or 0)
        for word in result.words
    )
