"""From tokens to prompt words."""

from collections.abc import Sequence
from functools import cache, partial

from tonguetip.errors import TextError
from tonguetip.text.english.context import Place, interpret
from tonguetip.text.english.expansion import plain
from tonguetip.text.english.numbers import MAX_PHRASES
from tonguetip.text.english.vocabulary import known, pronounce
from tonguetip.text.given import parse_for
from tonguetip.text.lexicon import Lexicon
from tonguetip.text.prompt import PromptWord, Source, Spoken
from tonguetip.text.tokens import Token, fold

_LEAST_SURE_FIRST: tuple[Source, ...] = ("guessed", "lexicon", "dictionary")


def read_words(tokens: Sequence[Token], lexicon: Lexicon | None) -> list[PromptWord]:
    """One prompt word for each token."""
    words = [plain(fold(token.text)) for token in tokens]
    shouting = all(token.text == token.text.upper() for token in tokens)
    adjoining = [_runs_on(token) for token in tokens[:-1]]
    previous = ["", *(word * near for word, near in zip(words, adjoining, strict=False))]
    following = [*(word * near for word, near in zip(words[1:], adjoining, strict=True)), ""]
    read = cache(partial(_read, lexicon=lexicon))
    places = zip(tokens, words, previous, following, strict=True)
    return [read(Place(*place, shouting)) for place in places]


def _runs_on(token: Token) -> bool:
    """Whether the next token may belong with this one, as in "No. 5" and "km/h"."""
    return token.after in ("", "/") or (token.after == "." and token.text.isalpha())


def _read(place: Place, lexicon: Lexicon | None) -> PromptWord:
    token, spelling = place.token, fold(place.token.text)
    if token.fixed:
        spoken = Spoken(spelling, parse_for(token.text, [token.fixed], lang="en"))
        return PromptWord(token.text, ((spoken,),), "fixed")
    if lexicon and (ways := lexicon.look_up(token.spellings())):
        stop = "." * (token.after[:1] == "." and f"{spelling}." in lexicon.entries)
        spoken = Spoken(spelling, parse_for(token.text, ways, lang="en"))
        return PromptWord(token.text + stop, ((spoken,),), "lexicon")
    # From here on accents are dropped, so "Zoë's" must find the lexicon's "Zoë" first.
    if not spelling.isascii() and (entry := known(spelling, lexicon)) and entry.source == "lexicon":
        return PromptWord(token.text, ((Spoken(spelling, entry.pronunciations),),), "lexicon")
    try:
        text, phrases = interpret(place, lexicon)
        if not phrases:
            raise TextError("it has no letters or digits")
    except TextError as error:
        raise TextError(
            f"cannot read {token.text!r} as English ({error}); respell it or write word{{phones}}"
        ) from None
    return _pronounce(text, list(dict.fromkeys(phrases))[:MAX_PHRASES], lexicon)


def _pronounce(text: str, phrases: Sequence[str], lexicon: Lexicon | None) -> PromptWord:
    """Phrases that sound the same are one reading. The first phrase decides the source."""
    entries = {word: pronounce(word, lexicon) for phrase in phrases for word in phrase.split()}
    spoken = {word: Spoken(word.rstrip("."), entries[word].pronunciations) for word in entries}
    readings: dict[object, tuple[Spoken, ...]] = {}
    for phrase in phrases:
        reading = tuple(spoken[word] for word in phrase.split())
        readings.setdefault(tuple(word.pronunciations for word in reading), reading)
    source = min((entries[w].source for w in phrases[0].split()), key=_LEAST_SURE_FIRST.index)
    return PromptWord(text, tuple(readings.values()), source)
