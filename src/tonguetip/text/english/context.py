"""Readings that depend on a token's punctuation and neighbours: "No. 5", "May 5", "$5 million"."""

import re
from dataclasses import dataclass

from tonguetip.text.english import numbers
from tonguetip.text.english.dictionary import alternatives, table
from tonguetip.text.english.expansion import MAX_ACRONYM, expand, plain, short_form, spelled
from tonguetip.text.english.numbers import AMOUNT, CURRENCY, join
from tonguetip.text.english.vocabulary import known, listed
from tonguetip.text.lexicon import Lexicon
from tonguetip.text.tokens import Token, fold

_SCALES = ("thousand", "million", "billion", "trillion")
_INITIALS = r"(?:[a-z]\.)+[a-z]"
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {"x" * (value // 10) + _UNITS[value % 10]: value for value in range(1, 40)}


@dataclass(frozen=True, slots=True)
class Place:
    """A token in its text. Words are plain; a neighbour beyond punctuation is empty."""

    token: Token
    word: str
    previous: str
    following: str
    shouting: bool  # The whole text is in capitals, so they mark no acronym.


def interpret(place: Place, lexicon: Lexicon | None) -> tuple[str, list[str]]:
    """The word as typed, with any punctuation that belongs to it, and its phrases."""
    token = place.token
    if any(map(str.isdigit, place.word)):
        return _number(place, lexicon)
    phrases = _with_apostrophes(token, lexicon) + expand(place.word, lexicon)
    full = _abbreviation(place)
    has_stop = token.after[:1] == "." and token.after[:2] != ".."
    keeps_stop = has_stop and bool(
        full or re.fullmatch(_INITIALS, place.word) or short_form("always", place.word)
    )
    phrases = full + _money_scale(place) + _roman(place, _acronym(place, lexicon, phrases))
    if token.before == "/" and place.previous:
        phrases += _rate(place, phrases)
    return token.text + "." * keeps_stop, phrases


def _is_quantity(word: str) -> bool:
    return word[-1:].isdigit()


def _with_apostrophes(token: Token, lexicon: Lexicon | None) -> list[str]:
    """'em and goin', unless the marks are quotes: the bare word stays a reading too."""
    word, *marked = map(plain, token.spellings())
    elided = [form for form in marked if form.strip("'") == word and not form.endswith("s'")]
    return [form for form in elided if known(form, lexicon)]


def _abbreviation(place: Place) -> list[str]:
    word, numbered = place.word, place.following[:1].isdigit()
    if _is_quantity(place.previous) and (units := short_form("units", word)):
        return units
    if place.token.after != ".":
        return short_form("dates", word) if numbered or _is_quantity(place.previous) else []
    names = short_form("titles", word) + short_form("dates", word)
    if numbered:
        return short_form("numbered", word) + names
    return names if place.token.text.istitle() else []


def _acronym(place: Place, lexicon: Lexicon | None, phrases: list[str]) -> list[str]:
    """Capitals among small letters may be read as letters: "the WHO", "two NGOs"."""
    match = re.fullmatch(rf"([A-Z]{{2,{MAX_ACRONYM}}})(['’]?s)?", place.token.text)
    if place.shouting or not match:
        return phrases
    letters = spelled(match[1].lower())
    letters = letters[:-1] + "'s" if match[2] else letters
    is_word = len(match[1]) > 3 or listed(place.word, lexicon)
    return [*phrases, letters] if is_word else [letters, *phrases]


def _roman(place: Place, phrases: list[str]) -> list[str]:
    """Add the numeral of "World War II" or "Henry VIII"."""
    if place.word not in _ROMAN:
        return phrases
    value = _ROMAN[place.word]
    counted = place.previous in table("abbreviations")["counted"].split()
    if len(place.word) == 1 and not counted:
        return phrases
    numerals = numbers.cardinal(value) + join(["the", ""], numbers.ordinal(value))
    return phrases + numerals if place.word in ("i", "vi", "xi") else numerals + phrases


def _money_scale(place: Place) -> list[str]:
    """The currency of "$5 million" is said after the second word."""
    if place.word not in _SCALES or not re.match(CURRENCY, place.previous):
        return []
    names = table("abbreviations")["currencies"][place.previous[0]][0]
    return join([place.word], alternatives(names))


def _rate(place: Place, phrases: list[str]) -> list[str]:
    """The slash of "$5/day", "km/h" or "and/or"."""
    if _is_quantity(place.previous) or short_form("units", place.previous.lstrip("0123456789.")):
        return join(["per", "a", "an"], short_form("units", place.word)[1:2] or phrases[:1])
    return join(["slash"], phrases[:1])


def _number(place: Place, lexicon: Lexicon | None) -> tuple[str, list[str]]:
    text, word, before = place.token.text, place.word, place.token.before
    if before[-1:] == "." and before[-2:] != ".." and word[0].isdigit():
        text, word, before = f".{text}", f".{word}", before[:-1]
    phrases = expand(word, lexicon)
    if place.following in _SCALES and re.fullmatch(f"{CURRENCY}{AMOUNT}", word):
        phrases = numbers.amount(word[1:])
    elif re.fullmatch(r"\d/\d\d?", word) and place.previous.isdecimal():
        phrases = join(["and"], phrases[:4]) + phrases
    else:
        phrases = _day(place) + phrases
    if fold(before).lstrip("([\"“'") == "-" and not word[0].isalpha():
        return before[-1] + text, join(["minus", "negative", ""], phrases[:8])
    return text, phrases


def _day(place: Place) -> list[str]:
    """The 5 of "May 5" or "5th May"."""
    match = re.fullmatch(r"([0-2]?\d|3[01])(?:st|nd|rd|th)?", place.word)
    if match and _is_month(place.previous):
        return join(["", "the"], numbers.ordinal(int(match[1])))
    if match and _is_month(place.following):
        return join(["", "the"], numbers.ordinal(int(match[1])), ["of", ""])
    return []


def _is_month(word: str) -> bool:
    name, *_ = short_form("dates", word) or [word]
    return name in table("abbreviations")["months"].split()
