"""Feature sets: ways to divide a language's phones into a few classes.

A language's file in ``data/`` names its sets. Without one, each feature of its inventory is a set.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tonguetip.acoustics.states import SILENCE, States
from tonguetip.errors import Error
from tonguetip.phonetics import inventory

DATA = Path(__file__).parent / "data"
OTHER = "other"
PAIRS = "pairs"


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """The class of each phone that the set applies to. The rest share the class ``OTHER``."""

    name: str
    members: Mapping[str, str]
    phones: States

    def class_of(self, phone: str) -> str:
        """A phone's class."""
        return self.members.get(phone, OTHER)

    @cached_property
    def states(self) -> States:
        """The states of the set's own HMM, in which each class stands where a phone would."""
        return States(tuple(dict.fromkeys(map(self.class_of, self.phones.phones))))

    @cached_property
    def columns(self) -> np.ndarray:
        """(phone states,) the state of this set that each phone state belongs to."""
        rows = (self.states.columns(self.class_of(phone)) for phone in self.phones.phones)
        return np.array([SILENCE, *(column for row in rows for column in row)])

    @cached_property
    def numbers(self) -> np.ndarray:
        """(1 + phones,) the number of each phone's class, by the phone's number."""
        return np.array([0, *(self.states.number(self.class_of(p)) for p in self.phones.phones)])


@cache
def feature_sets(lang: str) -> tuple[FeatureSet, ...]:
    """All the sets of a language."""
    phones = States(inventory(lang).phones)
    return tuple(FeatureSet(name, members, phones) for name, members in _memberships(lang))


def groups(lang: str) -> dict[str, tuple[str, ...]]:
    """Names that stand for several sets."""
    named = {"all": tuple(s.name for s in feature_sets(lang)), PAIRS: _data(lang).get(PAIRS, ())}
    return {name: tuple(sets) for name, sets in named.items() if sets}


def chosen(lang: str, names: str | Sequence[str] | None) -> np.ndarray:
    """(sets,) whether each set is among some sets or groups, listed or joined by commas."""
    sets = [feature.name for feature in feature_sets(lang)]
    known = groups(lang) | {name: (name,) for name in sets}
    wanted = [name.strip() for name in names.split(",")] if isinstance(names, str) else names
    if unknown := [name for name in wanted or () if name not in known]:
        raise Error(f"unknown feature set {unknown[0]!r}: choose from {', '.join(known)}")
    return np.isin(sets, [member for name in wanted or sets for member in known[name]])


def table_symbols(lang: str) -> dict[str, str]:
    """The phone for each symbol of the language's published feature table, if it has one."""
    return {symbol: row["phone"] for symbol, row in _data(lang).get("table", {}).items()}


def near_pairs(lang: str) -> list[tuple[str, str]]:
    """Phones that are taken for each other, both ways round; by default, the likeliest errors."""
    language = inventory(lang)
    likeliest = [f"{p} {other}" for p in language.phones for other in language.confusions(p)[:1]]
    pairs = [pair.split() for pair in _data(lang).get("near_pairs", likeliest)]
    return list(dict.fromkeys(way for a, b in pairs for way in ((a, b), (b, a))))


@cache
def _data(lang: str) -> dict[str, Any]:
    path = DATA / f"{inventory(lang).lang}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def _memberships(lang: str) -> Iterator[tuple[str, dict[str, str]]]:
    data, language = _data(lang), inventory(lang)
    rows = [row for row in data.get("table", {}).values() if not row.get("dialect")]
    for place, (name, classes) in enumerate(data.get(PAIRS, {}).items()):
        yield name, {row["phone"]: classes[row["pairs"][place]] for row in rows}
    for name in data.get("from_inventory", language.feature_values):
        values = {phone: language.features(phone).get(name) for phone in language.phones}
        yield name, {phone: value for phone, value in values.items() if value}
    for name, classes in data.get("sets", {}).items():
        yield name, {phone: label for label, phones in classes.items() for phone in phones.split()}
