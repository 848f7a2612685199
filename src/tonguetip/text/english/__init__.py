"""The English front end."""

from collections.abc import Sequence

from tonguetip.errors import TextError
from tonguetip.text.english.dictionary import look_up, parse_phones
from tonguetip.text.lexicon import Lexicon
from tonguetip.text.prompt import PromptWord, Source, Spoken
from tonguetip.text.tokens import Token, fold


def read_words(tokens: Sequence[Token], lexicon: Lexicon | None) -> list[PromptWord]:
    """The readings of each token."""
    words = []
    for token in tokens:
        key = fold(token.text)
        source: Source = "dictionary"
        ways = look_up(key)
        if token.fixed:
            ways, source = (parse_phones(token.fixed),), "fixed"
        elif lexicon and key in lexicon.entries:
            ways, source = tuple(map(parse_phones, lexicon.entries[key])), "lexicon"
        if not ways:
            raise TextError(f"{token.text!r} is not in the dictionary")
        words.append(PromptWord(token.text, ((Spoken(key, ways),),), source))
    return words
