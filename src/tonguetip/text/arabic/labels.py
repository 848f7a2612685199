"""From the phonemizer's labels on a word's sounds to the rules in ``phonetics/data/rules``."""

from collections.abc import Sequence, Set
from typing import NamedTuple

SAKT = "sakt"
SPELLED = "spelled"  # in the name of a letter that opens a surah

# A sound takes at most one rule from each table: the first whose labels it has all of.
_LENGTHS = {
    "madd_lazim": "madd_lazim",
    "madd_muttasil": "madd_muttasil",
    "madd_arid_lissukun": "madd_arid",
    "madd_leen": "madd_lin",
    "madd_silah madd_munfasil": "madd_sila_kubra",
    "madd_munfasil": "madd_munfasil",
    "madd_silah": "madd_sila",
    "madd_iwad": "madd_iwad",
    "madd_badal": "madd_badal",
    "madd_tabii": "madd_tabii",
}
_MEETINGS = {
    "iqlab": "iqlab",
    "ikhfaa": "ikhfa",
    "ikhfaa_shafawi": "ikhfa_shafawi",
    "idgham_shafawi": "idgham_shafawi",
    "idgham_bi_ghunnah": "idgham_ghunna",
    "idgham_bila_ghunnah": "idgham",
    "izhar": "izhar",
    "izhar_shafawi": "izhar_shafawi",
}
_JOINED_ALIF_LAM_MIM = "ʔ a l i f l a: m̃ i: m a"  # 3:1, whose "mim" may then be short or long
_BY_SYMBOL = {"Q": "qalqala", "ñ": "ghunna", "m̃": "ghunna", "r": "tarqiq"}


class Sounded(NamedTuple):
    """One of the phonemizer's symbols, with its labels."""

    symbol: str
    labels: Set[str]


def is_doubled(symbol: str) -> bool:
    """Whether it is a doubled consonant, which the phonemizer writes twice in one symbol."""
    return symbol == symbol[: len(symbol) // 2] * 2


def rules_of(word: Sequence[Sounded]) -> list[tuple[str, ...]]:
    """The names of the rules that bear on each sound of a word."""
    lengths = [_length(sound, word[at:]) for at, sound in enumerate(word, 1)]
    if " ".join(sound.symbol for sound in word) == _JOINED_ALIF_LAM_MIM:
        lengths[-3] = "madd_arid"
    return [
        tuple(filter(None, (length, _meeting(sound), *_others(sound))))
        for sound, length in zip(word, lengths, strict=True)
    ]


def _length(sound: Sounded, rest: Sequence[Sounded]) -> str | None:
    """The name "ayn" has a choice of lengths, and a sukun typed on a last letter is only a stop."""
    rule = _first(_LENGTHS, sound.labels)
    if rule != "madd_lazim":
        return rule
    if sound.symbol in ("j", "w"):
        return "madd_lin"
    closing = [later for later in rest if later.symbol != "Q"]
    is_stop = len(closing) < 2 and not any(_meeting(s) in ("shadda", "ghunna") for s in closing)
    return "madd_arid" if is_stop and SPELLED not in sound.labels else rule


def _meeting(sound: Sounded) -> str | None:
    if rule := _first(_MEETINGS, sound.labels) or _BY_SYMBOL.get(sound.symbol):
        return rule
    if not is_doubled(sound.symbol):
        return None
    return "idgham" if any(label.startswith("idgham") for label in sound.labels) else "shadda"


def _others(sound: Sounded) -> list[str]:
    heavy = "tafkheem" in sound.labels and sound.symbol != "ŋ"
    return ["tafkhim"] * heavy + [SAKT] * (SAKT in sound.labels)


def _first(table: dict[str, str], labels: Set[str]) -> str | None:
    if not labels:
        return None
    return next((rule for needed, rule in table.items() if labels >= set(needed.split())), None)
