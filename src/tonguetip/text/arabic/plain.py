"""From everyday vowelled spelling to the mushaf's, which shows all that is said."""

import re
from itertools import pairwise

from tonguetip.text.arabic.script import (
    DAGGER,
    DAMMA,
    FATHA,
    FATHATAN,
    KASRA,
    LETTERS,
    SHADDA,
    SILENT,
    SILENT_IF_JOINED,
    SMALL_WAW,
    SMALL_YA,
    SUKUN,
    VOWELS,
    Letter,
    letters,
    normalised,
)

_NAMES = {
    letter: normalised(name)
    for letter, name in zip(
        "ابتثجحخدذرزسشصضطظعغفقكلمنهويء",
        [
            "أَلِفْ",
            "بَاءْ",
            "تَاءْ",
            "ثَاءْ",
            "جِيمْ",
            "حَاءْ",
            "خَاءْ",
            "دَالْ",
            "ذَالْ",
            "رَاءْ",
            "زَايْ",
            "سِينْ",
            "شِينْ",
            "صَادْ",
            "ضَادْ",
            "طَاءْ",
            "ظَاءْ",
            "عَيْنْ",
            "غَيْنْ",
            "فَاءْ",
            "قَافْ",
            "كَافْ",
            "لَامْ",
            "مِيمْ",
            "نُونْ",
            "هَاءْ",
            "وَاوْ",
            "يَاءْ",
            "هَمْزَةْ",
        ],
        strict=True,
    )
}
_BY_BARE_NAME = {re.sub(f"[^{LETTERS}]", "", name): name for name in _NAMES.values()}
_NAMED = _NAMES | _BY_BARE_NAME | dict.fromkeys(("أ", "الف"), _NAMES["ا"])

_A, _I, _U = FATHA, KASRA, DAMMA
_SHORT = f"[{_A}{_I}{_U}]"
_AND = f"(?:[وف]{_A})?"
_PREFIXES = f"^(?:أ{_A})?{_AND}(?:[بكل]{_SHORT})?"
_CLOSED = (
    f"(?:[{LETTERS}][{SUKUN}{SHADDA}]|ل(?![{VOWELS}]))"  # a letter that no word can start with
)

_Rules = tuple[tuple[re.Pattern[str], str], ...]


def _rules(*rules: tuple[str, str]) -> _Rules:
    return tuple((re.compile(pattern), replacement) for pattern, replacement in rules)


# Allah, hadha, dhalika, lakin, ilah, rahman and ula'ika have a long a that is seldom written.
_UNWRITTEN_ALIFS = _rules(
    (
        f"^({_AND}(?:(?:[بت]{_SHORT}|ء{_A})?[اٱ]{_A}?ل|ل{SHADDA}?{_I}?))ل{SHADDA}?{_A}?{DAGGER}?"
        f"(?=ه{_SHORT}?(?:م{SHADDA}{_A}?)?{SUKUN}?$)(?<!^ل{_I}ل{_A})",
        rf"\1ل{SHADDA}{_A}{DAGGER}",
    ),
    (
        f"({_PREFIXES}ه{_A})(?=ذ{_A}ا(?:ن{_I})?$|ذ{_I}ه|ذ{_A}ي{SUKUN}ن|ؤ{_U}ل|ك{_A}ذ)",
        rf"\1{DAGGER}",
    ),
    (f"({_PREFIXES}ذ{_A})(?=ل{_I}ك)", rf"\1{DAGGER}"),
    (f"^({_AND}ل{_A})(?=ك{_I}ن)", rf"\1{DAGGER}"),
    (f"(إ{_I}ل{_A})(?=ه)", rf"\1{DAGGER}"),
    (f"(ر{SHADDA}?{_A}ح{SUKUN}م{_A})(?=ن)", rf"\1{DAGGER}"),
    (f"(أ{_U}و{SILENT}?ل{_A})(?=ئ{_I}ك)", rf"\1{DAGGER}"),
)
_MUSHAF_SPELLING = _rules(
    # A long vowel's letter has no sukun, and the short vowel before an alif goes without saying.
    (f"({_U}و|{_I}[يى]|{_A}ا){SUKUN}", r"\1"),
    (f"^({_AND})ا(?={_SHORT}(?!{_CLOSED}|ل{_I}[اٱ]))", r"\1أ"),
    (f"^ا{_SHORT}?(?=[{LETTERS}])", "ٱ"),
    (f"^((?:أ{_A})?[وف]{_A}|{_AND}ل{_A})ا{_SHORT}?(?={_CLOSED}.*[{LETTERS}]|ل{_I}ا)", r"\1ٱ"),
    (f"^({_AND}[كت]{_A})ا(?=ل(?!{_SHORT}).*[{LETTERS}])", r"\1ٱ"),
    (f"(?<=م{_I})ا(?=ئ)", f"ا{SILENT}"),
    (f"(?<={_I})ا(?!{SILENT})", "ٱ"),
    (f"(?<={_U}و)ا$|(?<=و{SUKUN})ا$|(?<={_A}و)ا$", f"ا{SILENT}"),
    (f"([^{VOWELS}{SUKUN}{DAGGER}])(?=ا(?!{SILENT})|{DAGGER}|ى$|ة)(?<![اوى])", rf"\1{_A}"),
    (f"(?<={_A})ى$", f"ى{DAGGER}"),
    (f"إ(?![{VOWELS}])", f"إ{_I}"),
    (f"({_PREFIXES}أ{_U}و)(?=ل(?:{_A}[{DAGGER}ا][ئءت]|{_U}و|{_I}ي$))", rf"\1{SILENT}"),
    (f"^({_AND}أ{_A}ن{_A}ا)$", rf"\1{SILENT_IF_JOINED}"),
    (f"^(ع{_A}م{SUKUN}ر[{VOWELS}]?و)$", rf"\1{SILENT}"),
    # The phonemizer would take these for a hamzat al-wasl, and for a silent letter.
    (f"(?<={_A})ا(?=[{LETTERS}])", DAGGER),
    (f"(?<=[{SUKUN}{DAGGER}])([وي]){SUKUN}?$", rf"\1{_U}"),
    # The pronoun's ha is long between two vowels.
    (f"(?<={_SHORT}ه{_U})$", SMALL_WAW),
    (f"(?<={_SHORT}ه{_I})$", SMALL_YA),
)
_CARRIERS = {_A: f"اىو{DAGGER}", FATHATAN: "اى", _U: f"و{SMALL_WAW}", _I: f"يى{SMALL_YA}"}


