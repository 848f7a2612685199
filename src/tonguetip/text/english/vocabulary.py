"""The pronunciations of one word: listed, derived from a listed word, or guessed."""

import re
from dataclasses import dataclass

from tonguetip.text.english.dictionary import look_up, parse_phones, table
from tonguetip.text.english.endings import sounds, stems
from tonguetip.text.given import parse_for
from tonguetip.text.lexicon import Lexicon
from tonguetip.text.prompt import Pronunciation, Source


@dataclass(frozen=True, slots=True)
class Entry:
    """A word's pronunciations, and where they came from."""

    pronunciations: tuple[Pronunciation, ...]
    source: Source


def listed(word: str, lexicon: Lexicon | None) -> Entry | None:
    """The lexicon's entry, or else the dictionary's under this spelling or the American one."""
    if lexicon and word in lexicon.entries:
        return Entry(parse_for(word, lexicon.entries[word], lang="en"), "lexicon")
    if ways := look_up(word):
        return Entry(ways, "dictionary")
    respelled = word
    for british, american in table("variants")["spellings"].items():
        respelled = re.sub(british, american, respelled)
        if ways := look_up(re.sub(british, american, word)) or look_up(respelled):
            return Entry(ways, "dictionary")
    return None


def known(word: str, lexicon: Lexicon | None) -> Entry | None:
    """A listed word, or one with a regular ending."""
    if entry := listed(word, lexicon):
        return entry
    for stem, ending in stems(word):
        if entry := listed(stem, lexicon):
            return _inflect(entry, ending)
    return None


def pronounce(word: str, lexicon: Lexicon | None) -> Entry:
    """The entry of any word made of a to z and apostrophes."""
    entry = known(word, lexicon)
    if entry and entry.source != "guessed":
        return entry
    if word.endswith("'s"):
        return _inflect(pronounce(word[:-2], lexicon), "'s")
    from tonguetip.text.english.letter_to_sound import guess  # Only now is numpy needed.

    guesses = tuple(parse_phones(way.split()) for way in guess(word))
    derived = entry.pronunciations if entry else ()
    return Entry(tuple(dict.fromkeys(derived + guesses)), "guessed")


def _inflect(entry: Entry, ending: str) -> Entry:
    ways = (
        way + parse_phones(sound.split())
        for way in entry.pronunciations
        for sound in sounds(ending, way.phones[-1])
    )
    # Other endings may change the stem or be no ending at all, as in the name "Wagner".
    sure = entry.source == "lexicon" or "'" in ending or ending in ("s", "es")
    return Entry(tuple(dict.fromkeys(ways)), entry.source if sure else "guessed")
