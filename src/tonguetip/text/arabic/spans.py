"""Which letters of a word, however it is spelled, stand for each of its phones."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from tonguetip.text.arabic.script import DAGGER, HAMZA_MARKS, HAMZAS, SMALL_WAW, SMALL_YA, TATWEEL

Span = tuple[int, int]

_SEATED = DAGGER + HAMZA_MARKS
_YAS = "يى\N{ARABIC LETTER FARSI YEH}" + SMALL_YA
_PLAIN = "بb ثθ جdʒ حħ خx دd ذð زz شʃ صsˤ ضdˤ طtˤ ظðˤ عʕ غɣ فf قq"
_WRITTEN_AS = {pair[1:]: pair[0] for pair in _PLAIN.split()} | {
    phone: letters
    for phones, letters in {
        "ʔ": f"{HAMZAS}{HAMZA_MARKS}اٱآ",
        "t": "تة",
        "h": "هة\N{ARABIC LETTER HEH DOACHASHMEE}\N{ARABIC LETTER HEH GOAL}",
        "k": "ك\N{ARABIC LETTER KEHEH}",
        "s": "سص",
        "r rˤ": "ر",
        "l lˤ": "ل",
        "m": "م",
        "mː": "من",
        "n nː ŋ": "ن",
        "w w̃ uː": f"و{SMALL_WAW}",
        "j j̃ iː": _YAS,
        "aː aˤː": f"اآى{DAGGER}",
    }.items()
    for phone in phones.split()
}
_MOST_PAIRS = 2_000  # of a letter and a phone; no real word comes near


@lru_cache(maxsize=16_384)
def letter_spans(word: str, phones: tuple[str, ...]) -> tuple[Span, ...]:
    """For each phone, the characters ``start:stop`` of its letter with that letter's marks.

    A phone with no letter of its own, such as a short vowel, goes with the phone before it.
    """
    letters = _letters(word)
    if not letters or len(letters) * len(phones) > _MOST_PAIRS:
        return ((0, len(word)),) * len(phones)
    befores = ("", *phones)
    wanted = [_WRITTEN_AS.get(p, "") * (p != b) for p, b in zip(phones, befores, strict=False)]
    matches = _longest_match(wanted, [base for base, _ in letters])
    spans = [letters[0][1]]
    for index in range(len(phones)):
        spans.append(letters[matches[index]][1] if index in matches else spans[-1])
    return tuple(spans[1:])


def _letters(word: str) -> list[tuple[str, Span]]:
    """Each letter and its span. One that is written as a mark takes in the letter under it."""
    kinds = "".join(
        "s" if c in _SEATED else "l" if c.isalpha() and c != TATWEEL else "." for c in word
    )
    return [
        (unicodedata.normalize("NFKC", word[at])[0], (cluster.start(), cluster.end()))
        for cluster in re.finditer("l[^l]*", kinds)
        for at in range(*cluster.span())
        if kinds[at] != "."
    ]


def _longest_match(wanted: Sequence[str], letters: Sequence[str]) -> dict[int, int]:
    """The most pairs of a phone and a letter, in order; the earliest phones and latest letters."""
    row: list[dict[int, int]] = [{}] * (len(letters) + 1)
    for index, choices in enumerate(wanted):
        above, row = row, [{}]
        for at, letter in enumerate(letters):
            paired = {**above[at], index: at} if letter in choices else {}
            row.append(max(above[at + 1], paired, row[at], key=len))
    return row[-1]
