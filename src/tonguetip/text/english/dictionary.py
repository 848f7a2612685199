"""The shipped dictionary: CMUdict, sorted so that a word is found without parsing the file."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from tonguetip.phonetics import inventory
from tonguetip.text.prompt import Pronunciation

DATA = Path(__file__).parent / "data"
CMUDICT = DATA / "cmudict.tsv"


def parse_phones(symbols: Iterable[str]) -> Pronunciation:
    """IPA or ARPAbet symbols as a pronunciation."""
    phones, stress = zip(*map(inventory("en").parse, symbols), strict=True)
    return Pronunciation(phones, stress)


@lru_cache(maxsize=65_536)
def look_up(word: str) -> tuple[Pronunciation, ...]:
    """All pronunciations of a folded word, citation form first; none if it is not listed."""
    return tuple(dict.fromkeys(parse_phones(way.split()) for way in _search(word)))


@cache
def _cmudict() -> bytes:
    return CMUDICT.read_bytes()


def _search(word: str) -> list[str]:
    """Bisect over byte offsets; ``low`` and ``high`` are always at the start of a line."""
    data, wanted = _cmudict(), word.encode(errors="replace")
    low, high = 0, len(data)
    while low < high:
        start = data.rfind(b"\n", 0, (low + high) // 2) + 1
        end = data.index(b"\n", start)
        found, _, ways = data[start:end].partition(b"\t")
        if found == wanted:
            return ways.decode().strip().split("\t")
        low, high = (end + 1, high) if found < wanted else (low, start)
    return []
