"""From typed text to a prompt, through a language's front end or through a lexicon alone."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tonguetip.errors import TextError
from tonguetip.text import english
from tonguetip.text.lexicon import Lexicon
from tonguetip.text.prompt import Prompt, PromptWord, Pronunciation, Source, Spoken
from tonguetip.text.tokens import Token, fold, tokenize

NOTHING_TO_SAY = "the text has no words to say"


@dataclass(frozen=True, slots=True)
class FrontEnd:
    """What a language needs in order to be read: its script, and a reader of its words."""

    script: str
    read_words: Callable[[Sequence[Token], Lexicon | None], list[PromptWord]]


FRONT_ENDS = {"en": FrontEnd("Latin", english.read_words)}


class MissingWordsError(TextError):
    """Some words of the text are not in the lexicon."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(dict.fromkeys(words))
        super().__init__(self.words)

    def __str__(self) -> str:
        more = f" and {len(self.words) - 10} more" if len(self.words) > 10 else ""
        return f"not in the lexicon: {', '.join(map(repr, self.words[:10]))}{more}"


def read_prompt(text: str, *, lang: str | None = None, lexicon: Lexicon | None = None) -> Prompt:
    """Find the words of ``text`` and every correct way to say each.

    ``lang=None`` goes by the text's script. Entries of ``lexicon`` replace the dictionary's.
    """
    tokens = tokenize(text)
    lang = _language_of(tokens, lexicon) if lang is None else lang
    if lang not in FRONT_ENDS:
        raise TextError(f"cannot read text in language {lang!r}; known: {', '.join(FRONT_ENDS)}")
    words = FRONT_ENDS[lang].read_words(tokens, lexicon)
    if not words:
        raise TextError(NOTHING_TO_SAY)
    return Prompt(lang, tuple(words))


def read_with_lexicon(text: str, lexicon: Lexicon, *, lang: str) -> Prompt:
    """Read text in any language from ``lexicon`` alone, keeping its phone symbols as they are."""
    found = [(token, _from_lexicon(token, lexicon)) for token in tokenize(text)]
    if not found:
        raise TextError(NOTHING_TO_SAY)
    if missing := [fold(token.text) for token, word in found if word is None]:
        raise MissingWordsError(missing)
    return Prompt(lang, tuple(word for _, word in found if word))


def _from_lexicon(token: Token, lexicon: Lexicon) -> PromptWord | None:
    key = fold(token.text)
    ways = (token.fixed,) if token.fixed else lexicon.entries.get(key)
    source: Source = "fixed" if token.fixed else "lexicon"
    return PromptWord(token.text, ((_verbatim(key, ways),),), source) if ways else None


def _verbatim(spelling: str, ways: Iterable[tuple[str, ...]]) -> Spoken:
    return Spoken(spelling, tuple(Pronunciation(way, (None,) * len(way)) for way in ways))


def _language_of(tokens: Sequence[Token], lexicon: Lexicon | None) -> str:
    scripts = Counter(
        unicodedata.name(letter, "unknown").split()[0].title()
        for token in tokens
        for letter in token.text
        if letter.isalpha()
    )
    script = max(scripts, key=scripts.__getitem__, default="Latin")
    for lang, front_end in FRONT_ENDS.items():
        if front_end.script == script:
            return lang
    raise TextError(f"cannot read text in {script} script; known: {', '.join(FRONT_ENDS)}")
