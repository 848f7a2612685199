"""The shipped dictionary: CMUdict, and the weak forms and standard variants that it lacks."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tonguetip.text import given
from tonguetip.text.english.endings import stems
from tonguetip.text.prompt import Pronunciation

DATA = Path(__file__).parent / "data"
CMUDICT = DATA / "cmudict.tsv"


def parse_phones(symbols: Iterable[str]) -> Pronunciation:
    """IPA or ARPAbet symbols as a pronunciation."""
    return given.parse_phones(symbols, lang="en")


@lru_cache(maxsize=65_536)
def look_up(word: str) -> tuple[Pronunciation, ...]:
    """All pronunciations of a folded word, citation form first; none if it is not listed."""
    variants = table("variants")
    ways = [*alternatives(variants["first"].get(word)), *_search(word)]
    ways += alternatives(variants["also"].get(word))
    if ways:
        family = {word, *(stem for stem, _ in stems(word))}
        for listed, shift in _shifts():
            if not listed.isdisjoint(family) or re.search(shift.get("spelling", "^$"), word):
                ways += [re.sub(shift["from"], shift["to"], way, count=1) for way in ways]
    return tuple(dict.fromkeys(parse_phones(way.split()) for way in dict.fromkeys(ways)))


@cache
def table(name: str) -> dict[str, Any]:
    """One of the data files beside the dictionary."""
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def alternatives(entry: str | None) -> list[str]:
    """The choices in a data file's entry, which has bars between them."""
    return [] if entry is None else [choice.strip() for choice in entry.split("|")]


@cache
def _shifts() -> list[tuple[frozenset[str], dict[str, str]]]:
    return [(frozenset(s.get("words", "").split()), s) for s in table("variants")["shift"]]


@cache
def _cmudict() -> bytes:
    return CMUDICT.read_bytes()


def _search(word: str) -> list[str]:
    """Bisect the sorted file; ``low`` and ``high`` are always at the start of a line."""
    data, wanted = _cmudict(), word.encode()
    low, high = 0, len(data)
    while low < high:
        start = data.rfind(b"\n", 0, (low + high) // 2) + 1
        end = data.index(b"\n", start)
        found, _, ways = data[start:end].partition(b"\t")
        if found == wanted:
            return ways.decode().strip().split("\t")
        low, high = (end + 1, high) if found < wanted else (low, start)
    return []
