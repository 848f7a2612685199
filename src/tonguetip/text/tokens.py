"""Cutting typed text into words, in any script."""

import re
import unicodedata
from dataclasses import dataclass

from tonguetip.errors import TextError

MAX_CHARACTERS = 2_000_000
MAX_WORDS = 200_000
MAX_WORD_LENGTH = 100
MAX_FIXED_PHONES = 200

# Punctuation to Unicode, but read aloud.
_SAID_SIGNS = "%‰&@#§"
_APOSTROPHES = "'’‘ʼʻ`´′＇"
_HYPHENS = "‐‑−"
_INVISIBLE = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f\u202a\u202b\u202c\u202d\u202e"
_FOLDS = str.maketrans(
    dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(_HYPHENS, "-") | dict.fromkeys(_INVISIBLE, "")
)
_CHUNK = r"([^\s{}\u200b]+)(?:[^\S\n]*\{([^{}]*)\})?|([{}])"
_JOINER = (
    r"-{2,}|\.{2,}|[—―…;!?()\[\]\"“”„«»<>|_*\\،؛؟。、，]"
    r"|(?<!\d)[,:/–‒]|[,:/](?!\d)|[–‒](?![$£€]?\d)"
)


@dataclass(frozen=True, slots=True)
class Token:
    """A typed word, the punctuation on either side, and the phones in braces after it."""

    text: str
    before: str = ""
    after: str = ""
    fixed: tuple[str, ...] | None = None


def fold(word: str) -> str:
    """The form in which words are compared: case-folded NFC with plain apostrophes and hyphens."""
    if word.isascii():
        return word.lower().replace("`", "'")
    return unicodedata.normalize("NFC", word.translate(_FOLDS).casefold())


def tokenize(text: str) -> list[Token]:
    """Split at white space, and at punctuation that joins two words without a space."""
    if len(text) > MAX_CHARACTERS:
        raise TextError(f"the text is longer than {MAX_CHARACTERS:,} characters: split it up")
    if not text.strip():
        raise TextError("the text is empty")
    tokens: list[Token] = []
    for match in re.finditer(_CHUNK, text):
        chunk, phones, stray = match.groups()
        if stray:
            near = " ".join(text[max(0, match.start() - 20) : match.end() + 20].split())
            raise TextError(f"unbalanced or misplaced braces near {near!r}: write word{{phones}}")
        found = [token for piece in re.split(_JOINER, chunk) if (token := _trim(piece))]
        if phones is not None:
            found[-1:] = [_fix(found, chunk, phones)]
        tokens += found
        if len(tokens) > MAX_WORDS:
            raise TextError(f"the text has more than {MAX_WORDS:,} words: split it up")
    return tokens


def is_said(character: str) -> bool:
    """Whether a character can be part of what is read aloud."""
    category = unicodedata.category(character)
    if category[0] in "LNM":
        return character not in _APOSTROPHES + _INVISIBLE
    return category in ("Sc", "Sm", "So") and character != "~" or character in _SAID_SIGNS


def _trim(piece: str) -> Token | None:
    said = [index for index, character in enumerate(piece) if is_said(character)]
    if not said:
        return None
    start, end = said[0], said[-1] + 1
    if end - start > MAX_WORD_LENGTH:
        raise TextError(f"{piece[:30]!r}... is too long for a word ({MAX_WORD_LENGTH} characters)")
    return Token(piece[start:end], piece[:start], piece[end:])


def _fix(found: list[Token], chunk: str, phones: str) -> Token:
    symbols = tuple(phones.strip().strip("/[]").split())
    if not found:
        raise TextError(f"the braces after {chunk[:30]!r} follow no word: write word{{phones}}")
    word = found[-1]
    if not 0 < len(symbols) <= MAX_FIXED_PHONES:
        raise TextError(f"the braces after {word.text!r} must hold 1 to {MAX_FIXED_PHONES} phones")
    return Token(word.text + word.after, word.before, "", symbols)
