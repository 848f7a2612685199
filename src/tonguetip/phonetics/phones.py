"""A language's phones, read from its data file."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from tonguetip.errors import TextError
from tonguetip.phonetics.symbols import Symbols
from tonguetip.results import FeatureDifference

DATA = Path(__file__).parent / "data"


class Inventory:
    """The phones of one language, and what a teacher knows about them."""

    def __init__(self, lang: str, data: Mapping[str, Any]) -> None:
        self.lang = lang
        self.name: str = data["name"]
        self.phones: tuple[str, ...] = tuple(data["phones"])
        self.feature_values: Mapping[str, tuple[str, ...]] = MappingProxyType(
            {name: tuple(values) for name, values in data["features"].items()}
        )
        self._features = {phone: MappingProxyType(row) for phone, row in data["phones"].items()}
        self._symbols = Symbols(self.phones, data.get("spellings", {}), data.get("ascii", {}))

    def parse(self, symbol: str) -> tuple[str, int | None]:
        """The phone and stress of one typed symbol, such as ``AH0``, ``ˈiː`` or ``ʧ``."""
        found = self._symbols.read(symbol)
        if found is None:
            raise self._unknown(symbol)
        return found

    def features(self, phone: str) -> Mapping[str, str]:
        """The phone's articulatory features. Those that do not apply to it are left out."""
        try:
            return self._features[phone]
        except KeyError:
            raise self._unknown(phone) from None

    def is_vowel(self, phone: str) -> bool:
        """Whether the phone is a vowel or a diphthong."""
        return self.features(phone)["manner"] == "vowel"

    def differences(self, expected: str, heard: str) -> tuple[FeatureDifference, ...]:
        """The features in which two phones differ, the most important first."""
        ours, theirs = self.features(expected), self.features(heard)
        return tuple(
            FeatureDifference(name, ours[name], theirs[name])
            for name in self.feature_values
            if name in ours and name in theirs and ours[name] != theirs[name]
        )

    def _unknown(self, symbol: str) -> TextError:
        return TextError(
            f"unknown {self.name} phone {symbol!r}: "
            f"use these, with spaces between them: {' '.join(self.phones)}"
        )


def languages() -> tuple[str, ...]:
    """The codes of the languages that have an inventory."""
    return tuple(sorted(path.stem for path in DATA.glob("*.toml")))


@cache
def inventory(lang: str) -> Inventory:
    """The inventory of a language, by its code, such as ``"en"``."""
    if lang not in languages():
        raise TextError(f"unknown language {lang!r}: choose from {', '.join(languages())}")
    return Inventory(lang, tomllib.loads((DATA / f"{lang}.toml").read_text(encoding="utf-8")))
