"""From one typed token to the phrases it may stand for. A phrase is words with spaces between.

A letter's name is written with a full stop, as in the dictionary: "u. s. a.".
"""

import re
import unicodedata

from tonguetip.errors import TextError
from tonguetip.text.english import numbers
from tonguetip.text.english.dictionary import alternatives, table
from tonguetip.text.english.numbers import AMOUNT, CURRENCY, join
from tonguetip.text.english.vocabulary import known, listed
from tonguetip.text.lexicon import Lexicon
from tonguetip.text.tokens import script_of

MAX_ACRONYM = 5

_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "th", "þ": "th", "ı": "i", "⁄": "/"}
)
_PART = (
    rf"\d+(?:st|nd|rd|th|'?s)(?![a-z])|\d\d?:\d\d(?!\d)|\d/\d(?!\d)"
    rf"|{CURRENCY}?(?=\d){AMOUNT}|[a-z]+(?:'[a-z]+)*|."
)


def plain(word: str) -> str:
    """A folded word without accents, ligatures or special forms of digits."""
    return word if word.isascii() else "".join(map(_plain_character, word)).strip()


def short_form(section: str, word: str) -> list[str]:
    """What a word stands for in one section of the table of abbreviations."""
    return alternatives(table("abbreviations")[section].get(word))


def spelled(word: str) -> str:
    """A word letter by letter."""
    return " ".join(f"{letter}." for letter in word if letter.isalpha())


def expand(word: str, lexicon: Lexicon | None) -> list[str]:
    """The phrases for a plain word, whatever its neighbours."""
    if re.fullmatch("[a-z]+(?:'[a-z]+)*", word):
        return short_form("always", word) or _letters(word, lexicon)
    if re.fullmatch(r"(?:[a-z]\.)+[a-z](?:\.?'s)?", word):
        return short_form("always", word) or [_initials(word)]
    if phrases := numbers.say(word) or short_form("always", word):
        return phrases
    parts = re.findall(_PART, word)
    said = [
        _part(*three, lexicon) for three in zip(["", *parts], parts, [*parts[1:], ""], strict=False)
    ]
    return [word] * bool(listed(word, lexicon)) + [phrase for phrase in join(*said) if phrase]


def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    if character in "²³":
        return character
    decomposed = unicodedata.normalize("NFKD", character).lower().translate(_LETTERS)
    bare = "".join(part for part in decomposed if not unicodedata.combining(part))
    return f" {bare}" if "/" in bare and character.isnumeric() else bare


def _initials(word: str) -> str:
    letters, mark, _ = word.partition("'s")
    return spelled(letters).removesuffix("." * bool(mark)) + mark


def _letters(word: str, lexicon: Lexicon | None) -> list[str]:
    """A word that nobody lists may be an acronym: surely so without a vowel."""
    stem = word.removesuffix("'s")
    if known(word, lexicon):
        return [word]
    if not re.search("[aeiouy]", stem):
        plural = [_initials(f"{word[:-1]}'s")] * (stem == word and word.endswith("s"))
        return [_initials(word), *plural]
    return [word] + [_initials(word)] * (len(stem) < MAX_ACRONYM)


def _part(previous: str, part: str, following: str, lexicon: Lexicon | None) -> list[str]:
    """One part of a compound such as "COVID-19", "5km", "AT&T" or "3:30pm"."""
    follows_number = previous[-1:].isdigit() or previous == "°"
    if part[0].isascii() and part[0].isalpha():
        names = [f"{part}."] if len(part) == 1 and part != "a" else expand(part, lexicon)
        in_code = len(part) <= 3 and any(n == "&" or n[:1].isdigit() for n in (previous, following))
        return short_form("units", part) * follows_number + names + [spelled(part)] * in_code
    if part == "." and len(previous) == 1 and previous.isalpha():
        return ["", "dot"]
    if phrases := numbers.say(part):
        return phrases[:4]
    if follows_number and following[:1].isdigit() and (link := short_form("links", part)):
        return link
    if phrases := short_form("signs", part):
        return phrases
    if part.isalpha():
        raise TextError(f"it has the {script_of(part)} letter {part!r}")
    if part.isnumeric() or unicodedata.category(part[0]) == "Sc":
        raise TextError(f"it has the sign {part!r}")
    return [""]
