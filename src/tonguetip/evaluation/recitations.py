"""Verdicts on correct recitations, and on the same ones with a letter of the text swapped."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

import numpy as np

from tonguetip.acoustics.model import AcousticModel
from tonguetip.acoustics.phone_loop import free_phones
from tonguetip.articulation.sets import near_pairs
from tonguetip.evaluation.figures import Assess, Case, Figure, tally
from tonguetip.evaluation.natives import Reading, as_read, swap_cases
from tonguetip.formats import Utterance
from tonguetip.segments import SAMPLE_RATE

_SOUNDS = "صsˤ سs طtˤ تt ضdˤ دd قq كk حħ هh عʕ ءʔ أʔ إʔ ذð زz ثθ غɣ خx"
_PHONES = {pair[0]: pair[1:] for pair in _SOUNDS.split()}
_LETTERS = {phone: letter for letter, phone in reversed(_PHONES.items())}
_SWAPS_PER_READING = 3


def recitation_figures(
    utterances: Iterable[Utterance], assess: Assess, model: AcousticModel, *, seed: int = 0
) -> list[Figure]:
    """Figures for recitations that are taken to be correct. ``model`` is that of ``assess``."""
    rng, cases = np.random.default_rng(seed), list[Case]()
    for utterance in utterances:
        audio = utterance.read(rate=SAMPLE_RATE)
        reading = Reading.of(assess, audio, utterance.text)
        lang = reading.result.lang
        free = free_phones(model.listen(audio.samples, lang).log_likelihoods, model.states(lang))
        heard = [phone for phone, _, _ in free]
        cases += chain(_phone_errors(reading, heard), as_read(reading), _swaps(reading, rng))
    return tally(cases)


def edit_distance(truth: Sequence[str], heard: Sequence[str]) -> int:
    """The fewest substitutions, deletions and insertions that turn one into the other."""
    row = list(range(len(heard) + 1))
    for count, expected in enumerate(truth, 1):
        above, row = row, [count]
        for at, phone in enumerate(heard):
            row.append(min(above[at] + (phone != expected), above[at + 1] + 1, row[at] + 1))
    return row[-1]


def _phone_errors(reading: Reading, heard: Sequence[str]) -> Iterator[Case]:
    """Against the forms of the words that were said. A doubled consonant counts once."""
    said = (p.phone for w in reading.result.words if w.status != "inserted" for p in w.phones)
    truth, found = ([phone for phone, _ in groupby(phones)] for phones in (said, heard))
    rate = edit_distance(truth, found) / len(truth)
    yield from [("phone error rate with a free phone loop", rate)] * len(truth)


def _possible_swaps(reading: Reading) -> Iterator[tuple[int, str, str]]:
    """Each word, with a letter that it has once and that is sounded, and a near letter."""
    pairs = near_pairs(reading.result.lang)
    for index, word in enumerate(reading.words):
        letters = [letter for letter in word.text if letter in _PHONES]
        sounds = [_PHONES[letter] for letter in letters]
        said = {phone.phone for phone in word.phones}
        for letter, sound in zip(letters, sounds, strict=True):
            others = [other for own, other in pairs if own == sound and other not in said]
            if sounds.count(sound) == 1 and sound in said:
                yield from ((index, letter, _LETTERS[other]) for other in others)


def _swaps(reading: Reading, rng: np.random.Generator) -> Iterator[Case]:
    possible = list(_possible_swaps(reading))
    for choice in rng.permutation(len(possible))[:_SWAPS_PER_READING]:
        index, letter, other = possible[choice]
        texts = reading.texts
        texts[index] = texts[index].replace(letter, other)
        words = reading.against(texts).words
        phones = next(word.phones for word in words if word.text == texts[index])
        places = [at for at, phone in enumerate(phones) if phone.phone == _PHONES[other]]
        if places:  # else the new letter merges into a neighbour
            yield from swap_cases(phones, places, _PHONES[letter])