def with_unwritten_alifs(word: str) -> str:
    """The word, normalised, with a dagger alif where everyday spelling leaves it out."""
    return _rewritten(normalised(word), _UNWRITTEN_ALIFS)


def in_mushaf_spelling(word: str) -> str | None:
    """The word as the phonemizer reads it, or None if it lacks vowels. A letter is its name."""
    word = with_unwritten_alifs(word)
    spelled = letters(_rewritten(_NAMED.get(word, word), _MUSHAF_SPELLING))
    if not _is_vowelled(spelled):
        return None
    if not spelled[-1].vowel and not _needs_no_mark(spelled[-2], spelled[-1]):
        spelled[-1] = spelled[-1]._replace(vowel=SUKUN)
    return "".join(map(str, spelled))


def short_name(word: str) -> str | None:
    """For a letter whose name is also said as in the Quran's opening letters, that form: بَا."""
    name = _NAMED.get(normalised(word), "")
    return name[:3] if name[2:] in (f"اء{SUKUN}", f"اي{SUKUN}") else None


def _rewritten(word: str, rules: _Rules) -> str:
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word


def _is_vowelled(word: list[Letter]) -> bool:
    """Whether each letter's sound is settled. A bare last letter has a sukun."""
    starts_well = word[0].base == "ٱ" or word[0].vowel not in ("", SUKUN)
    return (
        starts_well
        and any(letter.vowel for letter in word)
        and all(
            letter.vowel or _needs_no_mark(before, letter) or _merges(before, letter, after)
            for (before, letter), after in zip(pairwise(word), word[2:], strict=False)
        )
    )


def _needs_no_mark(before: Letter, letter: Letter) -> bool:
    """Whether the letter is silent, or only lengthens a vowel."""
    lengthens = letter.base in _CARRIERS.get(before.vowel, "") and not letter.doubled
    return lengthens or bool(letter.silence) or letter.base in f"ٱ{DAGGER}"


def _merges(before: Letter, letter: Letter, after: Letter) -> bool:
    """Whether it is a letter that is left bare by custom: the article's lam, or a hidden noon."""
    is_article = letter.base == "ل" and (before.base == "ٱ" or str(before) == f"ل{_I}")
    follows_vowel = before.base == "ٱ" or before.vowel not in ("", SUKUN)
    closes_syllable = follows_vowel and after.vowel not in ("", SUKUN)
    return not letter.doubled and (
        is_article or after.doubled or (letter.base == "ن" and closes_syllable)
    )
