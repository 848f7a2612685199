"""A language's rules of recitation, read from its file in ``data/rules``."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from tonguetip.phonetics.phones import DATA
from tonguetip.results import Severity

_ANY, _NOTHING = "*", "-"


@dataclass(frozen=True, slots=True)
class Scale:
    """Counts against lengths in short syllables.

    ``short`` and ``long`` are the shares of an allowed length at which it is in doubt, and wrong.
    """

    points: tuple[tuple[float, float], ...]
    short: tuple[float, float]
    long: tuple[float, float]

    def counts(self, syllables: float) -> float:
        """The counts that a length stands for."""
        lengths, counts = zip(*self.points, strict=True)
        return float(np.interp(syllables, lengths, counts))

    def syllables(self, count: float) -> float:
        """The length that a number of counts takes."""
        lengths, counts = zip(*self.points, strict=True)
        return float(np.interp(count, counts, lengths))


@dataclass(frozen=True, slots=True)
class Rule:
    """One rule. The data file describes ``mistakes``, ``counts``, ``even`` and ``general``.

    A rule with a ``scale`` is timed, from the phone before if ``with_previous``. One with
    ``silence`` needs a break after its phone.
    """

    name: str
    title: str
    title_ar: str
    severity: Severity
    advice: str
    advice_ar: str
    mistakes: tuple[str, ...] = ()
    general: bool = False
    scale: Scale | None = None
    counts: tuple[int, int] = (0, 0)
    even: tuple[float, float] | None = None
    with_previous: bool = False
    silence: bool = False

    def is_broken_by(self, expected: str, heard: str | None) -> bool:
        """Whether that sound (None: nothing) in the place of the expected one breaks it."""
        pairs = ([set(side.split("|")) for side in pair.split()] for pair in self.mistakes)
        said = {_ANY, heard} if heard else {_NOTHING}
        return heard != expected and any(
            ours & {_ANY, expected} and by & said for ours, by in pairs
        )


@dataclass(frozen=True, slots=True)
class Rulebook:
    """The rules by name, and the one that is broken by lengths of one kind that differ."""

    rules: Mapping[str, Rule]
    uneven: Rule


@cache
def rulebook(lang: str) -> Rulebook | None:
    """The rules of a language, if it has any."""
    path = DATA / "rules" / f"{lang}.toml"
    if not path.is_file():
        return None
    data = _frozen(tomllib.loads(path.read_text(encoding="utf-8")))
    scales = {name: Scale(**row) for name, row in data["scales"].items()}
    rules = {
        name: Rule(name, **row | {"scale": scales[row["scale"]] if "scale" in row else None})
        for name, row in data["rules"].items()
    }
    return Rulebook(rules, rules[data["uneven"]])


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
