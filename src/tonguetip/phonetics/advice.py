"""One line of advice for a sound that was wrong, from a language's ``[advice]`` tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from tonguetip.results import FeatureDifference


class Advice:
    """Lines for classic confusions; for any other, what to change and how the phone is made."""

    def __init__(
        self, tables: Mapping[str, Any], feature_values: Mapping[str, Sequence[str]]
    ) -> None:
        self._phones: Mapping[str, str] = tables["phones"]
        self._cues: Mapping[str, Mapping[str, str]] = tables["features"]
        self._pairs: Mapping[str, str] = tables.get("pairs", {})
        self._names: Mapping[str, str] = tables.get("names", {})
        self._dropped: str = tables.get("dropped", "Do not leave this sound out.")
        self._how: str = tables.get("how", "For {phone}, {how}.")
        self._feature_values = feature_values

    def for_dropped(self, expected: str) -> str:
        """Advice for a sound that was left out."""
        return f"{self._dropped} {self._how_to_make(expected)}"

    def for_substituted(
        self, expected: str, heard: str, differences: Sequence[FeatureDifference]
    ) -> str:
        """Advice for a sound that was replaced; ``differences`` has the most important first."""
        if line := self._pairs.get(f"{expected} {heard}"):
            return line
        if not differences:
            return self._how_to_make(expected)
        return f"{self._cue(differences[0])}. {self._how_to_make(expected)}"

    def _how_to_make(self, phone: str) -> str:
        return self._how.format(phone=self._names.get(phone, phone), how=self._phones[phone])

    def _cue(self, difference: FeatureDifference) -> str:
        cues, rank = self._cues[difference.name], self._feature_values[difference.name].index
        if difference.expected in cues:
            return cues[difference.expected]
        return cues["earlier" if rank(difference.expected) < rank(difference.heard) else "later"]
