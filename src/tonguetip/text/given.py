"""Phones as a user or a dictionary gives them."""

from collections.abc import Iterable

from tonguetip.errors import TextError
from tonguetip.phonetics import inventory
from tonguetip.text.prompt import Pronunciation


def parse_phones(symbols: Iterable[str], *, lang: str) -> Pronunciation:
    """Symbols, in any spelling that the language's inventory knows, as a pronunciation."""
    word = inventory(lang).parse_word(symbols)
    if not word:
        raise TextError("there is a stress mark but no phone")
    phones, stress = zip(*word, strict=True)
    return Pronunciation(phones, stress)


def parse_for(word: str, ways: Iterable[Iterable[str]], *, lang: str) -> tuple[Pronunciation, ...]:
    """Phones that a user gave for a word, which an error then names."""
    try:
        return tuple(dict.fromkeys(parse_phones(way, lang=lang) for way in ways))
    except TextError as error:
        raise TextError(f"in the phones given for {word!r}: {error}") from None
