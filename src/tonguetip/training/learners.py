"""speechocean762's phones against the dictionary's.

The corpus follows a British-leaning lexicon with its own habits: one symbol, AH0, for the vowels of
"but", "not" and "the", and no stress on words of one syllable.
"""

from difflib import SequenceMatcher

from tonguetip.formats import ScoredWord
from tonguetip.phonetics import inventory
from tonguetip.text import Pronunciation, read_prompt

_STANDS_FOR = {"ə": "ʌ ɑ ɔ", "ʌ": "ə ɑ ɔ", "ɚ": "ɝ", "ɝ": "ɚ", "ʊ": "u"}


def corpus_phones(word: ScoredWord) -> tuple[str, ...]:
    """The word's phones as the corpus gives them."""
    return tuple(inventory("en").parse(symbol)[0] for symbol in word.phones)


def correspondence(ours: tuple[str, ...], theirs: tuple[str, ...]) -> dict[int, int]:
    """Which position of ``theirs`` answers to each of ``ours``. Any vowel answers to a vowel."""
    english = inventory("en")
    a, b = (["V" if english.is_vowel(p) else p for p in phones] for phones in (ours, theirs))
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    return {i + k: j + k for i, j, size in blocks for k in range(size)}


def as_spoken(word: ScoredWord) -> Pronunciation:
    """The corpus's phones, one for one, with ambiguous vowels and stress from the dictionary."""
    phones = corpus_phones(word)
    citation = read_prompt(word.text).words[0].readings[0][0].pronunciations
    entry = max(citation, key=lambda variant: _likeness(phones, variant.phones))
    spoken = list(phones)
    stress: list[int | None] = [None] * len(phones)
    for ours, theirs in correspondence(phones, entry.phones).items():
        stress[ours] = entry.stress[theirs]
        if entry.phones[theirs] in _STANDS_FOR.get(phones[ours], "").split():
            spoken[ours] = entry.phones[theirs]
    return Pronunciation(tuple(spoken), tuple(stress))


def _likeness(ours: tuple[str, ...], theirs: tuple[str, ...]) -> float:
    alike = [
        theirs[j] == ours[i] or theirs[j] in _STANDS_FOR.get(ours[i], "").split()
        for i, j in correspondence(ours, theirs).items()
    ]
    return len(alike) + sum(alike) - len(theirs)
